"use strict";

(() => {
  const zone = document.querySelector("[data-file-drop]");
  const input = zone.querySelector("input[type=file]");
  const [status, errors] = ["[role=status]", ".errorlist"].map((selector) => zone.querySelector(selector));
  const tickSure = document.querySelector("[data-tick-sure]");
  const sureBoxes = () => [...document.querySelectorAll('.is-sure input[name="ids"]')];
  const counts = { given: 0, added: 0, pending: 0 };
  let sending = Promise.resolve();
  let timer;

  async function send(file) {
    const body = new FormData();
    body.append("csrfmiddlewaretoken", zone.querySelector("[name=csrfmiddlewaretoken]").value);
    body.append("file", file);
    const tooLarge = file.size > Number(zone.dataset.limit);
    const reply = tooLarge ? null : await fetch(zone.dataset.uploadTo, { method: "POST", body }).catch(() => null);
    if (reply?.status === 201) counts.added += 1;
    else {
      const reason = tooLarge ? zone.dataset.tooLarge : reply?.status === 400 ? await reply.text() : zone.dataset.failed;
      errors.append(Object.assign(document.createElement("li"), { textContent: `${file.name}: ${reason}` }));
    }
    status.textContent = `${zone.dataset.sent} ${counts.added} / ${counts.given}`;
    counts.pending -= 1;
    if (!counts.pending) refresh();
  }

  function take(files) {
    counts.given += files.length;
    counts.pending += files.length;
    // Scans are named in the order of the stack, and a file manager hands them over in any.
    files.sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
    for (const file of files) sending = sending.then(() => send(file));
    input.value = "";
  }

  // The list keeps itself fresh, except under a clerk's ticks or focus.
  async function refresh() {
    clearTimeout(timer);
    const isInUse = () => document.querySelector("#queue :is(:checked, :focus)");
    const reply = !document.hidden && !isInUse() && (await fetch(location.href).catch(() => null));
    const page = reply?.ok && new DOMParser().parseFromString(await reply.text(), "text/html");
    if (page && page.getElementById("queue") && !isInUse()) {
      for (const id of ["queue", "count"]) document.getElementById(id).replaceWith(page.getElementById(id));
    }
    watch();
  }

  function watch() {
    tickSure.hidden = !sureBoxes().length;
    clearTimeout(timer);
    timer = setTimeout(refresh, "reading" in document.getElementById("queue").dataset ? 2000 : 20000);
  }

  input.addEventListener("change", () => take([...input.files]));
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", name === "dragover");
      if (name === "drop") take([...event.dataTransfer.files]);
    });
  }
  window.addEventListener("beforeunload", (event) => counts.pending && event.preventDefault());
  tickSure.addEventListener("click", () => {
    for (const box of sureBoxes()) box.checked = true;
    showSelection();
  });
  watch();
})();
