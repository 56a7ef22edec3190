// Fills the page's slots with the HTML that Python made for each step. It knows no game.
// slots.py describes how that HTML is packed.
"use strict";

const STEP_MS = 900;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const viewpoints = new Map(data.viewpoints);
const [firstViewpoint] = viewpoints.keys();
const last = data.slots[viewpoints.get(firstViewpoint).moves].length - 1;
const [list, slider, play, link, chooser] = ["moves", "slider", "play", "link", "viewpoint"].map(byId);

const unpacked = new Map();
const shown = new Map();
let step = data.start;
let viewpoint = null;
let playTimer = null;
let pendingAddress = null;

// The numbers of the pieces that a slot shows at each step, given the numbers of its edits.
function unpack(edits) {
  let before = [];
  return edits.map((edit) => {
    const codes = data.edits[edit];
    const pieces = [];
    for (let i = 0; i < codes.length; i++) {
      if (codes[i] >= 0) pieces.push(codes[i]);
      else for (let count = -codes[i], from = codes[++i]; count > 0; count--) pieces.push(before[from++]);
    }
    return (before = pieces);
  });
}

function htmlAt(name, at) {
  const slot = viewpoints.get(viewpoint)[name];
  if (!unpacked.has(slot)) unpacked.set(slot, unpack(data.slots[slot]));
  const steps = unpacked.get(slot);
  return steps[Math.min(at, steps.length - 1)].map((piece) => data.pieces[piece]).join("");
}

const address = (at) => `#move=${at}${viewpoint === firstViewpoint ? "" : `&as=${viewpoint}`}`;

function setViewpoint(key) {
  if (key === viewpoint) return;
  viewpoint = key;
  if (chooser) chooser.value = key;
  const row = (_, at) =>
    `<li><a href="${address(at)}" data-step="${at}" tabindex="-1"><b>${at}</b>${htmlAt("moves", at)}</a></li>`;
  list.innerHTML = Array.from({ length: last + 1 }, row).join("");
}

function draw() {
  for (const element of document.querySelectorAll("[data-slot]")) {
    const html = htmlAt(element.dataset.slot, step);
    if (shown.get(element) !== html) element.innerHTML = html;
    shown.set(element, html);
  }
  slider.value = step;
  link.href = address(step);
  link.textContent = `${step} / ${last}`;
  const width = document.querySelector(".plot")?.width.baseVal.value;
  document.querySelector(".cursor")?.setAttribute("transform", `translate(${(width * step) / (last || 1)})`);
  markRow();
}

// Only the current row is a tab stop, so the list is one stop however long the game.
function markRow() {
  const old = list.querySelector("[aria-current]");
  const row = list.children[step].firstElementChild;
  old?.removeAttribute("aria-current");
  old?.setAttribute("tabindex", "-1");
  row.setAttribute("aria-current", "step");
  row.tabIndex = 0;
  if (old === document.activeElement) row.focus({ preventScroll: true });
  // Not scrollIntoView, which would move the page as well.
  const below = row.offsetTop - list.scrollTop;
  if (below < 0 || below + row.offsetHeight > list.clientHeight) {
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

function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  setViewpoint(viewpoints.has(asked.get("as")) ? asked.get("as") : firstViewpoint);
  step = /^\d+$/.test(asked.get("move")) ? Math.min(Number(asked.get("move")), last) : data.start;
  setPlaying(false);
  draw();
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
  setViewpoint(chooser.value);
  showStep(step);
});

document.addEventListener("keydown", (event) => {
  const taken = event.target === chooser || (event.key === " " && event.target.closest("button"));
  if (!Object.hasOwn(keys, event.key) || taken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
});

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-step], .plot");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const box = target.getBoundingClientRect();
  seek(Number(target.dataset.step ?? Math.round(((event.clientX - box.left) / box.width) * last)));
  if (target.closest(".marks")) document.querySelector(".now").scrollIntoView({ block: "nearest" });
});

window.addEventListener("hashchange", readAddress);
slider.max = last;
readAddress();
