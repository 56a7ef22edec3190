"""The Auction and Play sections, as moves in the order in which they were made."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct, field

from eventcore.game import Seat, Step, UnreadableLine, quote

from ..components import (
    BIDS,
    COMPASS,
    DOUBLED,
    PACK,
    PASS,
    REDOUBLED,
    SEATS,
    TRICKS,
    Act,
    Contract,
    as_led_by,
    contract_after,
    first_cancelled_pass,
    left_of,
    partner,
    side,
    still_to_pass,
    winner_of,
    yet_to_pass,
)
from ..events import Bid, Call, Double, Pass, Play, PlayDummy, Redouble, Swap
from .tags import Tag
from .values import seat_of

NOTHING, END, TO_BE_CONTINUED, ALL_PASS = "-", "*", "+", "AP"
SKIPPED, INSUFFICIENT, REVOKE, LEAD = "^S", "^I", "^R", "^L"

_SIGNS = {sign: sign for sign in (NOTHING, END, TO_BE_CONTINUED)} | {"--": NOTHING}
_CALLS = {
    **{call.upper(): call for call in (*BIDS, PASS, DOUBLED, REDOUBLED, ALL_PASS, SKIPPED)},
    **{bid.removesuffix("T"): bid for bid in BIDS},
    "P": PASS,
    "DBL": DOUBLED,
    "RDBL": REDOUBLED,
    **_SIGNS,
}
_CARDS = {spelt: card for card in PACK for spelt in (card, card.replace("T", "10"))} | _SIGNS
_MOVES: dict[str, Call] = {PASS: Pass(), DOUBLED: Double(), REDOUBLED: Redouble()}
CALL_OF = {move: call for call, move in _MOVES.items()}
_MOVES |= {bid: Bid(bid) for bid in BIDS}
_OWN, _DUMMYS = ({card: kind(card) for card in PACK} for kind in (Play, PlayDummy))
_WORD = re.compile(r"[\w-]++|\^.|=[0-9]++=|\$[0-9]++|[!?]{1,2}|\S")
# The annotations $1 to $6 are for calls, and $7 to $12 mean the same for cards.
_SUFFIXES = ("!", "?", "!!", "??", "!?", "?!")
_GLYPHS = {f"${number}": suffix for number, suffix in enumerate(_SUFFIXES * 2, 1)}
# The longest legal auction has 319 calls.
_LONGEST = 1_000


class Item(Struct):
    """A call, a card or a sign, with the mark of an irregularity before it and the remarks after it."""

    line: int
    word: str
    mark: str = ""
    remarks: list[str] = field(default_factory=list)


class Section(Struct):
    """What was made of one. `fault` is where it could be read no further."""

    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fault: UnreadableLine | None = None
    to_be_continued: bool = False


def _items(tag: Tag, known: Mapping[str, str], what: str, section: Section) -> list[Item]:
    """Those before the section's end, or before its fault."""
    items: list[Item] = []
    mark, ended = "", False
    for row in tag.rows:
        for word in (row.text,) if row.is_comment else _WORD.findall(row.text.upper()):
            remark = word if row.is_comment else None if word in known else _annotation(word, tag)
            if remark is not None:
                if items:
                    items[-1].remarks.append(remark)
            elif word in (INSUFFICIENT, REVOKE, LEAD):
                mark = word
            elif word not in known or len(items) >= _LONGEST or (ended and known[word] not in _SIGNS):
                why = f"is no {what}" if word not in known else f"stands after the end of the {tag.name}"
                section.fault = UnreadableLine(row.line, f"{quote(word)} {why}.")
                return items
            elif not (ended := ended or word == END):
                items.append(Item(row.line, known[word], mark))
                mark = ""
    return items


def _annotation(word: str, tag: Tag) -> str | None:
    if len(word) > 1 and word[0] in "=$":
        return tag.notes.get(word.strip("=")) or _GLYPHS.get(word, word)
    return word if word in _SUFFIXES else None


