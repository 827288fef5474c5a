"use strict";

(() => {
  const zone = document.querySelector("[data-file-drop]");
  const input = zone.querySelector("input[type=file]");
  if (!input) return;
  const { form } = input;
  const errors = zone.querySelector(".errorlist");
  const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });
  const complain = (file, reason) => errors.append(element("li", "", `${file.name}: ${reason}`));

  function take(files) {
    errors.replaceChildren();
    const tooLarge = files.filter((file) => file.size > Number(zone.dataset.limit));
    for (const file of tooLarge) complain(file, zone.dataset.tooLarge);
    if (zone.dataset.uploadTo) {
      input.value = "";
      for (const file of files) if (!tooLarge.includes(file)) send(file);
    } else if (tooLarge.length) {
      input.value = "";
    } else if (files.length) {
      form.submit();
    }
  }

  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  input.addEventListener("change", () => take([...input.files]));
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    input.files = event.dataTransfer.files;
    take([...input.files]);
  });
  if (!zone.dataset.uploadTo) return;

  // The rest is the registration form.
  const list = zone.querySelector(".upload-list");
  let heldSubmit = null;

  async function send(file) {
    const waiting = list.appendChild(element("p", "sending muted small", zone.dataset.sending));
    const body = new FormData();
    body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
    body.append("file", file);
    const reply = await fetch(zone.dataset.uploadTo, { method: "POST", body }).catch(() => null);
    const answer = await reply?.text();
    if (reply?.status === 201) {
      waiting.insertAdjacentHTML("afterend", answer);
      htmx.process(waiting.nextElementSibling);
    } else {
      complain(file, reply?.status === 400 ? answer : zone.dataset.failed);
      heldSubmit = null;
    }
    waiting.remove();
    // A form that is already on its way must be saved as the clerk saw it, with nothing proposed.
    if (!heldSubmit) refresh();
    else if (!list.querySelector(".sending")) form.requestSubmit(heldSubmit.submitter);
  }

  // Saving waits for the bytes to arrive, so that no file is lost; it never waits for their text.
  form.addEventListener("submit", (event) => {
    if (!list.querySelector(".sending")) return;
    event.preventDefault();
    heldSubmit = event;
  });

  function fill(field, value, title) {
    if (field.tomselect) {
      if (value) field.tomselect.addOption({ id: value, title });
      field.tomselect.setValue(value);
    } else {
      field.value = value;
    }
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function propose(offer) {
    const field = form.elements[offer.dataset.propose];
    const mayFill = "fillsForm" in zone.dataset && "fills" in offer.dataset && !offer.closest("[data-restored]");
    const inUse = field === document.activeElement || field?.tomselect?.isFocused || field?.tomselect?.inputValue();
    if (field && mayFill && !field.value && !field.validity.badInput && !inUse) {
      fill(field, offer.value, offer.dataset.label);
      const note = element("div", "help", zone.dataset.proposed);
      (field.tomselect?.wrapper ?? field).after(note);
      field.classList.add("proposed");
      offer.filled = field;
      const unmark = () => {
        note.remove();
        field.classList.remove("proposed");
        offer.filled = null;
      };
      field.addEventListener("input", unmark, { once: true });
    }
    offer.hidden = !field || field.value === offer.value;
  }

  function refresh() {
    if (!list.querySelector(".shown")) list.querySelector(".upload")?.classList.add("shown");
    for (const offer of list.querySelectorAll("[data-propose]:not([data-offered])")) {
      offer.dataset.offered = "";
      propose(offer);
    }
    const text = [...list.querySelectorAll("[data-text]")].map((one) => one.textContent).join("\n\n");
    const carrier = form.elements.file_text;
    if (carrier.value === text) return;
    carrier.value = text;
    carrier.dispatchEvent(new Event("change", { bubbles: true }));
  }

  list.addEventListener("click", ({ target }) => {
    const upload = target.closest(".upload");
    if (target.matches("[data-propose]")) {
      fill(form.elements[target.dataset.propose], target.value, target.dataset.label);
      target.hidden = true;
    } else if (target.matches("[data-show-upload]")) {
      for (const one of list.children) one.classList.toggle("shown", one === upload);
    } else if (target.matches("[data-forget-upload]")) {
      for (const offer of upload.querySelectorAll("[data-propose]")) if (offer.filled) fill(offer.filled, "");
      upload.remove();
      refresh();
    }
  });
  htmx.onLoad(() => heldSubmit || refresh());
})();
