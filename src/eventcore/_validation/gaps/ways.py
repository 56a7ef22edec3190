"""The ways to read one draft in one position."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove
from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD, AsNoted, Outcome
from eventcore._log.history import Position
from eventcore._play.judge import all_faults, can_stand, leaving_fault, seats_to_move
from eventcore._play.misdraws import play_as_noted
from eventcore._play.narration import outcome_lines
from eventcore._play.notation import fitting, is_partial, meanings, write_move
from eventcore._play.outcomes import Miss, Placed, Trial
from eventcore._records.drafts import DraftEntry
from eventcore._validation.budget import Budget
from eventcore._validation.claims import claimed_pile, why_false
from eventcore._validation.gaps.printed import spellings
from eventcore.game import Draw, Move, Piles, Roll
from eventcore.game._unfollowed import follows_cards

# The most passes that are assumed in a row, and the most reveals that are guessed for one move.
PASSES = 64
_GUESSES = 6

# A way's gravity is the number of its move's faults, if they can all stand. The lower one is preferred.
LEGAL, HALTS = 0, 9
# Of ways that halt, the nearest to a legal move is reported. One that breaks the game's rule number n has the
# nearness 2n, and a game lists first the rule about the kind of move. So a move of the right kind whose
# outcomes do not fit is nearer than one of the wrong kind, but not as near as one that breaks a later rule.
_NEAR_BUT_FOR_AN_OUTCOME = 1
_FAR = -2


class Way(Struct, frozen=True):
    """Drafts without a gap: the one that was read, and any passes that are assumed around it."""

    drafts: tuple[DraftEntry, ...]
    gravity: int = LEGAL
    nearness: int = 0
    """Of a way that halts: how near it is to a legal move."""
    move: str | None = None
    """The move in notation, if it was chosen for a gap."""
    remarks: tuple[str, ...] = ()
    """What else was assumed."""
    written: DraftEntry | None = None
    """The draft that it reads, where a round's drafts were put into another order."""
    miss: Miss | None = None
    """Of a way that halts for an outcome that is missing or impossible."""

    @property
    def is_due(self) -> bool:
        """Whether its move is of the kind that is asked for, legal or not."""
        return self.gravity < HALTS or self.nearness >= _NEAR_BUT_FOR_AN_OUTCOME


