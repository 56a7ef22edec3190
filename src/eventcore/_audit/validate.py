"""`validate`: a verdict on a log or a typed record."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from eventcore import _limits as limits
from eventcore._audit.deduction import Deduced, deduce
from eventcore._audit.findings import Finding, Verdict, unreadable, worst
from eventcore._audit.hearing import Hearing, hear, path_of
from eventcore._audit.referee import Referee
from eventcore._errors import FileError
from eventcore._files import file_errors
from eventcore._log.entries import seal
from eventcore._log.fold import fold
from eventcore._log.history import Log
from eventcore._log.source import Input
from eventcore._match import Match
from eventcore.game._rules import CLAIM, RECEIPT


class WhatIf(Struct, frozen=True):
    """The first entry at which other options matter, with its line and how. All three are None if none."""

    options: dict[str, str]
    entry: int | None
    line: int | None
    changes: Literal["legality", "consequences"] | None
    message: str


class Report(Struct, frozen=True):
    """What `validate` found.

    `checked` names which of "hashes", "draws", "rules" and "deduction" were checked in full, and `notes`
    says what was not, and what else a judge should know. `match` is the game up to its first fault that
    no ruling has excused. `whole` is every entry that could be read, faults and all. With `options`, all of
    that is about the game under them, and `what_if` says where they first matter.
    """

    path: str | None
    verdict: Verdict
    findings: tuple[Finding, ...]
    checked: tuple[str, ...]
    notes: tuple[str, ...]
    match: Match | None
    whole: Match | None
    what_if: WhatIf | None = None

    @property
    def ok(self) -> bool:
        """Whether the verdict is "valid" or "consistent"."""
        return self.verdict in ("valid", "consistent")

    def __bool__(self) -> bool:
        return self.ok


def validate(
    source: Match | Input, *, against: Match | Input | None = None, options: Mapping[str, str] | None = None
) -> Report:
    """Judges a log or a typed record: a path, bytes, a binary file or a match. Bad input gives a report.

    `against` is a view that a player kept: the log must hold every entry of it. `options` asks "what if":
    the moves and draws are judged under those options, ignoring the seed and the recorded consequences.
    An option that the game does not have raises SetupError.
    """
    source = source.dumps() if isinstance(source, Match) else source
    path, answer = path_of(source), None
    try:
        if options and hasattr(source, "read"):
            with file_errors("read", "the input"):
                source = source.read(limits.LOG_BYTES + 1)
        hearing = hear(source)
        if against is not None:
            from eventcore._audit.receipts import held_against

            hearing = held_against(hearing, against)
        if options:
            from eventcore._audit.what_if import what_if

            hearing, answer = what_if(source, hearing, options)
    except FileError as error:
        hearing = Hearing("log", findings=[unreadable(1, str(error))])
    return _report_on(hearing, path, answer)


def _report_on(hearing: Hearing, path: str | None, what_if: WhatIf | None = None) -> Report:
    hearing = deduce(hearing)
    referee, findings = hearing.referee, tuple(hearing.findings)
    fault = worst(findings)
    if referee is None or referee.log.version < 0:
        return Report(path, fault or "unreadable", findings, (), tuple(hearing.notes), None, None, what_if)
    whole = Match(referee.log)
    good = _up_to_first_fault(referee.log, findings)
    hidden = referee.unseen or referee.frame.header.holds_receipts
    return Report(
        path,
        fault or ("consistent" if hidden else "valid"),
        findings,
        _checked(hearing, referee),
        (*hearing.notes, *_notes(hearing, referee, whole, as_recorded=what_if is None)),
        None if good is None else whole if good is referee.log else Match(good),
        whole,
        what_if,
    )


def _up_to_first_fault(log: Log, findings: tuple[Finding, ...]) -> Log | None:
    first = next((f for f in findings if _spoils_what_follows(f)), None)
    if first and first.rule == RECEIPT and first.entry is None:
        return None
    if first is None or first.entry is None or first.entry > log.version:
        return log
    before = log.at(first.entry - 1)
    header = log.frame.header
    if first.rule == CLAIM and header.commitment is None:
        # The move itself holds. No seed or receipt binds its line, so it can be kept without its claims.
        return fold(before, [seal(replace(log.entry(first.entry), claims=(), hash=""), "", before.head)])
    return before if before.version >= 0 else None


def _spoils_what_follows(finding: Finding) -> bool:
    """Whether the log goes on past this fault. At the others, the referee has stopped."""
    if finding.verdict == "illegal":
        return not finding.excused
    return finding.verdict == "tampered" and finding.rule == RECEIPT


def _judged_to_the_end(hearing: Deduced, referee: Referee) -> bool:
    return not (referee.stopped or hearing.halted) and referee.log.position.halted is None


def _checked(hearing: Deduced, referee: Referee) -> tuple[str, ...]:
    header = referee.frame.header
    read = not any(finding.verdict == "unreadable" for finding in hearing.findings)
    judged = _judged_to_the_end(hearing, referee)
    checks = {
        "hashes": read and hearing.form == "log" and not header.holds_receipts,
        "draws": judged and header.seed is not None,
        "rules": judged,
        "deduction": judged and hearing.complete,
    }
    return tuple(name for name, done in checks.items() if done)


def _notes(hearing: Deduced, referee: Referee, whole: Match, *, as_recorded: bool) -> list[str]:
    header, notes = referee.frame.header, []
    if not whole.over and _judged_to_the_end(hearing, referee):
        notes.append("The game is unfinished.")
    if header.holds_receipts:
        notes.append("A view holds no seed, so its hashes and draws cannot be checked.")
    elif as_recorded and header.seed is None and referee.frame.rulebook.chances:
        notes.append("There is no seed, so nothing shows that the draws were fair.")
    if referee.unseen and not worst(hearing.findings):
        notes.append(
            "Some secrets were not seen. Consistent means that nothing contradicts the rules; it is no proof."
        )
    for first, end in whole.taken_back:
        newest_first = map(whole.entry, range(end, first - 1, -1))
        last = next((e.n for e in newest_first if not (e.ruling and e.ruling.outlives_a_rewind)), None)
        which = f"Entry {first} was" if first == last else f"Entries {first}-{last} were"
        notes.append(
            f"{'No move was' if last is None else which} taken back by the ruling at entry {end + 1}."
        )
    return notes
