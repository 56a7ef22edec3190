// A table that waits for its players: the invitations, the bots, and taking a seat.
import { pause, request } from "./api.js";
import { duration } from "./clock.js";
import { attempt, badge, copyButton, element, linkTo, onChange, say, showPage } from "./dom.js";
import { nameField } from "./identity.js";

/** Ends once the game has begun. */
export async function showRoom(me, id, invitation, signal) {
  const ask = (path, more) => request(`rooms/${id}${path}`, { me, signal, ...more });
  let room = await ask("");
  if (room.started) return;

  const slots = showPage("room", room.title);
  const started = Promise.withResolvers();
  const draw = onChange((news) => (news.started ? started.resolve() : drawRoom(slots, news, invitation, addBot)));
  const addBot = (seat) => attempt(slots.problem, async () => draw(await ask("/bots", { body: { seat } })));
  const name = nameField(slots.form.elements.nickname);
  slots.form.onsubmit = attempt(slots.problem, async () => {
    draw(await ask("/guests", { body: { invitation, name: name(), key: me.key } }));
  });
  slots.close.onclick = attempt(slots.problem, async () => {
    await ask("", { method: "DELETE" });
    location.hash = "#/";
  });
  slots.title.textContent = room.title;
  slots.terms.textContent = terms(room);
  slots.actions.prepend(copyButton("Spectator's link", linkTo("watch", id)));
  slots.actions.hidden = !room.hosting;

  while (!room.started) {
    draw(room);
    await Promise.race([pause(1000), started.promise]);
    room = await ask("");
  }
}

function terms({ clock, options }) {
  const chosen = Object.entries(options).map(([name, value]) => `${name}: ${value}`.replaceAll("_", " "));
  const time = clock
    ? `You have ${duration(clock)} for a move. Then the clock moves for you, and the third time in a row it resigns for you, if the game allows.`
    : "There is no time limit.";
  return chosen.length ? `${time} Rule options: ${chosen.join("; ")}.` : time;
}

function drawRoom(slots, room, invitation, addBot) {
  const seated = room.seats.some((seat) => seat.mine);
  const hadFocus =
    slots.chairs.contains(document.activeElement) || (seated && slots.form.contains(document.activeElement));
  slots.form.hidden = seated || !invitation;
  slots.chairs.replaceChildren(...room.seats.map((seat, number) => chair(room, seat, number, addBot(number))));
  if (hadFocus) (slots.chairs.querySelector("button") ?? slots.title).focus();
  say(slots.about, about(room, seated, invitation));
}

function about(room, seated, invitation) {
  const begins = "The game begins when every seat is taken.";
  if (seated && invitation && room.hosting) {
    return "You have a seat already. This link is for a friend: to try it yourself, open it in a private window.";
  }
  if (room.hosting) return `Send each friend the link to their seat, or give it to a bot. ${begins}`;
  return invitation && !seated ? `${room.seats[0].name} invites you to play.` : begins;
}

function chair(room, { name, colour, mine, invitation }, number, addBot) {
  const who = element("span", { className: name ? "name" : "name soft" }, name ?? "Empty seat");
  const item = element("li", {}, badge(number, colour), who, mine && element("span", { className: "tag" }, "You"));
  if (invitation) {
    const value = linkTo("join", room.id, invitation);
    const link = element("input", { value, readOnly: true, ariaLabel: `Invitation to seat ${number + 1}` });
    link.onfocus = () => link.select();
    const bot = element("button", { onclick: addBot }, "Add a bot");
    item.append(element("div", { className: "invitation" }, link, copyButton("Copy link", value), bot));
  }
  return item;
}
