"""What the file formats share: calls and cards as steps, a board's conditions, and a match's remarks."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct, field

from eventcore import Match, UsageError
from eventcore.game import Seat, Step, UnreadableLine, listing

from .components import (
    BIDS,
    COMPASS,
    DOUBLED,
    NORTH,
    PACK,
    PASS,
    REDOUBLED,
    SEATS,
    SUITS,
    TRICKS,
    Act,
    Contract,
    contract_after,
    first_cancelled_pass,
    left_of,
    partner,
    still_to_pass,
    yet_to_pass,
)
from .events import Agree, Bid, Call, CardPlay, Claim, Contest, Double, Pass, Play, PlayDummy, Redouble, Swap
from .rulebook import DEALERS, VULNERABILITIES
from .state import Table

ALL_PASS, ALERT = "AP", "alert"
# The most characters of a board, and the most calls or cards. The longest legal auction has 319 calls.
LONGEST_BOARD, LONGEST_SECTION = 500_000, 1_000

# Each spelling, in upper case, and the call or card that it stands for.
CALLS = {
    **{call.upper(): call for call in (*BIDS, PASS, DOUBLED, REDOUBLED, ALL_PASS)},
    **{bid.removesuffix("T"): bid for bid in BIDS},
    "P": PASS,
    **dict.fromkeys(("D", "DBL"), DOUBLED),
    **dict.fromkeys(("R", "RDBL"), REDOUBLED),
}
CARDS = {spelt: card for card in PACK for spelt in (card, card.replace("T", "10"))}

_MOVES: dict[str, Call] = {PASS: Pass(), DOUBLED: Double(), REDOUBLED: Redouble()}
_MOVES |= {bid: Bid(bid) for bid in BIDS}
_CALL_OF = {move: call for call, move in _MOVES.items()}
_OWN, _DUMMYS = ({card: kind(card) for card in PACK} for kind in (Play, PlayDummy))
_NUMBER, _RESULT = re.compile("[0-9]{1,9}"), re.compile("=|[-+]?[0-9]{1,2}")


# Reading


def looks_like_moves(text: str) -> bool:
    """Whether at least half the words of some stray text are calls or cards, so that it is no mere prose."""
    words = re.findall(r"\w+", text.upper())
    return 2 * sum(word in CARDS or word in CALLS for word in words) >= max(len(words), 1)


def board_number(text: str) -> int | None:
    digits = text.strip()
    return (int(digits) or None) if _NUMBER.fullmatch(digits) else None


def conditions_of(board: int) -> tuple[Seat, str]:
    """The dealer and the vulnerability that go with a board's number (Law 2)."""
    round_, dealer = divmod(board - 1, len(SEATS))
    return dealer, VULNERABILITIES[(round_ + dealer) % len(VULNERABILITIES)]


def options_of(
    dealer: Seat | None, vulnerable: str | None, number: int | None, line: int, notes: list[str]
) -> dict[str, str]:
    """What a board leaves out is taken from its number, or else left open. Either way it gets a note."""
    by_number = conditions_of(number) if number else (None, None)
    how = ", from its number" if number else ""
    if dealer is None:
        dealer = by_number[0]
        notes.append(f"The board at line {line} has no dealer. {COMPASS[dealer or NORTH]} is taken{how}.")
    if vulnerable is None:
        vulnerable = by_number[1]
        notes.append(
            f"The board at line {line} has no vulnerability. '{vulnerable or 'none'}' is taken{how}, "
            "and no score is checked."
        )
    options = {"dealer": None if dealer is None else DEALERS[dealer], "vulnerable": vulnerable}
    return {name: value for name, value in options.items() if value}


def deal_step(
    line: int, hands: Mapping[Seat, Sequence[str]], remarks: Sequence[str], notes: list[str]
) -> Step:
    """Raises UnreadableLine."""
    if len(hands) == len(SEATS) and all(len(cards) < TRICKS for cards in hands.values()):
        raise UnreadableLine(
            line, f"No hand has {TRICKS} cards. This is an end position, and only whole boards are judged."
        )
    if short := [COMPASS[seat] for seat, cards in hands.items() if len(cards) < TRICKS]:
        notes.append(f"Line {line} gives {listing(short)} too few cards. The rest are unseen.")
    return Step(line, remarks=remarks, draws=hands)


def tricks_made(bid: str, result: str) -> int | None:
    """Declarer's tricks, from a total such as "10", or from "=", "+1" or "-2". None if it is neither."""
    if not _RESULT.fullmatch(result):
        return None
    tricks = int(result) if result.isdecimal() else 6 + int(bid[0]) + int(result.replace("=", "0"))
    return tricks if 0 <= tricks <= TRICKS else None


