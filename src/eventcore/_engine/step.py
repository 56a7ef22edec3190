"""`step`: judges a draft, and makes it the next entry of a log. It finds each fault that needs no deduction.

Play, validation and the search for gaps differ only in their drafts, in their source of chance, and in what
they do with the faults. `shortcut.py` is the fast path for simple legal moves.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import EventcoreError, RulingError, UnreadableMove
from eventcore._base.text import quote, words
from eventcore._engine.chance import ChanceSource, Miss, Run, Unnoted
from eventcore._engine.claims import why_false
from eventcore._engine.drafts import Draft
from eventcore._engine.legality import can_stand, leaving_refusal, move_refusal, seats_to_move, turn_refusal
from eventcore._engine.logged import first_false_event
from eventcore._engine.notation import check_notation, read_move, write_move
from eventcore._engine.noted import ANY_SEAT
from eventcore._engine.outcomes import spelt_outcome
from eventcore._engine.said import Turn, Unclear, false_checks, why_not_so
from eventcore._log.context import MatchContext
from eventcore._log.entries import AsNoted, Check, Entry, Ruling, Written
from eventcore._log.fold import Position, fold, shown
from eventcore._log.history import Log
from eventcore._log.kinds import check_events, check_form
from eventcore._log.rulings import check_ruling
from eventcore._log.views import check_viewer
from eventcore.game import Move, Refusal, Rule
from eventcore.game._rules import CLAIM, DRAW, EVENTS, LEAVING, SEEDED_DRAW

_NOT_PLAYED = "The log keeps this as a move that could not be played, though the rules allow it."
_STOPS_UNSEEN = "Play stops here, for a fault at or before this move that this view cannot see."


class Misfit(UnreadableMove):
    """An outcome is `missing`, or else the rules do not call for it. Under other options it might fit."""

    def __init__(
        self, cause: str, *, missing: bool, advice: str = "", unnoted: Unnoted | None = None
    ) -> None:
        super().__init__(f"{cause} {advice}".rstrip())
        self.cause, self.missing, self.unnoted = cause, missing, unnoted


class Fault(Struct, frozen=True):
    """A rule that the draft breaks, or an error if it cannot be understood. `seat` is the one to blame."""

    line: int
    cause: Refusal | EventcoreError
    seat: int | None = None
    can_stand: bool = False
    standing: tuple[str, str] | None = None

    @property
    def is_damage(self) -> bool:
        """Whether it is a fault of the file and not of the play, so that nothing after it can be judged."""
        return not isinstance(self.cause, Refusal) or self.cause.rule in (LEAVING, SEEDED_DRAW)

    @property
    def is_of_the_move(self) -> bool:
        """Whether the move or the leaving itself is refused, and not what came with it."""
        return (
            self.seat is not None and isinstance(self.cause, Refusal) and self.cause.rule not in (DRAW, CLAIM)
        )


def step(log: Log, draft: Draft, chance: ChanceSource) -> tuple[Log, Sequence[Fault], Run | None]:
    """The log after the draft, its faults in the order in which they arise, and the run of its move.

    A fault that can stand is taken as played. One that cannot halts the game: this entry and all that follow
    are kept as written, until a rewind takes them back. A draft that cannot be understood adds no entry.
    """
    context, position, entry = log.context, log.position, draft.logged
    faults: list[Fault] = []
    try:
        if entry is not None:
            check_form(context, entry)
            if context.is_view:
                check_viewer(context, entry)
        if draft.ruling:
            return _with_ruling(log, draft, draft.ruling, faults), faults, None
        if position.halted is not None:
            return _unplayed(log, draft, faults), faults, None
        move = _judged(context, position, draft, faults)
        if faults and not faults[-1].can_stand:
            return _unplayed(log, draft, faults), faults, None
        run = chance(context, position, draft, move)
        if entry is not None and run.miss is None and (entry.written or run.events != entry.events):
            run.miss = (
                _not_played(context) if entry.written else first_false_event(context, position, run, entry)
            )
        if run.miss or run.misdraw or run.unused:
            faults += _faults_of_chance(context, draft, run)
            if run.miss:
                return _unplayed(log, draft, faults), faults, run
        turn = (
            Turn(position.state, draft.seat, move, run.state, run.events)
            if draft.said or draft.claims
            else None
        )
        if turn and draft.said:
            run.false_checks = false_checks(context, turn, draft.said)
            draft = replace(draft, claims=(*draft.claims, *run.false_checks))
    except (UnreadableMove, RulingError) as error:
        return log, [*faults, Fault(error.line if isinstance(error, Unclear) else draft.line, error)], None

    position = Position(run.state, run.draws, position.ending, None, position.take_back, position.left)
    if entry is None:
        entry = draft.as_entry(log.version + 1, move, run.events)
        if not run.as_noted or type(draft.move) is str:
            entry = _with_what_was_noted(log, draft, run, entry)
    if draft.leaves and draft.seat is not None:
        position = position.without(draft.seat, context.variant.players)
    if turn:
        position = _after_claims(context, position, draft, entry.n, faults)
        for claim, line in draft.claims:
            if found := isinstance(claim, Check) and why_not_so(context, turn, claim):
                faults.append(Fault(line, _refusal(CLAIM, found[0]), found[1], can_stand=True))
    return log.add(entry, position), faults, run


def _judged(context: MatchContext, position: Position, draft: Draft, faults: list[Fault]) -> Move | None:
    """The draft's move as a value, if it has one. Each refusal is added to `faults`. Raises UnreadableMove.

    The turn comes first, because what a move's words mean may depend on the position.
    """
    seat, move, state = draft.seat, draft.move, position.state
    if seat is None:
        return None
    if draft.may_be_no_move:
        # Words that are no move accuse nobody, even of a move out of turn.
        check_words(context, draft, state)
    if draft.leaves:
        refusal = leaving_refusal(context, position, seat)
    elif move is None and draft.logged:
        # A view does not have the words of another's move, in a game with secret moves.
        faults.append(Fault(draft.line, _refusal(EVENTS, _not_played(context))))
        return None
    else:
        refusal = turn_refusal(context, position, seat, move)
    if refusal:
        faults.append(Fault(draft.line, refusal, seat, can_stand(context.game, refusal)))
    if draft.leaves:
        return None
    if faults and not faults[-1].can_stand:
        return _if_it_can_stand(context, position, draft, faults)
    is_read = draft.logged is not None and move is draft.logged.move
    known: Move = move if is_read else read_move(context, state, seat, move)
    if refusal := move_refusal(context, state, seat, known):
        faults.append(Fault(draft.line, refusal, seat, refusal.rule.can_stand))
        if not refusal.rule.can_stand:
            _if_it_can_stand(context, position, draft, faults)
    return known


def _if_it_can_stand(
    context: MatchContext, position: Position, draft: Draft, faults: list[Fault]
) -> Move | None:
    """The move, if the game has a state in which it would be due. Its last fault then can stand."""
    seat, as_if_due = draft.seat or 0, context.game.as_if_due
    if as_if_due is None or draft.halts or seat in position.left or not seats_to_move(context, position):
        return None
    try:
        move = read_move(context, position.state, seat, draft.move)
    except UnreadableMove:
        return None
    if (state := as_if_due(position.state, seat, move)) is None:
        return None
    refusal = move_refusal(context, state, seat, move)
    if refusal and not refusal.rule.can_stand:
        return None
    faults[-1] = replace(faults[-1], can_stand=True)
    faults += [Fault(draft.line, refusal, seat, can_stand=True)] if refusal else []
    return move


def check_words(context: MatchContext, draft: Draft, state: object = None) -> None:
    """Raises UnreadableMove if the draft's words are no move in that state, by default the opening one."""
    if draft.seat is not None and isinstance(draft.move, str):
        check_notation(context, draft.seat, draft.move, state)


