"""An audit: a log that grows by `step`, with all that has been found in it so far.

It only counts unseen cards, and takes each draft as it stands. Deducing and filling gaps are in `_infer/`.
"""

from __future__ import annotations

from array import array
from bisect import bisect, bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove, UsageError
from eventcore._base.text import quote
from eventcore._engine.chance import Run, from_seed
from eventcore._engine.claims import claimed_pile
from eventcore._engine.drafts import Batch, Draft, Result, draft_of_step
from eventcore._engine.legality import seats_to_move, winners_of, with_allowed
from eventcore._engine.logged import draft_of, from_log
from eventcore._engine.narration import who_wins
from eventcore._engine.notation import write_move
from eventcore._engine.noted import from_notes
from eventcore._engine.shortcut import after_simple_moves
from eventcore._engine.step import Fault, Misfit, check_words, step
from eventcore._log.context import MatchContext
from eventcore._log.entries import Check, Entry
from eventcore._log.findings import Finding, unreadable
from eventcore._log.history import Log
from eventcore.game import Event, Move, Refusal
from eventcore.game._game import side_of
from eventcore.game._rules import GAME_OVER, RESULT, SEEDED_DRAW, TURN_ORDER

# What reading a file gives: a draft, or a finding for a line that is none.
Item = Draft | Finding
# Says what the notes may lack, for a draft that is refused or, without a refusal, has outcomes left over.
Hint = Callable[[Log, Draft, Refusal | None], str]


class Origin(Struct, frozen=True):
    """On which lines the parts of a record's entry stand, and how much of it held if it was not played."""

    seat: int | None = None
    move: Move | None = None
    events: tuple[Event, ...] = ()
    outcome_lines: Sequence[int | None] = ()
    """An item for each chance event: its line, or None if nothing was written."""
    shown_at: Mapping[int, int] | None = None
    """For the index of an event that shows a secret, the line that tells it."""
    claim_lines: Sequence[int] = ()
    text: str | None = None
    """The move as it was typed."""


class _Trail(Struct, frozen=True):
    """The lines and origins of some entries, and the trail of those before. Audits share their past."""

    earlier: _Trail | None
    lines: Sequence[int]
    origins: Mapping[int, Origin] | None = None