class Calls(Struct):
    """An auction that is being read. It follows the calls only to tell who plays what, and judges none."""

    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    calls: list[Act] = field(default_factory=list)
    contract: Contract | None = None
    to_pass: tuple[Seat, ...] = tuple(SEATS)

    def add(self, line: int, seat: Seat, call: str, remarks: Sequence[str] = ()) -> None:
        if call in (PASS, ALL_PASS) and not self.to_pass:
            self.notes.append(f"The pass at line {line} follows the auction's end, and is skipped.")
        elif call == ALL_PASS:
            while self.to_pass:
                self.add(line, seat, PASS, remarks)
                seat, remarks = left_of(self.calls[-1][0]), ()
        else:
            self.steps.append(Step(line, seat, _MOVES[call], remarks))
            if self.to_pass:
                self._follow(seat, call)

    def assume_the_last_passes(self, line: int, dealer: Seat) -> None:
        self.notes.append(f"The passes that end the auction are not given, and are assumed at line {line}.")
        self.add(line, left_of(self.calls[-1][0]) if self.calls else dealer, ALL_PASS)

    def _follow(self, seat: Seat, call: str) -> None:
        self.contract = contract_after(self.contract, self.calls, seat, call)
        self.to_pass = yet_to_pass(self.to_pass, seat, call)
        self.calls.append((seat, call))
        if call == PASS and self.to_pass and (cancelled := first_cancelled_pass(self.calls)):
            del self.calls[cancelled:]
            self.to_pass = still_to_pass(self.calls)


def card_step(line: int, hand: Seat, card: str, declarer: Seat, remarks: Sequence[str]) -> Step:
    if hand == partner(declarer):
        return Step(line, declarer, _DUMMYS[card], remarks)
    return Step(line, hand, _OWN[card], remarks)


def claim_steps(line: int, declarer: Seat, tricks: int) -> list[Step]:
    """A file gives only declarer's total, so it is taken that declarer claimed it and the defence agreed."""
    return [Step(line, declarer, Claim(tricks)), Step(line, left_of(declarer), Agree())]


# Writing


class Remarks(Struct):
    """Every call, even a cancelled one, with its remarks; those on each card; and those on the board."""

    calls: list[tuple[Act, list[str]]] = field(default_factory=list)
    cards: list[list[str]] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


def remarks_of(match: Match[Table], remarks: Mapping[int, Sequence[str]], format: str) -> Remarks:
    """A file has no place for a ruling or a claim that did not end the board, so comments tell of those."""
    said = Remarks()
    for entry in match.entries(in_force=True):
        if entry.written:
            raise UsageError(f"Entry {entry.n} could not be played, and {format} has no way to say so.")
        own = [*remarks.get(entry.n, ()), *["assumed: the notes have a gap here"] * entry.assumed]
        if isinstance(entry.move, Call) and entry.seat is not None:
            said.calls.append(((entry.seat, _CALL_OF[entry.move]), own))
        elif isinstance(entry.move, CardPlay):
            said.cards.append(own)
        else:
            if entry.ruling or isinstance(entry.move, Contest) or (entry.move and not match.over):
                said.comments.append(match.narrate(entry.n))
            said.comments += own
    return said


def people(meta: Mapping[str, object]) -> dict[str, str]:
    """PBN has a tag for each seat's player. Programs write `?` or a dash there, or the seat, for nobody."""
    tags = {key.title(): value for key, value in meta.items()}
    return {
        seat: name
        for seat in COMPASS
        if isinstance(name := tags.get(seat), str) and name.strip("?- \t").title() not in ("", seat)
    }


def on_one_line(text: str) -> str:
    return re.sub("[\0-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def has_a_dealer(match: Match[Table]) -> bool:
    """Whether the dealer is known, and not merely assumed."""
    return "dealer" not in match.assumed or bool(match.state.calls)


def has_a_swap(match: Match[Table]) -> bool:
    return any(isinstance(entry.move, Swap) for entry in match.entries(in_force=True))


def number_by_conditions(match: Match[Table]) -> int | None:
    """The first board with this dealer and vulnerability, if they are known. Other programs need a number."""
    if "vulnerable" in match.assumed or not has_a_dealer(match):
        return None
    conditions = (match.state.dealer, match.options["vulnerable"])
    return next(number for number in range(1, 17) if conditions_of(number) == conditions)


def holdings(table: Table, seat: Seat) -> dict[str, str]:
    """The ranks of each suit as the hand was dealt, if all of it is known by now."""
    cards = table.dealt_to(seat)
    suits = SUITS if len(cards) == TRICKS else ()
    return {suit: "".join(card[1] for card in cards if card[0] == suit) for suit in suits}
