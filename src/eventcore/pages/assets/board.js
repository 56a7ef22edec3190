// Turns clicks on a drawing into one of the legal moves, and knows no game.
//
// A part of a drawing lists in `data-move` the types of move that it may mean, and an attribute that is named like
// a member of the move gives its value. So <g data-move="walk" data-card="3"> fits {type: "walk", card: "3", to: "7"}.
// Each click leaves the moves that fit it, until there is one. Those moves are buttons too, which serve the keyboard,
// a screen reader, and the moves that have nothing to click.
// The moves come from `eventcore.pages.moves`, and board.css styles what is made here.

const SVG = "http://www.w3.org/2000/svg";

/** An element with those properties and children. Text only ever goes in as text, and never as markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** The label, with the signs of the red suits in red. */
export function inColour(label) {
  const parts = label.split(/([\u2665\u2666])/);
  return element("span", {}, ...parts.map((part, at) => (at % 2 ? element("span", { className: "red" }, part) : part)));
}

let groups = 0;

/** The input for one blank of a move, as `{field, value()}`. A choice of one starts at `chosen`, if given. */
export function inputFor({ name, items, count, many, low, high, chosen }) {
  if (!items) {
    const input = element("input", {
      type: "number",
      required: true,
      min: low ?? "",
      max: high ?? "",
      value: low ?? "",
    });
    const title = element("span", {}, low === undefined ? name : `${name}, from ${low} to ${high}`);
    return { field: element("label", { className: "blank" }, title, input), value: () => input.valueAsNumber };
  }
  const isOne = count === undefined && !many;
  const group = { type: isOne ? "radio" : "checkbox", name: `blank-${++groups}`, required: isOne };
  const inputs = items.map(([value]) => element("input", { ...group, checked: value === chosen }));
  const values = () => items.filter((_, index) => inputs[index].checked).map(([value]) => value);
  const chips = items.map(([, label], index) =>
    element("label", { className: "chip" }, inputs[index], inColour(label)),
  );
  const title = element("legend", {}, count === undefined ? name : `${name}: choose ${count}`);
  const field = element("fieldset", { className: "blank" }, title, ...chips);
  if (count !== undefined) {
    field.onchange = () => inputs[0]?.setCustomValidity(values().length === count ? "" : `Choose exactly ${count}.`);
    field.onchange();
  }
  return { field, value: () => (isOne ? values()[0] : values()) };
}

/** The inputs for all of a move's blanks, as `{fields, value()}`. The value is the move, filled in. */
export function inputsFor({ move, blanks }) {
  const inputs = blanks.map(inputFor);
  const value = () => {
    const filled = structuredClone(move);
    blanks.forEach(({ path }, index) => {
      path.slice(0, -1).reduce((part, key) => part[key], filled)[path.at(-1)] = inputs[index].value();
    });
    return filled;
  };
  return { fields: inputs.map(({ field }) => field), value };
}

function fits(part, { move, seat }) {
  const agrees = ([name, value]) => [null, String(value)].includes(part.getAttribute(`data-${name}`));
  const isTheirs = [undefined, String(seat)].includes(part.closest("[data-mover]")?.dataset.mover);
  return isTheirs && part.dataset.move.split(" ").includes(move.type) && Object.entries(move).every(agrees);
}

/** By the second click of a double click, the next position's moves may lie under the pointer. */
export const isRepeat = (event) => event.detail > 1;

/** A frame to light the part with. It also makes the part easier to hit. */
function addRing(part) {
  const { x, y, width, height } = part.getBBox();
  const ring = document.createElementNS(SVG, "rect");
  const attributes = { class: "ring", x: x - 1.5, y: y - 1.5, width: width + 3, height: height + 3, rx: 6 };
  for (const [name, value] of Object.entries(attributes)) ring.setAttribute(name, value);
  part.prepend(ring);
}

export class Board {
  #legal = [];
  #parts = [];
  #picked = [];
  #byTouch = false;

