"""What a record says that no entry of its log holds. The log keeps it in `meta`, and so do its copies.

A log has no stated result, so it would hide a false one. And it has a sheet's moves in the one order that the
assumed options give, so it would be illegal under the other options that clear the sheet.
"""

from collections.abc import Iterator, Sequence

from eventcore._base.text import listing, visible
from eventcore._engine.audit import Audit
from eventcore._engine.legality import seats_to_move
from eventcore._log.context import MatchContext
from eventcore._log.findings import BadVerdict, Finding
from eventcore.game._rules import RESULT

# The key of `meta` that stores the message about a false result, for each verdict.
RESULT_MARKS: dict[BadVerdict, str] = {"illegal": "misstated", "undecided": "doubted"}
# The key that stores the names of the options on which the order of the moves rests.
ORDER_MARK = "reorderable"


def marks_of(context: MatchContext) -> dict[str, str]:
    """A game with a seed was not made from a record, so its `meta` is all its own."""
    meta = {} if context.header.commitment else context.header.meta
    return {key: meta[key] for key in (*RESULT_MARKS.values(), ORDER_MARK) if isinstance(meta.get(key), str)}


def with_marks_applied(audit: Audit, findings: Sequence[Finding]) -> Sequence[Finding]:
    """The findings of a copy, with what its marks say of the record that it was made from."""
    if not (marks := marks_of(audit.context)):
        return findings
    named = marks.get(ORDER_MARK, "").split(", ")
    if options := [each.name for each in audit.context.game.options if each.name in named]:
        findings = [_of_the_order(each, options) if each.verdict == "illegal" else each for each in findings]
    return [*findings, *_of_the_result(audit, marks)]


def _of_the_order(finding: Finding, options: Sequence[str]) -> Finding:
    message = (
        f"In which order were the moves made? They come from a sheet that does not state {listing(options)}. "
        f"In the order that was assumed: {finding.message} To settle it, add that to the sheet's header."
    )
    return finding._undecided(message, options)


def _of_the_result(audit: Audit, marks: dict[str, str]) -> Iterator[Finding]:
    log = audit.log
    # Filled in afresh, the gaps of a copy may no longer lead to the end.
    is_over = log.first_gap is not None or not seats_to_move(log.context, log.position)
    for verdict, key in RESULT_MARKS.items():
        if key in marks and audit.is_running and is_over:
            message = f"In the file that this was copied from: {visible(marks[key])}"
            finding = Finding(audit.line_of(log.version), "illegal", RESULT.id, message)
            yield finding if verdict == "illegal" else finding._undecided(message, ("record",))
