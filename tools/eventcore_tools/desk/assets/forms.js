// The forms of a game: a move that is not on offer, what somebody saw, a card that is due, a ruling, and the text.
//
// `table` is what the server says of the game's seats and moves. A form for entries ends by calling `write` with lines.
import { branches, button, element, showForm, textInput } from "./page.js";
import { inColour, inputFor, inputsFor, isRepeat } from "./pages/board.js";

const hint = (words) => element("p", { className: "aside" }, words);

function seatInput(table, chosen, { name = "Who", seats = table.players, many = false } = {}) {
  return inputFor({ name, items: table.labels.slice(0, seats).map((label, seat) => [seat, label]), chosen, many });
}

function factInputs(table) {
  const fact = inputFor({ name: "What", items: table.facts.map((each) => [each, each]), chosen: table.facts[0] });
  return [fact, textInput("Its value: a number, a name, yes or no", { required: true })];
}

/** `spell` gives the notation of a move. */
export function askForMove(table, mover, spell, write) {
  const who = seatInput(table, mover);
  const typed = textInput("The move, without the name. Write ? for a part that you missed.", { required: true });
  const kinds = table.kinds.map((kind) => {
    const { fields, value } = inputsFor(kind);
    return { label: kind.label, fields, words: () => spell(value()) };
  });
  const what = branches(
    "What",
    [
      ...kinds,
      { label: "I missed it", words: () => "?" },
      { label: "Left the game", words: () => "leaves" },
      { label: "Type it", fields: [typed.field], words: typed.value },
    ],
    kinds[0],
  );
  const fields = [hint("Enter what was played, even if it breaks a rule or is out of turn."), who.field, what.field];
  showForm("Another move", fields, "Write it down", async () =>
    write([`${table.recordNames[who.value()]} ${await what.value().words()}`]),
  );
}

/** Cards in the order in which they are tapped. One may come twice. */
function cardsInput(cards) {
  const chosen = [];
  const shown = element("output", {}, "none yet");
  const update = () => (shown.textContent = chosen.map(([, label]) => label).join(" ") || "none yet");
  const buttons = cards.map((card) =>
    element("button", { type: "button", onclick: () => (chosen.push(card), update()) }, inColour(card[1])),
  );
  const clear = button("Clear", () => (chosen.splice(0), update()), "quiet");
  const legend = element("legend", {}, "Cards: ", shown);
  const value = () => {
    if (!chosen.length) throw new Error("Tap each card that you saw.");
    return chosen.map(([card]) => card);
  };
  return { field: element("fieldset", { className: "blank" }, legend, ...buttons, clear), value };
}

/** `piles` has the size of each seat's piles, by name. */
export function askWhatWasSeen(table, seat, piles, write) {
  const who = seatInput(table, seat, { name: "Whose", seats: Infinity });
  const [cards, [fact, value]] = [cardsInput([...table.cards, ["?", "?"]]), factInputs(table)];
  const name = () => table.recordNames[who.value()];
  // A check of a pile stays as secret as the pile, and must list all of it.
  const inPiles = Object.keys(piles[0]).map((pile) => ({
    label: `Cards in the ${pile}`,
    fields: [cards.field],
    line: () => {
      const unseen = Array(Math.max(0, piles[who.value()][pile] - cards.value().length)).fill("?");
      return ["check", name(), pile, ...cards.value(), ...unseen].join(" ");
    },
  }));
  const verbs = { "Just drawn": "draws", "Just turned up": "reveals", "Shown to all": "shows" };
  const moved = Object.entries(verbs).map(([label, verb]) => ({
    label,
    fields: [cards.field],
    line: () => [name(), verb, ...cards.value()].join(" "),
  }));
  const kinds = table.cards.length ? [...inPiles, ...moved] : [];
  if (table.facts.length) {
    const line = () => `check ${name()} ${fact.value()} ${value.value()}`;
    kinds.push({ label: "A score or position", fields: [fact.field, value.field], line });
  }
  const what = branches("You saw", kinds, kinds[0]);
  showForm("Something that you saw", [who.field, what.field], "Write it down", () => write([what.value().line()]));
}

