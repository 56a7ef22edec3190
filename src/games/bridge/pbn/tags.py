"""The text of one board as its tags, each with the lines and comments that follow it."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct, field

from eventcore.game import Excerpt, UnreadableLine, quote

# The tags that are the game itself. All others go into `meta`.
OF_THE_GAME = ("Dealer", "Vulnerable", "Deal", "Declarer", "Contract", "Result", "Score", "Auction", "Play")
PLAYERS = ("West", "North", "East", "South")
OF_THE_EVENT = ("Event", "Site", "Date", "Board", *PLAYERS)
INHERIT, BEQUEATH = "#", "##"

_LONGEST = 500_000
_KNOWN = {name.lower(): name for name in (*OF_THE_GAME, *OF_THE_EVENT, "Scoring", "Note")}
# Archives have quotes and backslashes that are not escaped, so a value may also end at the first `"]`.
TAG = r'\[\s*+(?P<name>\w++)\s*+"(?P<value>(?:[^"\\\n]++|\\.)*+|[^\n]*?)"\s*+\]'
_TOKEN = re.compile(
    rf'(?:{TAG}|(?P<comment>\{{[^}}]*+\}}?|;.*+)|^%.*+|(?P<data>(?:[^\[{{;\n"]++|"[^"\n]*+"?)++)|(?P<bad>.++)|\n)\s*+',
    re.MULTILINE,
)
_START = re.compile(rf"\A\s*+% *PBN\b|^\[(?:{'|'.join(OF_THE_GAME)}) \"", re.MULTILINE)


class Row(Struct, frozen=True, gc=False):
    """What a line has beside tags: a part of a section, or a comment."""

    line: int
    text: str
    is_comment: bool = False


class Tag(Struct):
    """`notes` has the text of each Note tag of a section, by its number."""

    line: int
    name: str
    value: str
    rows: list[Row] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)


class Board(Struct):
    """`comments` are those outside the auction and the play, and `notes` say what was skipped or assumed."""

    line: int
    tags: dict[str, Tag] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def given(self, name: str) -> Tag | None:
        """The tag, unless it is missing or its value is unknown. Only for Vulnerable is a dash a value."""
        tag, unknown = self.tags.get(name), ("", "?") if name == "Vulnerable" else ("", "?", "-")
        return tag if tag and tag.value.strip() not in unknown else None


def begins_as_pbn(start: str) -> bool:
    return bool(_START.search(start))


def pairs(text: str) -> Iterator[tuple[str, str]]:
    """The name and value of each tag that can be made out."""
    return ((_named(name), _unescaped(value)) for name, value, *_ in _TOKEN.findall(text) if name)


def starts(text: str) -> Iterator[tuple[int, str]]:
    """Where each tag begins, and its name."""
    return ((token.start(), _named(token["name"])) for token in _TOKEN.finditer(text) if token["name"])


def board_of(excerpt: Excerpt) -> Board:
    """Raises UnreadableLine."""
    if len(excerpt.text) > _LONGEST:
        raise UnreadableLine(excerpt.line, f"The board is past the limit of {_LONGEST:,} characters.")
    board, line, last = Board(excerpt.line), excerpt.line, None
    for token in _TOKEN.finditer(excerpt.text):
        name, value, comment, data, bad = token.groups()
        if name:
            last = _add_tag(board, Tag(line, _named(name), _unescaped(value)), last)
        elif comment:
            _add_comment(board, line, comment, last)
        elif bad:
            raise UnreadableLine(line, f'{quote(bad)} is no tag, which is written as in [Board "1"].')
        elif data and not data.isspace():
            _add_row(board, Row(line, data.strip()), last)
        line += token[0].count("\n")
    _inherit(board, excerpt.carried)
    return board


def _named(name: str) -> str:
    return _KNOWN.get(name.lower()) or name[0].upper() + name[1:]


def _unescaped(value: str) -> str:
    return re.sub(r'\\([\\"])', r"\1", value) if "\\" in value else value


def _is_moves(tag: Tag) -> bool:
    return tag.name in ("Auction", "Play")


def _add_tag(board: Board, tag: Tag, last: Tag | None) -> Tag | None:
    """Gives the tag to which the next lines belong."""
    if tag.name == "Note":
        number, colon, text = tag.value.partition(":")
        if colon and last and _is_moves(last) and number.strip() not in last.notes:
            last.notes[number.strip()] = text.strip()
        else:
            board.comments.append(tag.value)
        return last
    if board.tags.setdefault(tag.name, tag) is not tag:
        board.notes.append(
            f"Line {tag.line} repeats the tag {quote(tag.name)}, and is skipped with what belongs to it. "
            "If another board begins above it, put an empty line there."
        )
    return tag


def _add_comment(board: Board, line: int, comment: str, last: Tag | None) -> None:
    if comment[0] == "{" and comment[-1] != "}":
        raise UnreadableLine(line, "The comment that opens here with '{' is never closed.")
    text = " ".join((comment[1:-1] if comment[0] == "{" else comment[1:]).split())
    if text and last and _is_moves(last) and last.rows:
        last.rows.append(Row(line, text, is_comment=True))
    elif text:
        board.comments.append(text)


def _add_row(board: Board, row: Row, last: Tag | None) -> None:
    if last is None or (last.name in OF_THE_GAME and not _is_moves(last)):
        raise UnreadableLine(
            row.line,
            f"{quote(row.text)} is neither a tag nor a comment, and follows no Auction, Play or table. "
            "An empty line ends a board.",
        )
    last.rows.append(row)


def _inherit(board: Board, carried: Mapping[str, str]) -> None:
    for name, value in carried.items():
        board.tags.setdefault(name, Tag(board.line, name, value))
    for tag in board.tags.values():
        if tag.value == INHERIT:
            if tag.name not in carried:
                board.notes.append(
                    f"Line {tag.line} takes its value from an earlier board, and none has one."
                )
            tag.value = carried.get(tag.name, "?")
        else:
            tag.value = tag.value.removeprefix(BEQUEATH)
