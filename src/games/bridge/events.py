"""What a player can ask for, and what can happen."""

from typing import Annotated

from eventcore.game import Card, Chance, Disclosed, Event, Move, Named, Seat, SecretCard

from . import rulebook

__all__ = [
    "Agree",
    "Agreed",
    "Bid",
    "BidMade",
    "Claim",
    "Claimed",
    "Contest",
    "Contested",
    "Dealt",
    "Declared",
    "Double",
    "Doubled",
    "Pass",
    "Passed",
    "PassedOut",
    "PassesCancelled",
    "Play",
    "PlayDummy",
    "Played",
    "PlayedDummy",
    "Redouble",
    "Redoubled",
    "Scored",
    "Spread",
    "Swap",
    "Swapped",
    "WonTrick",
]

BidName = Annotated[str, Named("bid")]


class Pass(Move, frozen=True, tag="pass"):
    """Pass in the auction."""


class Bid(Move, frozen=True, tag="bid"):
    """Name a level and a strain."""

    bid: BidName


class Double(Move, frozen=True, tag="double"):
    """Double the opponents' last bid."""


class Redouble(Move, frozen=True, tag="redouble"):
    """Redouble after the opponents' double."""


class Play(Move, frozen=True, tag="play"):
    """Play a card from one's own hand."""

    card: Card


class PlayDummy(Move, frozen=True, tag="play_dummy"):
    """As declarer, play a card from dummy."""

    card: Card


class Claim(Move, frozen=True, tag="claim"):
    """Offer to end the board with this total of tricks for one's own side."""

    tricks: int


class Agree(Move, frozen=True, tag="agree"):
    """Accept a claim."""


class Contest(Move, frozen=True, tag="contest"):
    """Dispute a claim."""


class Swap(Move, frozen=True, tag="swap"):
    """As declarer, become dummy after an opening lead out of turn."""


Call = Pass | Bid | Double | Redouble
CardPlay = Play | PlayDummy
AnyMove = Call | CardPlay | Claim | Agree | Contest | Swap


class Dealt(Chance, frozen=True, tag="dealt"):
    """A card goes from the pack to the seat's hand."""

    rule = rulebook.DEAL
    card: SecretCard


class Passed(Event, frozen=True, tag="passed"):
    """The seat's call is a pass."""

    rule = rulebook.AUCTION
    seat: Seat


class BidMade(Event, frozen=True, tag="bid"):
    """The seat's call is this bid."""

    rule = rulebook.AUCTION
    seat: Seat
    bid: BidName


class Doubled(Event, frozen=True, tag="doubled"):
    """The seat's call is a double."""

    rule = rulebook.DOUBLE
    seat: Seat


class Redoubled(Event, frozen=True, tag="redoubled"):
    """The seat's call is a redouble."""

    rule = rulebook.DOUBLE
    seat: Seat


class PassesCancelled(Event, frozen=True, tag="passes_cancelled"):
    """`seat` missed a turn, and is to call now."""

    rule = rulebook.AUCTION
    seat: Seat


class PassedOut(Event, frozen=True, tag="passed_out"):
    """Nobody has bid, and the board is over."""

    rule = rulebook.AUCTION


class Declared(Event, frozen=True, tag="declared"):
    """The auction is over, and `seat` is declarer."""

    rule = rulebook.AUCTION
    seat: Seat
    contract: Annotated[str, Named("contract")]


class Played(Event, frozen=True, tag="played"):
    """A card goes from the seat's own hand to the trick."""

    rule = rulebook.TRICK
    seat: Seat
    card: Card


class PlayedDummy(Event, frozen=True, tag="played_dummy"):
    """`seat` is declarer."""

    rule = rulebook.DUMMY
    seat: Seat
    card: Card


class Spread(Event, frozen=True, tag="spread"):
    """Dummy's cards are laid face up."""

    rule = rulebook.DUMMY
    seat: Seat
    cards: Annotated[tuple[Card | None, ...], Disclosed()]


class Swapped(Event, frozen=True, tag="swapped"):
    """Declarer becomes dummy after an opening lead out of turn."""

    rule = rulebook.SWAP
    seat: Seat


class WonTrick(Event, frozen=True, tag="won_trick"):
    """The trick is complete, and `seat` has won it."""

    rule = rulebook.TRICK
    seat: Seat


class Claimed(Event, frozen=True, tag="claimed"):
    """The seat offers to end the board with this total of tricks for its side."""

    rule = rulebook.CLAIM
    seat: Seat
    tricks: int


class Agreed(Event, frozen=True, tag="agreed"):
    """The seat accepts the claim."""

    rule = rulebook.CLAIM
    seat: Seat


class Contested(Event, frozen=True, tag="contested"):
    """The seat disputes the claim."""

    rule = rulebook.CLAIM
    seat: Seat


class Scored(Event, frozen=True, tag="scored"):
    """`seat` is declarer, and the points are below zero if the contract failed."""

    rule = rulebook.SCORE
    seat: Seat
    tricks: int
    points: int
