// What every screen uses: requests, addresses, messages and dialogs.
//
// Text goes in as text. `innerHTML` is only for what the server has made with `eventcore.pages`, which escapes it.
import { element, inputFor, isRepeat } from "./pages/board.js";

export { element };

const CHANGED = 409;
const STOPPED =
  "The desk has stopped, so this may not have been saved. Run “eventcore desk” again, and open its new address.";

/** The answer of one of the server's `actions`. An error has a sentence for the user. */
export async function ask(action, body = {}) {
  const response = await fetch(action, { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  if (!response) throw new Error(STOPPED);
  if (response.ok) return response.json();
  throw Object.assign(new Error(await response.text()), { isChanged: response.status === CHANGED });
}

export function query(members) {
  return new URLSearchParams(Object.entries(members).filter(([, value]) => value || value === 0));
}

export const address = (members) => `#${query(members)}`;

export const parentOf = (path) => path.split("/").slice(0, -1).join("/");

export const nameOf = (path) => path.split("/").at(-1);

export function setHeading(title, subtitle = "") {
  document.querySelector("h1").textContent = title;
  document.getElementById("subtitle").textContent = subtitle;
  document.title = title === "Desk" ? title : `${title} · Desk`;
}

/** Puts a template of index.html on the screen, and gives its `data-slot` elements by name. */
export function showScreen(template, { title, subtitle, back, tools = [] }) {
  const [main, link] = [document.querySelector("main"), document.getElementById("back")];
  main.replaceChildren(document.getElementById(template).content.cloneNode(true));
  document.body.dataset.screen = template;
  document.getElementById("tools").replaceChildren(...tools);
  Object.assign(link, { hidden: !back, href: back ?? "#", ariaLabel: "Back", title: "Back" });
  setHeading(title, subtitle);
  scrollTo(0, 0);
  document.querySelector("h1").focus();
  return Object.fromEntries([...main.querySelectorAll("[data-slot]")].map((each) => [each.dataset.slot, each]));
}

/** Shows a sentence until it is closed or replaced. Without one, it closes the last. */
export function tell(sentence, { isProblem = true, offer } = {}) {
  const message = document.getElementById("message");
  message.className = isProblem ? "problem" : "";
  const close = button("Close", () => tell(), "quiet");
  message.replaceChildren(...(sentence ? [element("p", {}, sentence), offer ?? "", close] : []));
}

/** A handler that tells why it has failed. */
export const attempt = (action) => async (event) => {
  event?.preventDefault();
  try {
    await action();
  } catch (error) {
    tell(error.message);
  }
};

export function button(label, action, className = "") {
  return element("button", { type: "button", className, onclick: (e) => isRepeat(e) || attempt(action)() }, label);
}

export function textInput(name, properties = {}) {
  const input = element(properties.rows ? "textarea" : "input", properties);
  const field = element("label", { className: "blank" }, element("span", {}, name), input);
  return { field, value: () => (properties.rows ? input.value : input.value.trim()) };
}

/** A choice among `{label, fields}` that shows the fields of the chosen one. The value is that choice. */
export function branches(name, choices, chosen) {
  const choice = inputFor({ name, items: choices.map((each) => [each, each.label]), chosen });
  const below = element("div", { className: "form" }, ...(chosen?.fields ?? []));
  choice.field.onchange = () => below.replaceChildren(...(choice.value().fields ?? []));
  return { field: element("div", { className: "form" }, choice.field, below), value: choice.value };
}

/** A form over the page. It stays open, with all that was entered, for as long as `submit` fails. */
export function showForm(title, fields, label, submit) {
  const problem = element("p", { className: "problem", role: "alert" });
  const cancel = button("Cancel", () => dialog.close());
  const done = label && element("button", { className: "primary" }, label);
  const foot = element("div", { className: "foot" }, problem, element("div", { className: "buttons" }, done, cancel));
  const form = element("form", { className: "form" }, element("h2", {}, title), ...fields, foot);
  const dialog = element("dialog", { className: "card", ariaLabel: title, onclose: () => dialog.remove() }, form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    [form.ariaBusy, problem.textContent] = [true, ""];
    try {
      await submit(event.submitter?.value);
      dialog.close();
      // Until `onclose` comes, a field of the closed form could keep the focus, and swallow a key.
      dialog.remove();
    } catch (error) {
      problem.textContent = error.message;
    }
    form.ariaBusy = null;
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Calls `show` with the answer to `request`, soon after the last of a run of calls. A stale answer is dropped. */
export function asTheyType(request, show, showProblem) {
  let timer;
  return () => {
    clearTimeout(timer);
    const own = (timer = setTimeout(() => {
      request().then(
        (answer) => own === timer && show(answer),
        (error) => own === timer && showProblem(error.message),
      );
    }, 200));
  };
}

/** Keeps what is typed into a text area across a reload, under `key()`. Gives what was kept, or null. */
export function keepDraft(area, key) {
  area.addEventListener("input", () => sessionStorage.setItem(key(), area.value));
  return sessionStorage.getItem(key());
}