def _faults_of_chance(context: MatchContext, draft: Draft, run: Run) -> Iterator[Fault]:
    miss, misdraw = run.miss, run.misdraw
    # A misdraw counts only if its move is played, which in a log it has been already.
    if misdraw and (not miss or (draft.logged and not draft.logged.written)):
        yield Fault(misdraw.line, _refusal(DRAW, misdraw.message), misdraw.seat, can_stand=True)
    if miss:
        cause = (
            _refusal(miss.rule, miss)
            if miss.rule
            else Misfit(str(miss), missing=True, advice=miss.advice, unnoted=miss.unnoted)
        )
        yield Fault(miss.line or draft.line, cause)
        return
    for line, outcome in {each.line: each.outcome for each in reversed(run.unused)}.items():
        who = "anybody" if outcome.seat == ANY_SEAT else context.names[outcome.seat]
        what = f"{outcome.verb.removesuffix('s')} {quote(spelt_outcome(outcome))}"
        yield Fault(line, Misfit(f"The rules do not call for {who} to {what} here.", missing=False))


def _after_claims(
    context: MatchContext, position: Position, draft: Draft, n: int, faults: list[Fault]
) -> Position:
    """A false `check` can stand. A false `shows` cannot, as the cards are then not where we think."""
    for claim, line in draft.claims:
        if cause := why_false(context, position.state, claim):
            if not isinstance(claim, Check):
                faults.append(Fault(line, _refusal(CLAIM, cause)))
                return position.halted_at(n)
            standing = None if isinstance(claim.value, tuple) else (context.names[claim.seat], claim.fact)
            faults.append(Fault(line, _refusal(CLAIM, cause), can_stand=True, standing=standing))
        elif not isinstance(claim, Check):
            position = replace(position, state=shown(position.state, claim))
    return position


