// The player's own copy of their view. It only ever grows, and what they sign is worked out from it alone.
import { sign } from "./identity.js";
import { keep, recall } from "./storage.js";

/** JSON with sorted members and no spaces, as docs/log-format.md defines it. */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const members = Object.keys(value)
    .sort()
    .map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`);
  return `{${members.join(",")}}`;
}

export class Receipt {
  /** Why nothing more is signed in this game, if the server has given a reason for doubt. */
  doubt = "";

  static async open(me, table) {
    return new Receipt(me, table, (await recall(`receipt ${table}`)) ?? []);
  }

  constructor(me, table, lines) {
    Object.assign(this, { me, table, lines });
  }

  get isEmpty() {
    return !this.lines.length;
  }

  get version() {
    return this.lines.length - 2;
  }

  /** Takes in the last lines of the view, up to that version. Those that are kept already must be the same. */
  extend(text, version) {
    const lines = text.split("\n").filter(Boolean);
    const first = version + 2 - lines.length;
    if (version < this.version || this.lines.slice(first).some((kept, index) => kept !== lines[index])) {
      this.doubt = "The server now tells this game differently from your receipt. Download it: it is your evidence.";
    }
    if (this.doubt) return;
    if (version > this.version) {
      this.lines = [...this.lines.slice(0, first), ...lines];
      keep(`receipt ${this.table}`, this.lines);
    }
    const { players, viewer, keys = [] } = JSON.parse(this.lines[0]);
    if (!keys.some(({ name, key }) => name === players[viewer] && key === this.me.key)) {
      this.doubt = "This game does not have your key for your seat, so somebody else could sign as you.";
    }
  }

  /** The guards and the signature for the next entry, which is `{move}` or `{leaves: true}`. */
  async signed(choice) {
    if (this.doubt) throw new Error(this.doubt);
    const entry = { previous: JSON.parse(this.lines.at(-1)).hash, seat: JSON.parse(this.lines[0]).viewer, ...choice };
    return {
      expected_version: this.version,
      request_id: crypto.randomUUID(),
      signature: await sign(this.me, `eventcore/1 entry ${canonical(entry)}`),
    };
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.lines.join("\n"), "\n"], { type: "application/jsonl" }));
    Object.assign(document.createElement("a"), { href, download: `receipt-${this.table}.jsonl` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