/** Asks for the card or number that the rules call for. One tap answers. */
export function askForReveal({ player, line, items }, write) {
  const title = `What was turned up for ${player}?`;
  if (!items.length) {
    const typed = textInput("As the record writes it", { required: true });
    return showForm(title, [typed.field], "Write it down", () => write([`${line} ${typed.value()}`]));
  }
  const buttons = items.map(([value, label]) =>
    element("button", { value, className: "move", onclick: (event) => !isRepeat(event) }, inColour(label)),
  );
  showForm(title, [element("div", { className: "buttons" }, ...buttons)], null, (value) => write([`${line} ${value}`]));
}

/** `rulings` says which fit the step `at`, and `rule` is given the members of the server's action. */
export function askForRuling(table, at, { about, stand, settle, backTo }, rule) {
  const penalty = textInput("Your own penalty, or nothing for the usual one", { type: "number", min: 0 });
  const [whose, [fact, value]] = [seatInput(table, 0, { name: "Whose", seats: Infinity }), factInputs(table)];
  const winners = seatInput(table, undefined, { name: "To whom", many: true });
  const kinds = [
    settle && {
      label: "Apply the penalty",
      fields: [hint(`The game goes on from ${about} as played, with the penalty that the rules give.`), penalty.field],
      ruling: () => ({ kind: "settle", target: at, penalty: penalty.value() ? Number(penalty.value()) : null }),
    },
    stand && {
      label: "Let it stand",
      fields: [hint(`The game goes on from ${about} as played. The fault stays on record.`)],
      ruling: () => ({ kind: "stand", target: at }),
    },
    backTo !== null && {
      label: "Play it again",
      fields: [hint(`The game goes back to just before ${about}. What is taken back stays on record.`)],
      ruling: () => ({ kind: "rewind", target: backTo }),
    },
    table.facts.length > 0 && {
      label: "Correct a score or position",
      fields: [whose.field, fact.field, value.field],
      ruling: () => ({ kind: "set", target: table.names[whose.value()], facts: { [fact.value()]: value.value() } }),
    },
    {
      label: "Award the game",
      fields: [winners.field],
      ruling: () => ({ kind: "award", target: winners.value().map((seat) => table.names[seat]) }),
    },
    { label: "Abandon the game", fields: [hint("It ends with no winner.")], ruling: () => ({ kind: "abandon" }) },
    about && {
      label: "Only make a note",
      fields: [hint(`Your reason is put on record at ${about}, and nothing changes.`)],
      ruling: () => ({ kind: "note", target: at }),
    },
  ].filter(Boolean);
  const what = branches("Your ruling", kinds);
  const by = textInput("Your name", { value: localStorage.getItem("judge") ?? "Judge", required: true, maxLength: 64 });
  const reason = textInput("Your reason, which everybody can read");
  showForm(
    about ? `Rule on ${about}` : "Rule on the game",
    [what.field, by.field, reason.field],
    "Record the ruling",
    () => {
      localStorage.setItem("judge", by.value());
      return rule({ ...what.value().ruling(), by: by.value(), reason: reason.value() });
    },
  );
}

/** The `line` of a finding is selected, if there is one. */
export function askForText(text, line, save) {
  const area = textInput("One move a line, such as “Red 3 to 7”. Text after # is a remark.", {
    value: text,
    rows: 18,
    className: "code",
    spellcheck: false,
  });
  const box = showForm("The record's text", [area.field], "Save", () => save(area.value())).querySelector("textarea");
  const lines = text.split("\n");
  const [start, end] = [line - 1, line].map((count) => lines.slice(0, line ? count : Infinity).join("\n").length);
  box.setSelectionRange(start + (line > 1), end);
  box.scrollTop = (box.scrollHeight * (line ?? lines.length)) / lines.length - box.clientHeight / 2;
}