def _with_ruling(log: Log, draft: Draft, ruling: Ruling, faults: list[Fault]) -> Log:
    """Raises RulingError."""
    check_ruling(log, ruling)
    entry = draft.logged or draft.as_entry(log.version + 1)
    position = fold(log.context, log.start_of(ruling), replace(entry, claims=()))
    if position.halted is None:
        position = _after_claims(log.context.after(entry), position, draft, entry.n, faults)
    return log.add(entry, position)


def _unplayed(log: Log, draft: Draft, faults: Sequence[Fault]) -> Log:
    """The log halted, with the draft as it was written. Raises UnreadableMove if that names nothing real."""
    context, entry = log.context, draft.logged
    if faults and faults[-1].is_damage:
        return log
    if entry is not None:
        check_events(context, entry)
    else:
        if not faults:
            check_words(context, draft)
        text = draft.move
        if not (text is None or isinstance(text, str)):
            text = write_move(context, read_move(context, log.position.state, draft.seat or 0, text))
        written = Written(text, tuple(each.outcome for each in draft.outcomes))
        entry = replace(draft.as_entry(log.version + 1), written=written)
    return log.add(entry, fold(context, log.position.halted_at(entry.n), entry))


def _with_what_was_noted(log: Log, draft: Draft, run: Run, entry: Entry) -> Entry:
    """The entry with those of the notes that its move and events do not tell."""
    if not run.as_noted:
        noted = draft.as_noted or AsNoted(None, tuple(each.outcome for each in draft.outcomes))
        entry = replace(entry, as_noted=replace(noted, misdrawn=run.misdraw is not None))
    text, is_assumed = draft.move, log.context.assumed or log.first_gap is not None
    is_from_a_record = draft.line > 0
    if is_assumed and is_from_a_record and isinstance(text, str) and entry.move is not None:
        # The rest of a short form, such as "to 12" after "4", was worked out from what is only assumed.
        full = write_move(log.context, entry.move)
        if text != full and len(words(text)) < len(words(full)):
            entry = replace(entry, typed=text)
    return entry


def _not_played(context: MatchContext) -> Miss:
    return Miss(_STOPS_UNSEEN if context.is_view else _NOT_PLAYED, EVENTS)


def _refusal(rule: Rule, message: object) -> Refusal:
    return Refusal(rule, {}, str(message))
