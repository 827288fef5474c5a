"use strict";

function makePicker(select) {
  // A picker with `data-new` may name an entry that does not exist yet; that input then carries the name.
  const newName = select.dataset.new && select.form.elements[select.dataset.new];
  const NEW = "new";
  const escaped = (escape, text) => escape(text ?? "");
  const picker = new TomSelect(select, {
    valueField: "id",
    labelField: "title",
    searchField: [],
    preload: "focus",
    openOnFocus: false,
    loadThrottle: 120,
    closeAfterSelect: true,
    selectOnTab: true,
    plugins: select.multiple
      ? { remove_button: { title: document.body.dataset.remove } }
      : { clear_button: { title: document.body.dataset.remove } },
    shouldLoad: () => true,
    async load(query, done) {
      const reply = await fetch(`${select.dataset.picker}?q=${encodeURIComponent(query)}`);
      const entries = reply.ok ? (await reply.json()).results : [];
      // A slow answer to an earlier keystroke must not replace the current list.
      delete this.loadedSearches[query];
      if (query !== this.inputValue()) return done();
      this.clearOptions();
      done(entries);
    },
    onType() {
      this.clearOptions();
      this.refreshOptions(false);
    },
    onItemAdd() {
      this.setTextboxValue("");
    },
    create: newName ? (name) => ({ id: `${NEW}:${name}`, title: name }) : false,
    onChange(value) {
      if (newName) newName.value = value.startsWith(NEW) ? this.options[value].title : "";
      select.form?.classList.toggle("has-new-entry", Boolean(select.form.querySelector(`option[value^="${NEW}:"]:checked`)));
    },
    render: {
      no_results: (_, escape) => `<div class="no-results">${escaped(escape, document.body.dataset.nothingFound)}</div>`,
      option_create: (data, escape) =>
        `<div class="create">${escaped(escape, select.dataset.newLabel)} <strong>${escape(data.input)}</strong></div>`,
      loading: () => "<div></div>",
    },
  });
  picker.control.addEventListener("click", () => picker.refreshOptions(true));
  if (newName?.value) picker.createItem(newName.value);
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
