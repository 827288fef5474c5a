"use strict";

// The side menu: it opens at the current page, and on a phone it slides over the page. Tabs between pages.

// Marks the link with the longest address that `here` lies under.
function markCurrent(menu, here) {
  const above = [...menu.querySelectorAll("a:not(.brand)")].filter((link) => {
    const address = link.getAttribute("href");
    return address === "/" ? location.pathname === "/" : here.startsWith(address);
  });
  const current = above.sort((one, other) => other.href.length - one.href.length)[0];
  current?.setAttribute("aria-current", "page");
  current?.closest("details")?.setAttribute("open", "");
}

// `data-here` is left empty unless the page's address lies under another tab than its own.
for (const tabs of document.querySelectorAll(".tabs[data-here]")) markCurrent(tabs, tabs.dataset.here || location.pathname);

const side = document.getElementById("side");

if (side) {
  markCurrent(side, location.pathname + location.search);

  const opener = document.querySelector("[data-open-side]");
  const showSide = (open) => opener.setAttribute("aria-expanded", side.classList.toggle("open", open));
  document.addEventListener("click", (event) => {
    if (opener.contains(event.target)) showSide(true);
    else if (!side.contains(event.target)) showSide(false);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      showSide(false);
      for (const menu of document.querySelectorAll(".menu[open]")) menu.open = false;
    } else if (event.code === "Slash" && !event.target.matches("input, textarea, select")) {
      event.preventDefault();
      document.querySelector("[role=search] [name=q]")?.select();
    }
  });
}