  /** `play` is called with the chosen one of the moves on offer, whose `move` has no blank left. */
  constructor(frame, buttons, play) {
    Object.assign(this, { frame, buttons, play });
    const partAt = (event) => event.target.closest(".open, .picked");
    frame.onpointerdown = (event) => (this.#byTouch = event.pointerType === "touch");
    frame.onclick = (event) => (this.#picked.length || !isRepeat(event)) && this.#click(partAt(event));
    frame.onpointerover = (event) =>
      this.#preview(this.#moves.filter((move) => partAt(event) && fits(partAt(event), move)));
    frame.onpointerleave = () => this.#preview([]);
  }

  /** With no moves, nothing can be clicked. */
  offer(legal) {
    for (const part of this.#parts) {
      part.classList.remove("open", "picked", "meant");
      part.querySelector(":scope > .ring").remove();
    }
    this.#legal = legal;
    this.buttons.style.setProperty("--letters", Math.max(0, ...legal.map(({ label }) => label.length)));
    this.#parts = [...this.frame.querySelectorAll("[data-move]")].filter((part) =>
      legal.some((move) => fits(part, move)),
    );
    this.#parts.forEach(addRing);
    this.#pick([]);
  }

  get #moves() {
    return this.#legal.filter((move) => this.#picked.every((part) => fits(part, move)));
  }

  #click(part) {
    const before = this.#moves;
    if (part && this.#picked.length && before.length === 1) return this.#choose(before[0]);
    if (!part || this.#picked.includes(part)) return this.#pick([]);
    this.#pick([...this.#picked, part]);
    // A finger has no hover to show what it is about to do, and easily slips. So one tap alone never moves.
    if (this.#moves.length === 1 && (!this.#byTouch || this.#picked.length > 1)) this.#choose(this.#moves[0]);
  }

  /** Plays the move, once any blanks are filled in. */
  #choose(offer) {
    if (!offer.blanks.length) return this.play(offer);
    const { fields, value } = inputsFor(offer);
    const onsubmit = (event) => (event.preventDefault(), this.play({ ...offer, move: value() }));
    const done = element("button", { className: "primary" }, offer.label.replace("\u2026", ""));
    const form = element("form", { className: "blanks", onsubmit }, ...fields, done, this.#backButton());
    this.buttons.replaceChildren(form);
    form.querySelector("input")?.focus();
  }

  #backButton() {
    return element("button", { type: "button", className: "quiet", onclick: () => this.#pick([]) }, "Choose again");
  }

  #pick(parts) {
    this.#picked = parts;
    const moves = this.#moves;
    for (const part of this.#parts) {
      part.classList.toggle("picked", parts.includes(part));
      part.classList.toggle("open", !parts.includes(part) && moves.some((move) => fits(part, move)));
    }
    const hadFocus = this.buttons.contains(document.activeElement);
    this.buttons.replaceChildren(...moves.map((move) => this.#button(move)), parts.length ? this.#backButton() : "");
    if (hadFocus) this.buttons.closest("[tabindex]").focus({ preventScroll: true });
    this.#preview([]);
  }

  #button(move) {
    const [show, hide] = [() => this.#preview([move]), () => this.#preview([])];
    const handlers = {
      onclick: (event) => isRepeat(event) || this.#choose(move),
      onfocus: show,
      onpointerenter: show,
      onblur: hide,
      onpointerleave: hide,
    };
    return element("button", { className: "move", ...handlers }, inColour(move.label));
  }

  /** Lights the parts and the buttons of those moves. */
  #preview(meant) {
    for (const part of this.#parts)
      part.classList.toggle(
        "meant",
        meant.some((move) => fits(part, move)),
      );
    const moves = this.#moves;
    this.buttons
      .querySelectorAll(".move")
      .forEach((button, index) => button.classList.toggle("meant", meant.includes(moves[index])));
  }
}
