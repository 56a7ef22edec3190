"""What `validate` gives, and what others may be shown of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._audit.discretion import (
    checked_against_the_file,
    judge_view,
    renumbered,
    worded_for_spectators,
)
from eventcore._audit.notes import Caveat, Mishaps, all_signatures_seen, notes_on_the_game
from eventcore._engine.audit import Audit, Origin
from eventcore._engine.chance import Unnoted
from eventcore._judge.drafts import Drafts
from eventcore._judge.judgement import Judgement
from eventcore._judge.verdict import judge, marked_log
from eventcore._log.findings import Finding, Verdict, worst
from eventcore._log.header import Viewer
from eventcore._log.history import Log
from eventcore._log.replay import replay
from eventcore._log.views import has_secrets
from eventcore._match import Match, log_of
from eventcore.game._rules import CLAIM, RECEIPT, SIGNATURE
from eventcore.game._unfollowed import follows_cards

_NOTES_LEFT_OUT = "Notes on single lines may tell a hand, and are left out. `eventcore validate` has them."


class WhatIf(Struct, frozen=True):
    """The first entry at which other options matter, with its line and how. All three are None if none."""

    options: dict[str, str]
    entry: int | None
    line: int | None
    changes: Literal["legality", "consequences"] | None
    message: str


class Report(Struct, frozen=True):
    """What `validate` found.

    `checked` names which of "hashes", "draws", "rules", "deduction" and "signatures" were checked in full.
    `notes` says what was not, and what else a judge should know. `caveats` has those of the notes that many
    games have alike, each with a few words that can stand for it, or none.

    `match` is the game up to its first fault that no ruling has excused. `whole` is every entry that could be
    read, faults and all; its `meta` notes a false stated result, so that its copies have that fault too.
    With `options`, all of that is about the game under them, and `what_if` says where they first matter.
    """

    path: str | None
    verdict: Verdict
    findings: tuple[Finding, ...]
    checked: tuple[str, ...]
    notes: tuple[str, ...]
    match: Match | None
    whole: Match | None
    what_if: WhatIf | None = None
    remarks: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    caveats: Mapping[str, str] = field(default_factory=dict)
    _source: Source | None = None

    @property
    def ok(self) -> bool:
        """Whether the verdict is "valid" or "consistent"."""
        return self.verdict in ("valid", "consistent")

    @property
    def keys(self) -> dict[str, str]:
        """The header's public keys, by name. A signature proves something only if they are those people's."""
        return self.whole.keys if self.whole else {}

    @property
    def unsigned(self) -> tuple[int, ...]:
        """In a game with keys, each entry that is not shown to be signed by whoever it says made it."""
        if self.whole is None or not self.keys:
            return ()
        unsigned = {entry.n for entry in self.whole.entries(after=0) if entry.signature is None}
        return tuple(sorted(unsigned | {f.entry for f in self.findings if f.rule == SIGNATURE and f.entry}))

    @property
    def unnoted(self) -> Unnoted | None:
        """The card or number for lack of which a record could not be read any further."""
        return self._source.unnoted if self._source else None

    def __bool__(self) -> bool:
        return self.ok

    def view(self, player: str | None) -> Report:
        """What may be shown of this report to that player, or to a spectator for None. Raises UsageError.

        A full log's findings and verdict can tell of hidden cards, so the view is judged on its own, and
        `checked` and `notes` are left empty. The findings keep the lines of the file.
        """
        if self.findings:
            seen = report_on_view(self, player)
            return self if seen is self else replace(seen, checked=(), notes=(), caveats={})
        whole = self.whole and self.whole.view(player)
        return self if whole is self.whole else Report(self.path, "consistent", (), (), (), whole, whole)

    def on_copy(self, copy: Match) -> Report:
        """The report on a copy of this game under other names. Its findings cite this file's lines."""
        lines = self._source.lines if self._source else None
        return report_on(judge(Drafts.of_log(log_of(copy), lines)), self.path)

    def without_secrets(self) -> Report:
        """The whole file's verdict and findings over a spectator's view, with no word of a hidden card.

        Unlike `view(None)`, it keeps the faults that only hidden cards prove. It has no remarks, and no notes
        on single lines of the file.
        """
        return for_spectators(self, evidence=False)[0]


class Source(Struct, frozen=True, eq=False):
    """Where a report's entries stand in their file, and how many of its notes are about the file's lines."""

    form: Literal["log", "record"]
    lines: Sequence[int]
    origins: Mapping[int, Origin]
    notes: int
    unnoted: Unnoted | None

    def __eq__(self, other: object) -> bool:
        """Two reports that say the same are equal, however their files are laid out."""
        return isinstance(other, Source)

    def __repr__(self) -> str:
        # The origins hold hidden cards.
        return f"<Source of {len(self.lines)} entries>"


