"""Cuts a file into boards, and a board into its pairs of key and value. Nothing marks a board's end."""

import re
from collections.abc import Iterator

from msgspec import Struct

from eventcore.game import Excerpt

from .links import LINK, without_link

MOVES = ("mb", "pc", "mc")
STRAY = ""
# Among the values that a board is given from earlier ones: the line of the match's list of results.
RESULTS_LINE = "rs line"

# A value may be wrapped over lines. It ends at a bar or, where that is missing, before a line with a key.
_PAIR = re.compile(
    r"(?:^|(?<=\|))[ \t]*+([a-z]{2}|(?i:pn|md|sv|mb|an|pc|mc|qx|vg|rs|nt|ah))\|"
    r"((?:[^|\n]++|\n(?![a-z]{2}\|))*+)\|?",
    re.MULTILINE,
)
_START = re.compile(r"\s*+(?:[a-z]{2}\|[^|]*+\|\s*+)*?(?:md|qx|vg)\|", re.IGNORECASE)
_LABEL = re.compile(r"(?i)\s*+([oc]?)([0-9]{1,9})\b")


class Pair(Struct, frozen=True, gc=False):
    """Text that is in no pair has the key STRAY."""

    line: int
    key: str
    value: str


def begins_as_lin(start: str) -> bool:
    """Words may come before a link, but not the tags or comments of PBN."""
    link = LINK.search(start)
    is_linked = link and not re.search(r"[\[{%;]", start[: link.start()])
    return bool(is_linked or _START.match(start))


def pairs_of(text: str, line: int) -> Iterator[Pair]:
    parts = _PAIR.split(text)
    for between, key, value in zip(parts[::3], [*parts[1::3], STRAY], [*parts[2::3], ""], strict=True):
        if stray := between.strip("| \t\n\x1a"):
            yield Pair(line + between.count("\n", 0, between.index(stray)), STRAY, stray.replace("\n", ""))
        line += between.count("\n")
        if key:
            yield Pair(line, key.lower(), value.replace("\n", "").strip())
            line += value.count("\n")


def room_and_number(label: str) -> tuple[str, int | None]:
    """What a label such as "o17" says: the open room, and board 17."""
    found = _LABEL.match(label)
    return ({"o": "Open", "c": "Closed"}.get(found[1].lower(), ""), int(found[2])) if found else ("", None)


def split(lines: Iterator[str]) -> Iterator[Excerpt]:
    """A board with a label is of a match, and is given that match's title, names and results.

    If it has no deal, it is also given that of the other room.
    """
    match: dict[str, str] = {}
    last: dict[str, str] = {}
    for line, text in _boards(lines):
        pairs = list(pairs_of(text, line)) if "qx|" in text.lower() else []
        own = {pair.key: pair.value for pair in pairs}
        match = {} if "vg" in own else match
        match |= {key: own[key] for key in ("vg", "pn", "rs") if key in own}
        if "rs" in own:
            match[RESULTS_LINE] = str(max(pair.line for pair in pairs if pair.key == "rs"))
        carried = dict(match) if "qx" in own else {}
        numbers = {room_and_number(each.get("qx", ""))[1] for each in (own, last)}
        if "md" not in own and len(numbers) == 1:
            carried |= {key: last[key] for key in ("md", "sv") if key in last}
        yield Excerpt(line, text, carried)
        last = own


def _boards(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    """The first line and the text of each board.

    A second deal or label shows that a new board has begun. It began at the first pair of its heading.
    """
    first = heading_line = 1
    board: list[str] = []
    heading: list[str] = []
    keys: set[str] = set()
    keys_of_heading: set[str] = set()
    for number, line in enumerate(map(without_link, lines), 1):
        done = 0
        for pair in _PAIR.finditer(line):
            key = pair[1].lower()
            if key in MOVES:
                if keys_of_heading:
                    board += heading
                    heading, keys_of_heading = [], set()
                keys.add("moves")
                continue
            if not keys_of_heading and _may_begin_another(key, keys):
                board.append(line[done : pair.start()])
                done, heading_line = pair.start(), number
            elif not keys_of_heading:
                keys.add(key)
                continue
            keys_of_heading.add(key)
            if key in ("md", "qx"):
                yield first, "".join(board).rstrip()
                first, board, keys, heading, keys_of_heading = (
                    heading_line,
                    heading,
                    keys_of_heading,
                    [],
                    set(),
                )
        (heading if keys_of_heading else board).append(f"{line[done:]}\n")
    if text := "".join((*board, *heading)).rstrip():
        yield first, text


def _may_begin_another(key: str, keys: set[str]) -> bool:
    """Whether that key is out of place in a board that has these."""
    if key in ("md", "qx", "pn") and "moves" in keys:
        return True
    is_repeated = key in ("md", "qx", "pn", "ah", "sv") and key in keys
    return (is_repeated or key == "vg") and bool(keys & {"md", "qx", "moves"})
