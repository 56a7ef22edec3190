"""What a player can ask for, and what can happen."""

from typing import Annotated, Literal

from msgspec import Meta

from eventcore.game import Card, Chance, Event, Move, Seat, SecretCard

from . import rulebook

__all__ = [
    "Asked",
    "BonusPaid",
    "BonusRemoved",
    "Capped",
    "Dealt",
    "Discarded",
    "Drew",
    "Earned",
    "Left",
    "NobodyPerformed",
    "OlafPerformed",
    "Pass",
    "Passed",
    "Perform",
    "Performed",
    "Recruit",
    "Recruited",
    "RemovalDeclined",
    "RemovalLapsed",
    "RemovalOffered",
    "Remove",
    "Removed",
    "Reshuffled",
    "Revealed",
    "RoundEnded",
    "RoundReopened",
    "Score",
    "Scored",
    "SpentEarly",
    "Stalled",
    "Step",
    "Stepped",
    "Trashed",
    "Won",
    "WonRound",
]

Amount = Annotated[int, Meta(ge=0)]
Phase = Literal["perform", "reward", "bonus", "spend"]


class Perform(Move, frozen=True, tag="perform"):
    """Play a card from the hand."""

    card: Card


class Score(Move, frozen=True, tag="score"):
    """As the round's winner, take points."""


class Remove(Move, frozen=True, tag="remove"):
    """Put a card of one's discard pile into the box."""

    card: Card


class Recruit(Move, frozen=True, tag="recruit"):
    """Buy a card from the market."""

    card: Card


class Step(Move, frozen=True, tag="step"):
    """Buy a point."""


class Pass(Move, frozen=True, tag="pass"):
    """Buy nothing more, decline a removal, or go without a card."""


AnyMove = Perform | Score | Remove | Recruit | Step | Pass


class Dealt(Chance, frozen=True, tag="dealt"):
    """A card goes from the seat's deck to its hand, at the set-up."""

    rule = rulebook.DEAL
    card: SecretCard


class Asked(Event, frozen=True, tag="asked"):
    """The turn goes to this player, for this kind of move."""

    rule = rulebook.PHASE
    seat: Seat
    to: Literal["perform", "reward", "spend"]


class Performed(Event, frozen=True, tag="performed"):
    """A card goes from the hand to the stage."""

    rule = rulebook.HAND
    seat: Seat
    card: Card


class OlafPerformed(Chance, frozen=True, tag="olaf_performed"):
    """A card goes from Olaf's deck to the stage."""

    rule = rulebook.OLAF
    card: Card


class Revealed(Chance, frozen=True, tag="revealed"):
    """By the `reveal` ability, a card goes from the seat's deck to the stage."""

    rule = rulebook.REVEAL
    card: Card


class Reshuffled(Event, frozen=True, tag="reshuffled"):
    """The seat's discard pile becomes its deck."""

    rule = rulebook.RESHUFFLE
    seat: Seat


class WonRound(Event, frozen=True, tag="won_round"):
    """The winner takes the meeple."""

    rule = rulebook.ROUND
    seat: Seat
    total: Amount


class Discarded(Event, frozen=True, tag="discarded"):
    """A card goes from the stage to the seat's discard pile."""

    rule = rulebook.DISCARD
    seat: Seat
    card: Card


class Trashed(Event, frozen=True, tag="trashed"):
    """By the `trash` ability, a card goes from the stage to the box."""

    rule = rulebook.TRASH
    seat: Seat
    card: Card


class Scored(Event, frozen=True, tag="scored"):
    """The seat's points are now `to`."""

    rule = rulebook.SCORE
    seat: Seat
    to: Amount


class Removed(Event, frozen=True, tag="removed"):
    """The round's winner moves a card from their discard pile to the box."""

    rule = rulebook.REMOVE
    seat: Seat
    card: Card


class Earned(Event, frozen=True, tag="earned"):
    """The seat gains that many coins."""

    rule = rulebook.COINS
    seat: Seat
    coins: Amount


class Recruited(Event, frozen=True, tag="recruited"):
    """A card goes from the market to the seat's discard pile."""

    rule = rulebook.MARKET
    seat: Seat
    card: Card
    paid: Amount


class Stepped(Event, frozen=True, tag="stepped"):
    """A point is bought, and the seat's points are now `to`."""

    rule = rulebook.STEP
    seat: Seat
    to: Amount
    paid: Amount


class Passed(Event, frozen=True, tag="passed"):
    """The seat lets its turn go."""

    rule = rulebook.PHASE
    seat: Seat


class Capped(Event, frozen=True, tag="capped"):
    """The coins above the cap are lost."""

    rule = rulebook.CAP
    seat: Seat
    lost: Amount


class BonusPaid(Event, frozen=True, tag="bonus_paid"):
    """The icon on that space pays coins."""

    rule = rulebook.BONUS
    seat: Seat
    space: Amount
    coins: Amount


class RemovalOffered(Event, frozen=True, tag="removal_offered"):
    """The icon on that space offers a removal, and the seat is to answer."""

    rule = rulebook.BONUS
    seat: Seat
    space: Amount


class BonusRemoved(Event, frozen=True, tag="bonus_removed"):
    """By an icon, a card goes from the seat's discard pile to the box."""

    rule = rulebook.BONUS
    seat: Seat
    card: Card


class RemovalDeclined(Event, frozen=True, tag="removal_declined"):
    """The seat does not take the removal that an icon offered."""

    rule = rulebook.BONUS
    seat: Seat


class RemovalLapsed(Event, frozen=True, tag="removal_lapsed"):
    """The discard pile is empty. It is an event only where that uses the icon up."""

    rule = rulebook.BONUS
    seat: Seat
    space: Amount


class Left(Event, frozen=True, tag="left"):
    """The player has left the game."""

    rule = rulebook.LEAVE
    seat: Seat


class RoundEnded(Event, frozen=True, tag="round_ended"):
    """The round is over."""

    rule = rulebook.PHASE


class Drew(Chance, frozen=True, tag="drew"):
    """A card goes from the seat's deck to its hand, after a round."""

    rule = rulebook.DRAW
    card: SecretCard


class NobodyPerformed(Event, frozen=True, tag="nobody_performed"):
    """No card was performed in this round."""

    rule = rulebook.NO_CARDS


class Stalled(Event, frozen=True, tag="stalled"):
    """The game is over, with no winner."""

    rule = rulebook.NO_CARDS


class RoundReopened(Event, frozen=True, tag="round_reopened"):
    """Only after a fault: a tie was given to another, so what followed from this seat's win is undone."""

    rule = rulebook.ROUND
    seat: Seat


class SpentEarly(Event, frozen=True, tag="spent_early"):
    """Only after a fault: this player spends now, and is skipped when their turn comes."""

    rule = rulebook.PHASE
    seat: Seat


class Won(Event, frozen=True, tag="won"):
    """The game is over."""

    rule = rulebook.WIN
    seat: Seat
