"use strict";

// The panel of filters, and the preview: a click on a row or Space opens it, and it follows the keyboard.

const filters = document.getElementById("filters");
const filtersButton = document.querySelector("[data-toggle-filters]");

function showFilters(shown) {
  filters.hidden = !shown;
  filtersButton.setAttribute("aria-expanded", shown);
}

filtersButton.addEventListener("click", () => showFilters(filters.hidden));
// A filter that was typed but not picked holds the search back, and must be on screen to say so.
filters.addEventListener("invalid", () => showFilters(true), true);

// In a large journal the menus wait for the count. Its answer replaces these notes, so any left mean a failure.
const count = document.querySelector("button#total");
const noteInMenus = (text) => document.querySelectorAll(".facets p[data-uncounted]").forEach((note) => (note.textContent = text));
count?.addEventListener("htmx:beforeRequest", () => noteInMenus(count.dataset.counting));
count?.addEventListener("htmx:afterRequest", () => noteInMenus(count.dataset.failed));

const preview = document.getElementById("preview");
const rowOf = (element) => element.closest?.(".journal > tbody > tr");
let previewed = null;

async function showPreview(row) {
  if (row === previewed) return;
  previewed = row;
  preview.hidden = !row;
  // The last row's card must not pass for this one's while the answer is on its way.
  preview.replaceChildren();
  const card = row?.querySelector("[name=ids]").value;
  if (!card) return;
  const words = new URLSearchParams({ q: new URLSearchParams(location.search).get("q") ?? "" });
  const reply = await fetch(`${location.pathname}${card}/preview/?${words}`);
  const html = await reply.text();
  // A slow answer about an earlier row must not replace this one's.
  if (row !== previewed) return;
  if (reply.ok && !reply.redirected) htmx.swap(preview, html, { swapStyle: "innerHTML" });
  else location.reload();
}

document.addEventListener("click", (event) => {
  const row = rowOf(event.target);
  if (event.target.closest("[data-close-preview]")) showPreview(null);
  else if (row && !event.target.closest("a, .select") && getSelection().isCollapsed) {
    row.querySelector("a")?.focus();
    showPreview(row);
  }
});

document.addEventListener("keydown", (event) => {
  const row = rowOf(event.target);
  if (event.key === "Escape") showPreview(null);
  if (event.key === "Escape" && !event.target.closest(".ts-wrapper")) showFilters(false);
  if (event.code === "Space" && row && event.target.matches("a")) {
    event.preventDefault();
    showPreview(row === previewed ? null : row);
  }
});

document.addEventListener("focusin", (event) => {
  const row = rowOf(event.target);
  if (previewed && row) showPreview(row);
});
