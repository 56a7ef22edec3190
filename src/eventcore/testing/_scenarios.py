"""Tests of one rule: a position, a move and its result."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import EllipsisType
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import SetupError
from eventcore._base.text import unknown
from eventcore._engine.playing import Outcomes
from eventcore._log.registry import ARRANGED, find_game, registered
from eventcore._match import Match, to_record
from eventcore.game import Event, Game, Move, Pile, Piles, Refusal, Setup
from eventcore.game._defaults import piles_of
from eventcore.game._places import refilled
from eventcore.game._rules import IllegalMove


def position(
    game: str | Game[Any],
    players: Sequence[str],
    *,
    options: Mapping[str, str] | None = None,
    components: Mapping[str, Any] | Struct | None = None,
    cards: Mapping[Pile, Iterable[str]] | None = None,
    state: Mapping[str, Any] | None = None,
) -> Match:
    """A match that begins, without a deal, in a position of your choice. Raises SetupError.

    Each pile in `cards` holds exactly those cards, and each field in `state` has that value; all else is
    as before the deal. There is no seed, so `play` takes `outcomes`. The position is not in the log, so
    `save` refuses the match, and its `dumps` are unreadable.
    """
    real = find_game(game) if isinstance(game, str) else game
    contents = {pile: list(held) for pile, held in (cards or {}).items()}

    def initial(setup: Setup) -> Any:
        start, fields = real.initial(setup), dict(state or {})
        if setup.players != len(players):
            return start
        for name in fields.keys() - start.__struct_fields__:
            raise SetupError(unknown("field of the state", name, start.__struct_fields__))
        if contents:
            fields["cards"] = _arranged(piles_of(start) or Piles.of({}), contents)
        return replace(start, **fields)

    arranged = replace(real, initial=initial, deal=None, revision=ARRANGED)
    with registered(arranged):
        return Match.loads(to_record(Match.new(arranged, players, options=options, components=components)))


def _arranged(piles: Piles, contents: Mapping[Pile, list[str]]) -> Piles:
    for pile, held in contents.items():
        if pile not in piles:
            raise SetupError(f"The game has no {pile}.")
        for card in set(held).difference(piles.kinds):
            raise SetupError(unknown("card", card, piles.kinds))
    before: dict[Pile, Any] = {pile: piles[pile] for pile in piles}
    return refilled(piles, {**before, **contents})


def given(match: Match) -> Scenario:
    """Begins a test: `given(match).when("Red", "hold").then(Banked(0, 7))`."""
    return Scenario(match)


class Scenario(Struct, frozen=True):
    """A match, and why its last move was refused, if it was. Each `then` raises AssertionError."""

    match: Match
    refusal: Refusal | None = None

    def when(self, player: str, move: Move | str, *, outcomes: Outcomes | None = None) -> Scenario:
        """Tries a move. The move before it must have been accepted."""
        __tracebackhide__ = True
        self._require_accepted()
        try:
            return Scenario(self.match.play(player, move, outcomes=outcomes))
        except IllegalMove as error:
            return Scenario(self.match, error.refusal)

    def then(self, *events: Event | EllipsisType) -> Scenario:
        """The move had exactly these events, in this order. `...` stands for any number of others."""
        __tracebackhide__ = True
        self._require_accepted()
        happened = self.match.entry(self.match.version).events
        if not _fits(happened, events):
            raise AssertionError(f"Expected:{_lines(events)}\nThe move gave:{_lines(happened)}")
        return self

    def then_refused(self, rule: str, **facts: Any) -> Scenario:
        """The move was refused by this rule, with at least these facts. The match is as it was before."""
        __tracebackhide__ = True
        refusal = self.refusal
        if refusal is None:
            raise AssertionError(f"Expected a refusal by {rule}, but: {self.match.narrate()}")
        if refusal.rule != rule or not facts.items() <= refusal.facts.items():
            raise AssertionError(f"Expected {rule} with {facts}, but: {refusal} with {refusal.facts}")
        return Scenario(self.match)

    def _require_accepted(self) -> None:
        __tracebackhide__ = True
        if self.refusal is not None:
            raise AssertionError(f"The move was refused: {self.refusal}")


def _fits(events: Sequence[Event], pattern: Sequence[Event | EllipsisType]) -> bool:
    if not pattern:
        return not events
    if pattern[0] is ...:
        return any(_fits(events[skip:], pattern[1:]) for skip in range(len(events) + 1))
    return bool(events) and events[0] == pattern[0] and _fits(events[1:], pattern[1:])


def _lines(events: Sequence[object]) -> str:
    return "".join(f"\n  {'...' if event is ... else repr(event)}" for event in events) or " nothing"
