"""The Auction and Play sections, as moves in the order in which they were made."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct, field

from eventcore.game import Seat, Step, UnreadableLine, quote

from ..components import (
    COMPASS,
    PASS,
    SEATS,
    TRICKS,
    Act,
    Contract,
    as_led_by,
    left_of,
    partner,
    side,
    winner_of,
)
from ..events import Swap
from ..transcribing import ALERT, CALLS, CARDS, LONGEST_SECTION, Calls, card_step
from .tags import Row, Tag
from .values import IN_LETTERS, seat_of

NOTHING, END, TO_BE_CONTINUED = "-", "*", "+"
SKIPPED, INSUFFICIENT, REVOKE, LEAD = "^S", "^I", "^R", "^L"
# The annotations $1 to $6 are for calls, and $7 to $12 mean the same for cards.
SUFFIXES = ("!", "?", "!!", "??", "!?", "?!")

_GLYPHS = {f"${number}": suffix for number, suffix in enumerate(SUFFIXES * 2, 1)}
_SIGNS = {sign: sign for sign in (NOTHING, END, TO_BE_CONTINUED)} | {"--": NOTHING}
_CALLS = CALLS | _SIGNS | {SKIPPED: SKIPPED}
_CARDS = CARDS | _SIGNS
_WORD = re.compile(r"[\w-]++|\^.|=[0-9]++=?|\$[0-9]++|[!?]{1,2}|\S")
_STARRED_CALL = re.compile(r"(?<=[A-Z])\*")
_ALERT_MARK = "^A"
_IN_TURN_FROM = [(*SEATS[first:], *SEATS[:first]) for first in SEATS]


class Item(Struct, gc=False):
    """A call, a card or a sign, with the mark of an irregularity before it and the remarks after it."""

    line: int
    word: str
    mark: str = ""
    remarks: list[str] = field(default_factory=list)


class Auction(Calls):
    """`first` is the seat that was the first to have a turn, and `fault` is where reading had to stop."""

    first: Seat | None = None
    fault: UnreadableLine | None = None
    to_be_continued: bool = False


class CardsPlayed(Struct):
    """`won` counts each side's tricks among those that are whole. `is_ended` is whether a `*` says so."""

    declarer: Seat
    last_line: int = 0
    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    won: list[int] = field(default_factory=lambda: [0, 0])
    fault: UnreadableLine | None = None
    to_be_continued: bool = False
    is_ended: bool = False


def _items(tag: Tag, known: Mapping[str, str], what: str, section: Auction | CardsPlayed) -> list[Item]:
    """Those before the section's end, or before its fault."""
    items: list[Item] = []
    mark, ended = "", False
    for row in tag.rows:
        if row.is_comment:
            _add_remark(items, row.text)
            continue
        for word in _words(row, tag, section.notes):
            if word == END:
                ended = True
            elif word in known:
                if ended and known[word] in _SIGNS:
                    continue
                if ended or len(items) >= LONGEST_SECTION:
                    why = f"stands after the end of the {tag.name}"
                    section.fault = UnreadableLine(row.line, f"{quote(word)} {why}.")
                    return items
                items.append(Item(row.line, known[word], mark))
                mark = ""
            elif word in (INSUFFICIENT, REVOKE, LEAD):
                mark = word
            elif (remark := _annotation(word, tag)) is not None:
                _add_remark(items, remark)
            else:
                section.fault = UnreadableLine(row.line, f"{quote(word)} is no {what}.")
                return items
    return items


def _add_remark(items: Sequence[Item], remark: str) -> None:
    if items:
        items[-1].remarks.append(remark)


def _words(row: Row, tag: Tag, notes: list[str]) -> list[str]:
    """Those of a row, with a note on each slip of form."""
    text = row.text.upper()
    if text.replace(" ", "").isalnum():
        return text.split()
    if not text.isascii() and text != (text := text.translate(IN_LETTERS)):
        notes.append(f"The suit symbols at line {row.line} are read as letters.")
    if END in text and tag.name == "Auction":
        # A star at the very end may end the auction, whatever it touches.
        stop = len(text) - (row is tag.rows[-1])
        if text != (text := _STARRED_CALL.sub(_ALERT_MARK, text[:stop]) + text[stop:]):
            notes.append(f"A '*' on a call at line {row.line} is read as an alert, and not as the end.")
    words: list[str] = _WORD.findall(text)
    if "=" in text and any(word[0] == "=" != word[-1] for word in words):
        notes.append(f"A note's number at line {row.line} lacks its closing '=', and is read without it.")
    return words


def _annotation(word: str, tag: Tag) -> str | None:
    if len(word) > 1 and word[0] in "=$":
        return tag.notes.get(word.strip("=")) or _GLYPHS.get(word, word)
    return word if word in SUFFIXES else ALERT if word == _ALERT_MARK else None


