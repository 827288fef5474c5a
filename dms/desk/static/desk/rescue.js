"use strict";

// Keeps what was sent from the card form until a saved card shows, so that an expired session
// or a server that is down costs no typing and no file. It lives in this tab only.
(() => {
  const KEY = "unsaved-card";
  const form = document.getElementById("card-form");
  if (!form) {
    if (document.querySelector(".notice.success")) sessionStorage.removeItem(KEY);
    return;
  }
  const owner = `${form.dataset.login} ${location.pathname}`;
  const uploads = form.querySelector(".upload-list");
  const fields = () => [...form.elements].filter((field) => field.name && field.matches("textarea, select, input:not([type=file])"));

  function valueOf(field) {
    const picker = field.tomselect;
    return picker ? picker.items.map((id) => ({ id, title: picker.options[id].title })) : field.value;
  }

  function restore(field, value) {
    if (!field.tomselect) return void (field.value = value);
    field.tomselect.addOptions(value);
    field.tomselect.setValue(value.map((option) => option.id));
  }

  function keep() {
    const typed = fields().filter((field) => !["csrfmiddlewaretoken", "uploads"].includes(field.name));
    const values = Object.fromEntries(typed.map((field) => [field.name, valueOf(field)]));
    // The files themselves wait on the server, under their owner's name.
    sessionStorage.setItem(KEY, JSON.stringify({ owner, values, uploads: uploads.innerHTML }));
  }

  form.addEventListener("submit", keep);
  document.querySelector("#signed-out a").addEventListener("click", keep);

  // After the pickers are made, which also waits for this event.
  htmx.onLoad((root) => {
    if (root !== document.body) return;
    const kept = JSON.parse(sessionStorage.getItem(KEY));
    sessionStorage.removeItem(KEY);
    if (kept?.owner !== owner || !("fresh" in form.dataset)) return;
    for (const field of fields()) if (field.name in kept.values) restore(field, kept.values[field.name]);
    uploads.innerHTML = kept.uploads ?? "";
    for (const upload of uploads.children) upload.dataset.restored = "";
    htmx.process(uploads);
    document.getElementById("rescued").hidden = false;
    form.dispatchEvent(new Event("input"));
    form.dispatchEvent(new Event("change"));
  });
})();
