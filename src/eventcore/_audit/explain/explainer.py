"""Puts an explanation together."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from eventcore._audit.deduction import deduce
from eventcore._audit.explain.parts import Explanation
from eventcore._audit.explain.readings import readings
from eventcore._audit.explain.rehearsal import rehearse
from eventcore._audit.explain.secrets import consequence, holdings, may_be_made, rests_on_unseen
from eventcore._audit.findings import Finding, invalid_log
from eventcore._audit.hearing import Hearing, excused, hear, path_of
from eventcore._audit.referee import Noted, Referee
from eventcore._errors import AmbiguousMove, UnreadableMove, UsageError
from eventcore._judging import read_move, refuse_move, refuse_turn, seats_to_move, write_move
from eventcore._log.entries import AnyEntry
from eventcore._log.history import Log
from eventcore._log.source import Input
from eventcore._match import Match
from eventcore._narration import narrate
from eventcore._text import quote, visible, words
from eventcore.game import Event, Move
from eventcore.game._rules import CLAIM, DRAW, EVENTS

# Faults of what came with a move, and not of the move itself.
_BESIDE_THE_MOVE = (CLAIM, DRAW, EVENTS)


def explain(
    source: Match | Input,
    at: int | None = None,
    *,
    move: Move | str | None = None,
    player: str | None = None,
    viewer: str | None = None,
    public: bool = False,
) -> Explanation:
    """Explains entry `at` of a match, a path or bytes; by default the last. The game may be illegal.

    With `move`, it judges that move in the entry's place, by default as the next move. The mover is
    `player`, or a name that the text begins with, or whoever made or is to make the move. No draw is
    taken from the seed. With `viewer` or `public`, everything is worked out from that view alone.

    Raises UsageError, UnreadableMove, FileError, or InvalidLog if the file cannot be read so far.
    """
    if viewer is not None and public:
        raise UsageError("Ask for either a player's view or the public one, not both.")
    if player is not None and move is None:
        raise UsageError("A player goes only with a move to try.")
    hearing = hear(source.dumps() if isinstance(source, Match) else source)
    referee, breaks = hearing.referee, hearing.breaks
    last = -1 if referee is None else referee.log.version + (move is not None)
    if referee is None or referee.log.version < 0 or (breaks and (at is None or at > last)):
        path = None if isinstance(source, Match) else path_of(source)
        raise invalid_log(path and visible(path), _withheld(breaks) if viewer or public else breaks)
    at, first = last if at is None else at, int(move is not None)
    if type(at) is not int or not first <= at <= last:
        asked = "A move can be tried at" if first else "The entries run from"
        raise UsageError(f"There is no entry {quote(at)} to explain. {asked} {first} to {last}.")
    lines = [referee.line_of(n) for n in range(referee.log.version + 1)]
    log = referee.log
    if viewer is not None or public:
        log, breaks = Match(log).view(viewer)._log, _withheld(breaks)
        referee = _heard_again(log, lines)
        hearing = Hearing("log", referee, excused(referee, referee.findings))
    findings = [each for each in deduce(hearing).findings if each.verdict == "illegal"]
    if move is None:
        explanation = _of_entry(log, at, findings)
    else:
        explanation = _of_trial(log, at, findings, move, player, lines)
    return replace(explanation, breaks=tuple(breaks))


def _withheld(breaks: Sequence[Finding]) -> list[Finding]:
    return [replace(each, message="The reason is withheld, as it may name hidden cards.") for each in breaks]


def _heard_again(log: Log, lines: Sequence[int]) -> Referee:
    """Judges a log that was made from a file, so that findings cite the lines of that file."""
    referee = Referee(Log.begin(log.frame))
    for entry in log.entries():
        referee.hear_logged(lines[entry.n], [entry])
    return referee


def _stopped_at(before: Log, findings: Sequence[Finding]) -> int | None:
    """The earlier entry, still in force there, whose fault cannot stand."""
    stops = (each.entry for each in findings if not each.can_stand and each.entry is not None)
    in_force = (n for n in stops if n <= before.version and not before.position.is_taken_back(n))
    return min(in_force, default=before.position.halted)


def _of_entry(log: Log, n: int, findings: Sequence[Finding]) -> Explanation:
    frame, entry, before = log.frame, log.entry(n), log.at(n - 1)
    own, stopped = tuple(each for each in findings if each.entry == n), _stopped_at(before, findings)
    explanation = Explanation(
        at=n,
        kind="ruling" if entry.ruling else "move" if n else "set-up",
        verdict="illegal" if own else "unjudged" if entry.ruling or stopped is not None else "legal",
        text=narrate(frame, entry),
        in_force=not log.position.is_taken_back(n),
        player=None if entry.seat is None else frame.names[entry.seat],
        move=entry.written.move if entry.written else entry.move and write_move(frame, entry.move),
        before=Match(before) if n else None,
        findings=own,
        consequences=tuple(consequence(frame, event) for event in entry.events),
        notes=tuple(_notes(log, entry, findings, stopped)),
    )
    if entry.seat is not None and stopped is None:
        explanation = _judged(explanation, before, entry.seat, _move_of(before, entry), entry.events)
    elif not n and not own:
        explanation = replace(explanation, holdings=tuple(holdings(log.at(0))))
    return _with_rules(explanation, log)


def _move_of(before: Log, entry: AnyEntry) -> Move | None:
    if entry.written and entry.written.move and entry.seat is not None:
        with suppress(UnreadableMove):
            return read_move(before.frame, before.position.state, entry.seat, entry.written.move)
    return entry.move


def _notes(log: Log, entry: AnyEntry, findings: Sequence[Finding], stopped: int | None) -> Iterator[str]:
    frame, ruling = log.frame, entry.ruling
    if stopped is not None and not ruling:
        yield f"It is not judged: entry {stopped} has a fault that cannot stand."
    if ruling and ruling.entry is not None:
        yield f"Entry {ruling.entry} is: {narrate(frame, log.entry(ruling.entry))}"
        if ruling.kind == "stand":
            yield from (f"Its fault is: {f.message} ({f.rule})" for f in findings if f.entry == ruling.entry)
        if ruling.kind == "rewind":
            yield "What came after it stays in the log, no longer in force. Cards are drawn afresh."
    for later in log.entries(entry.n + 1):
        if later.ruling and (about := later.ruling.entry) is not None:
            takes_back = later.ruling.kind == "rewind"
            if about < entry.n if takes_back else about == entry.n:
                yield f"At entry {later.n}, {narrate(frame, later)}"


def _of_trial(
    log: Log, n: int, findings: Sequence[Finding], typed: Move | str, player: str | None, lines: Sequence[int]
) -> Explanation:
    frame, before = log.frame, log.at(n - 1)
    if (stopped := _stopped_at(before, findings)) is not None:
        raise UsageError(f"No move can be tried there: entry {stopped} has a fault that cannot stand.")
    seat, move = _tried_move(log, n, typed, player)
    line = lines[n] if n <= log.version else lines[-1] + 1
    own = _faults(before, seat, move, line, lines)
    name, text = frame.names[seat], write_move(frame, move)
    explanation = Explanation(
        at=n,
        kind="move",
        verdict="illegal" if own else "legal",
        text=visible(f"{name} tries {text}."),
        tried=True,
        player=name,
        move=text,
        before=Match(before),
        findings=own,
    )
    if not own:
        run = rehearse(frame, before.position.state, seat, move)
        explanation = replace(
            explanation,
            consequences=tuple(consequence(frame, event) for event in run.events),
            notes=("What follows depends on chance or on a secret.",) if run.open_ended else (),
        )
    return _with_rules(_judged(explanation, before, seat, move, ()), log)


def _tried_move(log: Log, n: int, typed: Move | str, player: str | None) -> tuple[int, Move]:
    frame, before = log.frame, log.at(n - 1)
    state, viewer, to_move = before.position.state, frame.header.viewer, seats_to_move(frame, before.position)
    seat = log.entry(n).seat if n <= log.version else None
    if player is not None:
        seat = Match(before)._seat(player)
    elif seat is None:
        seat = viewer if isinstance(viewer, int) and viewer in to_move else next(iter(to_move), 0)
    try:
        return seat, read_move(frame, state, seat, typed)
    except UnreadableMove as error:
        if player is None and isinstance(typed, str) and not isinstance(error, AmbiguousMove):
            for seat, rest in frame.terms.splits(words(typed)):
                if seat < frame.rulebook.players:
                    return seat, read_move(frame, state, seat, " ".join(rest))
        raise


def _faults(before: Log, seat: int, move: Move, line: int, lines: Sequence[int]) -> tuple[Finding, ...]:
    """The faults of a move that was not made: by counting or, where that cannot tell, by deduction."""
    frame, position, n = before.frame, before.position, before.version + 1
    if refusal := refuse_turn(frame, position, seat) or refuse_move(frame, position.state, seat, move):
        rule, name = refusal.rule, frame.names[seat]
        return (Finding(line, "illegal", rule.id, refusal.message, n, name, refusal.allowed, rule.can_stand),)
    if not rests_on_unseen(before, seat, move):
        return ()
    referee = _heard_again(before, lines)
    referee.hear_noted(Noted(line, seat, move, cut_short=True))
    found = deduce(Hearing("log", referee, excused(referee, referee.findings))).findings
    return tuple(each for each in found if each.verdict == "illegal" and each.entry == n)


def _judged(
    explanation: Explanation, before: Log, seat: int, move: Move | None, events: Sequence[Event]
) -> Explanation:
    """Adds all that follows from the position. The move is None if it cannot be seen or read."""
    frame, state, game = before.frame, before.position.state, before.frame.game
    to_move, held = seats_to_move(frame, before.position), tuple(holdings(before))
    allowed = game.legal_moves(state, seat) if seat in to_move else ()
    others = (other for other in allowed if other != move and may_be_made(before, seat, other, held))
    explanation = replace(
        explanation, holdings=held, alternatives=tuple(write_move(frame, m) for m in others)
    )
    if move is None or not to_move:
        return explanation
    refusals = refuse_turn(frame, before.position, seat), refuse_move(frame, state, seat, move)
    broken = [each.rule for each in explanation.findings if each.rule not in _BESIDE_THE_MOVE]
    doubtful = explanation.verdict == "legal" and rests_on_unseen(before, seat, move)
    return replace(
        explanation,
        verdict="consistent" if doubtful else explanation.verdict,
        facts={k: v for each in refusals if each and each.rule in broken for k, v in each.facts.items()},
        workings=tuple(map(visible, game.workings(state, seat, move, frame.names))) if game.workings else (),
        readings=tuple(readings(before, seat, move, events, broken)),
    )


def _with_rules(explanation: Explanation, log: Log) -> Explanation:
    broken = [log.frame.game.rule(each.rule) for each in explanation.findings]
    rules = [rule for rule in broken if rule] or [each.rule for each in explanation.consequences]
    return replace(explanation, rules=tuple(dict.fromkeys(rules)))
