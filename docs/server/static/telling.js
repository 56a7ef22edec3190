// The words around the board: whose turn it is, what has happened, and the standings.
import { badge, element, listing, result, say, setTitle } from "./dom.js";

/** The text with each pseudonym replaced by its name. The notation of a move and a refusal have pseudonyms. */
export function withNames(text, seats) {
  return text.replace(/u-[0-9a-f]{16}/g, (player) => seats.find((seat) => seat.player === player)?.name ?? player);
}

function status({ position: { viewer, over, winners, to_move: toMove }, seats }) {
  const names = (players) => players.map((player) => withNames(player, seats));
  if (over) return winners.includes(viewer) ? "You won!" : result(names(winners));
  return toMove.includes(viewer) ? "Your turn" : `Waiting for ${listing(names(toMove))}`;
}

function whose({ position: { viewer, left }, seats }) {
  const seat = seats.findIndex(({ player }) => player === viewer);
  if (seat < 0) return ["You are watching"];
  const { name, colour } = seats[seat];
  return [badge(seat, colour), element("span", {}, left.includes(viewer) ? "You have left" : `You are ${name}`)];
}

function standing({ player, name, colour, facts }, seat, scores) {
  const all = Object.entries(player in scores ? { score: scores[player], ...facts } : facts);
  const told = element("span", { className: "soft small" }, all.map((pair) => pair.join(" ")).join(" · "));
  return element("li", {}, badge(seat, colour), element("span", {}, element("b", {}, name), told));
}

function historyRow({ n, time, text }) {
  const when = new Date(time ?? NaN);
  const shown = isNaN(when) ? "" : when.toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  const number = element("b", { className: "soft" }, `${n}`);
  return element("li", {}, number, element("span", {}, text), shown && element("time", { dateTime: time }, shown));
}

export function tell(slots, screen) {
  const { title, position, seats, told, prompt } = screen;
  setTitle(`${status(screen)} · ${title}`);
  say(slots.title, title);
  say(slots.status, status(screen));
  say(slots.prompt, prompt);
  slots.whose.replaceChildren(...whose(screen));
  slots.turn.classList.toggle("urgent", position.to_move.includes(position.viewer));
  slots.standings.replaceChildren(...seats.map((seat, number) => standing(seat, number, position.scores)));
  slots.details.open ||= !screen.drawing;
  slots.afterwards.hidden = !position.over;
  slots.history.prepend(
    ...told
      .filter(({ n }) => n >= slots.history.children.length)
      .reverse()
      .map(historyRow),
  );
  if (told.length) say(slots.latest, told.at(-1).text);
}