class Audit(Struct, frozen=True, kw_only=True, dict=True, eq=False):
    """It never changes, so a search goes back by keeping an earlier one."""

    log: Log
    findings: tuple[Finding, ...] = ()
    """In the order of the entries."""
    stopped: bool = False
    """Whether a line was unreadable or tampered with. Nothing more is then added to the log."""
    unseen_from: int | None = None
    """The first entry with a secret that was left blank."""
    stood: frozenset[int] = frozenset()
    """The entries that a ruling has let stand."""
    misfits: Mapping[Finding, Misfit] = {}
    """The findings at which it stopped for an outcome that is missing or not called for."""
    needless_stand: tuple[Finding, int] | None = None
    """The finding at which it stopped because a `stand` names an entry without a fault, and that entry."""
    lists_allowed: bool = True
    """Whether a finding lists the moves that were allowed instead. A search saves that time."""
    _first: int = 0
    _hidden_faults_from: int | None = None
    """The first entry that may have a fault which only deduction, or the full log, would show."""
    _trail: _Trail | None = None

    @staticmethod
    def of(log: Log, *, any_stand: bool = False, lists_allowed: bool = True) -> Audit:
        """An audit of what follows the log. With `any_stand`, a `stand` needs no fault to be found."""
        hidden = 0 if any_stand or log.context.is_view else None
        return Audit(log=log, lists_allowed=lists_allowed, _first=log.version + 1, _hidden_faults_from=hidden)

    @property
    def context(self) -> MatchContext:
        return self.log.context

    @property
    def unseen(self) -> bool:
        return self.unseen_from is not None

    @property
    def is_running(self) -> bool:
        """Whether it has judged and played every draft in force."""
        return not self.stopped and self.log.position.halted is None

    @cached_property
    def lines(self) -> Sequence[int]:
        """The line of each entry, and of the draft at which it stopped."""
        if self._trail and self._trail.earlier is None:
            return self._trail.lines
        lines = array("L")
        for part in self._parts():
            lines.extend(part.lines)
        return lines

    @cached_property
    def origins(self) -> Mapping[int, Origin]:
        """By entry, for those that were played from notes."""
        return {n: origin for part in self._parts() for n, origin in (part.origins or {}).items()}

    def line_of(self, n: int) -> int:
        return self.lines[n - self._first]

    def after(self, items: Iterable[Item], hint: Hint | None = None) -> Audit:
        """The audit with those items. Once it has stopped, drafts are only searched for typing mistakes."""
        audit = self
        for item in items:
            if isinstance(item, Finding):
                audit = audit.stop(item)
            elif audit.stopped:
                audit = audit._with_any_typo(item)
            else:
                audit = audit._with_draft(item, hint)
        return audit

    def after_batch(self, batch: Batch) -> Audit:
        """The same as `after` for the draft of each member, and quicker."""
        audit, lines, members, origins = self, batch.lines, batch.members, dict[int, Origin]()
        done = 0
        while done < len(members) and not audit.stopped:
            before, member = audit.log, members[done]
            room = 0 if audit.unseen else min(before.room, limits.ENTRIES - before.version - 1)
            log = after_simple_moves(before, members[done : done + room]) if room else before
            if log is before:
                if isinstance(member, Entry):
                    draft = draft_of(audit.context, member, lines[done])
                else:
                    draft = draft_of_step(member)
                audit = audit._with_draft(draft, None)
                origins |= (audit._trail and audit._trail.origins) or {}
            else:
                audit = replace(audit, log=log)
            done += log.version - before.version or 1
        # One part of the trail for the whole batch takes far less memory than one for each member.
        return replace(audit, _trail=_Trail(self._trail, lines[:done], origins))

    def stop(self, finding: Finding) -> Audit:
        return replace(self, findings=(*self.findings, finding), stopped=True)

    def with_origins(self, origins: Mapping[int, Origin]) -> Audit:
        return replace(self, _trail=_Trail(self._trail, (), origins))

    def with_results(self, results: Iterable[Result]) -> Audit:
        """The audit with a finding for each false claim about who won, if the game has come to its end."""
        context, position = self.context, self.log.position
        if not results or not self.is_running or seats_to_move(context, position):
            return self
        winners = winners_of(context, position)
        sides = len({side_of(context.game, position.state, seat) for seat in winners})
        false = (
            Finding(each.line, "illegal", RESULT.id, _false_result(context.names, each, winners))
            for each in results
            if not _holds(each, winners, sides)
        )
        return replace(self, findings=(*self.findings, *false))

    def excused(self, findings: Iterable[Finding]) -> list[Finding]:
        """The findings in line order, with those marked that a ruling took back or let stand."""
        stretches = sorted(self.log.position.taken_back())

        def marked(finding: Finding) -> Finding:
            n = finding.entry
            if finding.verdict != "illegal" or n is None:
                return finding
            before = bisect(stretches, n, key=lambda stretch: stretch[0])
            if before and n <= stretches[before - 1][1]:
                return replace(finding, excused="taken back")
            return replace(finding, excused="let stand") if finding.can_stand and n in self.stood else finding

        return sorted(map(marked, findings), key=lambda finding: finding.line)

    def _parts(self) -> Iterator[_Trail]:
        parts, part = [], self._trail
        while part is not None:
            parts.append(part)
            part = part.earlier
        return reversed(parts)

    def _with_draft(self, draft: Draft, hint: Hint | None) -> Audit:
        audit, before, entry, seeded = self, self.log, draft.logged, self.log.context.stream is not None
        chance = from_notes if entry is None or entry.written else from_seed if seeded else from_log
        try:
            log, faults, run = step(before, draft, chance)
        except UsageError as error:
            return self.stop(unreadable(draft.line, str(error)))
        if draft.ruling and draft.ruling.kind == "stand" and log is not before:
            audit = audit._letting_stand(draft.line, draft.ruling.entry or 0)
            log, faults = (before, ()) if audit.stopped else (log, faults)
        if faults:
            audit = audit._with_faults(draft, faults, hint)
        if not seeded:
            audit = audit._with_secrets_marked(draft, faults, run)
        origins = {before.version + 1: _origin(draft, run)} if chance is from_notes else None
        return replace(audit, log=log, _trail=_Trail(self._trail, (draft.line,), origins))

    def _with_any_typo(self, draft: Draft) -> Audit:
        try:
            if draft.logged is None:
                check_words(self.context, draft)
        except UnreadableMove as error:
            return self.stop(unreadable(draft.line, str(error)))
        return self

    def _with_faults(self, draft: Draft, faults: Sequence[Fault], hint: Hint | None) -> Audit:
        """The faults as findings. Where an outcome may be on a line that was not read, it only stops."""
        findings, misfits, n = list(self.findings), {}, self.log.version + 1
        advice = None
        for fault in faults:
            cause = fault.cause
            if isinstance(cause, Refusal) and not fault.is_damage:
                findings.append(self._illegal(draft, fault, cause, hint))
            elif isinstance(cause, Refusal):
                tampered = Finding(fault.line, "tampered", SEEDED_DRAW.id, cause.message, n)
                findings.append(
                    tampered if cause.rule is SEEDED_DRAW else unreadable(fault.line, cause.message, n)
                )
            elif not isinstance(cause, Misfit):
                is_judged = self.log.position.halted is None or draft.ruling or draft.logged
                findings.append(unreadable(fault.line, str(cause), n if is_judged else None))
            elif not (cause.missing and draft.cut_short):
                if advice is None:
                    advice = hint(self.log, draft, None) if hint and not cause.missing else ""
                findings.append(unreadable(fault.line, f"{cause} {advice}".rstrip(), n))
                misfits[findings[-1]] = cause
        stopped = any(fault.is_damage for fault in faults)
        return replace(self, findings=tuple(findings), stopped=stopped, misfits=misfits)

    def _illegal(self, draft: Draft, fault: Fault, refusal: Refusal, hint: Hint | None) -> Finding:
        context, seat, message = self.context, fault.seat, refusal.message
        if seat is not None and fault.is_of_the_move and not draft.leaves:
            parts = (_of_a_gap(context, draft, refusal), message, hint and hint(self.log, draft, refusal))
            message = " ".join(filter(None, parts))
            if self.lists_allowed:
                refusal = with_allowed(context, self.log.position, seat, refusal)
        return Finding(
            fault.line,
            "illegal",
            refusal.rule.id,
            message,
            self.log.version + 1,
            None if seat is None else context.names[seat],
            refusal.allowed,
            fault.can_stand,
            because=refusal.because and refusal.because.id,
            standing=fault.standing,
        )

    def _with_secrets_marked(self, draft: Draft, faults: Sequence[Fault], run: Run | None) -> Audit:
        """Notes the first secret that is left blank, and then the first move that tells of unseen cards."""
        context, n = self.context, self.log.version + 1
        if self.unseen_from is None:
            played = (None if self.stopped else draft.logged) or (run if run and not run.miss else None)
            return replace(self, unseen_from=n) if played and _has_a_blank(context, played) else self
        if self._hidden_faults_from is not None or not (run and run.move and context.game.discloses):
            return self
        is_legal = all(_is_out_of_turn(fault) for fault in faults if fault.is_of_the_move)
        tells = is_legal and any(context.game.discloses(self.log.position.state, draft.seat or 0, run.move))
        return replace(self, _hidden_faults_from=n) if tells else self

    def _letting_stand(self, line: int, n: int) -> Audit:
        """A judge may know of a fault that counting cannot see. Any other `stand` needs a finding."""
        start = bisect_left(self.findings, n, key=lambda each: n if each.entry is None else each.entry)
        faults = list(takewhile(lambda each: each.entry == n, self.findings[start:]))
        if not (cause := why_not_stand(n, faults)) or self._may_hide_a_fault(n):
            return replace(self, stood=self.stood | {n})
        finding = unreadable(line, cause, self.log.version + 1)
        return replace(self.stop(finding), needless_stand=None if faults else (finding, n))

    def _may_hide_a_fault(self, n: int) -> bool:
        if n < self._first or (self._hidden_faults_from is not None and n >= self._hidden_faults_from):
            return True
        if self.unseen_from is None or n < self.unseen_from:
            return False
        state, entry = self.log.position.state, self.log.entry(n)
        if entry.move is not None and self.context.variant.is_blank(entry.move):
            return True
        checks = (claim for claim in entry.claims if isinstance(claim, Check))
        return not entry.written and any(claimed_pile(state, claim) for claim in checks)


