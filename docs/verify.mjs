// Checks the commitment, numbers, hashes, signatures and draws of a log, as log-format.md defines them.
// Of a view it can check the numbers and signatures. It does not know the rules. Usage: node verify.mjs LOG...
import { createHash, createPublicKey, verify as verifySignature } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

const H = (text) => createHash("sha256").update(text, "utf8").digest("hex");

function J(value) {
  if (Array.isArray(value)) return `[${value.map(J).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const members = Object.keys(value).sort().map((key) => `${J(key)}:${J(value[key])}`);
  return `{${members.join(",")}}`;
}

export function drawIndex(seed, entropy, d, choices) {
  const stream = H("eventcore/1 draws " + J({ entropy, seed }));
  for (let attempt = 0; ; attempt++) {
    const block = H(`${stream} ${Math.floor(d / 8)} ${attempt}`);
    const value = parseInt(block.slice(8 * (d % 8), 8 * (d % 8) + 8), 16);
    if (value < 2 ** 32 - (2 ** 32 % choices)) return value % choices;
  }
}

const CHANCE = ["dealt", "drew", "olaf_performed", "revealed"];

// For each game: its decks at the start, whose piles an event is about, and what it does to the discard pile.
const GAMES = {
  peng: {
    decks: ({ cards }) => [Object.entries(cards).flatMap(([card, copies]) => Array(copies).fill(card))],
    owner: () => 0,
    discards: ["advanced", "refilled", "walked_back", "returned", "popped", "popped_nobody"],
    removes: [],
  },
  "talent-show": {
    decks: ({ starting, olaf }, players) => [
      ...players.map(() => [...starting]),
      ...(players.length === 2 ? [[...starting, ...olaf]] : []),
    ],
    owner: (event) => event.seat,
    discards: ["discarded", "recruited"],
    removes: ["removed", "bonus_removed"],
  },
};

/** The piles of a position, which gives a discard pile, and a deck or else all that is not in it. */
function arrange(piles, position, owner) {
  for (const each of position.filter(({ value }) => Array.isArray(value))) {
    const own = piles[owner(each)];
    if (!own) continue;
    if (each.fact.startsWith("discard")) own.discard = [...each.value];
    if (each.fact === "deck") own.stated = [...each.value];
    else for (const card of each.value) own.deck.splice(own.deck.indexOf(card), 1);
  }
  return piles.map(({ deck, stated, discard }) => ({ deck: stated ?? deck, discard }));
}

/** The number of the first line with a draw that the seed does not give, or 0. */
function falseDraw({ game, components, players, seed, entropy, position = [] }, entries) {
  const { decks, owner, discards, removes } = GAMES[game];
  const after = [];
  let piles = arrange(decks(components, players).map((deck) => ({ deck, discard: [] })), position, owner);
  let d = 0;
  for (const { n, ruling, events, seed: fresh } of entries) {
    seed = fresh ?? seed;
    piles = structuredClone(ruling?.type === "rewind" ? after[ruling.entry] : piles);
    for (const event of events) {
      const { deck, discard } = piles[owner(event)] ?? {};
      if (CHANCE.includes(event.type)) {
        const [card] = deck.sort().splice(drawIndex(seed, entropy, d++, deck.length), 1);
        if (card !== event.card) return n + 2;
      }
      if (discards.includes(event.type)) discard.push(event.card ?? "pop");
      if (removes.includes(event.type)) discard.splice(discard.indexOf(event.card), 1);
      if (event.type === "reshuffled") deck.push(...discard.splice(0));
    }
    after.push(piles);
  }
  return 0;
}

// JavaScript has no case folding. Changing each letter's case back and forth makes the same letters equal,
// except that it would turn the dotless "ı" into "i".
const fold = (letter) => (letter === "ı" ? letter : letter.toLowerCase().toUpperCase().toLowerCase());
export const caseless = (name) => Array.from(name.normalize("NFKC"), fold).join("").normalize("NFKC");

/** Whether the entry has its author's signature if they have a key, and else none. */
function isSigned({ game, players, keys = [], viewer }, previous, { seat, move, leaves, by, ruling, signature }) {
  const author = ruling?.by ?? by ?? players[seat] ?? "";
  const key = keys.find(({ name }) => caseless(name) === caseless(author))?.key;
  if (key === undefined) return signature === undefined;
  // A view lacks the signature of a secret move. In a game that is not known here, any `null` may be a secret.
  const secret = !Object.hasOwn(GAMES, game) && Object.values(move ?? {}).includes(null);
  if (signature === undefined) return secret && viewer !== undefined && viewer !== seat;
  const members = Object.entries({ previous, seat, move, leaves, by, ruling }).filter(([, value]) => value !== undefined);
  const message = Buffer.from("eventcore/1 entry " + J(Object.fromEntries(members)));
  const jwk = { kty: "OKP", crv: "Ed25519", x: Buffer.from(key, "hex").toString("base64url") };
  const publicKey = createPublicKey({ key: jwk, format: "jwk" });
  return /^[0-9a-f]{128}$/.test(signature) && verifySignature(null, message, publicKey, Buffer.from(signature, "hex"));
}

/** "intact", or the first thing that does not hold. */
export function verify(text) {
  const lines = text.split("\n").map((line) => line.trim()).filter(Boolean).map((line) => JSON.parse(line));
  const { game, revision, players, options, components, seed, position, commitment, viewer } = lines[0];
  const holdsReceipts = viewer !== undefined && commitment !== null;
  let key = seed === null ? "" : H("eventcore/1 key " + seed);
  let previous = "";
  for (const [index, { hash, ...content }] of lines.entries()) {
    if (index > 0 && content.n !== index - 1) return `line ${index + 1}: log/number`;
    if (!holdsReceipts && hash !== H(key + previous + J(content))) return `line ${index + 1}: log/hash`;
    if (index > 0 && !isSigned(lines[0], previous, content)) return `line ${index + 1}: log/signature`;
    previous = hash;
    if (typeof content.seed === "string") key = H("eventcore/1 key " + content.seed);
  }
  if (holdsReceipts) return "intact";
  const bound = J({ game, revision, players, options, components, seed, ...(position && { position }) });
  if (commitment !== (seed === null ? null : H("eventcore/1 commitment " + bound))) return "line 1: log/commitment";
  const line = seed !== null && Object.hasOwn(GAMES, game) && falseDraw(lines[0], lines.slice(1));
  return line ? `line ${line}: log/draw` : "intact";
}

/** A log is UTF-8, unless a byte-order mark says that an editor has saved it as UTF-16. */
function read(path) {
  const bytes = readFileSync(path);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const results = process.argv.slice(2).map((path) => verify(read(path)));
  for (const result of results) console.log(result);
  process.exitCode = results.every((result) => result === "intact") ? 0 : 1;
}
