"use strict";

const TYPING_PAUSE = 100;
const NEW_ENTRY = "new:";

function makePicker(select) {
  const words = document.body.dataset;
  // A picker with `data-new` may name an entry that does not exist yet; that input then carries the name.
  const newName = select.dataset.new && select.form.elements[select.dataset.new];
  let listed = null;
  let timer;

  const picker = new TomSelect(select, {
    valueField: "id",
    labelField: "title",
    searchField: [],
    openOnFocus: false,
    refreshThrottle: 0,
    closeAfterSelect: true,
    plugins: { [select.multiple ? "remove_button" : "clear_button"]: { title: words.remove } },
    create: newName ? (name) => ({ id: NEW_ENTRY + name, title: name }) : false,
    createFilter: (name) => listed === name,
    onType() {
      clearTimeout(timer);
      timer = setTimeout(list, TYPING_PAUSE);
    },
    onItemAdd() {
      this.setTextboxValue("");
    },
    onChange(value) {
      if (!newName) return;
      newName.value = value.startsWith(NEW_ENTRY) ? value.slice(NEW_ENTRY.length) : "";
      select.form.classList.toggle("has-new-entry", Boolean(newName.value));
    },
    render: {
      no_results: (_, escape) => `<div class="no-results">${escape(listed === null ? "…" : words.nothingFound)}</div>`,
      option_create: (data, escape) => `<div class="create">${escape(select.dataset.newLabel)} <strong>${escape(data.input)}</strong></div>`,
    },
  });

  async function list() {
    clearTimeout(timer);
    const query = picker.inputValue();
    const reply = await fetch(`${select.dataset.picker}?q=${encodeURIComponent(query)}`);
    const entries = reply.ok ? (await reply.json()).results : [];
    // A slow answer to an earlier keystroke must not replace the current list.
    if (query !== picker.inputValue()) return;
    listed = query;
    picker.clearOptions();
    picker.addOptions(entries);
    picker.refreshOptions(picker.isFocused);
    const wanted = entries.find((entry) => entry.title.toLowerCase() === query.toLowerCase()) ?? entries[0];
    picker.setActiveOption((query && wanted && picker.getOption(wanted.id)) || picker.dropdown_content.querySelector("[data-selectable]"));
  }

  // Enter and Tab take the best match for what is typed, however fast it was typed. With nothing typed, Tab takes nothing.
  async function takeTyped(event) {
    if (!["Enter", "Tab"].includes(event.key) || event.shiftKey || !picker.inputValue()) return;
    event.preventDefault();
    event.stopPropagation();
    if (listed !== picker.inputValue()) await list();
    if (picker.activeOption?.isConnected) picker.onOptionSelect(event, picker.activeOption);
  }

  picker.control.addEventListener("keydown", takeTyped, true);
  picker.control.addEventListener("keydown", (event) => event.key === "ArrowDown" && !picker.isOpen && list(), true);
  picker.control.addEventListener("click", list);
  // Backspace clears a choice, so the cross need not be a stop on the way through the form.
  picker.control.querySelector(".clear-button")?.setAttribute("tabindex", "-1");
  if (newName?.value) {
    picker.addOption({ id: NEW_ENTRY + newName.value, title: newName.value });
    picker.addItem(NEW_ENTRY + newName.value);
  }
}

function pick(button) {
  const picker = button.closest("form").elements[button.dataset.pick].tomselect;
  picker.addOption({ id: button.dataset.id, title: button.dataset.name });
  picker.addItem(button.dataset.id);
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
  const form = event.target.closest?.("form");
  if (event.key !== "Enter" || !form) return;
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    form.requestSubmit(form.querySelector("button.primary"));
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

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
});

htmx.onLoad((root) => root.querySelectorAll("select[data-picker]:not(.tomselected)").forEach(makePicker));