class Ways:
    """Each method spends a step of the budget on each move that it tries, and may raise OutOfSteps."""

    def __init__(self, context: MatchContext, budget: Budget, *, passes_omitted: bool) -> None:
        self._context = context
        self._game = context.game
        self.budget = budget
        self._passes_omitted = passes_omitted
        self._printed = self._game.printed_names(context.variant.initial) if self._game.printed_names else {}

    def to_read(self, position: Position, draft: DraftEntry) -> list[Way]:
        """Those that do not halt, the least faulty and plainest first; else the nearest."""
        if position.halted is not None or self._is_plain(position, draft):
            return [Way((draft,))]
        ways = list(self._after_passes(position, draft))
        if all(way.gravity >= HALTS for way in ways):
            return [max(ways, key=lambda way: way.nearness, default=Way((draft,), HALTS))]
        playable = (way for way in ways if way.gravity < HALTS)
        return sorted(playable, key=lambda way: (way.gravity, len(way.remarks)))

    def gravity(self, position: Position, draft: DraftEntry) -> int:
        """That of the best way without a pass before the draft."""
        return min((way.gravity for way in self.without_passes(position, draft)), default=HALTS)

    def outcomes_of(
        self, position: Position, seat: int | None, move: Move | None, noted: Sequence[Placed], *, guess: bool
    ) -> Iterator[tuple[Trial, list[Placed]]]:
        """Each way that the move can go, and the reveals that were guessed for it."""
        waiting: deque[list[Placed]] = deque([[]])
        while waiting:
            guesses = waiting.popleft()
            self.budget.spend(1)
            trial = play_as_noted(self._context, position.state, seat, move, [*noted, *guesses]).trial
            miss = trial.miss
            # Where cards are not followed, a player's missing reveal may mean that there was no card.
            if (
                miss
                and miss.asked
                and len(guesses) < _GUESSES
                and (guess or (miss.asked.seat == seat and not follows_cards(miss.state)))
            ):
                waiting += (
                    [*guesses, Placed(Outcome(miss.asked.seat, False, value), 0)]
                    for value in _values(miss.asked, miss.state)
                )
            elif not (miss and guesses):
                yield trial, guesses

    def _is_plain(self, position: Position, draft: DraftEntry) -> bool:
        """Whether the referee can take the draft as it is, which spares playing it twice."""
        if self._passes_omitted or not follows_cards(position.state):
            return False
        if self._printed and any(not each.outcome.secret for each in draft.outcomes):
            return False
        return draft.seat is None or draft.leaves or not self._moves(position, draft.seat, draft)[1]

    def _after_passes(self, position: Position, draft: DraftEntry) -> Iterator[Way]:
        passes: tuple[DraftEntry, ...] = ()
        while True:
            assumed = self.omitted_pass(position, draft.line)
            for way in self.without_passes(position, draft):
                # A move that is not even of the kind asked for is taken to come after this pass.
                too_early = assumed is not None and not way.is_due
                yield replace(way, drafts=passes + way.drafts, nearness=_FAR if too_early else way.nearness)
            if draft.seat is None or assumed is None or len(passes) >= PASSES:
                return
            passes += (assumed,)
            trial = self.play_pass(position, assumed)
            if trial.miss:
                yield Way((*passes, draft), HALTS, _NEAR_BUT_FOR_AN_OUTCOME)
                return
            position = replace(position, state=trial.state)

    def omitted_pass(self, position: Position, line: int) -> DraftEntry | None:
        """The pass that may have been left out here."""
        game, state, move = self._game, position.state, self._game.pass_move
        for seat in seats_to_move(self._context, position) if move is not None else ():
            unnoted = self._passes_omitted or (game.may_lapse and game.may_lapse(state, seat))
            if unnoted and move in game.legal_moves(state, seat):
                return DraftEntry(line, seat, move, as_noted=AsNoted(None, (), assumed=True))
        return None

    def play_pass(self, position: Position, assumed: DraftEntry) -> Trial:
        move = self._game.pass_move
        return next(self.outcomes_of(position, assumed.seat, move, assumed.outcomes, guess=False))[0]

    def without_passes(self, position: Position, draft: DraftEntry) -> Iterator[Way]:
        """The ways without a pass before the draft."""
        seat = draft.seat
        if draft.ruling:
            # Its claims may need passes. Whether those fit the position after the ruling is for the referee.
            yield from self._to_the_end(position, Way((draft,)), Trial(position.state, [], [], []))
        elif seat is not None and not draft.leaves:
            moves, is_gap = self._moves(position, seat, draft)
            for move in moves:
                yield from self._with_move(position, draft, move, is_gap=is_gap)
        elif seat is None or not leaving_fault(self._context, position, seat):
            yield from self._with_move(position, draft, None, is_gap=False)

    def _moves(self, position: Position, seat: int, draft: DraftEntry) -> tuple[Sequence[Move], bool]:
        """The moves that the draft may mean, and whether it is a gap."""
        context, state, text = self._context, position.state, draft.move
        if not isinstance(text, str):
            return [text] if text is not None else [], False
        try:
            moves = meanings(context, state, seat, text)
        except UnreadableMove:
            if not is_partial(text):
                return [], False
            legal = self._game.legal_moves(state, seat) if seats_to_move(context, position) else ()
            self.budget.spend(len(legal) // 10)
            if moves := list(fitting(context, text, legal)):
                return moves, True
            every = self._game.all_moves(context.variant.initial) if self._game.all_moves else ()
            self.budget.spend(len(every) // 10)
            return list(islice(fitting(context, text, every), limits.LISTED_MOVES)), True
        return moves, len(moves) > 1

    def _with_move(
        self, position: Position, draft: DraftEntry, typed: Move | None, *, is_gap: bool
    ) -> Iterator[Way]:
        context, seat = self._context, draft.seat
        for spelling in spellings(self._printed, draft, typed):
            move, outcomes, remarks = spelling.move, spelling.outcomes, spelling.remarks
            self.budget.spend(1)
            faults = [] if seat is None or move is None else all_faults(context, position, seat, move)
            text = write_move(context, move) if move is not None and (is_gap or remarks) else None
            noted = AsNoted(_text_of(context, draft), _plain(outcomes), assumed=True) if is_gap else None
            read = replace(
                draft, move=draft.move if text is None else move, outcomes=outcomes, as_noted=noted
            )
            way = Way((read,), len(faults), move=text if is_gap else None, remarks=remarks)
            if stop := next((fault for fault in faults if not can_stand(self._game, fault)), None):
                tests = 2 * self._game.rules.index(stop.rule) if stop.rule in self._game.rules else -1
                yield replace(way, gravity=HALTS, nearness=tests)
                continue
            for trial, guesses in self.outcomes_of(position, seat, move, outcomes, guess=is_gap):
                yield from self._to_the_end(position, self._guessing(way, guesses), trial)

    def _guessing(self, way: Way, guesses: Sequence[Placed]) -> Way:
        if not guesses:
            return way
        (draft,) = way.drafts
        noted = AsNoted(_text_of(self._context, draft), _plain(draft.outcomes), assumed=True)
        outcomes = [*draft.outcomes, *(replace(each, line=draft.line) for each in guesses)]
        told = "; ".join(outcome_lines(self._context.names, _plain(guesses)))
        remark = f"Line {draft.line}: a reveal was not noted, and this is assumed: {told}."
        drafts = (replace(draft, outcomes=outcomes, as_noted=draft.as_noted or noted),)
        return replace(way, drafts=drafts, remarks=(*way.remarks, remark))

    def _to_the_end(self, position: Position, way: Way, trial: Trial) -> Iterator[Way]:
        """The way whose last draft went so, also with any passes that its outcomes or claims need."""
        draft = way.drafts[-1]
        if trial.miss:
            nearness = 2 * len(self._game.rules) if trial.miss.impossible else _NEAR_BUT_FOR_AN_OUTCOME
            yield replace(way, gravity=HALTS, nearness=nearness, miss=trial.miss)
            return
        position = replace(position, state=trial.state)
        yield replace(way, gravity=HALTS, nearness=_NEAR_BUT_FOR_AN_OUTCOME) if trial.unused else way
        false = any(why_false(self._context, trial.state, claim) for claim, _ in draft.claims)
        about_cards = any(claimed_pile(trial.state, claim) for claim, _ in draft.claims)
        assumed = self.omitted_pass(position, draft.line) if trial.unused or false or about_cards else None
        if assumed is None or len(way.drafts) > PASSES:
            return
        rest = set(map(id, trial.unused))
        own = [each for each in draft.outcomes if id(each) not in rest]
        before = replace(
            draft,
            outcomes=own,
            claims=[],
            results=(),
            as_noted=draft.as_noted and replace(draft.as_noted, outcomes=_plain(own)),
        )
        after = replace(
            assumed,
            outcomes=trial.unused,
            claims=draft.claims,
            cut_short=draft.cut_short,
            results=draft.results,
            as_noted=AsNoted(None, _plain(trial.unused), assumed=True),
        )
        way = replace(way, drafts=(*way.drafts[:-1], before, after))
        yield from self._to_the_end(position, way, self.play_pass(position, after))


def _values(step: Draw | Roll, state: Any) -> Iterable[str]:
    if isinstance(step, Roll):
        return map(str, range(1, min(step.sides, limits.CARDS) + 1))
    cards: Piles = state.cards
    return cards.candidates(step.pile) if cards.followed else (NO_CARD, *cards.kinds)


def _text_of(context: MatchContext, draft: DraftEntry) -> str | None:
    return write_move(context, draft.move) if isinstance(draft.move, Move) else draft.move


def _plain(outcomes: Iterable[Placed]) -> tuple[Outcome, ...]:
    return tuple(each.outcome for each in outcomes)
