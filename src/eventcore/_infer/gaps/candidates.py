"""The candidates for one draft in one position: each meaning of it is tried with `step`."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, count, filterfalse, islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove
from eventcore._base.text import quote
from eventcore._engine.chance import Miss, Run
from eventcore._engine.claims import claimed_pile, why_false
from eventcore._engine.drafts import Draft, Placed
from eventcore._engine.legality import seats_to_move, turn_refusal
from eventcore._engine.narration import outcome_lines
from eventcore._engine.notation import fitting, is_partial, may_fit, meanings, write_move
from eventcore._engine.noted import from_notes
from eventcore._engine.step import Fault, step
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD, AsNoted, Outcome
from eventcore._log.history import Log
from eventcore.game import Draw, Move, Piles, Refusal, Roll, each_move, is_open
from eventcore.game._messages import fields_of
from eventcore.game._open import is_offered, reorderings
from eventcore.game._unfollowed import follows_cards

# The most passes that are assumed in a row, and the most reveals that are guessed for one move.
PASSES = 64
_GUESSES = 6

# If no candidate can be played, the one that got furthest is reported. A game lists first the rule about the
# kind of move, so a move that breaks its rule number n has a progress of 2n. One of the right kind whose
# outcomes do not fit is further than one of the wrong kind, and not as far as one that breaks a later rule.
_OUTCOMES_DO_NOT_FIT = 1
_TOO_EARLY = -2


class Candidate(Struct, frozen=True):
    """Drafts without a gap: the one that was read, and any passes that are assumed around it."""

    drafts: tuple[Draft, ...]
    faults: int = 0
    """How many rules its move breaks."""
    progress: int | None = None
    """If it cannot be played: how far it got."""
    move: str | None = None
    """The move in notation, if it was chosen for a gap."""
    remarks: tuple[str, ...] = ()
    """What else was assumed."""
    written: Draft | None = None
    """The draft that it reads, where a round's drafts were put into another order."""
    miss: Miss | None = None
    """If it cannot be played because an outcome is missing or impossible."""

    @property
    def is_playable(self) -> bool:
        return self.progress is None

    @property
    def is_legal(self) -> bool:
        return self.is_playable and not self.faults

    @property
    def is_due(self) -> bool:
        """Whether its move is of the kind that is asked for, legal or not."""
        return self.progress is None or self.progress >= _OUTCOMES_DO_NOT_FIT


class Attempt(Struct, frozen=True):
    """What `step` made of a move, given the reveals that were guessed for it. A refused move has no run."""

    log: Log
    faults: Sequence[Fault]
    run: Run | None
    guesses: Sequence[Placed] = ()


