"use strict";

// The browser does not restore added items or pickers on Back, so what is typed is kept in this page's
// history entry, and the server draws the form again from it.
(() => {
  const form = () => document.getElementById("resolution");

  for (const name of ["input", "change"]) {
    document.addEventListener(name, () => history.replaceState({ typed: [...new FormData(form())] }, ""));
  }
  // Back after sending must not offer the same resolution again.
  document.addEventListener("submit", () => history.replaceState(null, ""));

  document.addEventListener("DOMContentLoaded", () => {
    if (!history.state?.typed) return;
    const values = new FormData();
    for (const [name, value] of history.state.typed) values.append(name, value);
    values.set("csrfmiddlewaretoken", form().elements.csrfmiddlewaretoken.value);
    htmx.ajax("POST", `${location.pathname}?restore`, { target: form(), select: "#resolution", swap: "outerHTML", values });
  });
})();