class Auction(Section):
    """`first` is the seat that was the first to have a turn."""

    first: Seat | None = None
    calls: list[Act] = field(default_factory=list)
    contract: Contract | None = None
    to_pass: tuple[Seat, ...] = tuple(SEATS)

    def add(self, line: int, seat: Seat, call: str, remarks: Sequence[str] = ()) -> None:
        self.steps.append(Step(line, seat, _MOVES[call], remarks))
        if self.to_pass:
            self.contract = contract_after(self.contract, self.calls, seat, call)
            self.to_pass = yet_to_pass(self.to_pass, seat, call)
            self.calls.append((seat, call))
        if call == PASS and self.to_pass and (cancelled := first_cancelled_pass(self.calls)):
            del self.calls[cancelled:]
            self.to_pass = still_to_pass(self.calls)

    def pass_out(self, line: int, seat: Seat, remarks: Sequence[str] = ()) -> None:
        """Adds the passes that end the auction, from that seat on."""
        while self.to_pass:
            self.add(line, seat, PASS, remarks)
            seat, remarks = left_of(self.calls[-1][0]), ()


def read_auction(tag: Tag) -> Auction:
    auction = Auction()
    items = _items(tag, _CALLS, "call", auction)
    while items and items[-1].word == NOTHING:
        items.pop()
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
        if word in (PASS, ALL_PASS) and not auction.to_pass:
            auction.notes.append(f"The pass at line {item.line} follows the auction's end, and is skipped.")
        elif word == ALL_PASS:
            auction.pass_out(item.line, seat, item.remarks)
        elif word != SKIPPED:
            auction.add(item.line, seat, word, item.remarks)
    return auction


class CardsPlayed(Section):
    """`won` counts each side's tricks among those that are whole."""

    won: list[int] = field(default_factory=lambda: [0, 0])
    declarer: Seat = 0
    last_line: int = 0


def read_play(
    tag: Tag, contract: Contract, swapped: bool, hands: Mapping[Seat, Sequence[str]], *, as_played: bool
) -> CardsPlayed:
    """A row has a column for each seat, whoever led. So the order comes from who won the trick before.

    Some programs wrongly list each trick `as_played`, beginning with its lead.
    """
    play = CardsPlayed(declarer=contract.declarer, last_line=tag.line)
    items = _items(tag, _CARDS, "card", play)
    play.to_be_continued = any(item.word == TO_BE_CONTINUED for item in items)
    if not any(item.word in _OWN for item in items):
        return play
    first, play.last_line = seat_of(tag), items[-1].line
    items += [Item(play.last_line, NOTHING)] * (-len(items) % len(SEATS))
    rows = [
        [items[start + (seat - first) % len(SEATS)] for seat in SEATS]
        for start in range(0, len(items), len(SEATS))
    ]
    leader = first if swapped else _opening_leader(tag, rows[0], first, contract, play)
    for number, row in enumerate(rows):
        if as_played:
            row = rows[number] = [row[(first + seat - leader) % len(SEATS)] for seat in SEATS]
        due, leader = leader, next((seat for seat in SEATS if row[seat].mark == LEAD), leader)
        trick: list[Act] = []
        for hand in (*range(leader, len(SEATS)), *range(leader)):
            item = row[hand]
            if item.word in _SIGNS:
                _note_unjudged_cards(
                    play, item, sum(each.word in _OWN for each in items) - 4 * number - len(trick)
                )
                return play
            trick.append((hand, item.word))
            play.steps.append(_played(item, hand, play.declarer))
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


def _played(item: Item, hand: Seat, declarer: Seat) -> Step:
    if hand == partner(declarer):
        return Step(item.line, declarer, _DUMMYS[item.word], item.remarks)
    return Step(item.line, hand, _OWN[item.word], item.remarks)


def _opening_leader(
    tag: Tag, row: Sequence[Item], first: Seat, contract: Contract, play: CardsPlayed
) -> Seat:
    """The tag names the leader, but may only mean the first column. Nobody is accused where that fits."""
    due = left_of(contract.declarer)
    if first == due or any(item.mark == LEAD for item in row):
        return first
    if side(first) == side(due) and row[due].word[0] != row[first].word[0] and row[first].word in _OWN:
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
