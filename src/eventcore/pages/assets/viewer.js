// Fills the page's slots with the HTML that Python made for each step. It knows no game.
// slots.py and page.py describe how that HTML is packed.

const STEP_MS = 900;
const SIGN_HEIGHT = 24;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const packed = new Blob([Uint8Array.from(atob(data.slots), (byte) => byte.charCodeAt(0))]);
const slots = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
const viewpoints = new Map(data.viewpoints);
const [firstViewpoint] = viewpoints.keys();
const safestViewpoint = [...viewpoints.keys()].at(-1);
const all = (selector) => [...document.querySelectorAll(selector)];
const topOf = (selector) => document.querySelector(selector).getBoundingClientRect().top;
const [list, slider, play, link, chooser] = ["moves", "slider", "play", "link", "viewpoint"].map(byId);

const shown = new Map();
let step = data.start;
let last = 0;
let viewpoint = null;
let playTimer = null;
let pendingAddress = null;
// Whether the focus is where the Tab key put it, and not where a click left it.
let tabbed = false;

function htmlAt(name, at) {
  const steps = slots[viewpoints.get(viewpoint)[name]];
  return steps[Math.min(at, steps.length - 1)].map((piece) => data.pieces[piece]).join("");
}

const address = (at) => `#move=${at}${viewpoint === firstViewpoint ? "" : `&as=${viewpoint}`}`;

function setViewpoint(key) {
  if (key === viewpoint) return;
  viewpoint = key;
  if (chooser) chooser.value = key;
  slider.max = last = slots[viewpoints.get(key).moves].length - 1;
  const row = (_, at) =>
    `<li>${htmlAt("headings", at)}<a data-step="${at}" tabindex="-1"><b>${at}</b>${htmlAt("moves", at)}</a></li>`;
  list.innerHTML = Array.from({ length: last + 1 }, row).join("");
  shown.clear();
  addressLinks(document);
}

// A link that is copied or opened in a new tab keeps the viewpoint.
function addressLinks(within) {
  for (const each of within.querySelectorAll("a[data-step]")) each.href = address(each.dataset.step);
}

function draw() {
  for (const element of all("[data-slot]")) {
    const html = htmlAt(element.dataset.slot, step);
    if (shown.get(element) === html) continue;
    element.innerHTML = html;
    shown.set(element, html);
    addressLinks(element);
  }
  slider.value = step;
  link.href = address(step);
  link.textContent = `${step} / ${last}`;
  const width = document.querySelector(".plot")?.width.baseVal.value;
  document.querySelector(".cursor")?.setAttribute("transform", `translate(${(width * step) / (last || 1)})`);
  markRow();
  fit();
}

// Where the move's sentence ends, with its commentary and the message of its first finding.
function gistBottom() {
  const parts = all(".sentence, .commentary, .now .callout:first-child > :first-child");
  return Math.max(...parts.map((each) => each.getBoundingClientRect().bottom));
}

// Tells the style sheet how much of the window the board must leave, and which lists go on out of sight.
function fit() {
  const { style } = document.documentElement;
  style.setProperty("--header", `${topOf("main") - topOf("body")}px`);
  style.setProperty("--gist", `${gistBottom() - topOf(".now, .side")}px`);
  all(".scrolls").forEach(signMore);
}

function signMore(box) {
  const hidden = {
    above: box.scrollTop,
    below: box.scrollHeight - box.clientHeight - box.scrollTop,
    right: box.scrollWidth - box.clientWidth - box.scrollLeft,
  };
  box.dataset.more = Object.keys(hidden).filter((side) => hidden[side] > 2).join(" ");
}

// Scrolls the page no further than it takes to have the board and the sentence in view.
function reveal() {
  if (topOf(".board:not(:empty), .now, .side") < 0) scrollTo(0, 0);
  scrollBy(0, Math.max(0, gistBottom() + 4 - topOf(".transport")));
}

// Only the current row is a tab stop, so the list is one stop however long the game.
function markRow() {
  const old = list.querySelector("[aria-current]");
  const row = list.children[step].lastElementChild;
  old?.removeAttribute("aria-current");
  old?.setAttribute("tabindex", "-1");
  row.setAttribute("aria-current", "step");
  row.tabIndex = 0;
  if (old === document.activeElement) row.focus({ preventScroll: true });
  // Not scrollIntoView, which would move the page as well.
  const below = row.offsetTop - list.scrollTop;
  if (below < SIGN_HEIGHT || below + row.offsetHeight > list.clientHeight - SIGN_HEIGHT) {
    list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
  }
}

function showStep(at) {
  step = Math.max(0, Math.min(at, last));
  draw();
  // Browsers limit how often a page may change its address.
  if (pendingAddress === null) pendingAddress = setTimeout(writeAddress, 320);
}

function writeAddress() {
  pendingAddress = null;
  history.replaceState(null, "", address(step));
}

// The viewpoint that an address asks for, by its key or its player's name in any case.
function viewpointCalled(name) {
  if (name === null) return firstViewpoint;
  if (name !== firstViewpoint && viewpoints.has(name)) return name;
  const caseless = (words) => words.normalize("NFKC").toLowerCase();
  const [key] = data.players.find(([, player]) => caseless(player) === caseless(name)) ?? [];
  return key ?? (viewpoints.has(name) ? name : undefined);
}

function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const key = viewpointCalled(asked.get("as"));
  const unknown = `This game has no player "${asked.get("as")}", so it is shown as a spectator sees it.`;
  byId("notice").textContent = key === undefined && chooser ? unknown : "";
  setViewpoint(key ?? safestViewpoint);
  step = /^\d+$/.test(asked.get("move")) ? Math.min(Number(asked.get("move")), last) : data.start;
  setPlaying(false);
  draw();
  reveal();
}

function setPlaying(playing) {
  clearInterval(playTimer);
  playTimer = playing ? setInterval(() => (step + 1 < last ? showStep(step + 1) : seek(last)), STEP_MS) : null;
  play.setAttribute("aria-label", playing ? "Pause" : "Play");
  play.classList.toggle("playing", playing);
}

function seek(at) {
  setPlaying(false);
  showStep(at);
}

const actions = {
  first: () => seek(0),
  back: () => seek(step - 1),
  next: () => seek(step + 1),
  last: () => seek(last),
  play() {
    if (playTimer === null && step === last) showStep(0);
    setPlaying(playTimer === null);
  },
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", " ": "play" };

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
slider.addEventListener("input", () => seek(slider.valueAsNumber));
chooser?.addEventListener("change", () => {
  byId("notice").textContent = "";
  setViewpoint(chooser.value);
  showStep(step);
  writeAddress();
});

document.addEventListener("pointerdown", () => (tabbed = false));
document.addEventListener("keydown", (event) => {
  tabbed ||= event.key === "Tab";
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const control = event.target.closest("button, select");
  // A control that was clicked gets no keys: they would press it again, or turn to another player's hand.
  if (control && !tabbed) {
    event.preventDefault();
    control.blur();
  }
  if (!Object.hasOwn(keys, event.key) || (control && tabbed && event.key === " ")) return;
  event.preventDefault();
  actions[keys[event.key]]();
});

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-step], .plot");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const box = target.getBoundingClientRect();
  seek(Number(target.dataset.step ?? Math.round(((event.clientX - box.left) / box.width) * last)));
  if (target.dataset.step) reveal();
});

document.addEventListener("scroll", (event) => event.target.matches?.(".scrolls") && signMore(event.target), true);
window.addEventListener("resize", fit);
window.addEventListener("hashchange", readAddress);
readAddress();
