"""Makes a judge's decision from a caller's arguments, and appends it if the game allows it."""

import msgspec

from eventcore._base.errors import RulingError, UsageError
from eventcore._base.text import visible
from eventcore._log.context import MatchContext
from eventcore._log.entries import Ruling, RulingKind
from eventcore._log.history import Log
from eventcore._play.playing import append_ruling, checked_text
from eventcore._validation.deduction import deduce
from eventcore._validation.judgement import judge_file
from eventcore._validation.referee import why_not_stand


def with_ruling(
    log: Log, kind: RulingKind, target: int | str | None, by: str, reason: str, time: str | None
) -> Log:
    """Raises RulingError."""
    if log.context.is_view:
        raise RulingError("A ruling goes into the full log, not into a view.")
    ruling = _ruling(log.context, kind, target, by, reason)
    after = append_ruling(log, ruling, checked_text("time", time))
    if kind == "stand" and ruling.entry is not None:
        _check_stand(log, ruling.entry)
    return after


def _ruling(
    context: MatchContext, kind: RulingKind, target: int | str | None, by: str, reason: str
) -> Ruling:
    try:
        about = (
            {"winner": context.seat_of(target, extras=True)} if isinstance(target, str) else {"entry": target}
        )
    except UsageError as error:
        raise RulingError(str(error)) from None
    try:
        texts = {"by": checked_text("judge", by), "reason": checked_text("reason", reason)}
        return msgspec.convert({"type": kind, **about, **texts}, Ruling)
    except (msgspec.ValidationError, UsageError) as error:
        raise RulingError(f"That is no ruling: {visible(str(error))}") from None


def _check_stand(log: Log, n: int) -> None:
    findings = deduce(judge_file(log.context.header.dumps() + log.dumps())).findings
    faults = [finding for finding in findings if finding.entry == n]
    if cause := why_not_stand(n, faults):
        raise RulingError(cause)
    if all(fault.excused for fault in faults):
        raise RulingError(f"The fault at entry {n} was let stand already.")
