// The viewer's tabs, zoom and moves between matches. As a module it runs once, however many viewers a page loads.

const MOST_TRIES = 30;
const hitsOf = (pane) => [...pane.querySelectorAll(".pages :is(.hit, mark)")];

// With `within`, only the viewer scrolls, and the page around it stays where it is.
function reveal(target, { within = false, block = "center" } = {}) {
  const pages = target.closest(".pages");
  const [frame, box] = [pages.getBoundingClientRect(), target.getBoundingClientRect()];
  if (!within && pages.scrollHeight <= pages.clientHeight) return target.scrollIntoView({ block, inline: "center" });
  const above = block === "center" ? frame.height / 2 : 12;
  pages.scrollBy(box.left + box.width / 2 - frame.left - frame.width / 2, box.top - frame.top - above);
}

function point(target, options) {
  target.closest(".pane").querySelector(".current")?.classList.remove("current");
  target.classList.add("current");
  reveal(target, options);
}

function nextHit(pane, options) {
  const hits = hitsOf(pane);
  if (!hits.length) return;
  const at = (hits.findIndex((hit) => hit.matches(".current")) + 1) % hits.length;
  point(hits[at], options);
  const button = pane.querySelector("[data-next-hit]");
  if (!button) return;
  button.hidden = false;
  button.querySelector("[data-hit-now]").textContent = `${at + 1} / ${hits.length}`;
}

// The server draws only so many pages at once, and asks the others to come back.
async function retry(picture) {
  const tries = Number(picture.dataset.tries ?? 0) + 1;
  picture.dataset.tries = tries;
  await new Promise((resume) => setTimeout(resume, 300 * tries));
  if (!picture.isConnected) return;
  const { status } = await fetch(picture.src, { method: "HEAD" });
  if (tries < MOST_TRIES && status === 429) retry(picture);
  else if (tries < MOST_TRIES && status === 200) picture.setAttribute("src", picture.getAttribute("src"));
  else picture.closest(".page")?.classList.add("failed");
}

function start() {
  for (const pane of document.querySelectorAll(".viewer .pane:not(.behind, :has(.current))")) nextHit(pane, { within: true });
}

function openTab(tab) {
  const panes = tab.closest(".viewer").querySelectorAll(".pane");
  [...tab.parentElement.children].forEach((one, at) => {
    one.setAttribute("aria-pressed", one === tab);
    panes[at].classList.toggle("behind", one !== tab);
    if (one === tab) htmx.trigger(panes[at], "opened");
  });
  start();
}

document.addEventListener("click", ({ target }) => {
  const name = target.closest("[data-show-spot]")?.dataset.showSpot;
  const spot = name && document.querySelector(`.viewer [data-spot="${CSS.escape(name)}"]`);
  if (spot) point(spot);
  const button = target.closest(".viewer button");
  const pane = button?.closest(".pane");
  if (button && !pane) openTab(button);
  if (!pane) return;
  if ("nextHit" in button.dataset) nextHit(pane);
  if ("zoom" in button.dataset) {
    const pages = pane.querySelector(".pages");
    const share = pages.scrollTop / pages.scrollHeight;
    button.setAttribute("aria-pressed", pages.classList.toggle("zoomed"));
    pages.scrollTop = share * pages.scrollHeight;
  }
  if ("allPages" in button.dataset || button.dataset.showPage) pane.classList.add("whole");
  if (button.dataset.showPage) reveal(pane.querySelector(`[data-page="${button.dataset.showPage}"]`), { block: "start" });
});

function countPage({ target }) {
  const counter = target.matches?.(".viewer .pages") && target.parentElement.querySelector("[data-page-now]");
  if (!counter) return;
  const middle = target.getBoundingClientRect().top + target.clientHeight / 2;
  const page = [...target.children].find((one) => one.getBoundingClientRect().bottom > middle);
  if (page) counter.textContent = page.dataset.page;
}

// Neither event bubbles.
document.addEventListener("scroll", countPage, true);
document.addEventListener("error", ({ target }) => target.matches?.(".viewer img") && retry(target), true);
document.addEventListener("htmx:afterSettle", start);
start();
