"use strict";

function pick(button) {
  const field = button.closest("form").elements[button.dataset.pick];
  if (field.tomselect) {
    field.tomselect.addOption({ id: button.dataset.id, title: button.dataset.name });
    field.tomselect.addItem(button.dataset.id);
  } else {
    field.value = button.dataset.id;
    field.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

function submitByKey(form) {
  form.requestSubmit(form.querySelector("button.primary"));
}

// A key takes the first suggestion; pressed again at once, it swaps that for the next.
let lastByKey = null;

function pickByKey(key) {
  const offers = [...document.querySelectorAll(`[data-key="${key}"]`)];
  if (!offers.length) return false;
  const picker = offers[0].closest("form").elements[offers[0].dataset.pick].tomselect;
  let offer = offers.find((one) => !picker.items.includes(one.dataset.id)) ?? offers[0];
  if (lastByKey?.key === key) {
    offer = offers[(offers.findIndex((one) => one.dataset.id === lastByKey.id) + 1) % offers.length];
    picker.removeItem(lastByKey.id, true);
  }
  pick(offer);
  lastByKey = { key, id: offer.dataset.id };
  return true;
}

document.addEventListener("keydown", (event) => {
  if (/^F\d$/.test(event.key) && !event.altKey && !event.ctrlKey && pickByKey(event.key)) return event.preventDefault();
  lastByKey = null;
  // A field may stand outside its form, as the search box does on the journal.
  const form = event.target.form ?? event.target.closest?.("form");
  if (event.key !== "Enter" || !form) return;
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    submitByKey(form);
  } else if ("deliberate" in form.dataset && event.target.matches("input")) {
    // A stray Enter must not spend a registration number.
    event.preventDefault();
  }
});

document.addEventListener("click", (event) => {
  const offer = event.target.closest("[data-pick]");
  if (offer) pick(offer);
  if (event.target.closest("[data-print]")) window.print();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
});

// Once the session has ended, a part of a page is answered with the whole page for signing in.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const notice = document.getElementById("signed-out");
  if (!notice || new URL(detail.xhr.responseURL).pathname !== notice.querySelector("a").pathname) return;
  detail.shouldSwap = notice.hidden = false;
});

const DOUBLE_CLICK = 1500;
let lastSent = null;

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm;
  // The second half of a double click would add an entry twice, or be refused and hide the first one's success.
  const repeats = lastSent?.form === form && lastSent.submitter === submitter && Date.now() - lastSent.at < DOUBLE_CLICK;
  if (repeats || (question && !window.confirm(question))) event.preventDefault();
  else if (form.matches("[method=post]")) lastSent = { form, submitter, at: Date.now() };
});

window.addEventListener("pageshow", () => (lastSent = null));
