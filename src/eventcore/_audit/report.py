"""What `validate` gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._log.findings import Finding, Verdict, worst
from eventcore._match import Match
from eventcore._validation.deduction import Deduced, deduce
from eventcore._validation.files import judge_file
from eventcore._validation.judgement import Doubts, with_doubts
from eventcore.game._rules import RESULT, SIGNATURE

_WITHHELD = (
    "The game stops here. The file is {} from here on: "
    "`eventcore validate` says why, but may name hidden cards."
)
_OTHER_LINES = " Those are lines of the view, which has move N on line N + 2."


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
    `notes` says what was not, and what else a judge should know. `match` is the game up to its first fault
    that no ruling has excused. `whole` is every entry that could be read, faults and all. With `options`, all
    of that is about the game under them, and `what_if` says where they first matter.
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
    _doubts: Doubts = field(default_factory=dict)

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

    def __bool__(self) -> bool:
        return self.ok

    def view(self, player: str | None) -> Report:
        """What may be shown of this report to that player, or to a spectator for None. Raises UsageError.

        A full log's findings and verdict can tell of hidden cards, so the view is judged on its own, and
        `checked` and `notes` are left empty. The findings keep the lines of the file.
        """
        whole = self.whole and self.whole.view(player)
        if whole is None or whole is self.whole:
            return self
        findings: tuple[Finding, ...] = ()
        if self.findings:
            judged = deduce(judge_file(whole.dumps()))
            findings = (*with_doubts(self._faults_seen_in(judged), self._doubts), *self._beyond_the_entries())
            if judged.referee and judged.referee.log.version == whole.version:
                # A plain view would play on past a fault that cannot stand.
                whole = Match(judged.referee.log)
        first = min(
            (f.entry for f in findings if f.verdict == "illegal" and not f.excused and f.entry), default=0
        )
        match = whole.at(first - 1) if first else whole
        return Report(self.path, worst(findings) or "consistent", findings, (), (), match, whole)

    def _faults_seen_in(self, judged: Deduced) -> Iterator[Finding]:
        for finding in judged.findings:
            line = self._cause_of(finding).line
            cites_lines = line != finding.line and (finding.entry, finding.rule) in judged.explained
            yield replace(finding, line=line, message=finding.message + _OTHER_LINES * cites_lines)

    def _cause_of(self, seen: Finding) -> Finding:
        """A view sees a fault at its own entry or, if it cannot see the cause, at a later one."""
        return max(
            (each for each in self.findings if each.entry is not None and each.entry <= (seen.entry or 0)),
            key=lambda each: (each.entry, each.rule == seen.rule, each.message == seen.message),
            default=seen,
        )

    def _beyond_the_entries(self) -> Iterator[Finding]:
        """What no view of the log can find: where the file breaks, and a record's false claim of a result."""
        for each in self.findings:
            if each.verdict != "illegal":
                yield replace(each, message=_WITHHELD.format(each.verdict))
            elif each.rule == RESULT:
                yield each
