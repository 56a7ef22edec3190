"""Makes a judge's decision from a caller's arguments, and appends it if the game allows it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import get_args

import msgspec

from eventcore._base.errors import RulingError, SetupError, UnreadableMove, UsageError
from eventcore._base.text import listing, literal, unknown, visible
from eventcore._engine.audit import why_not_stand
from eventcore._engine.drafts import Draft
from eventcore._engine.playing import play_ruling
from eventcore._engine.stamps import Signature, checked_text, stamped
from eventcore._judge.drafts import Drafts
from eventcore._judge.verdict import examine, judge
from eventcore._log.context import MatchContext
from eventcore._log.entries import Ruling, RulingKind
from eventcore._log.facts import read_facts, with_facts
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


# The ruling "settle": it lets faults stand, and applies the penalty that the game gives for each.


def settlement(log: Log, target: Target, penalty: int | None, by: str, reason: str) -> list[Ruling]:
    """Two rulings a fault: a "stand", and a "set" or, if nothing is due, a "note". Raises RulingError."""
    context, state, rulings = log.context, log.position.state, []
    faults = _faults_to_settle(log, target)
    _check_penalty(log, faults, penalty)
    for n, fault in faults.items():
        entry, settle = log.entry(n), context.game.settlements[fault.rule]
        assert entry.seat is not None
        if context.of_entry(n) is not context:
            raise RulingError(f"Entry {n} was played under an earlier revision. Use 'stand', and then 'set'.")
        try:
            facts, why = settle(log.at(n - 1).position.state, entry.seat, entry.move, state, penalty)
            state = with_facts(context.game, state, entry.seat, facts) if facts else state
        except SetupError as error:
            raise RulingError(f"Entry {n} cannot be settled. {error}") from None
        rulings += rulings_of(context, "stand", n, None, by, reason)
        if facts:
            rulings += rulings_of(context, "set", context.names[entry.seat], facts, by, why)
        else:
            rulings += rulings_of(context, "note", n, None, by, why)
    return rulings


def _faults_to_settle(log: Log, target: Target) -> dict[int, Finding]:
    """By entry, in order. Without a target, they are all the open ones for which the game has a penalty."""
    game = log.context.game
    if not game.settlements:
        raise RulingError(f"{game.title} has no fixed penalty for any fault. Use 'stand', and then 'set'.")
    found = [each for each in judge(Drafts.of_log(log)).findings if each.rule in game.settlements]
    unruled = [each for each in found if not each.excused]
    # One fault can change the penalty for another, so a doubt about any of them stops all.
    if doubtful := next((each for each in unruled if each.player is None), None):
        raise RulingError(f"It is not certain who is at fault, so nothing is settled. {doubtful.message}")
    faults = {each.entry: each for each in unruled if each.entry is not None}
    if target is None:
        if not faults:
            rules = listing(game.settlements, "or")
            raise RulingError(f"There is nothing to settle: no fault under {rules} awaits a ruling.")
        return dict(sorted(faults.items()))
    wanted = list(target) if isinstance(target, list | tuple) else [target]
    for n in wanted or [target]:
        if type(n) is not int or n not in faults:
            others = f" There is at {listing(faults)}." if faults else ""
            raise RulingError(f"There is nothing to settle at entry {literal(n)}.{others}")
    if len({*wanted}) < len(wanted):
        raise RulingError("Name each entry to settle only once.")
    return {n: faults[n] for n in sorted(faults) if n in wanted}


def _check_penalty(log: Log, faults: dict[int, Finding], penalty: int | None) -> None:
    if penalty is None:
        for entry in log.in_force(min(faults)):
            if entry.ruling and entry.ruling.kind == "set":
                raise RulingError(
                    f"The correction at entry {entry.n} may include the penalty already. "
                    "Give the penalty that is still due, which may be 0."
                )
    elif type(penalty) is not int or penalty < 0:
        raise RulingError(f"A penalty is a whole number from 0 up, not {literal(penalty)}.")
    elif len(faults) > 1:
        raise RulingError(f"A penalty is for one fault. Name one of the entries {listing(faults)}.")
