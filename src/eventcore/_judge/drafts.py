"""One game as it was read, whatever its form, and the same game under other assumptions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from eventcore._engine.audit import Item
from eventcore._engine.drafts import Batch, Draft, Placed
from eventcore._engine.notation import as_spelt
from eventcore._engine.outcomes import outcomes_of, without_unseen_draws
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding
from eventcore._log.history import PAGE, Log
from eventcore.game import Move

Items = Callable[[], Iterable[Item]]


class Drafts(Struct, frozen=True, kw_only=True):
    """`items` gives the drafts that follow `start`. That is None if not even the header could be used."""

    form: Literal["log", "record"]
    start: Log | None
    items: Callable[[], Iterable[Item | Batch]]
    notes: Sequence[str] = ()
    """What reading has assumed or skipped. It is complete once all the items have been taken."""
    may_have_gaps: bool = False
    """True for a typed record. Its items are then the same as those of `as_typed`."""
    as_typed: Items | None = None
    """The drafts to judge under other assumptions, if not those that can be made from the log."""
    any_stand: bool = False
    """Whether a `stand` needs no fault, as it was ruled under other options or with other cards in sight."""
    false_results: Callable[[Any], Iterable[Finding]] | None = None
    """For a game's own format: given the last state, the results in the file that it contradicts."""
    other_layouts: Callable[[], Iterable[tuple[str, Drafts]]] | None = None
    """For a game's own format: each other way to read the file, with the question that it raises."""

    @staticmethod
    def typed(context: MatchContext, items: Items) -> Drafts:
        return Drafts(
            form="record",
            start=Log.begin(context),
            items=items,
            may_have_gaps=True,
            as_typed=items,
            any_stand=context.is_view,
        )

    @staticmethod
    def of_log(log: Log, lines: Sequence[int] | None = None) -> Drafts:
        """The log's own entries. Findings cite `lines`, those of the file that it was made from."""

        def batches() -> Iterator[Batch]:
            entries, cited = log.entries(), range(2, log.version + 3) if lines is None else lines
            while some := list(islice(entries, PAGE)):
                yield Batch(cited[some[0].n : some[-1].n + 1], some)

        return Drafts(form="log", start=Log.begin(log.context), items=batches)

    @staticmethod
    def unusable(form: Literal["log", "record"], finding: Finding) -> Drafts:
        return Drafts(form=form, start=None, items=lambda: [finding])

    def typed_items(self) -> Iterable[Item]:
        assert self.as_typed is not None
        return self.as_typed()

    def with_items(self, items: Items) -> Drafts:
        return replace(self, items=items, as_typed=items)

    def under(self, options: Mapping[str, str]) -> Drafts:
        """The same typed moves and draws under those options, and without a seed. Raises SetupError."""
        assert self.start is not None
        context = self.start.context.under(options)
        return replace(self, start=Log.begin(context), any_stand=self.any_stand or bool(options))


def retyped(log: Log, line_of: Callable[[int], int], entries: Iterable[Entry] | None = None) -> list[Draft]:
    """The log's entries, or those in their place, as a record has them. What was assumed is open again."""
    context, drafts = log.context, list[Draft]()
    noted = without_unseen_draws if log.rests_on_assumptions else outcomes_of
    for entry in log.entries() if entries is None else entries:
        line = line_of(entry.n)
        if not context.is_omitted_pass(entry):
            move = _as_noted(log, entry)
            draft = Draft(line, entry.seat, move, leaves=entry.leaves, ruling=entry.ruling)
            halts = bool(entry.written and entry.n and not log.entry(entry.n - 1).written)
            drafts.append(replace(draft, halts=halts, time=entry.time, by=entry.by))
        mover = next(draft for draft in reversed(drafts) if not draft.ruling)
        mover.outcomes = [*mover.outcomes, *(Placed(outcome, line) for outcome in noted(entry))]
        drafts[-1].claims = [*drafts[-1].claims, *((claim, line) for claim in entry.claims)]
    return drafts


def _as_noted(log: Log, entry: Entry) -> Move | str | None:
    if entry.seat is None or entry.leaves:
        return None
    if entry.as_noted and entry.assumed:
        return entry.as_noted.move or "?"
    if entry.written:
        return as_spelt(log.context.of_entry(entry.n), entry.written.move or "?")
    return entry.typed or entry.move
