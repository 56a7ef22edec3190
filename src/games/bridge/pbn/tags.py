"""The text of one board as its tags, each with the lines and comments that follow it."""

import re
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct, field

from eventcore.game import Excerpt, Memo, UnreadableLine, quote

from ..transcribing import LONGEST_BOARD, looks_like_moves

# The tags that are the game itself. All others go into `meta`.
OF_THE_GAME = ("Dealer", "Vulnerable", "Deal", "Declarer", "Contract", "Result", "Score", "Auction", "Play")
PLAYERS = ("West", "North", "East", "South")
OF_THE_EVENT = ("Event", "Site", "Date", "Board", *PLAYERS)
INHERIT, FROM_HERE_ON = "#", "##"
# Among the values that a board is given from earlier ones: the line of the same board at another table.
OTHER_TABLE = "other table"

_KNOWN = {name.lower(): name for name in (*OF_THE_GAME, *OF_THE_EVENT, "Scoring", "ScoreTable", "Note")}
# Archives have quotes and backslashes that are not escaped, so a value may also end at the first `"]`.
TAG = r'\[\s*+(?P<name>\w++)\s*+"(?P<value>(?:[^"\\\n]++|\\.)*+|[^\n]*?)"\s*+\]'
# A tag that lacks its quotes, or its closing bracket.
_LOOSE_TAG = (
    r'\[[ \t]*+(?P<loose_name>[A-Za-z]\w*+)[ \t]++(?P<loose>[^"\]\n]*+(?=\])|"[^"\n]*+"(?=[ \t]*+$))\]?'
)
_TOKEN = re.compile(
    rf'((?:{TAG}|{_LOOSE_TAG}|(?P<comment>\{{[^}}]*+\}}?|;.*+)|^%.*+|(?P<data>(?:[^\[{{;\n"]++|"[^"\n]*+"?)++)'
    r"|(?P<bad>.++)|\n)(?P<space>\s*+))",
    re.MULTILINE,
)
# A board's tokens are wanted twice, to find where it ends and then to read it, so the last few are kept.
_TOKENS = Memo(_TOKEN.findall, 4_000, lambda text, _: len(text))
_START = re.compile(rf"\A\s*+% *PBN\b|^\[(?:{'|'.join(OF_THE_GAME)}) \"", re.MULTILINE)


class Row(Struct, frozen=True, gc=False):
    """What a line has beside tags: a part of a section, or a comment."""

    line: int
    text: str
    is_comment: bool = False


class Tag(Struct, gc=False):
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


def tags_in(text: str) -> list[tuple[str, str]]:
    """The name and value of each tag that can be made out."""
    return [
        _name_and_value(name, value, loose_name, loose)
        for _, name, value, loose_name, loose, _, _, _, _ in _TOKENS[text]
        if name or loose_name
    ]


def starts_of_tags(text: str) -> list[int]:
    """Where each of those begins."""
    return [token.start() for token in _TOKEN.finditer(text) if token["name"] or token["loose_name"]]


def board_of(excerpt: Excerpt) -> Board:
    """Raises UnreadableLine."""
    if len(excerpt.text) > LONGEST_BOARD:
        raise UnreadableLine(excerpt.line, f"The board is past the limit of {LONGEST_BOARD:,} characters.")
    board, line, last, after_a_gap = Board(excerpt.line), excerpt.line, None, False
    for token, name, value, loose_name, loose, comment, data, bad, space in _TOKENS[excerpt.text]:
        if name or loose_name:
            if loose_name:
                board.notes.append(
                    f"The tag at line {line} lacks its quotes or a bracket, and is read without."
                )
            if after_a_gap and board.tags:
                board.notes.append(f"The tag at line {line} is read with the board above the empty line.")
            name, value = _name_and_value(name, value, loose_name, loose)
            last, after_a_gap = _add_tag(board, Tag(line, name, value), last), False
        elif comment:
            _add_comment(board, line, comment, last)
        elif bad:
            raise UnreadableLine(line, f'{quote(bad)} is no tag, which is written as in [Board "1"].')
        elif data and not data.isspace():
            _add_row(board, Row(line, data.strip()), last, after_a_gap)
        after_a_gap = after_a_gap or (len(space) > 1 and space.count("\n") > 1)
        line += token.count("\n")
    if not board.tags:
        raise UnreadableLine(
            excerpt.line, 'There is no tag here. A board is made of tags, such as [Board "1"].'
        )
    _inherit(board, excerpt.carried)
    return board


def _name_and_value(name: str, value: str, loose_name: str, loose: str) -> tuple[str, str]:
    if name:
        return _named(name), re.sub(r'\\([\\"])', r"\1", value) if "\\" in value else value
    return _named(loose_name), loose.strip(" \"'\u201c\u201d")


@lru_cache(maxsize=256)
def _named(name: str) -> str:
    return _KNOWN.get(name.lower()) or name[0].upper() + name[1:]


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


def _add_row(board: Board, row: Row, last: Tag | None, after_a_gap: bool) -> None:
    """Text that belongs to no section is skipped, unless a move might be lost with it."""
    has_rows = last is not None and (_is_moves(last) or last.name not in OF_THE_GAME)
    if last and has_rows and not after_a_gap:
        last.rows.append(row)
    elif not looks_like_moves(row.text):
        board.notes.append(
            f"Line {row.line} is neither a tag nor a comment, and is skipped: {quote(row.text)}."
        )
    elif last and _is_moves(last):
        board.notes.append(f"Line {row.line} is read with the {last.name} above the empty line.")
        last.rows.append(row)
    else:
        raise UnreadableLine(
            row.line,
            f"{quote(row.text)} is neither a tag nor a comment, and follows no Auction, Play or table.",
        )


def _inherit(board: Board, carried: Mapping[str, str]) -> None:
    for name, value in carried.items():
        if name == OTHER_TABLE:
            board.notes.append(
                f"The board at line {board.line} is taken for another table of the one at line {value}, "
                "which gives the deal and the conditions that it lacks."
            )
        else:
            board.tags.setdefault(name, Tag(board.line, name, value))
    for tag in board.tags.values():
        if tag.value == INHERIT:
            if tag.name not in carried:
                board.notes.append(
                    f"Line {tag.line} takes its value from an earlier board, and none has one."
                )
            tag.value = carried.get(tag.name, "?")
        elif FROM_HERE_ON in tag.value:
            tag.value = tag.value.removeprefix(FROM_HERE_ON)
