// The games of a folder or of a file, and the form for a new game.
import { address, ask, attempt, element, nameOf, parentOf, showScreen, textInput } from "./page.js";
import { inputFor } from "./pages/board.js";

const COLOURS = ["Red", "Blue", "Green", "Yellow", "Purple", "Orange", "Pink", "Grey"];

function row(href, name, about, verdict = "") {
  const words = element("span", {}, element("b", {}, name), element("span", { className: "aside" }, about));
  return element("li", {}, element("a", { href }, words, element("span", { innerHTML: verdict })));
}

export async function showList({ folder = "", list }, signal) {
  const name = list ?? folder;
  const first = await ask("browse", { name });
  signal.throwIfAborted();
  const slots = showScreen("home", {
    title: name ? nameOf(name) : "Desk",
    subtitle: list ? "" : `Everything is saved in the folder ${[first.root, name].filter(Boolean).join("/")}`,
    back: name ? address({ folder: parentOf(name) }) : null,
  });
  slots.heading.textContent = `Games in this ${list ? "file" : "folder"}`;
  slots.starts.hidden = Boolean(list);
  slots.empty.hidden = first.rows.length > 0;
  for (const [slot, screen] of Object.entries({ score: "new", notes: "notes", box: "box" }))
    slots[slot].href = address({ screen, folder });

  let shown = 0;
  const subfolders = first.folders.map((each) => row(address({ folder: each }), `${nameOf(each)}/`, "Folder"));
  const extend = ({ rows, hasMore }) => {
    for (const { file, number, isList, about, verdict } of rows) {
      const href = address(isList ? { list: file } : { file, number });
      slots.files.append(row(href, number ? `Game ${number}` : nameOf(file), about, verdict));
    }
    slots.files.append(...subfolders);
    shown += rows.length;
    slots.more.hidden = !hasMore;
  };
  extend(first);
  slots.more.onclick = attempt(async () => {
    slots.more.hidden = true;
    extend(await ask("browse", { name, start: shown }));
  });
}

export async function showNewGame({ folder = "" }, signal) {
  const games = await ask("games", { subfolder: folder });
  signal.throwIfAborted();
  const slots = showScreen("new", { title: "Keep score", back: address({ folder }) });
  const game = inputFor({ name: "Game", items: games.map((each) => [each, each.title]) });
  let setup;
  game.field.onchange = () => {
    setup = setupOf(game.value(), folder);
    slots.setup.replaceChildren(...setup.fields);
  };
  slots.game.append(game.field);
  slots.form.onsubmit = attempt(async () => {
    if (slots.form.inert) return;
    slots.form.inert = true;
    const body = { game: game.value().id, title: slots.title.value.trim(), subfolder: folder, ...setup.value() };
    const { file } = await ask("begin", body).finally(() => (slots.form.inert = false));
    location.replace(address({ file }));
  });
}

function setupOf(game, folder) {
  const most = game.players.at(-1);
  const count = inputFor({ name: "Players", items: game.players.map((n) => [n, `${n}`]), chosen: game.players[0] });
  const names = Array.from({ length: most }, (_, seat) => {
    const value = game.seats[seat] ?? COLOURS[seat] ?? `Player ${seat + 1}`;
    const title = game.seats[seat] ?? `Player ${seat + 1}`;
    return textInput(title, { value, required: true, maxLength: 64, onfocus: (event) => event.target.select() });
  });
  const seated = element("div", { className: "pairs" });
  count.field.onchange = () => seated.replaceChildren(...names.slice(0, count.value()).map(({ field }) => field));
  count.field.onchange();

  // A reading that nobody has chosen stays open, and is asked for if it ever matters.
  const options = game.options.map(({ name, text, values, setting }) => {
    const items = values.map((value) => [value, value.replaceAll("_", " ")]);
    const choice = { name: text || name, items: setting ? items : [["", "Not sure"], ...items] };
    return { name, setting, ...inputFor({ ...choice, chosen: choice.items[0][0] }) };
  });
  const [settings, readings] = [true, false].map((kind) =>
    options.filter(({ setting }) => setting === kind).map(({ field }) => field),
  );
  const summary = element("summary", {}, "How this table reads the rules");
  const box = game.boxes && boxOf(game, folder);
  return {
    fields: [
      game.players.length > 1 && count.field,
      seated,
      !game.seats.length &&
        element("p", { className: "aside" }, "List the players clockwise, from the one who begins."),
      box?.field,
      ...settings,
      readings.length && element("details", {}, summary, element("div", { className: "form" }, ...readings)),
    ].filter(Boolean),
    value: () => ({
      players: names.slice(0, count.value()).map(({ value }) => value()),
      options: Object.fromEntries(options.map(({ name, value }) => [name, value()]).filter(([, value]) => value)),
      box: box?.value() ?? "",
    }),
  };
}

function boxOf({ id, boxes, hasStandIn }, folder) {
  const kept = boxes.find((name) => name === `${id}.toml`);
  const items = [
    !kept && ["", hasStandIn ? "Not sure" : "The usual one"],
    ...boxes.map((name) => [name, name]),
    hasStandIn && ["stand-in", "Stand-in"],
  ];
  const box = inputFor({ name: "Box", items: items.filter(Boolean), chosen: kept ?? "" });
  const link = element("a", { href: address({ screen: "box", game: id, folder }) }, "Describe your own box");
  const hint = hasStandIn && ", now or once a move is in doubt. The stand-in is one that we made up";
  box.field.append(element("p", { className: "aside hint" }, link, hint, "."));
  return box;
}
