// Small helpers for the page. Text only ever goes in as text, and never as markup.
import { element } from "../pages/board.js";

export { element };

export function setTitle(title) {
  document.title = `${title} · Game room`;
}

/** Puts a template of index.html on the screen, and gives its `data-slot` elements by name. */
export function showPage(template, title) {
  const main = document.querySelector("main");
  const isFirst = !main.querySelector("h1");
  main.replaceChildren(document.getElementById(template).content.cloneNode(true));
  setTitle(title);
  scrollTo(0, 0);
  if (!isFirst) main.querySelector("h1").focus();
  return Object.fromEntries([...main.querySelectorAll("[data-slot]")].map((each) => [each.dataset.slot, each]));
}

/** Calls `draw` only with news, so that a redraw takes neither the focus nor a selection away for nothing. */
export function onChange(draw) {
  let last;
  return (value) => {
    const text = JSON.stringify(value);
    if (text !== last) draw(value);
    last = text;
  };
}

/** Sets the text unless it is there already, as a screen reader would read it out again. */
export function say(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** A handler that runs one at a time, and says in `problem` why it failed. */
export function attempt(problem, action) {
  let busy = false;
  return async (event) => {
    event.preventDefault();
    if (busy) return;
    [busy, problem.textContent] = [true, ""];
    await action().catch((error) => (problem.textContent = error.message));
    busy = false;
  };
}

export const listing = (names) => new Intl.ListFormat("en-GB").format(names);

export const linkTo = (...parts) => `${location.origin}${location.pathname}#/${parts.join("/")}`;

export function result(winners) {
  return winners.length ? `${listing(winners)} won` : "Nobody won";
}

export function badge(seat, colour) {
  return element("span", { className: "badge", style: `background: ${colour}` }, `${seat + 1}`);
}

export function copyButton(label, link) {
  const button = element("button", { type: "button", ariaLive: "polite" }, label);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(link);
      button.textContent = "Link copied";
      setTimeout(() => (button.textContent = label), 1500);
    } catch {
      prompt("Copy this link:", link);
    }
  };
  return button;
}
