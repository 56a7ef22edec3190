"""A match as one board in the export format.

What is unknown is `?` in a tag and `-` for a hand. A board without a number gets the first that has its
dealer and vulnerability. Remarks become notes, and text that fits no tag or note becomes a comment.
"""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence

from msgspec import Struct

from eventcore import Match, UsageError
from eventcore.game import Seat, quote

from ..components import COMPASS, HEIGHT, NORTH, PASS, SEATS, TRICKS, left_of, partner, side
from ..notation import SYMBOLS
from ..revokes import revokes
from ..rulebook import VULNERABILITIES
from ..state import Table
from ..transcribing import (
    Remarks,
    board_number,
    has_a_dealer,
    has_a_swap,
    holdings,
    number_by_conditions,
    on_one_line,
    remarks_of,
)
from .sections import END, INSUFFICIENT, LEAD, NOTHING, REVOKE, SKIPPED, SUFFIXES, TO_BE_CONTINUED
from .tags import INHERIT, OF_THE_EVENT, OF_THE_GAME
from .values import IRREGULAR

_UNKNOWN = "?"
_MOST_NOTES = 32
# A line may have 255 characters, counting the two that end it.
_WIDTH = 253
_MANDATORY = (*OF_THE_EVENT, "Dealer", "Vulnerable", "Deal", "Scoring", "Declarer", "Contract", "Result")
_ROW = re.compile(r'(?:[^\[\]{};%"]|"[^"]*")+')
_DATE = re.compile(r"([0-9?]{4})(?:[-./]([0-9?]{1,2})(?:[-./]([0-9?]{1,2})(?:[T ][0-9:.+Z-]+)?)?)?")
_GLYPH = re.compile(r"\$(?:1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])")
_SUIT_SIGNS = str.maketrans({symbol: f"\\{suit}" for suit, symbol in SYMBOLS.items()} | {"\ufe0f": ""})


class _Annotator(Struct):
    """The auction's notes and the play's are numbered as one, as some readers keep them in one table."""

    comments: list[str]
    notes: int = 0

    def on(self, word: str, remarks: Sequence[str], tags: list[str], first_glyph: int) -> str:
        """The call or card with its annotations. Its Note joins the `tags`, or is a comment if none fits."""
        glyphs, texts, parts = set(), [], [word]
        for remark in remarks:
            if remark in SUFFIXES:
                glyphs.add(first_glyph + SUFFIXES.index(remark))
            elif _GLYPH.fullmatch(remark):
                glyphs.add(int(remark[1:]))
            else:
                texts.append(remark)
        note = _tag("Note", f"{self.notes + 1}:{' '.join(texts)}")
        if texts and self.notes < _MOST_NOTES and len(note) <= _WIDTH:
            self.notes += 1
            tags.append(note)
            parts.append(f"={self.notes}=")
        elif texts:
            self.comments.append(f"{word}: {' '.join(texts)}")
        return " ".join((*parts, *(f"${number}" for number in sorted(glyphs))))


def write(match: Match[Table], remarks: Mapping[int, Sequence[str]]) -> bytes:
    table, said = match.state, remarks_of(match, remarks, "PBN")
    tags, tables = _meta(match, said.comments)
    tags |= _of_the_game(match)
    ending, annotator = END if match.over else TO_BE_CONTINUED, _Annotator(said.comments)
    auction = _auction(table, said, annotator, ending) if table.calls else []
    # With no '*' in a Play section, a Result of 0 could be the tricks so far.
    has_play = table.cards_played or tags.get("Result") == "0"
    play = _play(table, said, annotator, ending) if has_play else []
    lines = [
        "% PBN 2.1",
        "% EXPORT",
        *(_tag(name, tags.pop(name, _UNKNOWN)) for name in _MANDATORY),
        *(_tag(name, tags[name]) for name in sorted(tags)),
        *(f"; {line}" for comment in said.comments for line in textwrap.wrap(_text(comment), _WIDTH - 2)),
        *auction,
        *play,
        *(line for name in sorted(tables) for line in (_tag(name, tables[name][0]), *tables[name][1:])),
        # An empty line lets another board follow.
        "",
    ]
    return b"".join(map(_encoded, lines))


def _encoded(line: str) -> bytes:
    if len(line) > _WIDTH:
        raise UsageError(f"A line of PBN has at most 255 characters, and {quote(line)} would have more.")
    try:
        return f"{line}\r\n".encode("latin-1")
    except UnicodeEncodeError as error:
        raise UsageError(
            f"PBN has only the characters of Latin-1, so it cannot hold the {quote(line[error.start])} in "
            f"{quote(line)}. A log or a page can."
        ) from None


# Tags


def _text(text: str) -> str:
    return on_one_line(text).translate(_SUIT_SIGNS)


def _tag(name: str, value: str) -> str:
    """A backslash that cannot be mistaken stays single, as in the columns of a table."""
    text = re.sub(r'"|\\(?=[\\"]|$)', r"\\\g<0>", _text(value))
    return f'[{name} "{" " * text.startswith(INHERIT)}{text}"]'


