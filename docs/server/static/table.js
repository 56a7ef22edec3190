// A game in play: it keeps the screen and the receipt up to date, and sends what the player signs.
import { Board } from "../pages/board.js";
import { pause, request } from "./api.js";
import { countdown } from "./clock.js";
import { copyButton, element, linkTo, say, showPage } from "./dom.js";
import { Receipt } from "./receipt.js";
import { tell, withNames } from "./telling.js";

const MOVED_ON = 409;

/** Without `me`, it is a spectator's. */
export async function showTable(me, id, signal) {
  const receipt = await Receipt.open(me, id);
  const first = await request(`tables/${id}/screen`, { me, signal });
  const isWatching = !me || (first.position.viewer === null && receipt.isEmpty);
  const table = new Table(me, id, signal, isWatching ? null : receipt);
  table.show(first);
  while (true) {
    // A browser has few connections to one server, so a tab that is out of sight holds none open.
    if (document.hidden) await pause(10_000);
    await table.refresh(!document.hidden);
  }
}

class Table {
  screen = null;

  constructor(me, id, signal, receipt) {
    const slots = showPage("table", "Table");
    Object.assign(this, { me, id, signal, receipt, slots });
    this.board = new Board(slots.board, slots.moves, ({ move }) => this.act(() => this.send("moves", { move })));
    this.setClock = countdown(slots.clock, signal);
    slots.replay.href = `tables/${id}/replay`;
    slots.rules.href = `tables/${id}/rules`;
    slots.actions.prepend(copyButton("Spectator's link", linkTo("watch", id)));
    slots.download.hidden = !receipt;
    slots.download.onclick = () => receipt.download();
    slots.resign.onclick = () => slots.dialog.showModal();
    slots.confirm.onclick = () => this.act(() => this.resign());
  }

  async refresh(wait) {
    const asked = this.screen;
    const path = `tables/${this.id}/screen?since=${asked.position.version}`;
    const screen = await request(`${path}&wait=${wait}`, { me: this.me, signal: this.signal, again: path });
    // Two answers can cross. Whichever comes second is dropped, unless it is the newer.
    if (this.screen === asked || screen.position.version > this.screen.position.version) this.show(screen);
  }

  show(screen) {
    this.setClock(screen.seconds_left);
    if (screen.position.hash === this.screen?.position.hash) return;
    this.screen = screen;
    this.receipt?.extend(screen.lines, screen.position.version);
    tell(this.slots, screen);
    this.draw(screen);
    this.offer("");
  }

  /** A game without a drawing has a picture in text, or nothing. */
  draw({ drawing, picture }) {
    const drawn = drawing
      ? new DOMParser().parseFromString(drawing, "image/svg+xml").documentElement
      : element("pre", { tabIndex: 0 }, picture);
    this.slots.board.hidden = !drawing && !picture;
    this.slots.board.replaceChildren(drawn);
  }

  offer(problem) {
    const { position, seats, moves } = this.screen;
    const { over, left, viewer } = position;
    const mayAct = this.receipt && !this.receipt.doubt && !over && !left.includes(viewer);
    this.board.offer(mayAct ? moves.map((move) => ({ ...move, label: withNames(move.label, seats) })) : []);
    this.slots.resign.hidden = !mayAct || !this.screen.may_resign;
    say(this.slots.problem, this.receipt?.doubt || withNames(problem, seats));
  }

  async act(action) {
    this.board.offer([]);
    try {
      await action();
      if (document.hidden) await this.refresh(false);
    } catch (error) {
      if (this.signal.aborted) return;
      if (error.status !== MOVED_ON) return this.offer(error.message);
      await this.refresh(false);
      this.offer("The game moved on before your move arrived, so it was not made.");
    }
  }

  async send(route, choice) {
    const body = { move: choice.move, ...(await this.receipt.signed(choice)) };
    await request(`tables/${this.id}/${route}`, { me: this.me, signal: this.signal, body });
  }

  /** Unlike a move, a resignation is still meant if somebody else moves first. So it is signed again. */
  async resign() {
    try {
      await this.send("resignations", { leaves: true });
      this.slots.turn.focus();
    } catch (error) {
      if (error.status !== MOVED_ON) throw error;
      await this.refresh(false);
      await this.resign();
    }
  }
}
