// Turns to frames that were drawn beforehand. It knows no game; reels.py describes the data.
"use strict";

const BEAT_MS = 900;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const viewpoints = new Map(data.viewpoints);
const [opening] = viewpoints.keys();
const last = data.reels[viewpoints.get(opening).moves].length - 1;
const [list, slider, play, link, chooser] = ["moves", "slider", "play", "link", "viewpoint"].map(byId);

const unpacked = new Map();
const shown = new Map();
let step = data.start;
let viewpoint = null;
let beat = null;
let pendingAddress = null;

function unpack(reel) {
  let before = [];
  return reel.map((edit) => {
    const codes = data.edits[edit];
    const pieces = [];
    for (let i = 0; i < codes.length; i++) {
      if (codes[i] >= 0) pieces.push(codes[i]);
      else for (let count = -codes[i], from = codes[++i]; count > 0; count--) pieces.push(before[from++]);
    }
    return (before = pieces);
  });
}

function frame(name, at) {
  const reel = viewpoints.get(viewpoint)[name];
  if (!unpacked.has(reel)) unpacked.set(reel, unpack(data.reels[reel]));
  const frames = unpacked.get(reel);
  return frames[Math.min(at, frames.length - 1)].map((piece) => data.pieces[piece]).join("");
}

const address = (at) => `#move=${at}${viewpoint === opening ? "" : `&as=${viewpoint}`}`;

function look(key) {
  if (key === viewpoint) return;
  viewpoint = key;
  if (chooser) chooser.value = key;
  const row = (_, at) =>
    `<li><a href="${address(at)}" data-step="${at}" tabindex="-1"><b>${at}</b>${frame("moves", at)}</a></li>`;
  list.innerHTML = Array.from({ length: last + 1 }, row).join("");
}

function draw() {
  for (const slot of document.querySelectorAll("[data-reel]")) {
    const html = frame(slot.dataset.reel, step);
    if (shown.get(slot) !== html) slot.innerHTML = html;
    shown.set(slot, html);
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

function turnTo(at) {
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
  look(viewpoints.has(asked.get("as")) ? asked.get("as") : opening);
  step = /^\d+$/.test(asked.get("move")) ? Math.min(Number(asked.get("move")), last) : data.start;
  setPlaying(false);
  draw();
}

function setPlaying(playing) {
  clearInterval(beat);
  beat = playing ? setInterval(() => (step + 1 < last ? turnTo(step + 1) : seek(last)), BEAT_MS) : null;
  play.setAttribute("aria-label", playing ? "Pause" : "Play");
  play.classList.toggle("playing", playing);
}

function seek(at) {
  setPlaying(false);
  turnTo(at);
}

const actions = {
  first: () => seek(0),
  back: () => seek(step - 1),
  next: () => seek(step + 1),
  last: () => seek(last),
  play() {
    if (beat === null && step === last) turnTo(0);
    setPlaying(beat === null);
  },
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", " ": "play" };

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
slider.addEventListener("input", () => seek(slider.valueAsNumber));
chooser?.addEventListener("change", () => {
  look(chooser.value);
  turnTo(step);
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
