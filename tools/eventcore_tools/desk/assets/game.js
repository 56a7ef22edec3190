// One game: its position, its findings, and all that can be entered or ruled. The server says what each step shows.
import { askForMove, askForReveal, askForRuling, askForText, askWhatWasSeen } from "./forms.js";
import {
  address,
  ask,
  attempt,
  button,
  element,
  nameOf,
  parentOf,
  query,
  setHeading,
  showScreen,
  tell,
} from "./page.js";
import { Board, inputFor } from "./pages/board.js";
import { asWritten, pieceRows } from "./pieces.js";

const placeOf = ({ file, number }) => ({ file, number: number ? Number(number) : null });

export async function showGame(members, signal) {
  const at = /^\d+$/.test(members.move) ? Number(members.move) : null;
  const screen = await ask("show", { place: placeOf(members), at, at_a_fault: at === null });
  signal.throwIfAborted();
  if (screen.isList) return location.replace(address({ list: members.file }));
  new Game(signal, screen, "lines" in members);
}

export function showDecision(members) {
  const place = placeOf(members);
  const print = button("Print", () => slots.frame.contentWindow.print(), "primary");
  const save = element("a", { className: "button", download: "decision.html" }, "Download");
  const slots = showScreen("decision", {
    title: "Decision",
    subtitle: nameOf(place.file),
    back: address(place),
    tools: [save, print],
  });
  slots.secrets.onchange = () => {
    save.href = `decision?${query({ ...place, secrets: slots.secrets.checked })}`;
    slots.frame.contentWindow.location.replace(save.href);
  };
  slots.secrets.onchange();
}

class Game {
  /** Requests go one at a time, each about what the last has left. */
  #queue = Promise.resolve();
  #isSaving = false;
  #headings = [];

  constructor(signal, screen, showsLines) {
    Object.assign(this, { signal, showsLines: showsLines || screen.piece !== null });
    this.show(screen);
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    addEventListener(
      "focus",
      attempt(() => this.go(() => this.wanted)),
      { signal },
    );
  }

  /** The step to stay at. Whoever is at the end goes along with the game. */
  get wanted() {
    return this.screen.at < this.screen.last ? this.screen.at : null;
  }

