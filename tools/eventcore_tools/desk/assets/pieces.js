// A record line by line, each beside the words of the notes that it was read from.
import { button, element } from "./page.js";

const HEADER_LINE = /^\s*\w+\s*:/;

/** A record spells some characters by their code, such as \u0023 for #. */
export const asWritten = (words) =>
  words.trim().replace(/\\u([0-9a-f]{4})/gi, (_, code) => String.fromCharCode(parseInt(code, 16)));

/** With `save`, a statement can be opened again. It then becomes a `??` line, which the game asks about. */
export function pieceRows(text, save) {
  const lines = text.split("\n");
  const header = lines.findLastIndex((line) => /^\s*(game|players)\s*:/i.test(line));
  const firstOpen = lines.findIndex((line) => line.startsWith("??"));
  return lines.flatMap((line, index) => {
    const isOpen = line.startsWith("??");
    const [, statement, remark] = isOpen ? [line, "??", line.slice(2)] : line.match(/^([^#]*)#?(.*)$/s);
    if (!line.trim()) return [];
    const reopen = () => save(lines.with(index, `?? ${remark.trim() || statement.trim()}`).join("\n"));
    const mayChange = save && !isOpen && index > header && !HEADER_LINE.test(line);
    const change =
      mayChange &&
      Object.assign(button("Change", reopen, "quiet"), { ariaLabel: `Change ${statement.trim() || remark.trim()}` });
    const row = element(
      "li",
      { className: isOpen ? "unsettled" : "", ariaCurrent: index === firstOpen ? "step" : null },
      element("span", {}, element("b", {}, statement.trim()), remark.trim() && element("q", {}, asWritten(remark))),
      change,
    );
    return [row];
  });
}
