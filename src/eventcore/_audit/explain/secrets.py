"""Who could see what, and what an unseen hand must and may hold."""

from collections import Counter
from collections.abc import Iterator, Sequence

from eventcore._audit.explain.parts import Consequence, Holding
from eventcore._audit.explain.rehearsal import rehearse
from eventcore._base.text import visible
from eventcore._log.context import MatchContext
from eventcore._log.header import Viewer
from eventcore._log.history import Log
from eventcore._log.views import Views, witnesses
from eventcore._play.narration import describe
from eventcore._validation.deduction import possible_cards
from eventcore.game import Event, Fact, Move, Pile
from eventcore.game._defaults import piles_of
from eventcore.game._messages import fields_of, is_blank
from eventcore.game._unfollowed import follows_cards


def consequence(context: MatchContext, event: Event) -> Consequence:
    secrets = [set(witnesses(event, f)) for f in fields_of(type(event)) if f.seen_by is not None]
    seen_by = (
        tuple(context.names[seat] for seat in sorted(set.intersection(*secrets) - {None}))
        if secrets
        else None
    )
    return Consequence(visible(describe(context, event)), event.rule, seen_by)


def holdings(log: Log) -> Iterator[Holding]:
    """Each fact of the standings that is hidden from spectators, as far as this log knows it."""
    context, state, views = log.context, log.position.state, Views()
    cards, standings, players = piles_of(state), context.variant.standings, context.header.players
    viewers: tuple[Viewer, ...] = ("public", *range(len(players)))
    public, *seen = (views.of(log, viewer).position.state for viewer in viewers)
    for seat, name in enumerate(context.names) if follows_cards(state) else ():
        for fact, value in standings(state, seat).items():
            pile = Pile(fact, seat)
            if _has_unseen(value):
                possible = possible_cards(log, pile) if cards is not None and pile in cards else None
                yield Holding(name, fact, value, (), *((possible.must, possible.may) if possible else ()))
            elif standings(public, seat).get(fact) != value:
                seen_by = (
                    p for p, own in zip(players, seen, strict=True) if standings(own, seat).get(fact) == value
                )
                yield Holding(name, fact, value, tuple(seen_by))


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
    """Whether a move that counting allows also fits what is deduced about the mover's piles."""
    context, state = log.context, log.position.state
    for holding in held:
        if holding.player != context.names[seat] or holding.may is None or holding.must is None:
            continue
        pile = Pile(holding.fact, seat)
        for told in context.game.discloses(state, seat, move) if context.game.discloses else ():
            if told.pile == pile and not set(holding.must) <= set(told.cards):
                return False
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
