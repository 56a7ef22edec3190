"""Bridge in words: how moves are written, events told and standings listed."""

import re
from collections.abc import Iterable, Sequence

from eventcore.game import Event, Fact, Notation, Seat, Terms, UnreadableMove, Words, quote

from . import events
from .components import BIDS, CONTRACTS, HEIGHT, PACK, RANKS, SUITS, TRICKS, in_order, partner, side
from .events import Agree, AnyMove, Bid, Claim, Contest, Double, Pass, Play, PlayDummy, Redouble, Swap
from .rules import EVERY_BID
from .state import HANDS, Table

NO_CONTRACT = "none"
SYMBOLS = {"S": "\u2660", "H": "\u2665", "D": "\u2666", "C": "\u2663"}
IN_PRINT = {
    **{card: SYMBOLS[card[0]] + card[1].replace("T", "10") for card in PACK},
    **{name: name[0] + SYMBOLS[name[1]] + name[2:] for name in CONTRACTS if name[1] in SYMBOLS},
}

PHRASES: dict[type[Event], str] = {
    events.Dealt: "is dealt {card:card}",
    events.Passed: "passes",
    events.BidMade: "bids {bid}",
    events.Doubled: "doubles",
    events.Redoubled: "redoubles",
    events.PassesCancelled: "gets the missed turn back, and the passes since then are cancelled",
    events.PassedOut: "the board is passed out",
    events.Declared: "is declarer in {contract}",
    events.Played: "plays {card}",
    events.PlayedDummy: "plays {card} from dummy",
    events.Spread: "spreads {cards:card}",
    events.Swapped: "becomes dummy",
    events.WonTrick: "wins the trick",
    events.Claimed: "claims {tricks:trick(s)} in all",
    events.Agreed: "agrees",
    events.Contested: "contests the claim",
    events.Scored: "ends with {tricks:trick(s)}, for a score of {points}",
}

VERBS = {
    "{bid}": ("bid|open|overcall|respond|rebid [with] {bid}", "raise|jump|correct to {bid}"),
    "dummy {card}": ("lead|led|discard|cash {card} from|in dummy", "call for {card}"),
    "{card}": ("lead|led|discard|return|cash {card}", "ruff|trump|overruff|follow|cover|win|won with {card}"),
    "claim {tricks}": ("claim {tricks} tricks|trick [in] [all]",),
    "agree": ("accept|agree [to] [claim]",),
    "contest": ("contest|dispute|reject|doubt [claim]", "object [to] [claim|concession]"),
}

_ONE_WORD: dict[str, AnyMove] = {
    "pass": Pass(),
    "double": Double(),
    "redouble": Redouble(),
    "agree": Agree(),
    "contest": Contest(),
    "swap": Swap(),
}
_WRITTEN = {move: word for word, move in _ONE_WORD.items()}
_SHORT = {"p": "pass", "no bid": "pass", "x": "double", "dbl": "double", "xx": "redouble", "rdbl": "redouble"}

_RANKS = "ace king queen jack ten nine eight seven six five four three two"
# What people write for a suit, a strain or a rank, and its letters in a card or a bid.
_LETTERS = {
    **{name + plural: suit for suit, name in SUITS.items() for plural in ("", "s")},
    **{symbol: suit for suit, symbol in SYMBOLS.items()},
    **dict(zip("\u2664\u2661\u2662\u2667", SUITS, strict=True)),
    **dict.fromkeys(("notrumps", "notrump", "no trumps", "no trump", "no-trump"), "NT"),
    **dict(zip(_RANKS.split(), RANKS, strict=True)),
    "one": "1",
    "10": "T",
    **dict.fromkeys((" of ", " ", "\ufe0f"), ""),
}
_SPELT = re.compile("|".join(sorted(_LETTERS, key=len, reverse=True)))


def names(table: Table) -> dict[str, Iterable[str]]:
    return {"bid": BIDS, "contract": (*CONTRACTS, NO_CONTRACT)}


def all_moves(table: Table) -> list[AnyMove]:
    cards: list[AnyMove] = [*map(Play, PACK), *map(PlayDummy, PACK)]
    return [Pass(), Double(), Redouble(), *EVERY_BID, *cards, Agree(), Contest()]


def standings(table: Table, seat: Seat) -> dict[str, Fact]:
    contract, hand = table.in_play, table.cards[HANDS[seat]]
    return {
        "contract": str(contract) if contract and contract.declarer == seat else NO_CONTRACT,
        "tricks": table.won[side(seat)],
        "score": table.score(seat),
        "hand": [*in_order(hand), *[None] * hand.count(None)],
    }


def write(move: AnyMove, terms: Terms) -> str:
    if isinstance(move, Bid):
        return move.bid
    if isinstance(move, Play):
        return move.card
    if isinstance(move, PlayDummy):
        return f"dummy {move.card}"
    return f"claim {move.tricks}" if isinstance(move, Claim) else _WRITTEN[move]


def label(table: Table, seat: Seat, move: AnyMove, names: tuple[str, ...]) -> str:
    if isinstance(move, Bid):
        return IN_PRINT.get(move.bid, move.bid)
    if isinstance(move, Play | PlayDummy):
        printed = IN_PRINT[move.card]
        return printed[1:] + printed[0]
    return f"Claim {move.tricks}" if isinstance(move, Claim) else _WRITTEN[move].capitalize()


def read(table: Table, seat: Seat, typed: Words, terms: Terms) -> Sequence[AnyMove]:
    text = " ".join(typed)
    if move := _ONE_WORD.get(_SHORT.get(text, text)):
        return [move]
    if typed[0] == "claim":
        return [_claim(table, seat, " ".join(typed[1:]))]
    if text in ("concede", "concede rest", "concede the rest"):
        return [Claim(table.won[side(seat)])]
    hand = typed[0] if typed[0] in ("dummy", "hand") else None
    if len(typed) > 2 and typed[-2] == "from" and typed[-1] in ("dummy", "hand"):
        hand, text = typed[-1], " ".join(typed[:-2])
    letters = _SPELT.sub(lambda found: _LETTERS[found[0]], text.removeprefix(f"{hand} ")).upper()
    bid = letters + "T" * letters.endswith("N")
    card = next((each for each in (letters, letters[::-1]) if each in PACK), None)
    # "2S" is a bid, but in the play it can only be the two of spades.
    if bid in HEIGHT and not hand and (table.to_pass or card is None):
        return [Bid(bid)]
    if card is None:
        raise UnreadableMove(
            f"{quote(' '.join(typed))} is neither a call, such as 3NT, nor a card, such as SK."
        )
    from_dummy = hand == "dummy" if hand else _is_dummys(table, seat, card)
    return [PlayDummy(card) if from_dummy else Play(card)]


def _is_dummys(table: Table, seat: Seat, card: str) -> bool:
    """Declarer need not name the hand. If either may hold the card, it is the one whose turn it is."""
    if table.in_play is None or seat != table.in_play.declarer:
        return False
    own, dummys = (table.cards.may_hold(HANDS[hand], card) for hand in (seat, partner(seat)))
    return table.turn == partner(seat) if own == dummys else dummys


def _claim(table: Table, seat: Seat, what: str) -> Claim:
    if what in ("rest", "the rest"):
        return Claim(TRICKS - table.won[1 - side(seat)])
    if not re.fullmatch("[0-9]{1,2}", what):
        raise UnreadableMove(
            "A claim names the side's total of tricks, as in 'claim 10', or is 'claim rest'."
        )
    return Claim(int(what))


NOTATION = Notation(write, read)
