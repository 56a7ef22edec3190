"""Cuts a file into boards, and a board into its pairs of key and value. Nothing marks a board's end."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote_plus

from msgspec import Struct, field

from eventcore.game import Excerpt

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
    link = _LINK.search(start) if "//" in start or "www." in start.lower() else None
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
    for board in _boards(lines):
        pairs = list(pairs_of(board.text, board.line)) if "qx" in board.keys else []
        own = {pair.key: pair.value for pair in pairs}
        match = {} if "vg" in own else match
        match |= {key: own[key] for key in ("vg", "pn", "rs") if key in own}
        if "rs" in own:
            match[RESULTS_LINE] = str(max(pair.line for pair in pairs if pair.key == "rs"))
        carried = dict(match) if "qx" in own else {}
        numbers = {room_and_number(each.get("qx", ""))[1] for each in (own, last)}
        if "md" not in own and len(numbers) == 1:
            carried |= {key: last[key] for key in ("md", "sv") if key in last}
        yield Excerpt(board.line, board.text, carried)
        last = own


class _Stretch(Struct):
    """Some text of a file, and the keys in it."""

    line: int
    parts: list[str] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)

    @property
    def text(self) -> str:
        return "".join(self.parts).rstrip()

    def add(self, other: "_Stretch") -> None:
        self.parts += other.parts
        self.keys |= other.keys

    def has_no_place_for(self, key: str) -> bool:
        if key not in ("md", "qx", "pn", "ah", "sv", "vg"):
            return False
        if key in ("md", "qx", "pn") and self.keys.intersection(MOVES):
            return True
        return (key in self.keys or key == "vg") and bool(self.keys & {"md", "qx", *MOVES})


def _boards(lines: Iterator[str]) -> Iterator[_Stretch]:
    """A key that has no place in a board may begin the next one's heading, as `pn` does in `pn|…|st||md|…|`.

    A deal or a label then shows that it did, and a move shows that the board goes on.
    """
    board, heading = _Stretch(1), None
    for number, line in enumerate(map(_without_link, lines), 1):
        done = 0
        for pair in _PAIR.finditer(line):
            key = pair[1].lower()
            if heading is None and board.has_no_place_for(key):
                board.parts.append(line[done : pair.start()])
                heading, done = _Stretch(number), pair.start()
            (heading or board).keys.add(key)
            if heading and key in ("md", "qx"):
                yield board
                board, heading = heading, None
            elif heading and key in MOVES:
                board.add(heading)
                heading = None
        (heading or board).parts.append(f"{line[done:]}\n")
    if heading:
        board.add(heading)
    if board.text:
        yield board


# A link to a hand viewer holds its board in its query. It is only parsed, and never fetched.


# It runs to the end of its line, as a pasted one may have spaces in it.
_LINK = re.compile(
    r"(?i)\b(?:https?://|www\.)[^\s?|]{1,300}?"
    r"(?:handviewer[^\s?|]{0,20}+\?|\?(?=(?:\w{1,20}+=[^&\s]{0,99}+&){0,9}?lin=))(?P<query>.*)"
)
# What stands for the deal of a link that only names a file on a server.
NO_DEAL = "link"

_LIN = re.compile(r"(?i)(?:^|&)lin=(.*?)(?=&\w+=|$)")
# In an auction, (an explanation) and {a comment} follow their call.
_ASIDE = re.compile(r"\(([^()]*+)\)|\{([^{}]*+)\}")
_DEALERS = {"s": "1", "w": "2", "n": "3", "e": "4"}


def _without_link(line: str) -> str:
    """The line with LIN in place of its link. A link in the talk of a board is left alone."""
    link = _LINK.search(line) if "?" in line else None
    if link is None or "|" in line[: link.start()]:
        return line
    query = link["query"].strip().rstrip(">")
    lin = unquote_plus(whole[1]) if (whole := _LIN.search(query)) else _from_parts(query)
    return re.sub("[\r\n]", " ", f"{line[: link.start()]}|{lin}".lstrip("|"))


def _from_parts(query: str) -> str:
    """A link may also have a parameter for each hand, for the auction, and so on."""
    parts = {name.lower(): value.replace("|", "/") for name, value in parse_qsl(query)}
    if not parts.keys() & _DEALERS:
        return f"md|{NO_DEAL}|"
    names, hands = (",".join(parts.get(seat + kind, "") for seat in _DEALERS) for kind in ("n", ""))
    auction, play = (
        _ASIDE.sub(rf"|an|\1\2|{key}|", parts.get(name, "")) for name, key in (("a", "mb"), ("p", "pc"))
    )
    dealer = _DEALERS.get(parts.get("d", "").lower(), "")
    given = {"ah": parts.get("b"), "sv": parts.get("v"), "mb": auction, "pc": play, "mc": parts.get("c")}
    return f"pn|{names}|md|{dealer}{hands}|" + "".join(
        f"{key}|{text}|" for key, text in given.items() if text
    )
