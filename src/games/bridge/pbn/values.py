"""What the values of tags say. Each function raises UnreadableLine for a value that it cannot read."""

import re

from eventcore.game import Seat, UnreadableLine, quote

from ..components import COMPASS, CONTRACTS, PASS, SEATS, SUITS, TRICKS, Contract, side
from ..notation import SYMBOLS
from ..rulebook import VULNERABILITIES
from ..transcribing import tricks_made
from .tags import Tag

SIDES = ("NS", "EW")
IRREGULAR = "^"
IN_LETTERS = str.maketrans({symbol: suit for suit, symbol in SYMBOLS.items()})

_SEATS = {spelling: seat for seat in SEATS for spelling in (COMPASS[seat][0], COMPASS[seat].upper())}
_VULNERABLE = {each.upper(): each for each in VULNERABILITIES} | {"LOVE": "none", "-": "none", "BOTH": "all"}
_MISSPELT_VULNERABLE = {
    **dict.fromkeys(("NEITHER", "NIL", "NO", "O", "0"), "none"),
    **dict.fromkeys(("NS", "NORTHSOUTH", "N"), "ns"),
    **dict.fromkeys(("EW", "EASTWEST", "E"), "ew"),
    **dict.fromkeys(("NSEW", "GAMEALL", "B"), "all"),
    "LOVEALL": "none",
}
_HOLDING = "([2-9TJQKA]*+|-)"
_HAND = re.compile(r"\.".join([_HOLDING] * len(SUITS)))
_FIGURES = re.compile(r"(?:(NS|EW) *+)?([-+]?[0-9]{1,6})(?: ++(NS|EW) *+([-+]?[0-9]{1,6}))?")


def _wrong(tag: Tag, advice: str) -> UnreadableLine:
    return UnreadableLine(tag.line, f"{quote(tag.value)} will not do for {tag.name}: {advice}.")


def _normalised(tag: Tag) -> str:
    text = tag.value.strip().upper().removeprefix(IRREGULAR)
    return text if text.isascii() else text.translate(IN_LETTERS)


def is_marked(tag: Tag) -> bool:
    """A caret marks a declarer who changed roles with dummy, or a result that is not what was played."""
    return tag.value.lstrip().startswith(IRREGULAR)


def seat_of(tag: Tag) -> Seat:
    if (seat := _SEATS.get(_normalised(tag))) is None:
        raise _wrong(tag, "a seat is N, E, S or W")
    return seat


def vulnerability_of(tag: Tag, notes: list[str]) -> str:
    if option := _VULNERABLE.get(tag.value.strip().upper()):
        return option
    if (option := _MISSPELT_VULNERABLE.get(re.sub("[-/&+, ]", "", tag.value.upper()))) is None:
        raise _wrong(tag, "it is None, NS, EW or All")
    notes.append(f"The vulnerability {quote(tag.value)} at line {tag.line} is read as '{option}'.")
    return option


def hands_of(tag: Tag) -> dict[Seat, list[str]]:
    """The cards of each hand that is given."""
    first, _, rest = _normalised(tag).replace("10", "T").partition(":")
    if first.strip() not in _SEATS or len(written := rest.split()) != len(SEATS):
        raise _wrong(tag, "it is a seat, a colon, and four hands with spaces between them")
    hands = {}
    for seat, hand in enumerate(written, _SEATS[first.strip()]):
        if holdings := _HAND.fullmatch(hand):
            suits = zip(SUITS, holdings.groups(), strict=True)
            hands[seat % len(SEATS)] = [suit + rank for suit, ranks in suits for rank in ranks.strip("-")]
        elif hand != "-":
            raise _wrong(tag, f"{quote(hand)} is not a hand's ranks in four suits, with dots between them")
    return {seat: cards for seat, cards in hands.items() if cards}


def contract_of(tag: Tag) -> str:
    """The contract as we write it, or PASS."""
    text = _normalised(tag).replace(" ", "").replace("NT", "N").replace("N", "NT")
    if text in ("PASS", "P", "AP", "ALLPASS", "PASSED", "PASSEDOUT"):
        return PASS
    if text in (*SUITS, "NT"):
        raise _wrong(tag, "trumps alone are those of an end position, and only whole boards are judged")
    if text not in CONTRACTS:
        raise _wrong(tag, "a contract is as in 3NT or 4SX, or Pass")
    return text


def is_relative(tag: Tag) -> bool:
    """Whether a Result is counted from the contract, as in "=", "+1" and "-2"."""
    return _normalised(tag).startswith(("=", "+", "-"))


def tricks_of(tag: Tag, contract: Contract) -> dict[int, int]:
    """The tricks of each side that the tag gives them for."""
    if (made := tricks_made(contract.bid, _normalised(tag))) is not None:
        return {side(contract.declarer): made}
    figures = _figures(tag, contract.declarer)
    if not figures or any(sign in tag.value for sign in "+-") or max(figures.values()) > TRICKS:
        raise _wrong(tag, f"it is a number of tricks from 0 to {TRICKS}")
    return figures


def declarers_tricks(tag: Tag, contract: Contract) -> int:
    tricks, declaring = tricks_of(tag, contract), side(contract.declarer)
    return tricks[declaring] if declaring in tricks else TRICKS - tricks[1 - declaring]


def scores_of(tag: Tag, declarer: Seat) -> dict[int, int]:
    """The score of each side that the tag gives one for. It raises nothing, as a score may be in words."""
    return _figures(tag, declarer)


def _figures(tag: Tag, declarer: Seat) -> dict[int, int]:
    """A number for a side, or one for each. A bare number is for declarer's."""
    if not (found := _FIGURES.fullmatch(_normalised(tag))):
        return {}
    given = ((found[1], found[2]), (found[3], found[4]))
    return {SIDES.index(whose) if whose else side(declarer): int(number) for whose, number in given if number}
