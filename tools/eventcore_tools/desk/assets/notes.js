// Free notes on one side, and their transcript on the other. Once it is saved, the game's screen settles the rest.
import {
  address,
  ask,
  asTheyType,
  attempt,
  button,
  element,
  keepDraft,
  nameOf,
  showScreen,
  textInput,
} from "./page.js";
import { inputFor } from "./pages/board.js";
import { pieceRows } from "./pieces.js";

const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** The text of a file in UTF-8. Any other, such as a workbook, is left for the server to read. */
function textOf(bytes) {
  const text = new TextDecoder().decode(bytes);
  return /[\0\ufffd]/.test(text) ? null : text;
}

/** `source` names a file of the folder to begin with. */
export async function showNotes({ folder = "", source, number }, signal) {
  const games = await ask("games", { subfolder: folder });
  const given = source && (await ask("notes_in", { place: { file: source, number: number ? Number(number) : null } }));
  signal.throwIfAborted();
  const slots = showScreen("notes", { title: "Read notes", back: address({ folder }) });
  const items = [[null, "As the notes say"], ...games.map(({ id, title }) => [id, title])];
  const game = inputFor({ name: "Game", items, chosen: null });
  const players = textInput("Players, clockwise from the one who began", { placeholder: "Red, Blue, Green" });
  slots.setting.append(game.field, players.field);

  let attached = null;
  const request = () => ({
    notes: toBase64(attached ?? new TextEncoder().encode(slots.text.value)),
    game: game.value(),
    players: players
      .value()
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean),
    subfolder: folder,
  });
  const say = (tone, words) => slots.verdict.replaceChildren(element("p", { className: `callout ${tone}` }, words));
  const read = asTheyType(
    async () => (attached || slots.text.value.trim() ? ask("read_notes", request()) : null),
    (transcript) => {
      slots.lines.replaceChildren(...pieceRows(transcript?.text ?? ""));
      slots.keep.hidden = !transcript;
      if (!transcript) slots.verdict.replaceChildren();
      else if (transcript.isComplete) say("good", "Every piece has its place. Check them against the notes.");
      else say("warn", "A piece marked ?? could not be placed. Save the record, and you will be asked what it means.");
    },
    (problem) => {
      slots.lines.replaceChildren();
      slots.keep.hidden = true;
      slots.details.open = true;
      say("bad", problem);
    },
  );
  const take = (name, bytes) => {
    const text = bytes ? textOf(bytes) : slots.text.value;
    attached = text === null ? bytes : null;
    slots.text.value = text ?? "";
    slots.text.disabled = Boolean(attached);
    slots.attached.replaceChildren(...(attached ? [`Reading ${name}`, button("Remove", () => take(), "quiet")] : []));
    slots.text.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const takeFile = async (file) => file && take(file.name, new Uint8Array(await file.arrayBuffer()));

  const draft = () => `notes ${folder}`;
  slots.text.value = keepDraft(slots.text, draft) ?? "";
  slots.form.oninput = read;
  slots.choose.onclick = () => slots.file.click();
  slots.file.onchange = attempt(() => takeFile(slots.file.files[0]));
  const isOfFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => isOfFiles(event) && event.preventDefault(), { signal });
  addEventListener("drop", (e) => isOfFiles(e) && attempt(() => takeFile(e.dataTransfer.files[0]))(e), { signal });
  slots.form.onsubmit = (event) => event.preventDefault();
  const keep = button(
    "Save as a record",
    async () => {
      const { file } = await ask("keep_notes", request());
      sessionStorage.removeItem(draft());
      location.replace(address({ file, lines: "yes" }));
    },
    "primary",
  );
  slots.keep.append(keep);
  take(source && nameOf(source), given && fromBase64(given));
}
