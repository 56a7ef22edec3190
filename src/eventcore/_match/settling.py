"""The ruling "settle": it lets faults stand, and applies the penalty that the game gives for each."""

from eventcore._base.errors import RulingError, SetupError
from eventcore._base.text import listing, literal
from eventcore._judge.drafts import Drafts
from eventcore._judge.verdict import judge
from eventcore._log.entries import Ruling
from eventcore._log.facts import with_facts
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._match.rulings import Target, rulings_of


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
