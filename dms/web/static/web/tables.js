"use strict";

// Ticking rows, and moving over them with the keyboard.

const rowBoxes = () => [...document.querySelectorAll('.table input[name="ids"]')];

function showSelection() {
  const boxes = rowBoxes();
  const count = boxes.filter((box) => box.checked).length;
  const bar = document.getElementById("selected");
  if (!bar) return;
  bar.hidden = !count;
  bar.querySelector("[data-count]").textContent = count;
  for (const all of document.querySelectorAll("[data-select-all]")) {
    all.checked = count === boxes.length;
    all.indeterminate = count > 0 && count < boxes.length;
  }
}

let lastTicked = null;

document.addEventListener("click", (event) => {
  const boxes = rowBoxes();
  const box = event.target;
  if (box.matches("[data-select-all]")) {
    for (const one of boxes) one.checked = box.checked;
  } else if (boxes.includes(box)) {
    // Shift ticks every row since the last one.
    const ends = [boxes.indexOf(box), boxes.indexOf(event.shiftKey && lastTicked?.isConnected ? lastTicked : box)];
    for (const one of boxes.slice(Math.min(...ends), Math.max(...ends) + 1)) one.checked = box.checked;
    lastTicked = box;
  } else return;
  showSelection();
});

const ROW_STEPS = { ArrowDown: 1, KeyJ: 1, ArrowUp: -1, KeyK: -1 };

// Keys go by their place, so that they work in the Russian layout too.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const row = event.target.closest(".table > tbody > tr");
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  const leavesSearch = event.target.matches("[type=search]") && event.code === "ArrowDown";
  if (typing && !leavesSearch) return;
  const step = ROW_STEPS[event.code];
  // Outside a table, arrows go on scrolling the page.
  if (step && (row || leavesSearch || event.code.startsWith("Key"))) {
    const links = [...document.querySelectorAll(".table > tbody > tr")].map((one) => one.querySelector("a")).filter(Boolean);
    links[links.findIndex((link) => row?.contains(link)) + step]?.focus();
    event.preventDefault();
  } else if (event.code === "KeyX") {
    row?.querySelector('input[name="ids"]')?.click();
  }
});

// The browser restores ticks on Back.
window.addEventListener("pageshow", showSelection);
