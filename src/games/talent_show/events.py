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
    card: Card


class Score(Move, frozen=True, tag="score"):
    pass


class Remove(Move, frozen=True, tag="remove"):
    card: Card


class Recruit(Move, frozen=True, tag="recruit"):
    card: Card


class Step(Move, frozen=True, tag="step"):
    pass


class Pass(Move, frozen=True, tag="pass"):
    pass


AnyMove = Perform | Score | Remove | Recruit | Step | Pass


class Dealt(Chance, frozen=True, tag="dealt"):
    rule = rulebook.DEAL
    card: SecretCard


class Asked(Event, frozen=True, tag="asked"):
    """The turn goes to this player, for this kind of move."""

    rule = rulebook.PHASE
    seat: Seat
    to: Literal["perform", "reward", "spend"]


class Performed(Event, frozen=True, tag="performed"):
    rule = rulebook.HAND
    seat: Seat
    card: Card


class OlafPerformed(Chance, frozen=True, tag="olaf_performed"):
    rule = rulebook.OLAF
    card: Card


class Revealed(Chance, frozen=True, tag="revealed"):
    rule = rulebook.REVEAL
    card: Card


class Reshuffled(Event, frozen=True, tag="reshuffled"):
    rule = rulebook.RESHUFFLE
    seat: Seat


class WonRound(Event, frozen=True, tag="won_round"):
    rule = rulebook.ROUND
    seat: Seat
    total: Amount


class Discarded(Event, frozen=True, tag="discarded"):
    rule = rulebook.DISCARD
    seat: Seat
    card: Card


class Trashed(Event, frozen=True, tag="trashed"):
    rule = rulebook.TRASH
    seat: Seat
    card: Card


class Scored(Event, frozen=True, tag="scored"):
    rule = rulebook.SCORE
    seat: Seat
    to: Amount


class Removed(Event, frozen=True, tag="removed"):
    rule = rulebook.REMOVE
    seat: Seat
    card: Card


class Earned(Event, frozen=True, tag="earned"):
    rule = rulebook.COINS
    seat: Seat
    coins: Amount


class Recruited(Event, frozen=True, tag="recruited"):
    rule = rulebook.MARKET
    seat: Seat
    card: Card
    paid: Amount


class Stepped(Event, frozen=True, tag="stepped"):
    rule = rulebook.STEP
    seat: Seat
    to: Amount
    paid: Amount


class Passed(Event, frozen=True, tag="passed"):
    rule = rulebook.PHASE
    seat: Seat


class Capped(Event, frozen=True, tag="capped"):
    rule = rulebook.CAP
    seat: Seat
    lost: Amount


class BonusPaid(Event, frozen=True, tag="bonus_paid"):
    rule = rulebook.BONUS
    seat: Seat
    space: Amount
    coins: Amount


class RemovalOffered(Event, frozen=True, tag="removal_offered"):
    rule = rulebook.BONUS
    seat: Seat
    space: Amount


class BonusRemoved(Event, frozen=True, tag="bonus_removed"):
    rule = rulebook.BONUS
    seat: Seat
    card: Card


class RemovalDeclined(Event, frozen=True, tag="removal_declined"):
    rule = rulebook.BONUS
    seat: Seat


class RemovalLapsed(Event, frozen=True, tag="removal_lapsed"):
    """The discard pile is empty. It is an event only where that uses the icon up."""

    rule = rulebook.BONUS
    seat: Seat
    space: Amount


class Left(Event, frozen=True, tag="left"):
    rule = rulebook.LEAVE
    seat: Seat


class RoundEnded(Event, frozen=True, tag="round_ended"):
    rule = rulebook.PHASE


class Drew(Chance, frozen=True, tag="drew"):
    rule = rulebook.DRAW
    card: SecretCard


class NobodyPerformed(Event, frozen=True, tag="nobody_performed"):
    rule = rulebook.NO_CARDS


class Stalled(Event, frozen=True, tag="stalled"):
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
    rule = rulebook.WIN
    seat: Seat
