"""Puts the moves of a sheet's round into the order that the rules give.

That order depends on the position, and so on how the gaps before are filled. It is therefore found in the
search, one move at a time.
"""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from eventcore._log.history import Position
from eventcore._play.outcomes import Placed
from eventcore._records.drafts import DraftEntry
from eventcore._validation.gaps.ways import HALTS, Way, Ways


class _Taken(Struct, frozen=True):
    """The draft that came at a place, and the first place whose `extras` are still to be called for."""

    draft: DraftEntry
    extras_from: int


class Rounds:
    def __init__(self, drafts: Sequence[DraftEntry], ways: Ways) -> None:
        self._drafts, self._ways = drafts, ways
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
        self._taken.append(_Taken(written, extras_from))
        return [replace(way, written=written) for way in ways]

    def _next_of(self, position: Position, waiting: Sequence[DraftEntry], place: int) -> DraftEntry:
        """A turn that the row above lacks is not made up for with a cell from further along this row."""
        opens = place == self._places[place].start
        draft = self._ways.next_of(position, waiting, opens=opens)
        above = self._places.get(place - 1, ()) if opens and not self._ways.has_a_pass else ()
        was_skipped = above and all(self._drafts[each].seat != draft.seat for each in above)
        return waiting[0] if was_skipped else draft

    def _closing(self, draft: DraftEntry) -> DraftEntry:
        if draft.round is None:
            return draft
        outcomes, claims = [*draft.outcomes, *draft.round.outcomes], [*draft.claims, *draft.round.claims]
        return replace(draft, outcomes=outcomes, claims=claims)

    def _with_extras(
        self, position: Position, draft: DraftEntry, place: int, places: range
    ) -> tuple[list[Way], int]:
        """A round's extras are called for by one of its moves, or by the last move before it."""
        first, is_last = self._taken[-1].extras_from if self._taken else 0, place == places[-1]
        most, least = (places.stop + 1, places.stop) if is_last else (places.stop, first)
        tries = []
        for end in (most, least) if self._extras(least, most) else (least,):
            extras = self._extras(first, end)
            ways = self._ways.to_read(position, replace(draft, outcomes=[*draft.outcomes, *extras]))
            tries.append((ways, max(first, end)))
            if ways[0].gravity != HALTS:
                return tries[-1]
        return max(reversed(tries), key=lambda each: each[0][0].nearness)

    def _extras(self, start: int, end: int) -> list[Placed]:
        """Those of the rounds that begin at these places."""
        begin = (
            place
            for place in range(start, end)
            if place in self._places and self._places[place].start == place
        )
        return [each for place in begin if (round := self._drafts[place].round) for each in round.extras]