def report_on(judgement: Judgement, path: str | None, what_if: WhatIf | None = None) -> Report:
    audit, findings = judgement.audit, tuple(judgement.findings)
    fault = worst(findings)
    unnoted = next((each.unnoted for each in audit.misfits.values() if each.unnoted), None) if audit else None
    if audit is None or audit.log.version < 0:
        source, told = Source(judgement.form, (), {}, 0, unnoted), tuple(judgement.notes)
        return Report(path, fault or "unreadable", findings, (), told, None, None, what_if, _source=source)
    if any(each.rule == CLAIM for each in findings):
        from eventcore._audit.checks import with_checks_explained

        findings = tuple(with_checks_explained(judgement, edits=what_if is None))
    match = Match(audit.log, None, judgement.result_open)
    marked = marked_log(judgement, audit) if findings else audit.log
    good = _up_to_first_fault(audit.log, findings)
    mishaps = Mishaps.of(audit.log)
    hidden = audit.unseen or audit.context.header.holds_receipts or mishaps.in_doubt
    notes = [*judgement.notes, *notes_on_the_game(judgement, audit, mishaps, as_recorded=what_if is None)]
    return Report(
        path,
        fault or ("consistent" if hidden else "valid"),
        findings,
        _checked(judgement, audit),
        tuple([each.note if isinstance(each, Caveat) else each for each in notes]),
        None if good is None else match if good is audit.log else Match(good),
        match if marked is audit.log else Match(marked, None, judgement.result_open),
        what_if,
        judgement.remarks,
        {each.note: each.brief for each in notes if isinstance(each, Caveat)},
        Source(judgement.form, audit.lines, audit.origins, len(judgement.notes), unnoted),
    )


def report_on_view(report: Report, player: str | None, *, refill: bool = True) -> Report:
    """The report on that player's view, or a spectator's. It proves no more than the whole file does."""
    whole, source = report.whole, report._source
    if whole is None or source is None or (whole.is_view and whole.view(player) is whole):
        return report
    viewer: Viewer = "public" if player is None else log_of(whole).context.seat_of(player)
    seen = judge_view(log_of(whole), viewer, source.lines, source.origins, refill=refill)
    assert seen.audit is not None
    if "rules" not in report.checked and any(each.is_damage for each in report.findings):
        seen = replace(seen, audit=replace(seen.audit, stopped=True))
    findings = checked_against_the_file(seen.findings, report.findings, whole.version)
    judged = report_on(
        replace(seen, drafts=replace(seen.drafts, form=source.form), findings=findings), report.path
    )
    return replace(judged, verdict="consistent") if judged.verdict == "valid" else judged


def for_spectators(report: Report, *, evidence: bool) -> tuple[Report, list[Finding]]:
    """The report over a spectator's view, and those of its findings that a spectator cannot see.

    With `evidence`, those keep their words, which may name hidden cards.
    """
    whole, source = report.whole, report._source
    if whole is None or source is None or not has_secrets(log_of(whole)):
        return replace(report, remarks={}), []
    seen = report_on_view(report, None, refill=not evidence)
    assert seen.whole is not None
    assert seen._source is not None
    log, lines = log_of(seen.whole), source.lines[: whole.version + 1]
    true = renumbered(report.findings, log_of(whole), lines, log, seen._source.lines)
    findings, hidden = worded_for_spectators(log, true, seen.findings, evidence=evidence)
    # Whether a line has a note can itself depend on a hidden card.
    notes = report.notes[source.notes :] + (_NOTES_LEFT_OUT,) * (evidence and source.notes > 0)
    # With its gaps filled afresh, the view may come to an end that the game does not have.
    guessed = not evidence and log.position.ending is None and log.has_gaps
    view = Match(log, None, whole.result_open or guessed)
    good = _up_to_first_fault(log, findings)
    match = view if good is log else None if good is None else Match(good)
    source = replace(seen._source, notes=0)
    return replace(
        report,
        findings=findings,
        notes=notes,
        match=match,
        whole=view,
        what_if=None,
        remarks={},
        _source=source,
    ), hidden


def _up_to_first_fault(log: Log, findings: tuple[Finding, ...]) -> Log | None:
    first = next((f for f in findings if _log_goes_on_past(f)), None)
    if first and first.rule == RECEIPT and first.entry is None:
        return None
    if first is None or first.entry is None or first.entry > log.version:
        return log
    before = log.at(first.entry - 1)
    header = log.context.header
    if first.rule == CLAIM and header.commitment is None:
        # The move itself holds. No seed or receipt binds its line, so it can be kept without its claims.
        return replay(before, [replace(log.entry(first.entry), claims=(), hash="")])
    return before if before.version >= 0 else None


def _log_goes_on_past(finding: Finding) -> bool:
    """Whether the log goes on past this fault. At the others, the audit has stopped."""
    if finding.is_damage:
        return finding.verdict == "tampered" and finding.rule == RECEIPT
    return finding.entry is not None and not finding.excused


def _checked(judgement: Judgement, audit: Audit) -> tuple[str, ...]:
    header = audit.context.header
    read = "unreadable" not in [finding.verdict for finding in judgement.findings]
    judged, unfinished = judgement.is_complete, judgement.deduction and judgement.deduction.unfinished
    checks = {
        "hashes": read and judgement.form == "log" and not header.holds_receipts,
        "draws": judged and header.seed is not None,
        "signatures": all_signatures_seen(audit.log) and not judgement.breaks,
        "rules": judged,
        "deduction": judged and not unfinished and follows_cards(audit.log.position.state),
    }
    return tuple(filter(checks.get, checks))
