// Turns clicks on a drawing into one of the legal moves, and knows no game.
//
// A part of a drawing lists in `data-move` the types of move that it may mean, and an attribute that is named like
// a member of the move gives its value. So <g data-move="walk" data-card="3"> fits {type: "walk", card: "3", to: "7"}.
// Each click leaves the moves that fit it, until there is one. Those moves are buttons too, which serve the keyboard,
// a screen reader, and the moves that have nothing to click.
import { element } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

function fits(part, { move }) {
  const agrees = ([name, value]) => [null, String(value)].includes(part.getAttribute(`data-${name}`));
  return part.dataset.move.split(" ").includes(move.type) && Object.entries(move).every(agrees);
}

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

  /** `play` is called with the chosen move, as the log has it. */
  constructor(frame, buttons, play) {
    Object.assign(this, { frame, buttons, play });
    const partAt = (event) => event.target.closest(".open, .picked");
    frame.onpointerdown = (event) => (this.#byTouch = event.pointerType === "touch");
    frame.onclick = (event) => this.#click(partAt(event));
    frame.onpointerover = (event) =>
      this.#preview(this.#moves.filter((move) => partAt(event) && fits(partAt(event), move)));
    frame.onpointerleave = () => this.#preview([]);
  }

  /** A game without a drawing has a picture in text, or nothing. */
  draw(drawing, picture) {
    const drawn = drawing
      ? new DOMParser().parseFromString(drawing, "image/svg+xml").documentElement
      : element("pre", { tabIndex: 0 }, picture);
    this.frame.hidden = !drawing && !picture;
    this.frame.replaceChildren(drawn);
  }

  /** Each move is `{text, move}`. With none, nothing can be clicked. */
  offer(legal) {
    for (const part of this.#parts) {
      part.classList.remove("open", "picked", "meant");
      part.querySelector(":scope > .ring").remove();
    }
    this.#legal = legal;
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
    if (part && this.#picked.length && before.length === 1) return this.play(before[0].move);
    if (!part || this.#picked.includes(part)) return this.#pick([]);
    this.#pick([...this.#picked, part]);
    // A finger has no hover to show what it is about to do, and easily slips. So one tap alone never moves.
    if (this.#moves.length === 1 && (!this.#byTouch || this.#picked.length > 1)) this.play(this.#moves[0].move);
  }

  #pick(parts) {
    this.#picked = parts;
    const moves = this.#moves;
    for (const part of this.#parts) {
      part.classList.toggle("picked", parts.includes(part));
      part.classList.toggle("open", !parts.includes(part) && moves.some((move) => fits(part, move)));
    }
    const hadFocus = this.buttons.contains(document.activeElement);
    const back =
      parts.length > 0 && element("button", { className: "quiet", onclick: () => this.#pick([]) }, "Choose again");
    this.buttons.replaceChildren(...moves.map((move) => this.#button(move)), back || "");
    if (hadFocus) this.buttons.closest("[tabindex]").focus({ preventScroll: true });
    this.#preview([]);
  }

  #button(move) {
    const [show, hide] = [() => this.#preview([move]), () => this.#preview([])];
    const handlers = {
      onclick: () => this.play(move.move),
      onfocus: show,
      onpointerenter: show,
      onblur: hide,
      onpointerleave: hide,
    };
    return element("button", { className: "move", ...handlers }, move.text);
  }

  /** Lights the parts and the buttons of those moves. */
  #preview(meant) {
    for (const part of this.#parts)
      part.classList.toggle(
        "meant",
        meant.some((move) => fits(part, move)),
      );
    this.#moves.forEach((move, index) => this.buttons.children[index].classList.toggle("meant", meant.includes(move)));
  }
}
