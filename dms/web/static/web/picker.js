"use strict";

// Picks a directory entry by typing. What is typed becomes the entry that it plainly names, or stays in the field,
// which then holds the form back: it is never dropped, and never swapped for a name that merely looks like it.

const TYPING_PAUSE = 100;
const NEW_ENTRY = "new:";

function makePicker(select) {
  const words = document.body.dataset;
  // A picker with `data-new` may name an entry that does not exist yet; that input then carries the name.
  const newName = select.dataset.new && select.form.elements[select.dataset.new];
  let answer = null;
  let chosenByArrows = false;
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
    createFilter: (name) => answer?.query === name,
    onType(text) {
      if (text && !select.multiple) this.clear();
      chosenByArrows = false;
      holdForm();
      clearTimeout(timer);
      timer = setTimeout(list, TYPING_PAUSE);
    },
    onItemAdd: () => clearTyped(),
    onBlur: () => settle(),
    onChange(value) {
      if (!newName) return;
      newName.value = value.startsWith(NEW_ENTRY) ? value.slice(NEW_ENTRY.length) : "";
      select.form.classList.toggle("has-new-entry", Boolean(newName.value));
    },
    render: {
      item: (data, escape) => `<div title="${escape(data.title)}">${escape(data.title)}</div>`,
      no_results: (_, escape) => `<div class="no-results">${escape(isListed() ? words.nothingFound : "…")}</div>`,
      option_create: (data, escape) => `<div class="create">${escape(select.dataset.newLabel)} <strong>${escape(data.input)}</strong></div>`,
    },
  });
  // The label now belongs to the control that stands in for it.
  select.setAttribute("aria-hidden", "true");
  // Tom Select would empty the field as it closes the list.
  picker.close = picker.close.bind(picker, false);
  picker.hook("after", "onOptionSelect", clearTyped);

  function isListed() {
    return answer !== null && answer.query === picker.inputValue();
  }

  function holdForm() {
    picker.control_input.setCustomValidity(picker.inputValue() ? select.dataset.unsettled : "");
    picker.wrapper.classList.toggle("typed", Boolean(picker.inputValue()));
  }

  function clearTyped() {
    clearTimeout(timer);
    picker.setTextboxValue("");
    holdForm();
  }

  async function list() {
    clearTimeout(timer);
    const query = picker.inputValue();
    const reply = await fetch(`${select.dataset.picker}?q=${encodeURIComponent(query)}`).catch(() => null);
    const found = reply?.ok && (await reply.json());
    // A slow answer to an earlier keystroke must not replace the current list.
    if (!found || query !== picker.inputValue()) return;
    answer = { query, ...found };
    picker.clearOptions();
    picker.addOptions([...found.meant, ...found.results]);
    picker.refreshOptions(picker.isFocused);
    if (!query) return;
    picker.clearActiveOption();
    picker.setActiveOption(likeliest());
  }

  function likeliest() {
    if (answer.meant.length === 1) return picker.getOption(answer.meant[0].id, true);
    return answer.meant.length ? null : picker.dropdown_content.querySelector(".create");
  }

  // Where a new entry is possible, part of a name is not plain enough: «Иванов» may be another Иванов.
  async function settle(event = new Event("blur")) {
    if (picker.inputValue() && !isListed()) await list();
    if (!picker.inputValue() || !isListed()) return;
    const option = newName && answer.meant.length && !answer.exact ? null : likeliest();
    if (option) picker.onOptionSelect(event, option);
  }

  async function takeTyped(event) {
    event.preventDefault();
    event.stopPropagation();
    const submitting = event.ctrlKey || event.metaKey;
    const highlighted = picker.isOpen && isListed() && picker.activeOption;
    if (highlighted && (chosenByArrows || (event.key === "Enter" && !submitting))) picker.onOptionSelect(event, highlighted);
    else await settle(event);
    if (picker.inputValue()) highlightFirst();
    else if (submitting) submitByKey(select.form);
  }

  function highlightFirst() {
    picker.open();
    if (!picker.activeOption) picker.setActiveOption(picker.dropdown_content.querySelector(".option"));
  }

  function onKey(event) {
    if (["Enter", "Tab"].includes(event.key) && !event.shiftKey && picker.inputValue()) return takeTyped(event);
    if (!["ArrowDown", "ArrowUp"].includes(event.key)) return;
    chosenByArrows = true;
    if (!picker.isOpen) return list();
    if (picker.activeOption) return;
    event.stopPropagation();
    highlightFirst();
  }

  picker.control.addEventListener("keydown", onKey, true);
  picker.control.addEventListener("click", list);
  // Backspace clears a choice, so the cross need not be a stop on the way through the form.
  picker.control.querySelector(".clear-button")?.setAttribute("tabindex", "-1");
  if (newName?.value) {
    picker.addOption({ id: NEW_ENTRY + newName.value, title: newName.value });
    picker.addItem(NEW_ENTRY + newName.value);
  }
}

htmx.onLoad((root) => root.querySelectorAll("select[data-picker]:not(.tomselected)").forEach(makePicker));
