"""Who could see what, and what an unseen hand must and may hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from eventcore._audit.explain.parts import Consequence, Holding
from eventcore._base.text import visible
from eventcore._engine.chance import rehearse
from eventcore._engine.narration import describe
from eventcore._infer.deduction import possible_cards
from eventcore._log.context import MatchContext
from eventcore._log.header import Viewer
from eventcore._log.history import Log
from eventcore._log.views import Views
from eventcore.game import Event, Fact, Move, Pile
from eventcore.game._defaults import piles_of
from eventcore.game._messages import fields_of, has_audience, is_blank, is_seen_by
from eventcore.game._places import flat_of
from eventcore.game._reducers import parts_of
from eventcore.game._unfollowed import follows_cards


def consequence(context: MatchContext, event: Event) -> Consequence:
    secrets = [field for field in fields_of(type(event)) if field.seen_by is not None]
    seen = (
        name for seat, name in enumerate(context.names) if all(is_seen_by(seat, event, f) for f in secrets)
    )
    group = ("a secret group",) if context.is_view and has_audience(type(event)) else ()
    seen_by = (*seen, *group) if secrets else None
    return Consequence(visible(describe(context, event)), event.rule, seen_by)


class Secrets:
    """Tells the hidden cards at any entry of one log. Without `deducing`, unseen ones stay unknown."""

    def __init__(self, log: Log, *, deducing: bool) -> None:
        self._log, self._deducing, self._views = log, deducing, Views()

    def holdings(self, log: Log) -> Iterator[Holding]:
        """Each fact of the standings that is hidden from spectators, at the end of that part of the log."""
        context, state = log.context, log.position.state
        standings, players = context.variant.standings, context.header.players
        viewers: tuple[Viewer, ...] = ("public", *range(len(players)))
        public, *seen = (self._views.of(log, viewer).position.state for viewer in viewers)
        is_told = any(map(has_audience, context.game.events))
        exclusive = not is_told and next(log.those_in_force(self._unknown_peeks), None) is None
        for seat, name in enumerate(context.names) if follows_cards(state) else ():
            for fact, value in standings(state, seat).items():
                if _has_unseen(value):
                    holding = Holding(name, fact, value, ())
                    yield _deduced(log, holding, Pile(fact, seat)) if self._deducing else holding
                elif (to_all := standings(public, seat).get(fact)) != value:
                    to_each = {
                        p: standings(own, seat).get(fact) for p, own in zip(players, seen, strict=True)
                    }
                    seen_by = tuple(p for p in players if to_each[p] == value)
                    in_part = tuple(p for p in players if to_each[p] not in (value, to_all))
                    yield Holding(
                        name, fact, value, seen_by, seen_in_part_by=in_part, by_nobody_else=exclusive
                    )

    @cached_property
    def _unknown_peeks(self) -> list[int]:
        """The entries that lack a card which somebody looked at where it lies, or put on top of a deck."""
        context = self._log.context
        cards = piles_of(context.initial)

        def is_a_peek(event: Event) -> bool:
            parts = parts_of(context.of_kind(type(event)).variant.reducers[type(event)])
            moved = parts.transfer and parts.transfer(event)
            return bool(
                parts.shown or (moved and moved[2].place and cards and moved[2].whole in flat_of(cards))
            )

        return [each.n for each in self._log.entries() if any(map(is_a_peek, filter(is_blank, each.events)))]


def _deduced(log: Log, holding: Holding, pile: Pile) -> Holding:
    cards = piles_of(log.position.state)
    if cards is None or pile not in cards or (possible := possible_cards(log, pile)) is None:
        return holding
    return replace(holding, must=possible.must, may=possible.may, may_by_place=possible.by_place)


def rests_on_unseen(log: Log, seat: int, move: Move) -> bool:
    """Whether a move that counting allows could be illegal for all that."""
    context, state = log.context, log.position.state
    cards, discloses = piles_of(state), context.game.discloses
    if is_blank(move):
        return True
    if cards is None or not cards.unseen():
        return False
    if discloses and any(None in cards[told.pile] for told in discloses(state, seat, move)):
        return True
    after = rehearse(context, state, seat, move, draws=False).state.cards
    return any(after[pile].count(None) < cards[pile].count(None) for pile in cards)


def may_be_made(log: Log, seat: int, move: Move, held: Sequence[Holding]) -> bool:
    """Whether a move that counting allows also fits what is deduced about the seats' piles."""
    context, state = log.context, log.position.state
    disclosures = list(context.game.discloses(state, seat, move)) if context.game.discloses else []
    for holding in held:
        if holding.may is None or holding.must is None:
            continue
        pile = Pile(holding.fact, context.names.index(holding.player))
        by_place = {pile.at(place): may for place, may in enumerate(holding.may_by_place, 1)}
        for told in disclosures:
            if told.pile == pile and not set(holding.must) <= set(told.cards):
                return False
            if told.pile in by_place and set(told.cards).isdisjoint(by_place[told.pile]):
                return False
        if pile.seat != seat:
            continue
        after = rehearse(context, state, seat, move, draws=False).state.cards
        if after[pile].count(None) < state.cards[pile].count(None):
            before, since = (
                Counter(c for _, pool in each.unseen() for c in pool) for each in (state.cards, after)
            )
            if not set(before - since) <= set(holding.may):
                return False
    return True


def _has_unseen(value: Fact) -> bool:
    return isinstance(value, list) and None in value
