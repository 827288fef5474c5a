"use strict";

// Leads the author through the ⟦blanks⟧ of a text taken from an earlier reply: each is selected, so typing replaces it.
(() => {
  const text = document.getElementById("id_text");
  const bar = document.getElementById("blanks");
  const blanks = () => [...text.value.matchAll(/⟦[^⟦⟧\n]*⟧|[⟦⟧]/g)];

  function select(blank) {
    text.focus();
    text.setSelectionRange(blank.index, blank.index + blank[0].length);
  }

  function list() {
    const chips = blanks().map((blank) => {
      const chip = Object.assign(document.createElement("button"), { type: "button", className: "chip", textContent: blank[0] });
      chip.addEventListener("click", () => select(blank));
      return chip;
    });
    bar.children[1].replaceChildren(...chips);
    bar.hidden = !chips.length;
  }

  text.form.addEventListener("input", list);
  text.addEventListener("keydown", (event) => {
    const next = event.key === "Tab" && !event.shiftKey && blanks().find((blank) => blank.index >= text.selectionEnd);
    if (!next) return;
    event.preventDefault();
    select(next);
  });
  list();
  if (blanks().length) select(blanks()[0]);
  else if (!text.value) text.focus();
})();
