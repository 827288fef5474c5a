"use strict";

// A chip with `data-fill` puts its value into the field of that name.
document.addEventListener("click", (event) => {
  const chip = event.target.closest("[data-fill]");
  if (chip) chip.form.elements[chip.dataset.fill].value = chip.value;
  // One way only: folded again, the summary would not show what was changed.
  event.target.closest("[data-unfold]")?.form.classList.remove("folded");
});

// In a draft, a suggested executor takes the lead's place rather than joining as a co-executor.
document.addEventListener("click", (event) => {
  const chip = event.target.closest(".draft-form [data-pick='executors']");
  if (!chip) return;
  event.stopPropagation();
  const picker = chip.closest("form").elements.executors.tomselect;
  picker.addOption({ id: chip.dataset.id, title: chip.dataset.name });
  picker.setValue([chip.dataset.id, ...picker.items.slice(1)]);
}, true);

// The route below was laid out for one lead, and goes when they do.
document.addEventListener("change", ({ target }) => {
  const lead = target.form?.dataset.lead;
  if (target.name !== "executors" || !lead || target.tomselect.items[0] === lead) return;
  target.form.elements.route.tomselect.clear();
  delete target.form.dataset.lead;
});
