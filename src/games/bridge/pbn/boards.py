"""Cuts a file into boards. An empty line ends one, unless it is in a comment or the board goes on."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from eventcore.game import Excerpt

from ..transcribing import LONGEST_BOARD
from .tags import FROM_HERE_ON, INHERIT, OTHER_TABLE, TAG, starts_of_tags, tags_in

# How many lines ahead the end of a comment or of a board is looked for, and how many tags or boards are kept
# to inherit from.
_LOOK_AHEAD = 1_000
_INHERITED = 200
# A file from DOS may end in this character.
_END_OF_FILE = "\x1a"
_TAG = re.compile(TAG)
# What a board has at every table, and the tags that tell apart two boards with one number.
_OF_THE_BOARD = ("Board", "Dealer", "Vulnerable", "Deal")
_IDENTITY = (*_OF_THE_BOARD, "Event", "Site", "Date", "Stage", "Round", "Session", "Segment")
# What a line has before a brace that opens a comment and is not closed on it.
_BEFORE_AN_OPEN_BRACE = re.compile(r'(?:[^"{;]++|"(?:[^"\\]++|\\.)*+"|\{[^}]*+\})*+')


class _Part(Struct):
    """Some lines of a file, and the first value of each tag in them."""

    line: int
    text: str
    tags: dict[str, str]


def split(lines: Iterator[str]) -> Iterator[Excerpt]:
    """The value `#` is that of the last board with the tag. One after `##` holds for boards without it."""
    latest: dict[str, str] = {}
    lasting: dict[str, str] = {}
    dealt: dict[str | None, _Part] = {}
    for board in _joined(part for paragraph in _paragraphs(lines) for part in _run_together(*paragraph)):
        own = board.tags
        lasting = {name: value for name, value in lasting.items() if own.get(name, INHERIT) == INHERIT}
        asked = {name: latest[name] for name, value in own.items() if value == INHERIT and name in latest}
        tags = own | lasting | asked
        shared = _from_another_table(tags, dealt)
        yield Excerpt(board.line, board.text, shared | lasting | asked)
        for name, value in own.items():
            if value != INHERIT and (name in latest or len(latest) < _INHERITED):
                latest[name] = value.removeprefix(FROM_HERE_ON)
                if value.startswith(FROM_HERE_ON):
                    lasting[name] = latest[name]
        if "Deal" in tags and not shared:
            if len(dealt) > _INHERITED:
                dealt.clear()
            dealt[None] = dealt[tags.get("Board")] = _Part(board.line, "", tags)


def _from_another_table(tags: Mapping[str, str], dealt: Mapping[str | None, _Part]) -> dict[str, str]:
    """What a record lacks of its board, if an earlier one is of the same board and nothing says otherwise.

    `dealt` has the last record with a deal under each board's number, and the very last under None.
    """
    first = dealt.get(tags.get("Board"))
    if first is None or not tags.keys() & {"Board", "Room", "Table"} or tags.get("Board") in ("", "?"):
        return {}
    if any(tags.get(name, value) != value for name, value in first.tags.items() if name in _IDENTITY):
        return {}
    lacking = {name: first.tags[name] for name in _OF_THE_BOARD if name in first.tags and name not in tags}
    return lacking and lacking | {OTHER_TABLE: str(first.line)}


def _joined(parts: Iterable[_Part]) -> Iterator[_Part]:
    """The boards. A part with no tag that the one above has too is more of that board, or is prose."""
    board = None
    for part in parts:
        if board is None:
            board = part
        elif _goes_on(board, part):
            board.text += "\n" * (part.line - board.line - board.text.count("\n")) + part.text
            board.tags |= part.tags
        else:
            yield board
            board = part
    if board:
        yield board


def _goes_on(board: _Part, part: _Part) -> bool:
    if part.line - board.line > _LOOK_AHEAD or len(board.text) + len(part.text) > LONGEST_BOARD:
        return False
    if any(not each.tags and re.search(r"[\[{]", each.text) for each in (board, part)):
        # That is a damaged board, which must not spoil its neighbour.
        return False
    has_moves = board.tags.keys() & {"Auction", "Play"}
    return board.tags.keys() & part.tags.keys() <= {"Note"} and not (has_moves and "Deal" in part.tags)


def _run_together(line: int, text: str) -> Iterator[_Part]:
    """The boards of a paragraph. It has several where an empty line was lost, or in a list of bare deals.

    Between one Deal and the next, the new board begins at the first tag that the old one has already.
    A tag that is merely written twice in a row begins none, unless it is a bare deal or another one.
    """
    tags = tags_in(text)
    deals_to_come, begin, previous = [name for name, _ in tags].count("Deal"), 0, ""
    if deals_to_come < 2:
        yield _Part(line, text, dict(reversed(tags)))
        return
    own: dict[str, str] = {}
    for start, (name, value) in zip(starts_of_tags(text), tags, strict=True):
        if deals_to_come and "Deal" in own and name in own and name != "Note":
            is_another_deal = name == "Deal" and (value != own[name] or len(own) == 1)
            if name != previous or is_another_deal:
                yield _Part(line, text[begin:start].rstrip(), own)
                line, begin, own = line + text.count("\n", begin, start), start, {}
        own.setdefault(name, value)
        deals_to_come, previous = deals_to_come - (name == "Deal"), name
    yield _Part(line, text[begin:], own)


def _paragraphs(source: Iterator[str]) -> Iterator[tuple[int, str]]:
    """The first line and the text of each board. Comments that stand alone go with the board below them."""
    lines = _Lines(source)
    board: list[str] = []
    first, in_comment, has_content = 1, False, False
    for number, line in enumerate(lines, 1):
        if _END_OF_FILE in line:
            line = line.rstrip(_END_OF_FILE)
        if not board:
            if not line.strip() or line[0] == "%":
                continue
            first = number
        elif not line.strip() and (lines.never_close_the_comment() if in_comment else has_content):
            yield first, "\n".join(board)
            board, in_comment, has_content = [], False, False
            continue
        board.append(line)
        if in_comment or "{" in line:
            in_comment, line = _after(line, in_comment)
        if not has_content:
            has_content = line.lstrip()[:1] not in ("", ";", "%")
    if has_content or in_comment:
        yield first, "\n".join(board)


def _after(line: str, in_comment: bool) -> tuple[bool, str]:
    """Whether a comment is open at the end of the line, and what the line has outside of braces."""
    if in_comment:
        _, closed, line = line.partition("}")
        if not closed:
            return True, ""
    elif line[0] == "%":
        return False, ""
    before = _BEFORE_AN_OPEN_BRACE.match(line)
    end = before.end() if before else 0
    return line[end : end + 1] == "{", re.sub(r"\{[^}]*+\}?", "", line)


class _Lines:
    """A file's lines, with a look at those to come."""

    def __init__(self, source: Iterator[str]) -> None:
        self._source = source
        self._ahead: deque[str] = deque()
        # How many of the lines to come are known to lead up to a closing brace.
        self._before_a_brace = 0

    def __iter__(self) -> Iterator[str]:
        for line in self._source:
            yield line
            while self._ahead:
                self._before_a_brace -= 1
                yield self._ahead.popleft()

    def never_close_the_comment(self) -> bool:
        """At an empty line in a comment: whether a board follows, and no brace is going to close the comment.

        So one forgotten brace spoils one board, and not the rest of the file.
        """
        coming = self._coming()
        if self._before_a_brace > 0 or not _TAG.match(following := next(coming, "")):
            return False
        distance = 1
        while not (brace := re.search("[{}]", following)):
            if (line := next(coming, None)) is None:
                return True
            following, distance = line, distance + 1
        self._before_a_brace = distance * (brace[0] == "}")
        return brace[0] == "{"

    def _coming(self) -> Iterator[str]:
        yield from self._ahead
        while len(self._ahead) < _LOOK_AHEAD and (line := next(self._source, None)) is not None:
            self._ahead.append(line)
            yield line
