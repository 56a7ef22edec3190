// Talks to the server, and sits out its restarts and outages.
import { say } from "./dom.js";

const TIMEOUT = 30_000;
const LONGEST_PAUSE = 4000;

/** The server understood, and said no. */
export class Refusal extends Error {
  constructor(status, { detail }) {
    super(detail ?? `The server answered with status ${status}.`);
    this.status = status;
  }
}

/** Ends early when the tab is shown or hidden, so that nobody comes back to a stale page. */
export function pause(milliseconds) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    document.addEventListener("visibilitychange", end);
  });
}

/**
 * The answer to a request, which is repeated until there is one. A move's request id makes that safe.
 * `again` is the path for the repeats, if it differs.
 */
export async function request(path, { me, signal, body, again = path, method = body ? "POST" : "GET" }) {
  const headers = { "Content-Type": "application/json", ...(me && { Authorization: `Bearer ${me.token}` }) };
  const connection = document.getElementById("connection");
  for (let failed = 0; ; failed++) {
    const patience = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT)]);
    const sent = { method, headers, body: JSON.stringify(body), signal: patience };
    const response = await fetch(failed ? again : path, sent).catch(() => {});
    const answer = await response?.json().catch(() => (response.ok ? undefined : {}));
    signal.throwIfAborted();
    if (answer && response.status < 500) {
      say(connection, "");
      if (response.ok) return answer;
      throw new Refusal(response.status, answer);
    }
    say(connection, response?.status === 500 && answer.detail ? answer.detail : "Reconnecting…");
    await pause(Math.min(250 * 2 ** failed, LONGEST_PAUSE));
  }
}
