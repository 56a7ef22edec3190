// Shows the page that the address names. All that follows the # stays in the browser, invitations included.
import { showPage } from "./dom.js";
import { identity } from "./identity.js";
import { showLobby } from "./lobby.js";
import { Receipt } from "./receipt.js";
import { showRoom } from "./room.js";
import { showTable } from "./table.js";

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [page, id = "", invitation] = location.hash.split("/").slice(1).map(encodeURIComponent);
  try {
    const me = await identity();
    if (!["table", "join", "watch"].includes(page)) return await showLobby(me, signal);
    await showRoom(me, id, invitation, signal);
    await showTable(page === "watch" ? null : me, id, signal);
  } catch (error) {
    if (!signal.aborted) await showFailure(error, id);
  }
}

/** A receipt matters most when the server has lost its game. */
async function showFailure(error, id) {
  const { why, download } = showPage("failure", "That did not work");
  why.textContent = error.message;
  const receipt = await Receipt.open(null, id);
  download.hidden = receipt.isEmpty;
  download.onclick = () => receipt.download();
}

addEventListener("hashchange", route);
route();
