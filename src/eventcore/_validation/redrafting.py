"""Turns a log back into the drafts of a record, to judge its moves under other assumptions."""

from collections.abc import Callable, Iterable

from eventcore._log.entries import Entry
from eventcore._log.history import Log
from eventcore._play.notation import as_spelt
from eventcore._play.outcomes import Placed, outcomes_of, without_unseen_draws
from eventcore._records.drafts import DraftEntry
from eventcore.game import Move


def drafts_of(
    log: Log, line_of: Callable[[int], int], entries: Iterable[Entry] | None = None
) -> list[DraftEntry]:
    """The drafts of the log's entries, or of `entries` in their place. What was assumed is open again."""
    context, drafts = log.context, list[DraftEntry]()
    noted = without_unseen_draws if log.rests_on_assumptions else outcomes_of
    for entry in log.entries() if entries is None else entries:
        line = line_of(entry.n)
        if not context.is_omitted_pass(entry):
            move = _as_noted(log, entry)
            drafts.append(
                DraftEntry(
                    line, entry.seat, move, entry.ruling, leaves=entry.leaves, time=entry.time, by=entry.by
                )
            )
        mover = next(draft for draft in reversed(drafts) if not draft.ruling)
        mover.outcomes += [Placed(outcome, line) for outcome in noted(entry)]
        drafts[-1].claims += [(claim, line) for claim in entry.claims]
    return drafts


def _as_noted(log: Log, entry: Entry) -> Move | str | None:
    if entry.seat is None or entry.leaves:
        return None
    if entry.as_noted and entry.assumed:
        return entry.as_noted.move or "?"
    if entry.written:
        return as_spelt(log.context, entry.written.move or "?")
    return entry.typed or entry.move
