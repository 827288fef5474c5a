// The address follows the method, unless the clerk has typed another.
for (const copy of document.querySelectorAll("[data-copy]")) {
  const method = copy.querySelector("select");
  const address = copy.querySelector("[name$=-address]");
  method.addEventListener("change", () => {
    const { email, postal } = method.dataset;
    if (!["", email, postal].includes(address.value)) return;
    address.value = method.value.endsWith("email") ? email : /post$|courier/.test(method.value) ? postal : "";
  });
}
