"""Makes a judge's decision from a caller's arguments, and appends it if the game allows it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import get_args

import msgspec

from eventcore._base.errors import RulingError, UnreadableMove, UsageError
from eventcore._base.text import literal, unknown, visible
from eventcore._engine.audit import why_not_stand
from eventcore._engine.drafts import Draft
from eventcore._engine.playing import play_ruling
from eventcore._engine.stamps import Signature, checked_text, stamped
from eventcore._judge.drafts import Drafts
from eventcore._judge.verdict import examine
from eventcore._log.context import MatchContext
from eventcore._log.entries import Ruling, RulingKind
from eventcore._log.facts import read_facts
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._log.rulings import winners_member

Target = int | str | Sequence[int] | Sequence[str] | None
"""What a ruling is about: an entry's number or a name, or several; or a revision."""


def rulings_of(
    context: MatchContext,
    kind: RulingKind,
    target: Target,
    facts: Mapping[str, object] | None,
    by: str,
    reason: str,
) -> list[Ruling]:
    """Raises RulingError."""
    try:
        subjects = _subjects(context, kind, target, facts)
    except (UsageError, UnreadableMove) as error:
        raise RulingError(str(error)) from None
    try:
        texts = {"by": checked_text("judge", by), "reason": checked_text("reason", reason)}
        return [msgspec.convert({"type": kind, **subject, **texts}, Ruling) for subject in subjects]
    except (msgspec.ValidationError, UsageError) as error:
        raise RulingError(f"That is no ruling: {visible(str(error))}") from None


def _subjects(
    context: MatchContext, kind: RulingKind, target: Target, facts: Mapping[str, object] | None
) -> list[dict[str, object]]:
    """For each ruling, the members that say what it is about."""
    if kind not in (kinds := get_args(RulingKind)):
        raise UsageError(unknown("ruling", kind, kinds))
    targets = list(target) if isinstance(target, list | tuple) else [target]
    names = [each for each in targets if isinstance(each, str)]
    if names and kind in ("note", "stand", "rewind"):
        raise UsageError(f"The ruling '{kind}' needs an entry's number as an int, not {literal(names[0])}.")
    if kind == "upgrade" and facts is None:
        if type(target) is not int:
            raise UsageError(
                f"The ruling 'upgrade' needs a revision's number as an int, not {literal(target)}."
            )
        return [{"revision": target}]
    seats = [context.seat_of(name, extras=True) for name in names]
    if kind == "set":
        if len(targets) != 1 or not seats or not isinstance(facts, Mapping):
            raise UsageError("The ruling 'set' needs one player's name, and `facts` as a dict.")
        return [{"seat": seats[0], "facts": read_facts(context.variant, context.terms, seats[0], facts)}]
    if facts is not None:
        raise UsageError(f"The ruling '{kind}' takes no facts.")
    if names and len(names) == len(targets):
        return [winners_member(seats)]
    if not targets or (len(targets) > 1 and kind != "stand"):
        raise UsageError("Only 'award' takes a list of names, and only 'stand' a list of entries.")
    return [{"entry": each} for each in targets]


def with_rulings(log: Log, drafts: Sequence[Draft], signature: Signature | None) -> Log:
    """Raises RulingError."""
    rulings = [draft.ruling for draft in drafts if draft.ruling]
    if log.context.is_view:
        raise RulingError("A ruling goes into the full log, not into a view.")
    if rulings[0].kind == "set" and (n := log.position.halted) is not None:
        raise RulingError(f"Entry {n} has a fault that cannot stand, and 'set' excuses none. Rewind first.")
    if len(rulings) > 1 and isinstance(signature, str):
        raise RulingError("Each ruling is signed on its own: give `signature` as a function that signs.")
    after = log
    for draft in drafts:
        after = play_ruling(after, stamped(after, draft, signature))
    if stood := [ruling.entry for ruling in rulings if ruling.kind == "stand" and ruling.entry is not None]:
        _check_stands(log, stood)
    return after


def _check_stands(log: Log, entries: Sequence[int]) -> None:
    """The game is judged once, however many faults are to stand."""
    faults: defaultdict[int | None, list[Finding]] = defaultdict(list)
    for finding in examine(Drafts.of_log(log)).deduced().findings:
        faults[finding.entry].append(finding)
    for n, times in Counter(entries).items():
        if cause := why_not_stand(n, faults[n]):
            raise RulingError(cause)
        if times > 1 or all(fault.excused for fault in faults[n]):
            raise RulingError(f"The fault at entry {n} was let stand already.")