  #inTurn(task) {
    const done = this.#queue.then(task);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Shows the step that `at` gives, of the file as it is now. */
  go(at) {
    return this.#inTurn(async () => {
      const { place, rows } = this.screen;
      const screen = await ask("show", { place, at: at(), known: rows?.key });
      const isChanged = screen.place.version !== place.version;
      if (isChanged) tell(`${nameOf(place.file)} was changed by another tab or program. This is how it is now.`);
      // A form that is open was meant for the game as it was, and must be refused once.
      if (isChanged && document.querySelector("dialog")) return;
      if (
        isChanged ||
        screen.at !== this.screen.at ||
        screen.rows?.key !== rows?.key ||
        screen.verdict !== this.screen.verdict
      )
        this.show(screen);
    });
  }

  /** Has the server change the file, which it does only if that is as this page shows it. */
  async change(action, body) {
    if (this.#isSaving) throw new Error("The last entry is still being saved. Enter this one again.");
    const { place } = this.screen;
    this.#isSaving = true;
    this.setSaved("Saving…");
    try {
      const answer = await this.#inTurn(() => ask(action, { place, ...body }));
      tell();
      if (!answer.asks) this.show(answer);
      this.setSaved(answer.asks ? "" : "Saved");
      return answer;
    } catch (error) {
      if (error.isChanged) this.show(await ask("show", { place }));
      this.setSaved("Not saved");
      throw error;
    } finally {
      this.#isSaving = false;
    }
  }

  async write(lines) {
    const body = { lines, known: this.screen.rows?.key, keeps_the_piece: this.keepsThePiece?.checked ?? false };
    const { asks } = await this.change("add", body);
    if (asks) askForReveal(asks, (more) => this.write([...lines, ...more]));
    else if (this.screen.rulings?.isDue) this.slots.now.focus();
  }

  async undo() {
    const { removed } = await this.change("undo");
    const offer = button("Put it back", () => this.write(removed));
    tell(`Took back “${removed[0].trim()}”.`, { isProblem: false, offer });
  }

  async #reopen(opened) {
    const { text } = this.screen;
    await this.change("rewrite", { text: opened });
    const offer = button("Put it back", () => this.change("rewrite", { text }));
    tell("That line is open again. Choose what it should be.", { isProblem: false, offer });
    this.slots?.turn.focus();
  }

  /** The text is saved only over the version that it was taken from. */
  editText() {
    const { place, text, line } = this.screen;
    askForText(text, line, (edited) => this.change("rewrite", { place, text: edited, at: this.wanted }));
  }

  async copy() {
    location.hash = address({ file: (await ask("copy", { place: this.screen.place })).file });
  }

  rule() {
    const { at, rulings, place } = this.screen;
    askForRuling(this.table, at, rulings, async (ruling) => {
      const { file } = (await this.change("rule", ruling)).place;
      if (file !== place.file)
        tell(`${nameOf(place.file)} has no place for a ruling. The ruled game is ${nameOf(file)}.`, {
          isProblem: false,
        });
    });
  }

  setSaved(words) {
    const { file, number } = this.screen.place;
    this.saved?.replaceChildren(
      element("b", {}, words),
      words && " · ",
      nameOf(file),
      number ? `, game ${number}` : "",
    );
  }

  show(screen) {
    if (this.signal.aborted) return;
    this.screen = screen;
    const { file, number } = screen.place;
    this.back = address(number ? { list: file } : { folder: parentOf(file) });
    history.replaceState(null, "", address({ file, number, move: this.wanted }));
    if (!screen.step) return this.#showUnreadable();
    this.table = screen.table ?? this.table;
    if (!this.slots) this.#setUp();
    const { slots } = this;
    for (const [name, html] of Object.entries(screen.step)) if (name in slots) slots[name].innerHTML = html;
    for (const name of ["marks", "notes"]) slots[name].innerHTML = screen[name];
    slots.result.textContent = screen.result;
    slots.meaning.textContent = screen.meaning;
    Object.assign(slots.slider, { max: screen.last, value: screen.at });
    slots.count.textContent = `${screen.at} / ${screen.last}`;
    slots.citing.hidden = !screen.step.rules;
    slots.toFirst.ariaDisabled = slots.toPrevious.ariaDisabled = screen.at === 0;
    slots.toLast.ariaDisabled = slots.toNext.ariaDisabled = screen.at === screen.last;
    this.verdict.innerHTML = screen.verdict;
    this.ruleButton.className = screen.rulings?.isDue ? "primary" : "";
    this.ruleButton.hidden = !screen.rulings || screen.piece !== null;
    Object.assign(this.decision, {
      hidden: screen.piece !== null,
      href: address({ screen: "decision", file, number }),
    });
    this.setSaved("");
    this.#showTurn();
    this.#showRemedies();
    this.#showRows();
    this.#showList();
  }

  #showUnreadable() {
    const { place, faults, text, unnoted } = this.screen;
    const slots = showScreen("unreadable", { title: nameOf(place.file), back: this.back });
    this.slots = this.saved = null;
    slots.faults.innerHTML = faults;
    slots.remedies.append(
      unnoted && text !== null ? this.#revealButton() : this.#notesLink(),
      text === null ? "" : button("Edit the text", () => this.editText()),
    );
  }

  #notesLink() {
    const { place, mayBeNotes } = this.screen;
    const href = address({ screen: "notes", folder: parentOf(place.file), source: place.file, number: place.number });
    return mayBeNotes ? element("a", { className: "button", href }, "Read it as free notes") : "";
  }

  #revealButton() {
    const { unnoted } = this.screen;
    return button("Say what was turned up", () => askForReveal(unnoted, (lines) => this.write(lines)), "primary");
  }

  #setUp() {
    this.ruleButton = button("Ruling", () => this.rule());
    this.decision = element("a", { className: "button" }, "Decision");
    const slots = (this.slots = showScreen("game", {
      title: "",
      back: this.back,
      tools: [this.ruleButton, this.decision],
    }));
    setHeading(this.table.title);
    this.verdict = element("span", { id: "verdict", role: "status" });
    this.saved = element("span", { id: "saved" });
    document.getElementById("subtitle").replaceChildren(this.verdict, " ", this.saved);
    this.board = new Board(slots.board, slots.moves, (offer) => attempt(() => this.#play(offer))());
    this.steps = {
      Home: () => 0,
      ArrowLeft: () => this.screen.at - 1,
      ArrowRight: () => this.screen.at + 1,
      End: () => null,
    };
    Object.values(this.steps).forEach((at, index) => {
      [slots.toFirst, slots.toPrevious, slots.toNext, slots.toLast][index].onclick = attempt(() => this.go(at));
    });
    slots.now.closest(".game").onclick = (event) => {
      const step = event.target.closest("a[data-step]")?.dataset.step;
      if (step)
        attempt(() => this.go(() => Number(step)).then(() => slots.now.scrollIntoView({ block: "nearest" })))(event);
    };
    slots.slider.onchange = attempt(() => {
      const at = slots.slider.valueAsNumber;
      return this.go(() => at);
    });
    slots.showMoves.onclick = () => ((this.showsLines = false), this.#showList());
    slots.showLines.onclick = () => ((this.showsLines = true), this.#showList());
    slots.edit.onclick = attempt(() => (this.screen.text === null ? this.copy() : this.editText()));
    slots.rulebook.href = `rules?${query({ game: this.table.game })}`;
  }

  #onKey(event) {
    const isElsewhere =
      event.target.closest?.("input, textarea, dialog") || event.altKey || event.ctrlKey || event.metaKey;
    if (this.slots && !isElsewhere && event.key in this.steps) attempt(() => this.go(this.steps[event.key]))(event);
  }

  #spell(move) {
    return ask("notation", { place: this.screen.place, move });
  }

  async #play({ seat, text, move, blanks }) {
    await this.write([`${this.table.recordNames[seat]} ${blanks.length ? await this.#spell(move) : text}`]);
  }

  #showTurn() {
    const { slots, table } = this;
    const { turn, piece, text, unnoted } = this.screen;
    const hadFocus = slots.turn.contains(document.activeElement);
    const offer = (seat) => {
      this.mover = seat;
      this.board.offer(turn?.movers.find(([each]) => each === seat)?.[1] ?? []);
    };
    const movers = turn?.movers.map(([seat]) => [seat, table.labels[seat]]) ?? [];
    const who = inputFor({ name: "Whose move", items: movers, chosen: movers[0]?.[0] });
    who.field.onchange = () => offer(who.value());
    slots.movers.replaceChildren(movers.length > 1 ? who.field : "");
    offer(movers[0]?.[0]);

    slots.turn.hidden = text === null;
    slots.turn.classList.toggle("settling", Boolean(turn) && piece !== null);
    slots.piece.textContent = turn ? asWritten(piece ?? "") : "";
    slots.prompt.textContent = movers.length ? turn.prompt : "";
    slots.asking.textContent = !turn
      ? "You are looking at an earlier move."
      : piece !== null
        ? "Which move belongs here?"
        : movers.length
          ? `What did ${movers.length > 1 ? "they" : movers[0][1]} do?`
          : turn.prompt;
    this.keepsThePiece = turn && piece !== null ? element("input", { type: "checkbox" }) : null;
    const write = (lines) => this.write(lines);
    const others = [
      !turn && button("Go on from the last move", () => this.go(() => null)),
      turn && unnoted && this.#revealButton(),
      turn && piece !== null && button("It is no move", () => write([])),
      movers.length && button("I missed it", () => write([`${table.recordNames[this.mover]} ?`])),
      turn?.mayAdd && button("Another move", () => askForMove(table, this.mover, (move) => this.#spell(move), write)),
      turn?.mayAdd && button("I saw…", () => askWhatWasSeen(table, this.mover, turn.piles, write)),
      turn?.mayUndo && button("Undo", () => this.undo()),
      this.keepsThePiece &&
        element("label", { className: "check" }, this.keepsThePiece, "Ask again, as another move follows"),
    ];
    slots.others.replaceChildren(...others.filter(Boolean));
    if (hadFocus) slots.turn.focus({ preventScroll: true });
  }

  /** What can be done about this step's findings. */
  #showRemedies() {
    const { slots, screen } = this;
    const { place, at, text, questions, rulings, piece } = screen;
    const hadFocus = slots.now.contains(document.activeElement);
    const group = (title, ...buttons) =>
      element("fieldset", { className: "blank" }, element("legend", {}, title), ...buttons);
    const asked = questions.map(({ key, asked, answers }) => {
      const buttons = answers.map(([value, label]) =>
        button(label, () => this.change("answer", { key, value, at }), "move"),
      );
      if (key === "components") {
        const box = { screen: "box", game: this.table.game, folder: parentOf(place.file), back: location.hash };
        buttons.push(element("a", { className: "button move", href: address(box) }, "Our own: describe it"));
      }
      return group(asked, ...(buttons.length ? buttons : [button("Edit the text", () => this.editText())]));
    });
    const copy = group(
      "This file cannot take an answer.",
      button("Answer in a copy", () => this.copy(), "move"),
    );
    const isDue = rulings?.isDue && piece === null;
    slots.remedies.replaceChildren(
      ...(text !== null ? asked : questions.some(({ answers }) => answers.length) ? [copy] : []),
      isDue ? button("Rule on this", () => this.rule(), asked.length ? "" : "primary") : "",
      !rulings && text !== null && screen.step.faults
        ? button("Correct the text", () => this.editText(), "primary")
        : "",
      screen.step.faults && piece === null ? this.#notesLink() : "",
    );
    // A finding comes before the next move.
    slots.turn[screen.step.faults || !screen.turn ? "before" : "after"](slots.now);
    if (hadFocus) slots.now.focus({ preventScroll: true });
    slots.counting.replaceChildren();
    if (screen.hasCounting)
      attempt(async () => {
        const html = await ask("counting", { place, at });
        if (this.screen === screen) slots.counting.innerHTML = html;
      })();
  }

  #showRows() {
    const [list, { first, rows }] = [this.slots.rows, this.screen.rows];
    while (list.children.length > first) list.lastChild.remove();
    this.#headings.length = first;
    rows.forEach(([heading, html], index) => {
      const [n, last] = [first + index, this.#headings.at(-1)];
      const link = element("a", { href: `#move=${n}`, innerHTML: `<b>${n}</b>${html}` });
      link.dataset.step = n;
      this.#headings.push(heading ?? last);
      list.append(element("li", {}, heading && heading !== last && element("h3", {}, heading), link));
    });
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    list.children[this.screen.at]?.lastChild.setAttribute("aria-current", "step");
  }

  #showList() {
    const { slots } = this;
    const { text } = this.screen;
    const showsLines = this.showsLines && text !== null;
    slots.showLines.hidden = text === null;
    slots.edit.hidden = !this.screen.mayCopy;
    slots.edit.textContent = text === null ? "Work on a copy" : "Edit the text";
    [slots.showMoves.ariaPressed, slots.showLines.ariaPressed] = [!showsLines, showsLines];
    [slots.rows.hidden, slots.lines.hidden] = [showsLines, !showsLines];
    if (showsLines) slots.lines.replaceChildren(...pieceRows(text, (opened) => this.#reopen(opened)));
    const list = showsLines ? slots.lines : slots.rows;
    const current = list.querySelector("[aria-current]") ?? list.lastChild;
    if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  }
}