def why_not_stand(n: int, faults: Sequence[Finding]) -> str | None:
    """Why entry `n`, which has these faults, cannot be let stand, if it cannot."""
    if not faults:
        return f"Entry {n} has no fault to let stand."
    if stop := next((fault for fault in faults if not fault.can_stand), None):
        return f"The fault at entry {n} ({stop.rule}) cannot stand. Rewind to before it."
    return None


def _origin(draft: Draft, run: Run | None) -> Origin:
    claims = (*draft.claims, *run.false_checks) if run and run.false_checks else draft.claims
    claim_lines = [line for _, line in claims] if claims else ()
    if run is None:
        return Origin(claim_lines=claim_lines)
    text = draft.move if isinstance(draft.move, str) else None
    return Origin(draft.seat, run.move, run.events, run.lines or (), run.shown_at or None, claim_lines, text)


def _has_a_blank(context: MatchContext, played: Entry | Run) -> bool:
    is_blank = context.variant.is_blank
    return any(map(is_blank, played.events)) or (played.move is not None and is_blank(played.move))


def _is_out_of_turn(fault: Fault) -> bool:
    return isinstance(fault.cause, Refusal) and fault.cause.rule == TURN_ORDER


def _of_a_gap(context: MatchContext, draft: Draft, refusal: Refusal) -> str:
    """What must be said before a refusal of a move that was only assumed."""
    noted = draft.as_noted
    if not (noted and noted.assumed and noted.move) or refusal.rule in (TURN_ORDER, GAME_OVER):
        return ""
    text = draft.move if isinstance(draft.move, str) else write_move(context, draft.move)
    return f"No move that fits {quote(noted.move)} is legal here. To take one, {quote(text)}:"


def _holds(result: Result, winners: Sequence[int], sides: int) -> bool:
    """`sides` is how many sides have won. A claim need not name all who share a win."""
    if result.is_draw:
        return sides != 1
    return {*result.winners} <= {*winners} if result.winners else not winners


def _false_result(names: Sequence[str], result: Result, winners: Sequence[int]) -> str:
    claimed = "a draw" if result.is_draw else f"that {who_wins(names, result.winners)}"
    return f"The record claims {claimed}, but {who_wins(names, winners)}."