class Candidates:
    """Each method spends a step of the budget on each move that it tries, and may raise OutOfSteps."""

    def __init__(self, context: MatchContext, budget: Budget, *, passes_omitted: bool) -> None:
        game = context.game
        self.budget = budget
        self._passes_omitted = passes_omitted
        self._printed = game.printed_names(context.variant.initial) if game.printed_names else {}

    def of(self, log: Log, draft: Draft) -> list[Candidate]:
        """Those that can be played, with the fewest faults and assumptions first; or else the furthest."""
        if log.position.halted is not None or self._has_no_gap(log, draft):
            return [Candidate((draft,))]
        every = list(self._with_passes_before(log, draft))
        if playable := [each for each in every if each.is_playable]:
            return sorted(playable, key=lambda each: (each.faults, len(each.remarks)))
        return [max(every, key=lambda each: each.progress or 0, default=Candidate((draft,), progress=0))]

    def without_passes_before(self, log: Log, draft: Draft) -> Iterator[Candidate]:
        if draft.ruling:
            # Its claims may need passes. Whether those fit the position after the ruling, the audit finds.
            idle = Attempt(log, (), Run(None, log.position.state, (), 0))
            yield from self._with_passes_after(Candidate((draft,)), idle)
        elif draft.seat is None or draft.leaves:
            yield from self._with_move(log, draft, None, is_gap=False)
        else:
            moves, is_gap = self._meanings(log, draft.seat, draft)
            for move in moves:
                yield from self._with_move(log, draft, move, is_gap=is_gap)

    def standing(self, log: Log, draft: Draft) -> list[Candidate]:
        """The ways in which a draft that is out of turn can be taken as played, with no pass before it."""
        every = self.without_passes_before(log, draft) if self._is_out_of_turn(log, draft) else ()
        return sorted((each for each in every if each.is_playable), key=lambda each: each.faults)

    def attempts(self, log: Log, draft: Draft, *, guess: bool) -> Iterator[Attempt]:
        """Each way in which a draft without a gap can go. With `guess`, a missing reveal may be anything."""
        waiting: deque[list[Placed]] = deque([[]])
        while waiting:
            guesses = waiting.popleft()
            tried = replace(draft, outcomes=[*draft.outcomes, *guesses], claims=(), may_be_no_move=False)
            after, faults, run = step(log, tried, from_notes)
            self.budget.spend(run is not None)
            miss = run and run.miss
            # Where cards are not followed, a player's missing reveal may mean that there was no card.
            if (
                run
                and miss
                and miss.asked
                and len(guesses) < _GUESSES
                and (guess or (miss.asked.seat == draft.seat and not follows_cards(run.state)))
            ):
                seat = miss.asked.seat
                waiting += (
                    [*guesses, Placed(Outcome(seat, False, v), 0)] for v in _values(miss.asked, run.state)
                )
            elif not (miss and guesses):
                yield Attempt(after, faults, run, guesses)

    def omitted_pass(self, log: Log, line: int) -> Draft | None:
        """The pass that may have been left out here."""
        game, state, move = log.context.game, log.position.state, log.context.game.pass_move
        for seat in seats_to_move(log.context, log.position) if move is not None else ():
            unnoted = self._passes_omitted or (game.may_lapse and game.may_lapse(state, seat))
            if unnoted and move is not None and is_offered(move, game.legal_moves(state, seat)):
                return Draft(line, seat, move, as_noted=AsNoted(None, (), assumed=True))
        return None

    def after_pass(self, log: Log, assumed: Draft) -> Log | None:
        """The log after an omitted pass, unless that calls for an outcome which nobody noted."""
        attempt = self._pass(log, assumed)
        return attempt.log if attempt.run and not attempt.run.miss else None

    def _pass(self, log: Log, assumed: Draft) -> Attempt:
        return next(self.attempts(log, assumed, guess=False))

    def _has_no_gap(self, log: Log, draft: Draft) -> bool:
        """Whether the audit can take the draft as it is, which spares playing it twice."""
        if self._passes_omitted or not follows_cards(log.position.state):
            return False
        if self._printed and any(not each.outcome.secret for each in draft.outcomes):
            return False
        return draft.seat is None or draft.leaves or not self._meanings(log, draft.seat, draft)[1]

    def _meanings(self, log: Log, seat: int, draft: Draft) -> tuple[Sequence[Move], bool]:
        """The moves that the draft may mean, and whether it is a gap."""
        context, state, text = log.context, log.position.state, draft.move
        if not isinstance(text, str):
            return [text] if text is not None else [], False
        try:
            moves = meanings(context, state, seat, text)
        except UnreadableMove:
            if not is_partial(text):
                return [], False
            legal = context.game.legal_moves(state, seat) if seats_to_move(context, log.position) else ()
            self.budget.spend(len(legal) // 10)
            if moves := self._fitting(context, text, legal):
                return moves, True
            every = context.game.all_moves(context.variant.initial) if context.game.all_moves else ()
            self.budget.spend(len(every) // 10)
            return list(islice(fitting(context, text, every), limits.LISTED_MOVES)), True
        return moves, len(moves) > 1

    def _fitting(self, context: MatchContext, text: str, legal: Sequence[Move]) -> list[Move]:
        """All the legal moves that a partial one fits. An open move is gone through to its end or not judged:
        any value that was left out might be the one that was played."""
        tried = count(1)
        found = list(fitting(context, text, filterfalse(is_open, legal)))
        for offered in filter(is_open, legal):
            for move in each_move([offered]) if may_fit(context, text, offered) else ():
                for reordered in reorderings(move, offered):
                    self.budget.spend(next(tried) % 10 == 0)
                    if next(fitting(context, text, [reordered]), None) is not None:
                        found.append(reordered)
                        break
                # Each move that was found is still to be played, which costs two steps.
                if 2 * len(found) > self.budget.left:
                    raise OutOfSteps
        return found

    def _with_passes_before(self, log: Log, draft: Draft) -> Iterator[Candidate]:
        start, passes, was_due = log, tuple[Draft, ...](), False
        while True:
            assumed = self.omitted_pass(log, draft.line)
            # Where passes explain a move, nobody is accused of making it early.
            waits = assumed and log.context.game.as_if_due and self._is_out_of_turn(log, draft)
            for each in () if waits else self.without_passes_before(log, draft):
                was_due |= each.is_due
                # A move that is not even of the kind asked for is taken to come after this pass.
                progress = _TOO_EARLY if assumed and not each.is_due else each.progress
                yield replace(each, drafts=passes + each.drafts, progress=progress)
            if draft.seat is None or assumed is None or len(passes) >= PASSES:
                break
            passes += (assumed,)
            if (after := self.after_pass(log, assumed)) is None:
                yield Candidate((*passes, draft), progress=_OUTCOMES_DO_NOT_FIT)
                break
            log = after
        if passes and log.context.game.as_if_due and not was_due:
            yield from self.standing(start, draft)

    def _is_out_of_turn(self, log: Log, draft: Draft) -> bool:
        if draft.seat is None or draft.leaves or draft.seat in seats_to_move(log.context, log.position):
            return False
        return not log.context.game.any_time or bool(
            turn_refusal(log.context, log.position, draft.seat, draft.move)
        )

    def _with_move(self, log: Log, draft: Draft, typed: Move | None, *, is_gap: bool) -> Iterator[Candidate]:
        context = log.context
        for spelling in _spellings(self._printed, draft, typed):
            move, outcomes, remarks = spelling.move, spelling.outcomes, spelling.remarks
            self.budget.spend(1)
            text = write_move(context, move) if move is not None and (is_gap or remarks) else None
            noted = AsNoted(_text_of(context, draft), _bare(outcomes), assumed=True) if is_gap else None
            read = replace(
                draft, move=draft.move if text is None else move, outcomes=outcomes, as_noted=noted
            )
            for attempt in self.attempts(log, replace(read, move=move), guess=is_gap):
                faults = sum(fault.is_of_the_move for fault in attempt.faults)
                candidate = Candidate((read,), faults, move=text if is_gap else None, remarks=remarks)
                if attempt.run:
                    yield from self._with_passes_after(
                        self._with_guesses(context, candidate, attempt.guesses), attempt
                    )
                elif move is not None:
                    cause, rules = attempt.faults[-1].cause, context.game.rules
                    is_the_games = isinstance(cause, Refusal) and cause.rule in rules
                    yield replace(candidate, progress=2 * rules.index(cause.rule) if is_the_games else -1)  # type: ignore[union-attr]

    def _with_guesses(
        self, context: MatchContext, candidate: Candidate, guesses: Sequence[Placed]
    ) -> Candidate:
        if not guesses:
            return candidate
        (draft,) = candidate.drafts
        noted = AsNoted(_text_of(context, draft), _bare(draft.outcomes), assumed=True)
        outcomes = [*draft.outcomes, *(replace(each, line=draft.line) for each in guesses)]
        told = "; ".join(outcome_lines(context.names, _bare(guesses)))
        remark = f"Line {draft.line}: a reveal was not noted, and this is assumed: {told}."
        drafts = (replace(draft, outcomes=outcomes, as_noted=draft.as_noted or noted),)
        return replace(candidate, drafts=drafts, remarks=(*candidate.remarks, remark))

    def _with_passes_after(self, candidate: Candidate, attempt: Attempt) -> Iterator[Candidate]:
        """The candidate, given the attempt at its last draft. Then the same with one omitted pass after it,
        with two, and so on, for as long as its outcomes or claims may need those."""
        draft, run, context = candidate.drafts[-1], attempt.run, attempt.log.context
        assert run is not None
        if run.miss:
            progress = 2 * len(context.game.rules) if run.miss.rule else _OUTCOMES_DO_NOT_FIT
            yield replace(candidate, progress=progress, miss=run.miss)
            return
        yield replace(candidate, progress=_OUTCOMES_DO_NOT_FIT) if run.unused else candidate
        claims = [claim for claim, _ in draft.claims]
        may_need_a_pass = run.unused or any(
            why_false(context, run.state, each) or claimed_pile(run.state, each) for each in claims
        )
        assumed = self.omitted_pass(attempt.log, draft.line) if may_need_a_pass else None
        if assumed is None or len(candidate.drafts) > PASSES:
            return
        left_over = set(map(id, run.unused))
        own = [each for each in draft.outcomes if id(each) not in left_over]
        before = replace(
            draft,
            outcomes=own,
            claims=(),
            results=(),
            as_noted=draft.as_noted and replace(draft.as_noted, outcomes=_bare(own)),
        )
        after = replace(
            assumed,
            outcomes=run.unused,
            claims=draft.claims,
            cut_short=draft.cut_short,
            results=draft.results,
            as_noted=AsNoted(None, _bare(run.unused), assumed=True),
        )
        longer = replace(candidate, drafts=(*candidate.drafts[:-1], before, after))
        yield from self._with_passes_after(longer, self._pass(attempt.log, after))


def _values(call: Draw | Roll, state: Any) -> Iterable[str]:
    if isinstance(call, Roll):
        return map(str, range(1, min(call.sides, limits.CARDS) + 1))
    cards: Piles = state.cards
    return cards.candidates(call.pile) if cards.followed else (NO_CARD, *cards.kinds)


def _text_of(context: MatchContext, draft: Draft) -> str | None:
    return write_move(context, draft.move) if isinstance(draft.move, Move) else draft.move


def _bare(outcomes: Iterable[Placed]) -> tuple[Outcome, ...]:
    return tuple(each.outcome for each in outcomes)


# Cards that go by their printed names, such as "1" for "1+"


_MOST_SPELLINGS = 8


class Spelling(Struct, frozen=True):
    """A draft's move and outcomes, with a remark for each card that was taken for another."""

    move: Move | None
    outcomes: Sequence[Placed]
    remarks: tuple[str, ...]


def _spellings(printed: Mapping[str, str], draft: Draft, move: Move | None) -> Iterator[Spelling]:
    """The draft as it stands, and then with `1` for the card `1+` wherever a reveal follows it."""
    yield Spelling(move, draft.outcomes, ())
    if not printed:
        return
    last = {each.outcome.seat: place for place, each in enumerate(draft.outcomes) if not each.outcome.secret}
    places: list[int | str] = [
        place
        for place, each in enumerate(draft.outcomes)
        if not each.outcome.secret and each.outcome.value in printed and place < last[each.outcome.seat]
    ]
    if move is not None and draft.seat in last:
        places += [
            f.name for f in fields_of(type(move)) if f.kind == "card" and getattr(move, f.name) in printed
        ]
    for size in range(len(places), max(len(places) - _MOST_SPELLINGS, 0), -1):
        for chosen in islice(combinations(places, size), _MOST_SPELLINGS):
            yield _respelt(printed, draft, move, chosen)


def _respelt(printed: Mapping[str, str], draft: Draft, move: Any, places: Sequence[int | str]) -> Spelling:
    outcomes, remarks = list(draft.outcomes), []
    for place in places:
        if isinstance(place, str):
            card, line = getattr(move, place), draft.line
            move = replace(move, **{place: printed[card]})
        else:
            outcome, line = outcomes[place].outcome, outcomes[place].line
            card = str(outcome.value)
            outcomes[place] = Placed(replace(outcome, value=printed[card]), line)
        remarks.append(f"Line {line}: {quote(card)} is read as {quote(printed[card])}, as a reveal follows.")
    return Spelling(move, outcomes, tuple(dict.fromkeys(remarks)))
