"""The rules that are cited, the moves, and the events with what each keeps secret."""

from typing import Annotated, Literal

from eventcore.game import (
    Answer,
    Audience,
    Card,
    Chance,
    Event,
    Move,
    Revealed,
    Rule,
    Seat,
    Secret,
    SecretCard,
)

ROLES = Rule("avalon/roles", "each player is dealt a secret role, and some roles are told of others.")
PHASE = Rule("avalon/phase", "a team is proposed, then voted on, and then sent on its quest.")
TEAM = Rule("avalon/team", "the leader names as many different players as the quest needs.")
VOTE = Rule(
    "avalon/vote", "a team needs more than half of the votes. Evil wins if five in a row are rejected."
)
QUEST = Rule("avalon/quest", "one fail sinks a quest, but the fourth takes two with seven players or more.")
LOYALTY = Rule("avalon/loyalty", "a good player always plays a success.", can_stand=True)
MURDER = Rule("avalon/assassin", "after three successes, the assassin names another player as Merlin.")
END = Rule("avalon/end", "evil wins by sinking three quests or by finding Merlin. Otherwise good wins.")

Ballot = Literal["approve", "reject"]
QuestCard = Literal["success", "fail"]
Side = Literal["good", "evil"]


class Propose(Move, frozen=True, tag="propose"):
    team: tuple[Seat, ...]


class Vote(Move, frozen=True, tag="vote"):
    choice: Annotated[Ballot | None, Secret()]


class Quest(Move, frozen=True, tag="quest"):
    choice: Annotated[QuestCard | None, Secret()]


class Assassinate(Move, frozen=True, tag="assassinate"):
    target: Seat


class Dealt(Chance, frozen=True, tag="dealt"):
    rule = ROLES
    role: SecretCard


class Told(Event, frozen=True):
    """Only the players in `to` see the seats, and nobody learns who else is in `to`."""

    rule = ROLES
    to: Audience
    seats: Annotated[tuple[Seat, ...] | None, Secret("to")]


class EvilTold(Told, frozen=True, tag="evil-told"): ...


class MerlinTold(Told, frozen=True, tag="merlin-told"): ...


class PercivalTold(Told, frozen=True, tag="percival-told"): ...


class Proposed(Event, frozen=True, tag="proposed"):
    rule = TEAM
    seat: Seat
    team: tuple[Seat, ...]


class Voted(Answer, frozen=True, tag="voted"):
    rule = VOTE
    seat: Seat
    choice: Annotated[Ballot | None, Secret("seat")]


class Counted(Event, frozen=True, tag="counted"):
    rule = VOTE
    in_favour: Revealed[tuple[Seat, ...]]


class Quested(Answer, frozen=True, tag="quested"):
    rule = QUEST
    seat: Seat
    choice: Annotated[QuestCard | None, Secret("seat")]


class Returned(Event, frozen=True, tag="returned"):
    rule = QUEST
    fails: Revealed[int]


class Unmasked(Event, frozen=True, tag="unmasked"):
    rule = MURDER
    seat: Revealed[Seat]
    role: Card


class Shown(Event, frozen=True, tag="shown"):
    rule = END
    seat: Seat
    role: Revealed[Card]


class Won(Event, frozen=True, tag="won"):
    rule = END
    side: Side
