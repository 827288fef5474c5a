"use strict";

(() => {
  const form = document.getElementById("card-form");

  // What a person has changed is no longer Dyak's.
  function touch({ target }) {
    form.dataset.typed = "";
    const marked = target.closest(".marked");
    marked?.classList.remove("sure", "unsure", "missing");
    marked?.querySelector(".mark")?.remove();
  }
  // Only once the pickers are made: one that starts with a new name reports that as a change.
  htmx.onLoad(() => ["input", "change"].forEach((name) => form.addEventListener(name, touch)));

  form.addEventListener("focusin", ({ target }) => {
    if (matchMedia("(min-width: 1101px)").matches && !target.matches("button")) {
      target.closest(".marked")?.querySelector("[data-show-spot]")?.click();
    }
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    // A key that is held down would register the following letters unseen.
    if (event.repeat) event.stopPropagation();
    else if (form.contains(event.target)) return;
    else submitByKey(form);
    event.preventDefault();
  }, true);

  // Offers that come after the page has opened replace the form only while nothing is typed in it.
  htmx.onLoad((root) => {
    if (root.querySelector("[data-reload]") && !("typed" in form.dataset)) location.replace(location.href);
  });
})();
