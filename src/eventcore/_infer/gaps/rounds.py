"""Puts the moves of a sheet's round into the order that the rules give.

That order depends on the position, and so on how the gaps before are filled. It is therefore found in the
search, one move at a time.
"""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._engine.drafts import Draft, Placed
from eventcore._engine.legality import move_refusal, seats_to_move
from eventcore._engine.notation import read_move
from eventcore._infer.gaps.candidates import PASSES, Candidate, Candidates
from eventcore._log.context import MatchContext
from eventcore._log.history import Log
from eventcore.game._unfollowed import follows_cards


class _Taken(Struct, frozen=True):
    """The draft that came at a place, and whose turn it was."""

    draft: Draft
    to_move: tuple[int, ...]
    extras_from: int
    """The first place whose `extras` are still to be called for."""


class Rounds:
    def __init__(self, context: MatchContext, drafts: Sequence[Draft], candidates: Candidates) -> None:
        self._context, self._drafts, self._candidates = context, drafts, candidates
        self._places: dict[int, range] = {}
        """For each place in a round, all the places of that round."""
        for round, group in groupby(range(len(drafts)), key=lambda place: drafts[place].round):
            places = list(group) if round else []
            self._places |= {place: range(places[0], places[-1] + 1) for place in places}
        self._taken: list[_Taken] = []

    def candidates(self, log: Log, place: int) -> list[Candidate]:
        """The candidates for the draft that comes at this place. Those before it must have been asked for."""
        if not self._places:
            found = self._candidates.of(log, self._drafts[place])
            return self._overtaking(log, place, found[0]) or found
        del self._taken[place:]
        places = self._places.get(place, range(place, place + 1))
        done = {id(each.draft) for each in self._taken[places.start :]}
        waiting = [self._drafts[each] for each in places if id(self._drafts[each]) not in done]
        written = self._next_of(log, waiting, place) if waiting[1:] else waiting[0]
        candidates, extras_from = self._at(log, written, place, places)
        if not candidates[0].is_due and (other := self._taken_to_be_due(log, waiting, written)):
            written, (candidates, extras_from) = other, self._at(log, other, place, places)
        self._taken.append(_Taken(written, seats_to_move(log.context, log.position), extras_from))
        return [replace(each, written=written) for each in candidates]

    def _at(self, log: Log, written: Draft, place: int, places: range) -> tuple[list[Candidate], int]:
        draft = replace(written, results=())
        if place == places[-1]:
            draft = replace(self._closing(draft), results=self._drafts[place].results)
        return self._with_extras(log, draft, place, places)

    def _taken_to_be_due(self, log: Log, waiting: Sequence[Draft], stuck: Draft) -> Draft | None:
        """Another cell's move out of turn, such as a wrong winner's reward, after which `stuck` is due."""
        firsts = {each.seat: each for each in reversed(waiting)}
        for draft in firsts.values() if log.context.game.as_if_due else ():
            if any(
                self._lets_follow(log, each, [stuck]) for each in self._candidates.standing(log, draft)[:1]
            ):
                return draft
        return None

    def _overtaking(self, log: Log, place: int, best: Candidate) -> list[Candidate]:
        """Reads the draft as out of turn, if a player whom it would skip moves just afterwards.

        Without this, "Green buys, Blue buys" would be Blue's pass and then a purchase in the next round.
        """
        draft, context = self._drafts[place], log.context
        if not (context.game.as_if_due and best.drafts[0].seat != draft.seat):
            return []
        passers = {each.seat for each in best.drafts} - {draft.seat}
        following = self._drafts[place + 1 : place + context.variant.players]
        late = (n for n, each in enumerate(following, 1) if each.seat in passers and self._suits(log, each))
        count = next(late, 0)
        if not count or self._lets_follow(log, best, following[:count]):
            return []
        early = self._candidates.standing(log, draft)
        return early if early and self._lets_follow(log, early[0], following[:count]) else []

    def _suits(self, log: Log, draft: Draft) -> bool:
        """Whether the draft's move could be played here if its player had the turn. A gap's never could."""
        if draft.seat is None or draft.leaves or draft.halts:
            return False
        context, state = self._context, log.position.state
        try:
            refusal = move_refusal(
                context, state, draft.seat, read_move(context, state, draft.seat, draft.move)
            )
        except UnreadableMove:
            return False
        return refusal is None or refusal.rule.can_stand

    def _lets_follow(self, log: Log, first: Candidate, following: Sequence[Draft]) -> bool:
        """Whether the candidate and then those drafts can be played, the last in its player's next turn."""
        if not first.is_playable:
            return False
        for draft in first.drafts:
            log = next(self._candidates.attempts(log, draft, guess=False)).log
        every = self._candidates.of(log, following[0])
        if not following[1:]:
            return any(_needs_no_pass_of_its_own(each) for each in every if each.is_playable)
        every += self._candidates.standing(log, following[0])
        return any(self._lets_follow(log, each, following[1:]) for each in every)

    def _next_of(self, log: Log, waiting: Sequence[Draft], place: int) -> Draft:
        """Which of a row's waiting drafts comes next.

        Say that Green's cell in the row above is empty, so the turn is still with Green. Green's cell in this
        row is then not moved up to fill that hole, which would hide the missing move.
        """
        opens = place == self._places[place].start
        draft = self._first_in_turn(log, waiting, opens=opens)
        above = self._places.get(place - 1) if opens and log.context.game.pass_move is None else None
        if above is None or draft is waiting[0]:
            return draft
        had_a_turn = {
            seat for each in self._taken[above.start :] for seat in (each.draft.seat, *each.to_move)
        }
        others = [each for each in waiting if each.seat in had_a_turn]
        if draft.seat in had_a_turn or not others:
            return draft
        return self._first_in_turn(log, others, opens=opens)

    def _first_in_turn(self, log: Log, waiting: Sequence[Draft], *, opens: bool) -> Draft:
        """The draft of the next player to move, after any omitted passes; or else of the next who has one."""
        # Even after a fault that halts the game, a row is written down in the order of its turns.
        log = replace(log, position=replace(log.position, halted=None))
        firsts = {draft.seat: draft for draft in reversed(waiting)}
        for _ in range(PASSES):
            assumed, to_move = (
                self._candidates.omitted_pass(log, 0),
                seats_to_move(log.context, log.position),
            )
            for draft in filter(None, map(firsts.get, to_move)):
                if assumed is None or self._is_due(log, draft, opens=opens):
                    return draft
            if assumed is None or (after := self._candidates.after_pass(log, assumed)) is None:
                break
            log = after
        turn, seats = min(to_move, default=0), self._context.variant.seats
        return min(firsts.values(), key=lambda draft: ((draft.seat or 0) - turn) % seats)

    def _is_due(self, log: Log, draft: Draft, *, opens: bool) -> bool:
        """Whether the draft is the kind of move that is asked for now, so that no pass comes before it.

        A `?` that `opens` a round would fit anything, even a pass of the round before, so it is never due.
        """
        if opens and draft.move == "?" and follows_cards(log.position.state):
            return False
        return any(each.is_due for each in self._candidates.without_passes_before(log, draft))

    def _closing(self, draft: Draft) -> Draft:
        if draft.round is None:
            return draft
        outcomes, claims = [*draft.outcomes, *draft.round.outcomes], [*draft.claims, *draft.round.claims]
        return replace(draft, outcomes=outcomes, claims=claims, said=(*draft.said, *draft.round.said))

    def _with_extras(self, log: Log, draft: Draft, place: int, places: range) -> tuple[list[Candidate], int]:
        """The candidates with the extras that this draft calls for, and the next `extras_from`.

        Extras are the cards of a seat that the game plays, such as Olaf's. A round's are called for by one of
        its moves or, if that seat opens the round, by the last move of the round before.
        """
        first = self._taken[-1].extras_from if self._taken else 0
        # The draft must take the extras of the rounds that begin before `must`, and may take those before
        # `may`. So a round's last draft must take its own round's, and may take the next round's.
        must, may = (places.stop, places.stop + 1) if place == places[-1] else (first, places.stop)

        def with_those_before(end: int) -> tuple[list[Candidate], int]:
            outcomes = [*draft.outcomes, *self._extras(first, end)]
            return self._candidates.of(log, replace(draft, outcomes=outcomes)), max(first, end)

        if not self._extras(must, may):
            return with_those_before(must)
        if (more := with_those_before(may))[0][0].is_playable:
            return more
        fewer = with_those_before(must)
        return more if _shows_the_fault(more[0][0], fewer[0][0]) else fewer

    def _extras(self, start: int, end: int) -> list[Placed]:
        """Those of the rounds that begin at these places."""
        begin = (
            place
            for place in range(start, end)
            if place in self._places and self._places[place].start == place
        )
        return [each for place in begin if (round := self._drafts[place].round) for each in round.extras]


def _needs_no_pass_of_its_own(candidate: Candidate) -> bool:
    seats = [each.seat for each in candidate.drafts]
    return len(seats) == len({*seats})


def _shows_the_fault(more: Candidate, fewer: Candidate) -> bool:
    """Whether the move calls for the extras that only `more` has, although it cannot be played with them."""
    if fewer.is_playable:
        # A gap may be another move, which does not call for them.
        return more.miss is not None and more.miss.rule is not None and more.move is None
    return (more.progress or 0) > (fewer.progress or 0) or fewer.miss is not None
