"""`validate`: a verdict on a log or a typed record."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from eventcore._audit.authors import all_signatures_seen
from eventcore._audit.notes import Mishaps, notes_on_the_game
from eventcore._audit.report import Report, WhatIf
from eventcore._base.errors import FileError
from eventcore._log.entries import seal
from eventcore._log.findings import Finding, unreadable, worst
from eventcore._log.history import Log
from eventcore._log.replay import replay
from eventcore._log.source import Input, path_of
from eventcore._match import Match
from eventcore._sources.games import one_game, split_games
from eventcore._validation.deduction import Deduced, deduce
from eventcore._validation.files import judge_file
from eventcore._validation.judgement import Judgement
from eventcore._validation.referee import Referee
from eventcore.game._rules import CLAIM, RECEIPT
from eventcore.game._unfollowed import follows_cards


def validate(
    source: Match | Input,
    *,
    against: Match | Input | None = None,
    options: Mapping[str, str] | None = None,
    encoding: str | None = None,
    components: Mapping[str, Any] | None = None,
) -> Report:
    """Judges a log or a typed record: a path, bytes, a binary file or a match. Bad input gives a report.

    `against` is a view that a player kept: the log must hold every entry of it. `options` asks "what if":
    the moves and draws are judged under those options, ignoring the seed and the recorded consequences.
    An option that the game does not have raises SetupError.

    `encoding` is that of the text, and an unknown one raises UsageError. `components` serve a typed record
    that names none. A file of several games is unreadable here: name one as `FILE#2`, or use `validate_all`.
    """
    source = source.dumps() if isinstance(source, Match) else source
    path, answer = path_of(source), None
    try:
        if options or components is not None:
            source = one_game(source, encoding)
            source = source if components is None else replace(source, _components=components)
        judgement = judge_file(source, encoding=encoding)
        if against is not None:
            from eventcore._audit.receipts import held_against

            judgement = held_against(judgement, against)
        if options:
            from eventcore._audit.what_if import what_if

            judgement, answer = what_if(one_game(source), judgement, options)
    except FileError as error:
        return _unread(path, error)
    if judgement.record is None or options:
        return report_on(judgement, path, answer)
    return report_on(_with_what_was_assumed(deduce(judgement)), path)


def _with_what_was_assumed(judgement: Deduced) -> Deduced:
    if not judgement.findings:
        return judgement
    from eventcore._audit.assumptions import assumptions, notes_on_assumptions

    return replace(judgement, notes=[*notes_on_assumptions(assumptions(judgement)), *judgement.notes])


def validate_all(
    source: Input, *, encoding: str | None = None, components: Mapping[str, Any] | None = None
) -> Iterator[Report]:
    """A report on each game of a file, which is read as they are taken. There is always at least one.

    The file may hold logs or records end to end, or be a workbook or an archive, packed or not. Where it has
    several games, a report's `path` is `FILE#2`. Members and sheets that are no games are in the last note.
    """
    try:
        for game in split_games(source, encoding=encoding):
            yield validate(game, components=components)
    except FileError as error:
        yield _unread(path_of(source), error)


def _unread(path: str | None, error: FileError) -> Report:
    return report_on(Judgement("log", findings=[unreadable(1, str(error))]), path)


def report_on(judgement: Judgement, path: str | None, what_if: WhatIf | None = None) -> Report:
    judgement = deduce(judgement)
    referee, findings = judgement.referee, tuple(judgement.findings)
    fault = worst(findings)
    if referee is None or referee.log.version < 0:
        return Report(path, fault or "unreadable", findings, (), tuple(judgement.notes), None, None, what_if)
    whole = Match(referee.log)
    good = _up_to_first_fault(referee.log, findings)
    mishaps, judged = Mishaps.of(referee.log), _judged_to_the_end(judgement, referee)
    hidden = referee.unseen or referee.context.header.holds_receipts or mishaps.in_doubt or judgement.cut
    return Report(
        path,
        fault or ("consistent" if hidden else "valid"),
        findings,
        _checked(judgement, referee),
        (
            *judgement.notes,
            *notes_on_the_game(judgement, referee, mishaps, judged=judged, as_recorded=what_if is None),
        ),
        None if good is None else whole if good is referee.log else Match(good),
        whole,
        what_if,
        judgement.remarks,
        judgement.doubts,
    )


def _up_to_first_fault(log: Log, findings: tuple[Finding, ...]) -> Log | None:
    first = next((f for f in findings if _spoils_what_follows(f)), None)
    if first and first.rule == RECEIPT and first.entry is None:
        return None
    if first is None or first.entry is None or first.entry > log.version:
        return log
    before = log.at(first.entry - 1)
    header = log.context.header
    if first.rule == CLAIM and header.commitment is None:
        # The move itself holds. No seed or receipt binds its line, so it can be kept without its claims.
        return replay(before, [seal(replace(log.entry(first.entry), claims=(), hash=""), "", before.head)])
    return before if before.version >= 0 else None


def _spoils_what_follows(finding: Finding) -> bool:
    """Whether the log goes on past this fault. At the others, the referee has stopped."""
    if finding.verdict == "illegal":
        return finding.entry is not None and not finding.excused
    return finding.verdict == "tampered" and finding.rule == RECEIPT


def _judged_to_the_end(judgement: Deduced, referee: Referee) -> bool:
    return not (referee.stopped or judgement.halted or judgement.cut) and referee.log.position.halted is None


def _checked(judgement: Deduced, referee: Referee) -> tuple[str, ...]:
    header = referee.context.header
    read = not any(finding.verdict == "unreadable" for finding in judgement.findings)
    judged = _judged_to_the_end(judgement, referee)
    checks = {
        "hashes": read and judgement.form == "log" and not header.holds_receipts,
        "draws": judged and header.seed is not None,
        "signatures": all_signatures_seen(referee.log) and not judgement.breaks,
        "rules": judged,
        "deduction": judged and judgement.complete and follows_cards(referee.log.position.state),
    }
    return tuple(name for name, done in checks.items() if done)
