"""Puts the moves of a sheet's round into the order that the rules give.

That order depends on the position, and so on how the gaps before are filled. It is therefore found in the
search, one move at a time.
"""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from eventcore._log.context import MatchContext
from eventcore._log.history import Position
from eventcore._play.judge import seats_to_move
from eventcore._play.outcomes import Placed
from eventcore._records.drafts import DraftEntry
from eventcore._validation.gaps.ways import HALTS, PASSES, Way, Ways
from eventcore.game._unfollowed import follows_cards


class _Taken(Struct, frozen=True):
    """The draft that came at a place, and whose turn it was."""

    draft: DraftEntry
    to_move: tuple[int, ...]
    extras_from: int
    """The first place whose `extras` are still to be called for."""


class Rounds:
    def __init__(self, context: MatchContext, drafts: Sequence[DraftEntry], ways: Ways) -> None:
        self._context, self._drafts, self._ways = context, drafts, ways
        self._places: dict[int, range] = {}
        """For each place in a round, all the places of that round."""
        for round, group in groupby(range(len(drafts)), key=lambda place: drafts[place].round):
            places = list(group) if round else []
            self._places |= {place: range(places[0], places[-1] + 1) for place in places}
        self._taken: list[_Taken] = []

    def to_read(self, position: Position, place: int) -> list[Way]:
        """The ways to read the draft that comes at this place. Those before it must have been asked for."""
        if not self._places:
            return self._ways.to_read(position, self._drafts[place])
        del self._taken[place:]
        places = self._places.get(place, range(place, place + 1))
        done = {id(each.draft) for each in self._taken[places.start :]}
        waiting = [self._drafts[each] for each in places if id(self._drafts[each]) not in done]
        written = self._next_of(position, waiting, place) if waiting[1:] else waiting[0]
        draft = replace(written, results=())
        if place == places[-1]:
            draft = replace(self._closing(draft), results=self._drafts[place].results)
        ways, extras_from = self._with_extras(position, draft, place, places)
        self._taken.append(_Taken(written, seats_to_move(self._context, position), extras_from))
        return [replace(way, written=written) for way in ways]

    def _next_of(self, position: Position, waiting: Sequence[DraftEntry], place: int) -> DraftEntry:
        """A turn that the row above lacks is not made up for with a cell from further along this row."""
        opens = place == self._places[place].start
        draft = self._first_in_turn(position, waiting, opens=opens)
        above = self._places.get(place - 1) if opens and self._context.game.pass_move is None else None
        if above is None or draft is waiting[0]:
            return draft
        had_a_turn = {
            seat for each in self._taken[above.start :] for seat in (each.draft.seat, *each.to_move)
        }
        others = [each for each in waiting if each.seat in had_a_turn]
        if draft.seat in had_a_turn or not others:
            return draft
        return self._first_in_turn(position, others, opens=opens)

    def _first_in_turn(self, position: Position, waiting: Sequence[DraftEntry], *, opens: bool) -> DraftEntry:
        """The draft of the next player to move, after any omitted passes; or else of the next who has one."""
        firsts = {draft.seat: draft for draft in reversed(waiting)}
        for _ in range(PASSES):
            assumed, to_move = self._ways.omitted_pass(position, 0), seats_to_move(self._context, position)
            for draft in filter(None, map(firsts.get, to_move)):
                if assumed is None or self._is_due(position, draft, opens=opens):
                    return draft
            if assumed is None or (trial := self._ways.play_pass(position, assumed)).miss:
                break
            position = replace(position, state=trial.state)
        turn, seats = min(to_move, default=0), self._context.variant.seats
        return min(firsts.values(), key=lambda draft: ((draft.seat or 0) - turn) % seats)

    def _is_due(self, position: Position, draft: DraftEntry, *, opens: bool) -> bool:
        """A `?` that `opens` a round is not for a pass that the round before still lacks."""
        if opens and draft.move == "?" and follows_cards(position.state):
            return False
        return any(way.is_due for way in self._ways.without_passes(position, draft))

    def _closing(self, draft: DraftEntry) -> DraftEntry:
        if draft.round is None:
            return draft
        outcomes, claims = [*draft.outcomes, *draft.round.outcomes], [*draft.claims, *draft.round.claims]
        return replace(draft, outcomes=outcomes, claims=claims)

    def _with_extras(
        self, position: Position, draft: DraftEntry, place: int, places: range
    ) -> tuple[list[Way], int]:
        """A round's extras are called for by one of its moves, or by the last move before it."""
        first = self._taken[-1].extras_from if self._taken else 0
        least, most = (places.stop, places.stop + 1) if place == places[-1] else (first, places.stop)

        def with_those_before(end: int) -> tuple[list[Way], int]:
            outcomes = [*draft.outcomes, *self._extras(first, end)]
            return self._ways.to_read(position, replace(draft, outcomes=outcomes)), max(first, end)

        if not self._extras(least, most):
            return with_those_before(least)
        if (more := with_those_before(most))[0][0].gravity != HALTS:
            return more
        fewer = with_those_before(least)
        return more if _shows_the_fault(more[0][0], fewer[0][0]) else fewer

    def _extras(self, start: int, end: int) -> list[Placed]:
        """Those of the rounds that begin at these places."""
        begin = (
            place
            for place in range(start, end)
            if place in self._places and self._places[place].start == place
        )
        return [each for place in begin if (round := self._drafts[place].round) for each in round.extras]


def _shows_the_fault(more: Way, fewer: Way) -> bool:
    """Whether the move calls for the extras that only `more` has, although it halts with them."""
    if fewer.gravity != HALTS:
        # A gap may be another move, which does not call for them.
        return more.miss is not None and more.miss.impossible and more.move is None
    return more.nearness > fewer.nearness or fewer.miss is not None