def read_auction(tag: Tag, opening_passes: int) -> Auction:
    """Some programs wrongly leave out the `opening_passes`, and begin with the first bid."""
    auction = Auction()
    items = _items(tag, _CALLS, "call", auction)
    while items and items[-1].word == NOTHING:
        items.pop()
    for item in items[:1] * opening_passes:
        items.insert(0, Item(item.line, PASS))
    for place, item in enumerate(items, seat_of(tag) if items else 0):
        seat, word = place % len(SEATS), item.word
        if word == TO_BE_CONTINUED:
            auction.to_be_continued = True
            break
        if word == NOTHING:
            if auction.calls and auction.to_pass:
                auction.fault = UnreadableLine(item.line, "A '-' can stand only before the first call.")
                break
            continue
        auction.first = seat if auction.first is None else auction.first
        if word != SKIPPED:
            auction.add(item.line, seat, word, item.remarks)
    return auction


def read_play(
    tag: Tag, contract: Contract, swapped: bool, hands: Mapping[Seat, Sequence[str]], *, as_played: bool
) -> CardsPlayed:
    """A row has a column for each seat, whoever led. So the order comes from who won the trick before.

    Some programs wrongly list each trick `as_played`, beginning with its lead.
    """
    play = CardsPlayed(declarer=contract.declarer, last_line=tag.line)
    items = _items(tag, _CARDS, "card", play)
    words = {item.word for item in items}
    play.to_be_continued = TO_BE_CONTINUED in words
    play.is_ended = any(END in row.text for row in tag.rows if not row.is_comment)
    if words.issubset(_SIGNS):
        return play
    first, play.last_line = seat_of(tag), items[-1].line
    items += [Item(play.last_line, NOTHING)] * (-len(items) % len(SEATS))
    rows = list(zip(*(items[column :: len(SEATS)] for column in _IN_TURN_FROM[-first]), strict=True))
    leader = first if swapped else _opening_leader(tag, rows[0], first, contract, play)
    for number, row in enumerate(rows):
        if as_played:
            row = rows[number] = tuple(row[seat] for seat in _IN_TURN_FROM[first - leader])
        due, marks = leader, [item.mark for item in row]
        leader = marks.index(LEAD) if LEAD in marks else due
        trick: list[Act] = []
        for hand in _IN_TURN_FROM[leader]:
            item = row[hand]
            if item.word in _SIGNS:
                _note_unjudged_cards(
                    play, item, sum(each.word in CARDS for each in items) - 4 * number - len(trick)
                )
                return play
            trick.append((hand, item.word))
            play.steps.append(card_step(item.line, hand, item.word, play.declarer, item.remarks))
            if swapped and len(play.steps) == 1:
                play.steps.append(Step(item.line, play.declarer, Swap()))
                play.declarer = partner(play.declarer)
            if item.mark == REVOKE:
                _note_a_revoke_without_proof(
                    play, item, trick, [each[hand].word for each in rows], hands.get(hand, ())
                )
        leader = winner_of(as_led_by(due, trick) if number == TRICKS - 1 else trick, contract.strain)
        play.won[side(leader)] += number < TRICKS
    return play


def _opening_leader(
    tag: Tag, row: Sequence[Item], first: Seat, contract: Contract, play: CardsPlayed
) -> Seat:
    """The tag names the leader, but may only mean the first column. Nobody is accused where that fits."""
    due = left_of(contract.declarer)
    if first == due or any(item.mark == LEAD for item in row):
        return first
    if side(first) == side(due) and row[due].word[0] != row[first].word[0] and row[first].word in CARDS:
        return first
    play.notes.append(
        f"Line {tag.line} names {COMPASS[first]}, who is not on lead, and no card is marked {LEAD}. That is "
        f"taken for the order of the columns, and {COMPASS[due]}'s card for the lead."
    )
    return due


def _note_unjudged_cards(play: CardsPlayed, gap: Item, cards: int) -> None:
    if cards:
        play.notes.append(
            f"A card is not given at line {gap.line}, so the {cards} that follow it in the order of play "
            "are not judged."
            if cards > 1
            else f"A card is not given at line {gap.line}, so the one that follows it is not judged."
        )


def _note_a_revoke_without_proof(
    play: CardsPlayed, item: Item, trick: Sequence[Act], column: Sequence[str], dealt: Sequence[str]
) -> None:
    led, gone = trick[0][1][0], column[: column.index(item.word)]
    if item.word[0] == led or not any(card[0] == led and card not in gone for card in (*dealt, *column)):
        play.notes.append(
            f"Line {item.line} marks {item.word} as a revoke, but no card that is given shows one."
        )
