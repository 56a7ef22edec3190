"""Explains an entry of the log: the set-up, a move that was made, or a ruling."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from eventcore._audit.authors import doubt_about, signer_of
from eventcore._audit.explain.judging import stopped_at, verdict_on, with_rules, with_the_position
from eventcore._audit.explain.parts import Explanation
from eventcore._audit.explain.secrets import consequence, holdings
from eventcore._base.errors import UnreadableMove
from eventcore._base.text import visible
from eventcore._engine.narration import narrate
from eventcore._engine.notation import as_spelt, read_move, write_move
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._match import Match
from eventcore.game import Move


def explain_entry(log: Log, n: int, findings: Sequence[Finding]) -> Explanation:
    """Explains an entry of a log that was judged, given its findings about the play."""
    context, entry, before = log.context, log.entry(n), log.at(n - 1)
    own, stopped = tuple(each for each in findings if each.entry == n), stopped_at(before, findings)
    explanation = Explanation(
        at=n,
        kind="ruling" if entry.ruling else "move" if n else "set-up",
        verdict="unjudged" if not own and (entry.ruling or stopped is not None) else verdict_on(own),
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
        explanation = with_the_position(
            explanation, before, entry.seat, _move_of(before, entry), entry.events, assumed=entry.assumed
        )
        explanation = replace(explanation, workings=(*explanation.workings, *_aftermath(log, entry, own)))
    elif not n and not own:
        explanation = replace(explanation, holdings=tuple(holdings(log.at(0))))
    return with_rules(explanation, log)


def _aftermath(log: Log, entry: Entry, findings: Sequence[Finding]) -> Iterator[str]:
    """What the game says has followed from the faults of a move that was played, and is still in force."""
    if entry.seat is None or entry.move is None or not log.is_in_force(entry.n):
        return
    before, last = log.at(entry.n - 1).position.state, log.position.state
    for rule, tell in log.context.game.aftermath.items():
        if any(each.rule == rule and each.can_stand and each.player for each in findings):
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
