"""Puts an explanation together."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from eventcore._audit.authors import doubt_about, signer_of
from eventcore._audit.explain.parts import Explanation
from eventcore._audit.explain.readings import readings
from eventcore._audit.explain.rehearsal import rehearse
from eventcore._audit.explain.secrets import consequence, holdings, may_be_made, rests_on_unseen
from eventcore._base import limits
from eventcore._base.errors import AmbiguousMove, UnreadableMove, UsageError
from eventcore._base.text import quote, visible, words
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding, invalid_log
from eventcore._log.history import Log
from eventcore._log.source import Input, label_of
from eventcore._match import Match, log_of
from eventcore._play.judge import all_faults, can_stand, first_fault, seats_to_move
from eventcore._play.narration import narrate
from eventcore._play.notation import as_spelt, read_move, write_move
from eventcore._records.drafts import DraftEntry
from eventcore._validation.deduction import deduce
from eventcore._validation.drafted import add_draft
from eventcore._validation.files import judge_file
from eventcore._validation.judgement import Judgement
from eventcore._validation.logged import add_entries
from eventcore._validation.referee import Referee
from eventcore.game import Event, Move
from eventcore.game._rules import CLAIM, DRAW, EVENTS
from eventcore.game._unfollowed import follows_cards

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
    encoding: str | None = None,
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
    judgement = judge_file(source.dumps() if isinstance(source, Match) else source, encoding=encoding)
    referee, breaks = judgement.referee, judgement.breaks
    last = -1 if referee is None else referee.log.version + (move is not None)
    if referee is None or referee.log.version < 0 or (breaks and (at is None or at > last)):
        where = None if isinstance(source, Match) else label_of(source)
        raise invalid_log(where, _withheld(breaks) if viewer or public else breaks)
    at, first = last if at is None else at, int(move is not None)
    if type(at) is not int or not first <= at <= last:
        asked = "A move can be tried at" if first else "The entries run from"
        raise UsageError(f"There is no entry {quote(at)} to explain. {asked} {first} to {last}.")
    lines = [referee.line_of(n) for n in range(referee.log.version + 1)]
    log = referee.log
    if viewer is not None or public:
        log, breaks = log_of(Match(log).view(viewer)), _withheld(breaks)
        referee = judged_again(log, lines)
        judgement = Judgement.of(referee)
    findings = [each for each in deduce(judgement).findings if each.verdict == "illegal"]
    if move is None:
        explanation = explain_entry(log, at, findings)
    else:
        explanation = _of_trial(log, at, findings, move, player, lines)
    return replace(explanation, breaks=tuple(breaks))


def _withheld(breaks: Sequence[Finding]) -> list[Finding]:
    return [replace(each, message="The reason is withheld, as it may name hidden cards.") for each in breaks]


def judged_again(log: Log, lines: Sequence[int]) -> Referee:
    """Judges a log that was made from a file, so that findings cite the lines of that file."""
    referee = Referee(Log.begin(log.context))
    for entry in log.entries():
        add_entries(referee, lines[entry.n], [entry])
    return referee


def _stopped_at(before: Log, findings: Sequence[Finding]) -> int | None:
    """The earlier entry, still in force there, whose fault cannot stand."""
    stops = (each.entry for each in findings if not each.can_stand and each.entry is not None)
    in_force = (n for n in stops if n <= before.version and not before.position.is_taken_back(n))
    return min(in_force, default=before.position.halted)


def explain_entry(log: Log, n: int, findings: Sequence[Finding]) -> Explanation:
    """Explains an entry of a log that was judged, given its illegal findings."""
    context, entry, before = log.context, log.entry(n), log.at(n - 1)
    own, stopped = tuple(each for each in findings if each.entry == n), _stopped_at(before, findings)
    explanation = Explanation(
        at=n,
        kind="ruling" if entry.ruling else "move" if n else "set-up",
        verdict="illegal" if own else "unjudged" if entry.ruling or stopped is not None else "legal",
        text=narrate(context, entry),
        in_force=log.is_in_force(n),
        player=None if entry.seat is None else context.names[entry.seat],
        move=_text_of(context, entry),
        before=Match(before) if n else None,
        findings=own,
        consequences=tuple(consequence(context, event) for event in entry.events),
        notes=tuple(_notes(log, entry, findings, stopped)),
        time=entry.time,
        by=entry.by,
        signed_by=signer_of(context, entry),
    )
    if entry.seat is not None and stopped is None and not entry.leaves:
        explanation = _judged(
            explanation, before, entry.seat, _move_of(before, entry), entry.events, assumed=entry.assumed
        )
        explanation = replace(explanation, workings=(*explanation.workings, *_aftermath(log, entry, own)))
    elif not n and not own:
        explanation = replace(explanation, holdings=tuple(holdings(log.at(0))))
    return _with_rules(explanation, log)


def _aftermath(log: Log, entry: Entry, findings: Sequence[Finding]) -> Iterator[str]:
    """What the game says has followed from the faults of a move that was played, and is still in force."""
    if entry.seat is None or entry.move is None or not log.is_in_force(entry.n):
        return
    before, last = log.at(entry.n - 1).position.state, log.position.state
    for rule, tell in log.context.game.aftermath.items():
        if any(each.rule == rule and each.can_stand and not each.suspects for each in findings):
            yield from map(visible, tell(before, entry.seat, entry.move, last, log.context.names))


def _text_of(context: MatchContext, entry: Entry) -> str | None:
    if entry.leaves:
        return "leaves"
    return entry.written.move if entry.written else entry.move and write_move(context, entry.move)


def _move_of(before: Log, entry: Entry) -> Move | None:
    if entry.written and entry.written.move and entry.seat is not None:
        with suppress(UnreadableMove):
            move = as_spelt(before.context, entry.written.move)
            return read_move(before.context, before.position.state, entry.seat, move)
    return entry.move


def _notes(log: Log, entry: Entry, findings: Sequence[Finding], stopped: int | None) -> Iterator[str]:
    context, ruling = log.context, entry.ruling
    if stopped is not None and not ruling:
        yield f"It is not judged: entry {stopped} has a fault that cannot stand."
    if context.keys and (doubt := doubt_about(context, entry)):
        yield f"Entry {entry.n}: {doubt}."
    if ruling and ruling.entry is not None:
        yield f"Entry {ruling.entry} is: {narrate(context, log.entry(ruling.entry))}"
        if ruling.kind == "stand":
            yield from (f"Its fault is: {f.message} ({f.rule})" for f in findings if f.entry == ruling.entry)
        if ruling.kind == "rewind":
            yield "What came after it stays in the log, no longer in force. Cards are drawn afresh."
    if ruling and ruling.kind == "set":
        yield "It changes only these facts: it triggers nothing, and excuses no fault."
    if entry.assumed:
        yield "The notes have a gap here, and this is one way to fill it. `validate` lists the others."
    for later in log.entries(entry.n + 1):
        if later.ruling and (about := later.ruling.entry) is not None:
            takes_back = later.ruling.kind == "rewind"
            if about < entry.n if takes_back else about == entry.n:
                yield f"At entry {later.n}, {narrate(context, later)}"


def _of_trial(
    log: Log, n: int, findings: Sequence[Finding], typed: Move | str, player: str | None, lines: Sequence[int]
) -> Explanation:
    context, before = log.context, log.at(n - 1)
    if (stopped := _stopped_at(before, findings)) is not None:
        raise UsageError(f"No move can be tried there: entry {stopped} has a fault that cannot stand.")
    seat, move = _tried_move(log, n, typed, player)
    line = lines[n] if n <= log.version else lines[-1] + 1
    own = _faults(before, seat, move, line, lines)
    name, text = context.names[seat], write_move(context, move)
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
        run = rehearse(context, before.position.state, seat, move)
        explanation = replace(
            explanation,
            consequences=tuple(consequence(context, event) for event in run.events),
            notes=("What follows depends on chance or on a secret.",) if run.open_ended else (),
        )
    return _with_rules(_judged(explanation, before, seat, move, ()), log)


def _tried_move(log: Log, n: int, typed: Move | str, player: str | None) -> tuple[int, Move]:
    context, before = log.context, log.at(n - 1)
    state, viewer, to_move = (
        before.position.state,
        context.header.viewer,
        seats_to_move(context, before.position),
    )
    seat = log.entry(n).seat if n <= log.version else None
    if player is not None:
        seat = context.seat_of(player)
    elif seat is None:
        seat = viewer if isinstance(viewer, int) and viewer in to_move else next(iter(to_move), 0)
    try:
        return seat, read_move(context, state, seat, typed)
    except UnreadableMove as error:
        if player is None and isinstance(typed, str) and not isinstance(error, AmbiguousMove):
            for seat, rest in context.terms.splits(words(typed)):
                if seat < context.variant.players:
                    return seat, read_move(context, state, seat, " ".join(rest))
        raise


def _faults(before: Log, seat: int, move: Move, line: int, lines: Sequence[int]) -> tuple[Finding, ...]:
    """The faults of a move that was not made: by counting or, where that cannot tell, by deduction."""
    context, position, n = before.context, before.position, before.version + 1
    if refusal := first_fault(context, position, seat, move):
        rule, name, because = refusal.rule, context.names[seat], refusal.because and refusal.because.id
        stands = can_stand(context.game, refusal)
        return (
            Finding(
                line, "illegal", rule.id, refusal.message, n, name, refusal.allowed, stands, because=because
            ),
        )
    if not rests_on_unseen(before, seat, move):
        return ()
    referee = judged_again(before, lines)
    add_draft(referee, DraftEntry(line, seat, move, cut_short=True))
    found = deduce(Judgement.of(referee)).findings
    return tuple(
        each for each in found if each.verdict == "illegal" and (each.entry == n or each.proved_at == line)
    )


def _judged(
    explanation: Explanation,
    before: Log,
    seat: int,
    move: Move | None,
    events: Sequence[Event],
    *,
    assumed: bool = False,
) -> Explanation:
    """Adds all that follows from the position. The move is None if it cannot be seen or read."""
    context, state, game = before.context, before.position.state, before.context.game
    to_move, held = seats_to_move(context, before.position), tuple(holdings(before))
    allowed = game.legal_moves(state, seat) if seat in to_move else ()
    others = (
        other
        for other in islice(allowed, limits.LISTED_MOVES)
        if other != move and may_be_made(before, seat, other, held)
    )
    explanation = replace(
        explanation, holdings=held, alternatives=tuple(write_move(context, m) for m in others)
    )
    if len(allowed) > limits.LISTED_MOVES:
        note = f"Of {len(allowed):,} possible moves, only the first {limits.LISTED_MOVES:,} were looked at."
        explanation = replace(explanation, notes=(*explanation.notes, note))
    if move is None or not to_move:
        return explanation
    refusals = all_faults(context, before.position, seat, move)
    broken = [each.rule for each in explanation.findings if each.rule not in _BESIDE_THE_MOVE]
    doubtful = explanation.verdict == "legal" and rests_on_unseen(before, seat, move)
    # The sums of a move that could not be played would read as support for it.
    playable = all(each.can_stand for each in explanation.findings if each.rule in broken)
    counting = game.workings(state, seat, move, context.names) if game.workings and playable else ()
    doubtful = doubtful or (explanation.verdict == "legal" and (assumed or not follows_cards(state)))
    return replace(
        explanation,
        verdict="consistent" if doubtful else explanation.verdict,
        facts={k: v for each in refusals if each.rule in broken for k, v in each.facts.items()},
        workings=tuple(map(visible, counting)),
        readings=tuple(readings(before, seat, move, events, broken)),
    )


def _with_rules(explanation: Explanation, log: Log) -> Explanation:
    cited = (rule for each in explanation.findings for rule in (each.rule, each.because) if rule)
    broken = [log.context.game.rule(rule) for rule in cited]
    rules = [rule for rule in broken if rule] or [each.rule for each in explanation.consequences]
    return replace(explanation, rules=tuple(dict.fromkeys(rules)))
