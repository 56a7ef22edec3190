"""Chance from what was noted at a table: the outcomes in a record, or those that a caller passes."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import filterfalse, takewhile
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove
from eventcore._base.text import is_number, quote
from eventcore._engine.chance import Misdraw, Miss, Run, Unnoted, drive, why_impossible
from eventcore._engine.drafts import Draft, Placed
from eventcore._engine.outcomes import completed, peekers, revealer, shows_cards
from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD
from eventcore._log.fold import Position
from eventcore.game import Chance, Draw, Event, Move, Roll
from eventcore.game._defaults import piles_of
from eventcore.game._messages import Field, fields_of, is_secret, items_of
from eventcore.game._rules import DRAW
from eventcore.game._unfollowed import follows_cards, losing_track

# The seat of an outcome that answers whichever call for chance comes next.
ANY_SEAT = -1
# More surplus draws than this are taken for a fault of the file, and not for a player's misdraw.
_MOST_SURPLUS_DRAWS = 100


def from_caller(context: MatchContext, position: Position, draft: Draft, move: Move | None) -> Run:
    """A caller gives bare values, so each answers for a draw or a reveal, whichever comes."""
    return _Notes(context, draft, move, draft.outcomes, either_verb=True).run(position)


def from_notes(context: MatchContext, position: Position, draft: Draft, move: Move | None) -> Run:
    """A secret draw that was not noted stays unseen. After a misdraw, the cards are no longer followed."""
    if not draft.outcomes:
        return _Notes(context, draft, move, ()).run(position)
    run = _up_to_the_first_false_line(context, position, draft, move)
    if not (run.unused or run.skipped) or piles_of(position.state) is None:
        return run
    kept_track = follows_cards(position.state)
    if misdraw := _misdraw(context, run):
        position, kept_track = replace(position, state=losing_track(position.state)), False
        run = _up_to_the_first_false_line(context, position, draft, move)
    # Two kinds of surplus draw are no fault: "draws none", and any draw once cards are not followed, as it
    # is then unknown who had to draw. In the second case the entry keeps them, since its events do not.
    harmless = {
        each
        for each in run.unused
        if each.outcome.verb == "draws" and (each.outcome.value == NO_CARD or not follows_cards(run.state))
    }
    return replace(
        run,
        unused=list(filterfalse(harmless.__contains__, run.unused)),
        misdraw=misdraw,
        as_noted=kept_track or not (harmless or run.skipped or misdraw),
    )


def _up_to_the_first_false_line(
    context: MatchContext, position: Position, draft: Draft, move: Move | None
) -> Run:
    """The run. If an outcome is impossible, its miss names the first line that makes the notes impossible.

    Outcomes may be written in any order of names, so that need not be the line at which the run stopped.
    The run that is returned has only the secret draws that stand above that line.
    """
    run = _Notes(context, draft, move, draft.outcomes).run(position)
    if not (run.miss and run.miss.rule and run.miss.line):
        return run

    def up_to(last: int) -> Run:
        known = [
            Placed(replace(each.outcome, value=None), each.line)
            if each.outcome.secret and each.outcome.value and each.line > last
            else each
            for each in draft.outcomes
        ]
        return _Notes(context, draft, move, known).run(position)

    def fails_by(last: int) -> bool:
        miss = up_to(last).miss
        return bool(miss and miss.rule and miss.line and miss.line <= last)

    lines = sorted({each.line for each in draft.outcomes})
    first = lines[bisect_left(lines, True, key=fails_by)]
    return replace(up_to(first - 1), miss=Miss(str(up_to(first).miss), DRAW, first))


def _misdraw(context: MatchContext, run: Run) -> Misdraw | None:
    if missed := next((each for each in run.skipped if each.outcome.secret), None):
        seat = missed.outcome.seat
        return Misdraw(
            seat, missed.line, f"{context.names[seat]} draws no card where the rules call for one."
        )
    if run.miss:
        return None
    due = Counter(
        event.seat
        for event in run.events
        if isinstance(event, Chance) and is_secret(type(event)) and fields_of(type(event))[1].kind == "card"
    )
    # A draw by a seat that has none to make is more likely a line in the wrong place, so it is no accusation.
    surplus = [
        each
        for each in run.unused
        if each.outcome.verb == "draws" and each.outcome.value != NO_CARD and due[each.outcome.seat]
    ]
    if not surplus or len(surplus) > _MOST_SURPLUS_DRAWS:
        return None
    seat = surplus[0].outcome.seat
    drawn = due[seat] + sum(each.outcome.seat == seat for each in surplus)
    message = f"{context.names[seat]} draws {drawn} cards where the rules call for {due[seat]}."
    return Misdraw(seat, surplus[0].line, message)


class _Notes:
    """Answers one run of a move from its outcomes, which wait in a queue for each seat and verb."""

    def __init__(
        self,
        context: MatchContext,
        draft: Draft,
        move: Move | None,
        outcomes: Sequence[Placed],
        either_verb: bool = False,
    ) -> None:
        self._context, self._draft, self._move, self._outcomes = context, draft, move, outcomes
        self._either_verb = either_verb
        self._skipped: list[Placed] = []
        self._contradicted: list[Placed] = []
        """Outcomes that are not the card which was shown. Each is false, unless a later step takes it."""
        self._lines: list[int | None] = []
        self._shown_at: dict[int, int] = {}
        self._events = 0
        self._queues: defaultdict[tuple[int, str], deque[Placed]] = defaultdict(deque)
        for placed in outcomes:
            self._queues[placed.outcome.seat, placed.outcome.verb].append(placed)

    def run(self, position: Position) -> Run:
        seat, move, state = self._draft.seat, self._move, position.state
        run = Run(
            move, *drive(self._context, state, seat, move, position.draws, self._answer, self._complete)
        )
        run.lines, run.shown_at = self._lines, self._shown_at
        if not self._outcomes:
            return run
        run.skipped = self._skipped
        run.unused = sorted(
            (each for queue in self._queues.values() for each in queue), key=attrgetter("line")
        )
        if run.miss and run.miss.rule:
            run.miss.line = run.miss.line or self._shown_at.get(len(run.events))
        elif wrong := next(filter(self._contradicted.__contains__, run.unused), None):
            # This does not name the right card, which may be a secret still.
            cause = f"By the cards that were seen earlier, {quote(wrong.outcome.value)} cannot be shown here."
            run.miss = Miss(cause, DRAW, wrong.line)
        return run

    def _queue(self, who: int, verb: str) -> deque[Placed]:
        return self._queues[who, "draws" if self._either_verb else verb] or self._queues[ANY_SEAT, "draws"]

    def _answer(self, state: Any, call: Draw | Roll) -> tuple[Any, ...] | None:
        secret = is_secret(call.event)
        queue = self._queue(call.seat, "draws" if secret else "reveals")
        value = line = None
        if queue:
            placed = queue.popleft()
            value, line = placed.outcome.value, placed.line
        if value == NO_CARD and type(call) is Draw:
            self._skipped.append(placed)
            if state.cards.followed:
                left = f"A card is left in {call.pile.describe(self._context.names)}."
                raise Miss(left, None if secret else DRAW, line)
            return None
        if value is None and not secret:
            raise self._missing_reveal(call, line)
        known = int(value) if type(call) is Roll and value and is_number(value) else value
        if cause := why_impossible(self._context, state, call, known):
            raise Miss(cause, DRAW, line)
        self._lines.append(line)
        self._events += 1
        return call.event, call.seat, known

    def _missing_reveal(self, call: Draw | Roll, line: int | None) -> Miss:
        name, what = self._context.terms.label(call.seat), "card" if isinstance(call, Draw) else "number"
        verbs = {each.outcome.verb for each in self._outcomes if each.outcome.seat == call.seat}
        which, slip = "one more" if "reveals" in verbs else "a", ", not with 'draws'" * (verbs == {"draws"})
        advice = f"Write it as '{name} reveals {what.upper()}'{slip}."
        if isinstance(call, Draw):
            values = self._context.variant.names["card"]
        else:
            values = tuple(map(str, range(1, call.sides + 1))) if call.sides <= limits.CARDS else ()
        cause = f"The rules reveal {which} {what} for {name} here."
        unnoted = Unnoted(call.seat, self._context.names[call.seat], "reveals", values)
        return Miss(cause, None, line, advice=advice, asked=call, unnoted=unnoted)

    def _complete(self, state: Any, event: Event) -> Event:
        seat = self._draft.seat
        for field in fields_of(type(event)) if type(event) in self._context.variant.secretive else ():
            if field.disclosed:
                event = self._show(state, event, field, revealer(event, seat), "reveals")
            elif field.seen_by is not None and (not self._either_verb or self._is_a_peek(event, field)):
                noted = (who for who in peekers(event, field, seat, self._move) if self._queue(who, "sees"))
                if (who := next(noted, None)) is not None:
                    event = self._show(state, event, field, who, "sees")
        self._events += 1
        return event

    def _is_a_peek(self, event: Event, field: Field) -> bool:
        """Outcomes without a verb go only to a declared peek, at a card that the move does not name."""
        known = getattr(event, field.name)
        is_named = known is not None and known == getattr(self._move, field.name, None)
        return shows_cards(self._context, event) and not is_named

    def _show(self, state: Any, event: Event, field: Field, who: int, verb: str) -> Event:
        """The event with what was written of its secret. Only a reveal that is not known must be written."""
        queue, known = self._queue(who, verb), getattr(event, field.name)
        if field.many and known in (None, ()) and queue and queue[0].outcome.value == NO_CARD:
            self._shown_at[self._events] = queue.popleft().line
            return replace(event, **{field.name: ()})
        ends = (NO_CARD, None) if field.disclosed else (NO_CARD,)
        written = [*takewhile(lambda value: value not in ends, (each.outcome.value for each in queue))]
        value, taken = completed(self._context, state, event, field, written)
        if field.kind == "card" and taken < min(len(written), len(items_of(known))):
            self._contradicted.append(queue[taken])
        if line := max((queue.popleft().line for _ in range(taken)), default=None):
            self._shown_at[self._events] = line
        if value == known and not (known is None and field.disclosed):
            return event
        with suppress(UnreadableMove):
            if value is not None:
                return self._context.variant.well_formed(replace(event, **{field.name: value}), blanks=True)
        advice = f"Write it as '{self._context.terms.label(who)} {verb} {field.name.upper()}'."
        values = self._context.variant.names.get(field.kind or "", ())
        unnoted = Unnoted(who, self._context.names[who], verb, values)
        raise Miss("The rules disclose a secret here.", None, line, advice=advice, unnoted=unnoted)
