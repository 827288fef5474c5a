"use strict";

// The panel of filters, and the preview: a click on a row or Space opens it, and it follows the keyboard.

document.querySelector("[data-toggle-filters]").addEventListener("click", (event) => {
  const filters = document.getElementById("filters");
  filters.hidden = !filters.hidden;
  event.currentTarget.setAttribute("aria-expanded", !filters.hidden);
});

const preview = document.getElementById("preview");
const rowOf = (element) => element.closest?.(".journal > tbody > tr");
let previewed = null;

async function showPreview(row) {
  if (row === previewed) return;
  previewed = row;
  preview.hidden = !row;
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
  if (event.key === "Escape" && previewed) showPreview(null);
  if (event.code === "Space" && row && event.target.matches("a")) {
    event.preventDefault();
    showPreview(row === previewed ? null : row);
  }
});

document.addEventListener("focusin", (event) => {
  const row = rowOf(event.target);
  if (previewed && row) showPreview(row);
});
