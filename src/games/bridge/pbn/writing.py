"""A match as one board in the export format."""

import json
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct, field

from eventcore import Match, UsageError
from eventcore.game import Seat

from .. import events
from ..components import COMPASS, HEIGHT, NORTH, PASS, SEATS, SUITS, TRICKS, Act, left_of, partner, side
from ..revokes import revokes
from ..rulebook import VULNERABILITIES
from ..state import Table
from .sections import CALL_OF, END, INSUFFICIENT, LEAD, NOTHING, REVOKE, SKIPPED, TO_BE_CONTINUED
from .tags import INHERIT, OF_THE_EVENT, OF_THE_GAME
from .values import IRREGULAR, conditions_of

_UNKNOWN = "?"
_MOST_NOTES = 32
_MANDATORY = (*OF_THE_EVENT, "Dealer", "Vulnerable", "Deal", "Scoring", "Declarer", "Contract", "Result")
_ROW = re.compile(r'(?:[^\[\]{};%"]|"[^"]*")+')


class _Remarks(Struct):
    """Those on each call and on each card, in the order of play, and those on the board as a whole.

    The auction's notes and the play's are numbered as one, as some readers keep them in one table.
    """

    calls: list[tuple[Act, str]] = field(default_factory=list)
    cards: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    notes: int = 0

    def on(self, word: str, remark: str, tags: list[str]) -> str:
        """The word with a reference to its Note, which joins the `tags`. Past the last, it is a comment."""
        if remark and self.notes < _MOST_NOTES:
            self.notes += 1
            tags.append(_tag("Note", f"{self.notes}:{remark}"))
            return f"{word} ={self.notes}="
        self.comments += [f"{word}: {remark}"] if remark else []
        return word


def write(match: Match[Table], remarks: Mapping[int, Sequence[str]]) -> bytes:
    table, said = match.state, _remarks_of(match, remarks)
    tags, tables = _meta(match)
    tags |= _of_the_game(match)
    ending = END if match.over else TO_BE_CONTINUED
    auction = _auction(table, said, ending) if table.calls else []
    play = _play(table, said, ending) if table.trick or table.tricks else []
    lines = [
        *(_tag(name, tags.pop(name, _UNKNOWN)) for name in _MANDATORY),
        *(_tag(name, tags[name]) for name in sorted(tags)),
        *(f"; {_on_one_line(comment)}" for comment in said.comments),
        *auction,
        *play,
        *(line for name in sorted(tables) for line in (_tag(name, tables[name][0]), *tables[name][1:])),
    ]
    # The empty line at the end lets another board follow.
    text = "".join(f"{line}\r\n" for line in (*lines, ""))
    try:
        return f"% PBN 2.1\r\n% EXPORT\r\n{text}".encode("latin-1")
    except UnicodeEncodeError:
        return f"% PBN 2.1\r\n% EXPORT\r\n%Content-type: text/x-pbn; charset=UTF-8\r\n{text}".encode()


def _remarks_of(match: Match[Table], remarks: Mapping[int, Sequence[str]]) -> _Remarks:
    """PBN has no place for a ruling or a claim that did not end the board, so those are told in comments."""
    said = _Remarks()
    for entry in match.entries(in_force=True):
        if entry.written:
            raise UsageError(f"Entry {entry.n} could not be played, and PBN has no way to say so.")
        own = [*remarks.get(entry.n, ()), *["assumed: the notes have a gap here"] * entry.assumed]
        if isinstance(entry.move, events.Call) and entry.seat is not None:
            call = entry.move.bid if isinstance(entry.move, events.Bid) else CALL_OF[entry.move]
            said.calls.append(((entry.seat, call), " ".join(own)))
            continue
        if isinstance(entry.move, events.CardPlay):
            said.cards.append(" ".join(own))
            continue
        if entry.ruling or isinstance(entry.move, events.Contest) or (entry.move and not match.over):
            said.comments.append(match.narrate(entry.n))
        said.comments += own
    return said


# Tags


