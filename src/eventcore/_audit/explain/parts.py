"""What an explanation is made of."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, field

from eventcore._log.findings import Finding
from eventcore._match import Match
from eventcore.game import Fact, Rule


class Consequence(Struct, frozen=True):
    """One event. `seen_by` names who saw its secret, and is None if it has none."""

    text: str
    rule: Rule
    seen_by: tuple[str, ...] | None


class Holding(Struct, frozen=True):
    """A fact of a player's standings that spectators cannot see, such as a hand.

    `seen_by` has the players who are known to see it, and `seen_in_part_by` those who know more of it than
    spectators do. It is seen `by_nobody_else` unless the log lacks what somebody peeked at.

    For a pile with unseen cards, `must` has the cards that it holds for certain, and `may` each card that it
    can hold. Both are None if deduction gave up. If its cards have places, `may_by_place` has that for each.
    """

    player: str
    fact: str
    value: Fact
    seen_by: tuple[str, ...]
    must: tuple[str, ...] | None = None
    may: tuple[str, ...] | None = None
    may_by_place: tuple[tuple[str, ...], ...] = ()
    seen_in_part_by: tuple[str, ...] = ()
    by_nobody_else: bool = True


class Reading(Struct, frozen=True):
    """Another value of an option, under which the same move in the same position has another answer."""

    option: str
    value: str
    changes: Literal["legality", "consequences"]
    message: str


class Explanation(Struct, frozen=True, kw_only=True):
    """What `explain` found. `before` is the match just before the entry, and None for the set-up.

    The verdict is "consistent" where legality rests on something unseen, and "undecided" where a fault
    rests on what a record leaves open. It is "unjudged" for a ruling,
    and for a move after a fault that cannot stand. `rules` has those that were broken or, if none was,
    those that the consequences cite. `breaks` says where the file is tampered with or cannot be read.
    `time` and `by` are the entry's, and `signed_by` names whose signature it has, if that holds.
    """

    at: int
    kind: Literal["set-up", "move", "ruling"]
    verdict: Literal["legal", "consistent", "illegal", "undecided", "unjudged"]
    text: str
    tried: bool = False
    in_force: bool = True
    player: str | None = None
    move: str | None = None
    before: Match | None = None
    findings: tuple[Finding, ...] = ()
    rules: tuple[Rule, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)
    workings: tuple[str, ...] = ()
    alternatives: tuple[str, ...] = ()
    consequences: tuple[Consequence, ...] = ()
    holdings: tuple[Holding, ...] = ()
    readings: tuple[Reading, ...] = ()
    notes: tuple[str, ...] = ()
    breaks: tuple[Finding, ...] = ()
    time: str | None = None
    by: str | None = None
    signed_by: str | None = None
