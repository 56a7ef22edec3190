// The lobby: this person's games, and the form for a new one.
import { pause, request } from "./api.js";
import { attempt, element, listing, onChange, result, setTitle, showPage } from "./dom.js";
import { nameField } from "./identity.js";

export async function showLobby(me, signal) {
  const games = await request("games", { signal });
  const slots = showPage("lobby", "Lobby");
  setUpForm(slots, games, me, signal);
  const draw = onChange((lobby) => drawGames(slots, lobby));
  while (true) {
    draw(await request("lobby", { me, signal }));
    await pause(document.hidden ? 15_000 : 3000);
  }
}

function row({ id, title }, names, state) {
  const what = element(
    "span",
    {},
    element("b", {}, title),
    element("span", { className: "soft small" }, listing(names)),
  );
  return element("li", {}, element("a", { href: `#/table/${id}` }, what, element("span", { className: "tag" }, state)));
}

function roomRow(room) {
  const names = room.seats.map((seat) => seat.name).filter(Boolean);
  return row(room, names, `${names.length} of ${room.seats.length} seated`);
}

function drawGames(slots, { my_turn: myTurn, waiting, running, finished }) {
  const focused = document.activeElement.closest(".rows a")?.href;
  const others = [
    ...waiting.map(roomRow),
    ...running.map((game) => row(game, game.names, `${listing(game.to_move)} to move`)),
  ];
  const none = myTurn.length ? "No others." : "None yet. Open a table, and invite friends or play against bots.";
  slots.myTurn.replaceChildren(...myTurn.map((game) => row(game, game.names, "Play")));
  slots.myGames.replaceChildren(...(others.length ? others : [element("li", { className: "soft" }, none)]));
  slots.finished.replaceChildren(...finished.map((game) => row(game, game.names, result(game.winners))));
  for (const list of [slots.myTurn, slots.finished]) list.parentElement.hidden = !list.children.length;
  [...document.querySelectorAll(".rows a")].find((link) => link.href === focused)?.focus();
  setTitle(myTurn.length ? `Your turn (${myTurn.length})` : "Lobby");
}

function optionField({ name, values, text }) {
  const menu = element("select", {}, ...values.map((value) => new Option(value.replaceAll("_", " "), value)));
  menu.dataset.option = name;
  return element("label", { className: "option" }, text, menu);
}

function setUpForm({ form, options, problem }, games, me, signal) {
  const fields = form.elements;
  const name = nameField(fields.nickname);
  fields.game.append(...games.map((game) => new Option(game.title, game.id)));
  fields.game.onchange = () => {
    const game = games[fields.game.selectedIndex];
    const seats = Number(fields.seats.value);
    fields.seats.replaceChildren(...game.seats.map((count) => new Option(count, count, false, count === seats)));
    options.replaceChildren(...game.options.map(optionField));
    options.parentElement.hidden = !game.options.length;
  };
  fields.game.onchange();
  form.onsubmit = attempt(problem, async () => {
    const changed = [...options.querySelectorAll("select")].filter((menu) => menu.selectedIndex > 0);
    const body = {
      name: name(),
      key: me.key,
      game: fields.game.value,
      seats: Number(fields.seats.value),
      clock: Number(fields.clock.value) || null,
      options: Object.fromEntries(changed.map((menu) => [menu.dataset.option, menu.value])),
    };
    location.hash = `#/table/${(await request("rooms", { me, signal, body })).id}`;
  });
}