def _on_one_line(text: str) -> str:
    return re.sub("[\0-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def _tag(name: str, value: str) -> str:
    """A backslash that cannot be mistaken stays single, as in the columns of a table."""
    text = re.sub(r'"|\\(?=[\\"]|$)', r"\\\g<0>", _on_one_line(value))
    return f'[{name} "{" " * text.startswith(INHERIT)}{text}"]'


def _meta(match: Match[Table]) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The tags that `meta` and the players' names give, and the lines of each table."""
    named = zip(COMPASS, match.players, strict=True)
    tags, tables = {seat: name for seat, name in named if name != seat}, {}
    for key, value in match.meta.items():
        name = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9_]+", key))
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        lines = [_on_one_line(line).strip() for line in text.split("\n")]
        if not name or name.title() in (*OF_THE_GAME, "Note"):
            continue
        if name not in _MANDATORY and len(lines) > 1 and all(map(_ROW.fullmatch, lines[1:])):
            tables[name] = lines
        else:
            tags[name] = text
    if tags.get("Board", _UNKNOWN) in ("", _UNKNOWN) and "vulnerable" not in match.assumed:
        conditions = (match.state.dealer, match.options["vulnerable"])
        tags["Board"] = str(next(number for number in range(1, 17) if conditions_of(number) == conditions))
    return tags, tables


def _of_the_game(match: Match[Table]) -> dict[str, str]:
    table, contract = match.state, match.state.in_play
    hands = (_hand(table, (table.dealer + step) % len(SEATS)) for step in SEATS)
    tags = {
        "Dealer": COMPASS[table.dealer][0],
        "Vulnerable": ("None", "NS", "EW", "All")[VULNERABILITIES.index(match.options["vulnerable"])],
        "Deal": f"{COMPASS[table.dealer][0]}:{' '.join(hands)}",
    }
    if contract:
        swapped = any(isinstance(entry.move, events.Swap) for entry in match.entries(in_force=True))
        tags |= {"Declarer": IRREGULAR * swapped + COMPASS[contract.declarer][0], "Contract": str(contract)}
    elif table.over:
        tags |= {"Declarer": "", "Contract": PASS, "Result": ""}
    if match.scores:
        tags["Score"] = f"NS {table.score(NORTH)}"
        tags |= {"Result": _result(table, contract.declarer)} if contract else {}
    if "vulnerable" in match.assumed:
        tags = {name: value for name, value in tags.items() if name not in ("Vulnerable", "Score")}
    return tags


def _hand(table: Table, seat: Seat) -> str:
    """The hand as it was dealt, if all of it is known by now."""
    cards = table.dealt_to(seat)
    if len(cards) != TRICKS:
        return NOTHING
    return ".".join("".join(card[1] for card in cards if card[0] == suit) for suit in SUITS)


def _result(table: Table, declarer: Seat) -> str:
    """A director may have made it one that the cards do not give."""
    tricks, won = table.won[side(declarer)], sum(side(each.winner) == side(declarer) for each in table.tricks)
    return f"{'' if won <= tricks <= won + TRICKS - len(table.tricks) else IRREGULAR}{tricks}"


# Sections


def _auction(table: Table, said: _Remarks, ending: str) -> list[str]:
    words: list[str] = []
    notes, highest = list[str](), -1
    for (seat, call), remark in said.calls:
        words += [SKIPPED] * ((seat - table.dealer - len(words)) % len(SEATS))
        short = call in HEIGHT and HEIGHT[call] <= highest
        words.append(f"{INSUFFICIENT} " * short + said.on(call, remark, notes))
        highest = HEIGHT.get(call, highest)
    words += [ending] if table.to_pass else []
    rows = (" ".join(words[start : start + len(SEATS)]) for start in range(0, len(words), len(SEATS)))
    return [_tag("Auction", COMPASS[table.dealer][0]), *rows, *notes]


def _play(table: Table, said: _Remarks, ending: str) -> list[str]:
    assert table.contract is not None
    first = leader = left_of(table.contract.declarer)
    notes, remarks, rows = list[str](), iter(said.cards), []
    revoked = {(each.trick, each.hand) for each in revokes(table)}
    for number, trick in enumerate(table.every_trick):
        cells = dict.fromkeys((first, left_of(first), partner(first), left_of(partner(first))), NOTHING)
        for hand, card in trick:
            mark = LEAD if hand == trick[0][0] != leader else REVOKE if (number, hand) in revoked else ""
            cells[hand] = f"{mark} {said.on(card, next(remarks), notes)}".lstrip()
        if number < len(table.tricks):
            leader = table.tricks[number].winner
        elif ending == TO_BE_CONTINUED:
            cells[table.turn] = ending
        elif not trick:
            break
        rows.append(" ".join(cells.values()))
    rows += [END] if ending == END and len(table.tricks) < TRICKS else []
    return [_tag("Play", COMPASS[first][0]), *rows, *notes]
