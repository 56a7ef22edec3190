// Describing a box: its components file on one side, and what that comes to on the other.
import { address, ask, asTheyType, attempt, element, keepDraft, showScreen } from "./page.js";
import { inputFor } from "./pages/board.js";

const callout = (tone, ...lines) =>
  element("div", { className: `callout ${tone}` }, ...lines.map((line) => element("p", {}, line)));

/** `back` is the address of a game that waits for this box. */
export async function showBox({ folder = "", game, back }, signal) {
  const games = (await ask("games", { subfolder: folder })).filter(({ boxes }) => boxes);
  game ??= games[0]?.id;
  let kept = await ask("box", { game, subfolder: folder });
  signal.throwIfAborted();
  back = back?.startsWith("#") ? back : null;
  const slots = showScreen("box", { title: "Describe your box", back: back ?? address({ folder }) });
  const choice = inputFor({ name: "Game", items: games.map(({ id, title }) => [id, title]), chosen: game });
  choice.field.onchange = () => location.replace(address({ screen: "box", game: choice.value(), folder }));
  if (!back) slots.game.append(choice.field);

  const sayIfKept = () => {
    const isKept = kept.isKept && slots.text.value === kept.text.replaceAll("\r\n", "\n");
    slots.kept.textContent = isKept
      ? `Kept as ${kept.file}.`
      : `It will be saved as ${kept.file}, and used for each record here that names no other box.`;
  };
  const draw = asTheyType(
    () => ask("draw_box", { game, text: slots.text.value }),
    ({ board, picture, departures, standIn }) => {
      slots.board.innerHTML = board;
      slots.picture.textContent = picture;
      slots.board.classList.remove("stale");
      slots.verdict.replaceChildren(
        departures.length
          ? callout("warn", "This departs from the rulebook:", ...departures)
          : callout(
              standIn ? "warn" : "good",
              standIn ?? "This can be played with. Compare the drawing with your box.",
            ),
      );
    },
    (problem) => {
      slots.board.classList.add("stale");
      slots.verdict.replaceChildren(callout("bad", problem));
    },
  );
  // A draft is of one version of the file, and must not replace a later one.
  const draft = (version = kept.version) => `box ${folder} ${game} ${version}`;
  slots.text.value = keepDraft(slots.text, draft) ?? kept.text;
  slots.text.oninput = () => (draw(), sayIfKept());
  slots.text.oninput();
  slots.form.onsubmit = attempt(async () => {
    const { version } = kept;
    kept = await ask("keep_box", { game, text: slots.text.value, version, subfolder: folder }).catch((error) => {
      throw error.isChanged ? new Error(`${error.message} Copy your text, and reload to see that file.`) : error;
    });
    sessionStorage.removeItem(draft(version));
    sayIfKept();
    if (back) location.replace(back);
  });
}
