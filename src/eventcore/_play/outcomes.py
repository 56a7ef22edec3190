"""Plays a move with chance taken from what was written down, in place of a seed."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import is_number, quote, spell
from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD, Entry, Outcome
from eventcore._play.drivers import run_guided, steps_of
from eventcore._play.showing import completed, peeker, shows_cards
from eventcore.game import Chance, Draw, Event, Move, NoSuchCard, Roll
from eventcore.game._messages import Field, fields_of, is_secret, items_of, outcome_of
from eventcore.game._places import drawn_from

# The seat of an outcome that answers whichever call for chance comes next.
ANY_SEAT = -1


class Placed(Struct, frozen=True, gc=False):
    """An outcome, and the line on which it stands."""

    outcome: Outcome
    line: int


class Miss(Exception):
    """The outcomes do not do. Either one is `impossible`, or the rules need one that is not there.

    Its text is the `cause`, and then any advice on what to write.
    """

    def __init__(self, cause: str, line: int | None = None, *, impossible: bool, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}".rstrip())
        self.cause = cause
        self.line = line
        self.impossible = impossible
        self.asked: Draw | Roll | None = None
        """The call for chance that has no outcome, if that is the trouble."""
        self.state: Any = None
        """The state in which it was made."""


class Trial(Struct):
    """How far a move got. `lines` has the line of each chance event, or None where nothing was written."""

    state: Any
    events: list[Event]
    lines: list[int | None]
    unused: list[Placed]
    miss: Miss | None = None
    skipped: list[Placed] = msgspec.field(default_factory=list)
    """The draws for which the notes say that no card came."""
    shown_at: dict[int, int] = msgspec.field(default_factory=dict)
    """For the index of an event that shows a secret, the line that tells it."""


def run_as_written(
    context: MatchContext, state: Any, seat: int | None, move: Move | None, outcomes: Sequence[Placed]
) -> Trial:
    """Runs a move or the set-up. A miss is put at the first line by which the outcomes are impossible.

    Outcomes may be written in any order of names, so that need not be the line at which the run stops.
    The trial of a miss holds what the lines before that one tell.
    """
    trial = run_with_outcomes(context, state, seat, move, outcomes)
    if not (trial.miss and trial.miss.impossible and trial.miss.line):
        return trial

    def up_to(last: int) -> Trial:
        known = [
            _unseen(each) if each.outcome.secret and each.outcome.value and each.line > last else each
            for each in outcomes
        ]
        return run_with_outcomes(context, state, seat, move, known)

    def fails_by(last: int) -> bool:
        miss = up_to(last).miss
        return bool(miss and miss.impossible and miss.line and miss.line <= last)

    lines = sorted({each.line for each in outcomes})
    first = lines[bisect_left(lines, True, key=fails_by)]
    return replace(up_to(first - 1), miss=Miss(str(up_to(first).miss), first, impossible=True))


def _unseen(placed: Placed) -> Placed:
    return Placed(replace(placed.outcome, value=None), placed.line)


def run_with_outcomes(
    context: MatchContext,
    state: Any,
    seat: int | None,
    move: Move | None,
    outcomes: Sequence[Placed],
    *,
    either_verb: bool = False,
) -> Trial:
    """Runs a move or the set-up once. With `either_verb`, a written draw also answers for a reveal."""
    notes = _Notes(context, state, seat, move, outcomes, either_verb=either_verb)
    trial = notes.trial
    try:
        steps = steps_of(context, state, seat, move)
        trial.state = run_guided(context.variant.reducers, steps, state, notes.guide, trial.events)
    except NoSuchCard as error:
        trial.miss = Miss(
            no_such_card(context, error), trial.shown_at.get(len(trial.events)), impossible=True
        )
    except Miss as miss:
        trial.miss = miss
    trial.unused = sorted((each for queue in notes.queues.values() for each in queue), key=lambda p: p.line)
    wrong = next(filter(notes.contradicted.__contains__, trial.unused), None)
    if wrong and not (trial.miss and trial.miss.impossible):
        # This does not name the right card, which may be a secret still.
        cause = f"By the cards that were seen earlier, {quote(wrong.outcome.value)} cannot be shown here."
        trial.miss = Miss(cause, wrong.line, impossible=True)
    return trial


class _Notes:
    """Answers the steps of one move from its outcomes, which wait in a queue for each seat and verb."""

    def __init__(
        self,
        context: MatchContext,
        state: Any,
        seat: int | None,
        move: Move | None,
        outcomes: Sequence[Placed],
        *,
        either_verb: bool,
    ) -> None:
        self._context, self._seat, self._move = context, seat, move
        self._outcomes, self._either_verb = outcomes, either_verb
        self.trial = Trial(state, [], [], [])
        self.contradicted: list[Placed] = []
        """Outcomes that are not the card which was shown. Each is false, unless a later step takes it."""
        self.queues: dict[tuple[int, str], deque[Placed]] = defaultdict(deque)
        for placed in outcomes:
            self.queues[placed.outcome.seat, placed.outcome.verb].append(placed)

    def guide(self, state: Any, step: Event | Draw | Roll) -> Event | None:
        if not isinstance(step, Event):
            return self._chance(state, step)
        for field in fields_of(type(step)):
            if field.disclosed:
                step = self._show(state, step, field, getattr(step, "seat", self._seat or 0), "reveals")
            # Where outcomes have no verb, they are for a peek only if the game says that it is one.
            elif field.seen_by is not None and (not self._either_verb or shows_cards(self._context, step)):
                who = peeker(step, field, self._seat, self._move)
                step = step if who is None else self._show(state, step, field, who, "sees")
        return step

    def _queue(self, who: int, verb: str) -> deque[Placed]:
        return self.queues[who, "draws" if self._either_verb else verb] or self.queues[ANY_SEAT, "draws"]

    def _show(self, state: Any, event: Event, field: Field, who: int, verb: str) -> Event:
        """The event with what was written of its secret. Only a reveal that is not known must be written."""
        queue, known = self._queue(who, verb), getattr(event, field.name)
        ends = (NO_CARD, None) if field.disclosed else (NO_CARD,)
        written = [*takewhile(lambda value: value not in ends, (each.outcome.value for each in queue))]
        value, taken = completed(self._context, state, event, field, written)
        if field.kind == "card" and taken < min(len(written), len(items_of(known))):
            self.contradicted.append(queue[taken])
        if line := max((queue.popleft().line for _ in range(taken)), default=None):
            self.trial.shown_at[len(self.trial.events)] = line
        if value == known and not (known is None and field.disclosed):
            return event
        with suppress(UnreadableMove):
            if value is not None:
                return self._context.variant.well_formed(replace(event, **{field.name: value}), blanks=True)
        advice = f"Write it as '{self._context.terms.label(who)} {verb} {field.name.upper()}'."
        raise Miss("The rules disclose a secret here.", line, impossible=False, advice=advice)

    def _chance(self, state: Any, step: Draw | Roll) -> Event | None:
        context, secret = self._context, is_secret(step.event)
        queue = self._queue(step.seat, "draws" if secret else "reveals")
        if queue and queue[0].outcome.value == NO_CARD and isinstance(step, Draw):
            self.trial.skipped.append(placed := queue.popleft())
            if state.cards.followed:
                cause = f"A card is left in {step.pile.describe(context.names)}."
                raise Miss(cause, placed.line, impossible=not secret)
            return None
        value, line = _next(queue)
        if value is None and not secret:
            miss = _missing(context, step, self._outcomes, line)
            miss.asked, miss.state = step, state
            raise miss
        known = int(value) if value and isinstance(step, Roll) and is_number(value) else value
        if why := why_impossible(context, state, step, known):
            raise Miss(why, line, impossible=True)
        self.trial.lines.append(line)
        return step.event(step.seat, known)  # type: ignore[call-arg]


def _next(queue: deque[Placed]) -> tuple[str | None, int | None]:
    """Takes the next value and its line, if there is one."""
    return (queue[0].outcome.value, queue.popleft().line) if queue else (None, None)


def _missing(context: MatchContext, step: Draw | Roll, outcomes: Sequence[Placed], line: int | None) -> Miss:
    name, what = context.terms.label(step.seat), "card" if isinstance(step, Draw) else "number"
    verbs = {p.outcome.verb for p in outcomes if p.outcome.seat == step.seat}
    which, slip = "one more" if "reveals" in verbs else "a", ", not with 'draws'" * (verbs == {"draws"})
    advice = f"Write it as '{name} reveals {what.upper()}'{slip}."
    return Miss(f"The rules reveal {which} {what} for {name} here.", line, impossible=False, advice=advice)


def outcomes_of(entry: Entry) -> list[Outcome]:
    """What a record writes down for an entry: the outcomes of chance, and the secrets that it shows."""
    if noted := entry.as_noted or entry.written:
        return list(noted.outcomes)
    outcomes = []
    for event in entry.events:
        if isinstance(event, Chance):
            value = outcome_of(event)
            outcomes.append(
                Outcome(event.seat, is_secret(type(event)), None if value is None else str(value))
            )
        kind: Any = type(event)
        for field in fields_of(kind):
            values = items_of(getattr(event, field.name))
            if (who := peeker(event, field, entry.seat, entry.move)) is not None:
                outcomes += [Outcome(who, True, _as_written(each), peek=True) for each in values]
            elif field.disclosed:
                who = getattr(event, "seat", entry.seat or 0)
                known = takewhile(lambda each: type(each) in (int, str), values)
                outcomes += [Outcome(who, False, str(each)) for each in known]
    # A peek that the writer did not share is worth a line only to keep the place of one that they did.
    shared = {each.seat for each in outcomes if each.peek and each.value}
    return [each for each in outcomes if not each.peek or each.seat in shared]


def without_unseen_draws(entry: Entry) -> list[Outcome]:
    """The entry's outcomes, less the draws that only the rules told of, as no card of them was noted.

    Under another option, or with a gap filled otherwise, those might not be due.
    """
    outcomes = outcomes_of(entry)
    if entry.as_noted or entry.written:
        return outcomes
    seen = {(each.seat, each.verb) for each in outcomes if each.value is not None}
    return [each for each in outcomes if (each.seat, each.verb) in seen]


def _as_written(value: object) -> str | None:
    return value if isinstance(value, str) else str(value) if is_number(str(value)) else None


def why_impossible(context: MatchContext, state: Any, step: Draw | Roll, value: object) -> str | None:
    """Why chance cannot have given this value, if it cannot. None is unseen, and always possible."""
    if value is None:
        return None
    if isinstance(step, Roll):
        fits = isinstance(value, int) and 1 <= value <= step.sides
        return None if fits else f"The die shows 1 to {step.sides}, and never {quote(value)}."
    pile = drawn_from(state.cards, step.pile)
    if value in context.variant.names["card"] and state.cards.may_hold(pile, value):
        return None
    return no_such_card(context, NoSuchCard(pile, str(value)))


def no_such_card(context: MatchContext, error: NoSuchCard) -> str:
    card = "card" if error.card is None else quote(error.card)
    return f"No {card} can be {'at' if error.pile.place else 'left in'} {error.pile.describe(context.names)}."


def not_called_for(context: MatchContext, outcome: Outcome) -> str:
    what = f"{outcome.verb.removesuffix('s')} {quote(spelt_outcome(outcome))}"
    who = "anybody" if outcome.seat == ANY_SEAT else context.names[outcome.seat]
    return f"The rules do not call for {who} to {what} here."


def spelt_outcome(outcome: Outcome) -> str:
    """The value as a record writes it."""
    return "none" if outcome.value == NO_CARD else spell(outcome.value)
