// Chooses the screen by the address, so that a reload and the browser's Back button work.
import { showBox } from "./box.js";
import { showDecision, showGame } from "./game.js";
import { showList, showNewGame } from "./home.js";
import { showNotes } from "./notes.js";
import { tell } from "./page.js";

const SCREENS = { new: showNewGame, notes: showNotes, box: showBox, decision: showDecision };
let leaving = new AbortController();

async function route() {
  const members = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  leaving.abort();
  leaving = new AbortController();
  document.querySelector("dialog")?.close();
  tell();
  try {
    await (SCREENS[members.screen] ?? (members.file ? showGame : showList))(members, leaving.signal);
  } catch (error) {
    if (error.name === "AbortError") return;
    await showList({}, leaving.signal).catch(() => {});
    tell(error.message);
  }
}

addEventListener("hashchange", route);
route();