def _meta(match: Match[Table], comments: list[str]) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The tags that `meta` and the players' names give, and the lines of each table.

    What no tag can hold joins the `comments`.
    """
    named = zip(COMPASS, match.players, strict=True)
    tags, tables = {seat: name for seat, name in named if name != seat}, {}
    for key, value in match.meta.items():
        name = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9_]+", key))
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        lines = [_text(line).strip() for line in text.split("\n")]
        if not name or name.title() in (*OF_THE_GAME, "Note"):
            continue
        if name not in _MANDATORY and len(lines) > 1 and all(map(_ROW.fullmatch, lines[1:])):
            tables[name] = lines
        elif (exported := _value(name, text)) is not None:
            tags[name] = exported
        else:
            comments.append(f"{name}: {text}")
    if tags.get("Board", _UNKNOWN) == _UNKNOWN:
        tags["Board"] = str(number_by_conditions(match) or _UNKNOWN)
    return tags, tables


def _value(name: str, text: str) -> str | None:
    """The text as the export format wants it in that tag, or None if it will not do."""
    if name in _MANDATORY and text.strip() in ("", _UNKNOWN):
        return _UNKNOWN
    if name in ("Date", "EventDate"):
        date = _DATE.fullmatch(text.strip())
        return ".".join(part.zfill(2) for part in date.groups("??")) if date else None
    if name == "Board":
        return text.strip() if board_number(text) else None
    return text if name[0].isalpha() and len(_tag(name, text)) <= _WIDTH else None


def _of_the_game(match: Match[Table]) -> dict[str, str]:
    table, contract = match.state, match.state.in_play
    hands = (
        ".".join(holdings(table, (table.dealer + step) % len(SEATS)).values()) or NOTHING for step in SEATS
    )
    tags = {
        "Dealer": COMPASS[table.dealer][0] if has_a_dealer(match) else _UNKNOWN,
        "Vulnerable": ("None", "NS", "EW", "All")[VULNERABILITIES.index(match.options["vulnerable"])],
        "Deal": f"{COMPASS[table.dealer][0]}:{' '.join(hands)}",
    }
    if contract:
        tags |= {
            "Declarer": IRREGULAR * has_a_swap(match) + COMPASS[contract.declarer][0],
            "Contract": str(contract),
        }
    elif table.over:
        tags |= {"Declarer": "", "Contract": PASS, "Result": ""}
    if match.scores:
        tags["Score"] = f"NS {table.score(NORTH)}"
        tags |= {"Result": _result(table, contract.declarer)} if contract else {}
    if "vulnerable" in match.assumed:
        tags = {name: value for name, value in tags.items() if name not in ("Vulnerable", "Score")}
    return tags


def _result(table: Table, declarer: Seat) -> str:
    """A director may have made it one that the cards do not give."""
    tricks, won = table.won[side(declarer)], sum(side(each.winner) == side(declarer) for each in table.tricks)
    return f"{'' if won <= tricks <= won + TRICKS - len(table.tricks) else IRREGULAR}{tricks}"


# Sections


def _auction(table: Table, said: Remarks, annotator: _Annotator, ending: str) -> list[str]:
    words: list[str] = []
    notes, highest = list[str](), -1
    for (seat, call), remarks in said.calls:
        words += [SKIPPED] * ((seat - table.dealer - len(words)) % len(SEATS))
        short = call in HEIGHT and HEIGHT[call] <= highest
        words.append(f"{INSUFFICIENT} " * short + annotator.on(call, remarks, notes, first_glyph=1))
        highest = HEIGHT.get(call, highest)
    words += [ending] if table.to_pass else []
    rows = (" ".join(words[start : start + len(SEATS)]) for start in range(0, len(words), len(SEATS)))
    return [_tag("Auction", COMPASS[table.dealer][0]), *rows, *notes]


def _play(table: Table, said: Remarks, annotator: _Annotator, ending: str) -> list[str]:
    assert table.contract is not None
    first = leader = left_of(table.contract.declarer)
    notes, remarks, rows = list[str](), iter(said.cards), []
    revoked = {(each.trick, each.hand) for each in revokes(table)}
    for number, trick in enumerate(table.every_trick):
        cells = dict.fromkeys((first, left_of(first), partner(first), left_of(partner(first))), NOTHING)
        for hand, card in trick:
            mark = LEAD if hand == trick[0][0] != leader else REVOKE if (number, hand) in revoked else ""
            cells[hand] = f"{mark} {annotator.on(card, next(remarks), notes, first_glyph=7)}".lstrip()
        if number < len(table.tricks):
            leader = table.tricks[number].winner
        elif ending == TO_BE_CONTINUED:
            cells[table.turn] = ending
        elif not trick:
            break
        rows.append(" ".join(cells.values()))
    rows += [END] if ending == END and len(table.tricks) < TRICKS else []
    return [_tag("Play", COMPASS[first][0]), *rows, *notes]
