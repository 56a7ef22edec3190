"""What a player can ask for, and what can happen."""

from typing import Annotated

from eventcore.game import Chance, Event, Move, Named, Seat, SecretCard

from . import rulebook

__all__ = [
    "Advanced",
    "Dealt",
    "Drew",
    "Left",
    "Pop",
    "Popped",
    "PoppedNobody",
    "Refilled",
    "Reshuffled",
    "Returned",
    "Walk",
    "Walked",
    "WalkedBack",
    "Won",
]

Space = Annotated[str, Named("space")]
NumberCard = Annotated[str, Named("route or refill card")]


class Walk(Move, frozen=True, tag="walk"):
    """Play a route or refill card, and end on that space."""

    card: NumberCard
    to: Space


class Pop(Move, frozen=True, tag="pop"):
    """Play a pop card at a player, or at nobody."""

    target: Seat | None


class Dealt(Chance, frozen=True, tag="dealt"):
    """A card goes from the deck to the hand, at the set-up."""

    rule = rulebook.DEAL
    card: SecretCard


class Walked(Event, frozen=True):
    """A route or refill card was played, and the hedgehog ended on that space."""

    seat: Seat
    card: NumberCard
    to: Space


class Advanced(Walked, frozen=True, tag="advanced"):
    """Forward, with a balloon."""

    rule = rulebook.DISTANCE


class Refilled(Walked, frozen=True, tag="refilled"):
    """A refill card gives a new balloon."""

    rule = rulebook.REFILL


class WalkedBack(Walked, frozen=True, tag="walked_back"):
    """Towards a filling station, without reaching one."""

    rule = rulebook.RETURN


class Returned(Walked, frozen=True, tag="returned"):
    """To a filling station for a new balloon, and perhaps on from there."""

    rule = rulebook.RETURN


class Popped(Event, frozen=True, tag="popped"):
    """The target loses the balloon."""

    rule = rulebook.POP
    seat: Seat
    target: Seat


class PoppedNobody(Event, frozen=True, tag="popped_nobody"):
    """A pop card is played with no target."""

    rule = rulebook.POP_TARGET
    seat: Seat


class Reshuffled(Event, frozen=True, tag="reshuffled"):
    """The discard pile becomes the deck."""

    rule = rulebook.RESHUFFLE


class Drew(Chance, frozen=True, tag="drew"):
    """A card goes from the deck to the hand, after a move."""

    rule = rulebook.DRAW
    card: SecretCard


class Left(Event, frozen=True, tag="left"):
    """The player has left, and the hedgehog is off the board."""

    rule = rulebook.LEAVE
    seat: Seat


class Won(Event, frozen=True, tag="won"):
    """The game is over."""

    rule = rulebook.FINISH
    seat: Seat
