"""What was found in a whole game."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._engine.audit import Audit, Item
from eventcore._infer.deduction import Deduction, deduce
from eventcore._judge.drafts import Drafts, retyped
from eventcore._log.findings import Finding

RESULT_OPEN = "The result is left open, as it may depend on how the gaps are filled."
TOO_MANY = f"The rest was not read: the findings are past the limit of {limits.FINDINGS:,}."


class Judgement(Struct, frozen=True, kw_only=True):
    """Without an `audit`, not even the header could be used. Cards are only counted until `deduced`."""

    drafts: Drafts
    audit: Audit | None
    findings: Sequence[Finding]
    notes: Sequence[str] = ()
    remarks: Mapping[int, tuple[str, ...]] = {}
    cut: Finding | None = None
    """Where the log stops short of the record, if the search of its gaps ran out of steps."""
    filled: Sequence[Item] = ()
    """What was judged in place of a record's items, if it has gaps."""
    with_doubts: Callable[[Sequence[Finding]], list[Finding]] | None = None
    """Rewords the findings that rest on how the gaps were filled."""
    result_open: bool = False
    """Whether the game is over as assumed, but might have another result."""
    deduction: Deduction | None = None

    @property
    def form(self) -> Literal["log", "record"]:
        return self.drafts.form

    @property
    def breaks(self) -> list[Finding]:
        """The findings at which reading stopped: what is tampered with or unreadable."""
        return [finding for finding in self.findings if finding.is_damage]

    @property
    def is_complete(self) -> bool:
        """Whether every move in force was judged."""
        halted = self.deduction and self.deduction.halted
        return self.audit is not None and self.audit.is_running and not (halted or self.cut)

    def deduced(self) -> "Judgement":
        """The judgement with the faults that only deduction finds."""
        if self.deduction or self.audit is None:
            return self
        deduction = deduce(self.audit)
        findings = self.with_doubts(deduction.findings) if self.with_doubts else deduction.findings
        if self.cut:
            findings = sorted((*findings, self.cut), key=lambda each: each.line)
        return replace(self, findings=findings, notes=[*self.notes, *deduction.notes], deduction=deduction)

    def as_typed(self) -> Drafts:
        """The same game as a typed record has it, with all that was only assumed open again."""
        audit = self.audit
        assert audit is not None
        return Drafts.typed(
            audit.context, self.drafts.as_typed or (lambda: retyped(audit.log, audit.line_of))
        )
