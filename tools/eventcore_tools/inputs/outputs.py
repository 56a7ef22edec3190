"""The files that commands write, and the checks that come before writing one."""

import os
import sys
from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path

from eventcore import FileError, Finding, InvalidLog, Match, Report, UsageError
from eventcore_tools.inputs.sources import stored_game, whole_of

LOG_FORMS = (".jsonl", ".jsonl.gz")


def as_log_file(match: Match, *, packed: bool) -> bytes:
    """Either form can be joined end to end, so each game of a large file is packed where it was made."""
    if not packed:
        return match.dumps()
    import gzip

    return gzip.compress(match.dumps(), 6, mtime=0)


def create_numbered(name: Callable[[int], str], mode: int = 0o666) -> str:
    """Creates the first of `name(1)`, `name(2)` and so on that does not exist, empty. Raises FileError."""
    for path in map(name, count(1)):
        try:
            Path(path).touch(mode, exist_ok=False)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise FileError(f"Cannot write {path}: {error.strerror or error}.") from None
    return path


def refuse_to_overwrite(argument: str, path: str, *, force: bool) -> None:
    """Raises UsageError if the path exists and `force` is off, or if it is where that game comes from."""
    if _is_source(argument, path):
        raise UsageError(f"{path} is where the game was read from. Give the output another name.")
    if os.path.isfile(path) and not force:
        raise UsageError(f"{path} exists. Give --force to overwrite it.")


def _is_source(argument: str, path: str) -> bool:
    try:
        existing = os.stat(path)
        if stored := stored_game(argument):
            return os.path.samefile(stored[0], os.path.dirname(os.path.realpath(path)))
        if os.path.isdir(argument):
            return os.path.realpath(path).startswith(os.path.join(os.path.realpath(argument), ""))
        file = argument if os.path.lexists(argument) else argument.rpartition("#")[0]
        return os.path.samestat(existing, os.stat(sys.stdin.fileno() if argument == "-" else file))
    except OSError:
        return False


# A copy of a game reads back with the same verdict as its original, or it is not written.


def refuse_if_cut_short(label: str, report: Report) -> None:
    """Judging stops at some lines, and what comes before them would pass for a whole game."""
    last = whole_of(label, report).version
    if stop := next((each for each in report.findings if each.is_damage or (each.entry or 0) > last), None):
        torn = ", and `eventcore repair` mends a log's torn last line" * stop.is_damage
        raise InvalidLog(
            f"{label}:{stop.line}  {stop.verdict}: a copy would end here and look sound, so nothing was "
            f"written. `eventcore validate` says why{torn}. An .html page can show the game up to this line.",
            report.findings,
        )


def refuse_if_judged_otherwise(label: str, form: str, original: Report, copy: Report, *, hides: bool) -> None:
    """A copy that `hides` cards may prove less, but it must not add a fault or move the blame.

    Raises InvalidLog if the form would lose a finding, and else UsageError.
    """
    ours, theirs = whole_of(label, original), copy.whole
    refused = f"so nothing was written. An .html page {'of it ' * hides}can show the game as it is."
    if original.verdict == "undecided":
        refused += " For any other form, first answer the question that `eventcore validate` asks."
    if theirs is None or any(each.is_damage for each in copy.findings):
        bad = next(each for each in copy.findings if each.is_damage or theirs is None)
        raise UsageError(
            f"As {form}, {label} would not read back, {refused} At its line {bad.line}: {bad.message}"
        )
    if hides:
        added = [each for each in copy.findings if not _is_true(each, theirs, original)]
    else:
        if lost := _surplus(original, copy):
            raise InvalidLog(
                f"{label}:{lost[0].line}  {lost[0].verdict}: {form} would not show this finding as it is "
                f"({lost[0].rule}), {refused}",
                original.findings,
            )
        added = _surplus(copy, original)
    if added:
        raise UsageError(
            f"As {form}, {label} would read back with a finding that it does not have, {refused} "
            f"That is: {added[0].message}"
        )
    claims_a_result = theirs.over and not theirs.result_open
    if _result(ours) != _result(theirs) and (claims_a_result or not hides):
        raise UsageError(f"As {form}, {label} would read back with another result, {refused}")
    if copy.verdict != original.verdict and not hides:
        raise UsageError(f"As {form}, {label} would be {copy.verdict} and not {original.verdict}, {refused}")


def _surplus(report: Report, other: Report) -> list[Finding]:
    """The findings of the first that the other lacks. Lines and names may differ between copies."""
    left = Counter(_blame(each, other) for each in other.findings)
    surplus = []
    for each in report.findings:
        left[blame := _blame(each, report)] -= 1
        surplus += [each] * (left[blame] < 0)
    return surplus


def _blame(finding: Finding, report: Report) -> tuple[object, ...]:
    seat = report.whole and _seat(finding, report.whole)
    return finding.verdict, finding.rule, seat, finding.excused, bool(finding.suspects)


def _seat(finding: Finding, match: Match) -> int | None:
    return None if finding.player is None else match.names.index(finding.player)


def _is_true(seen: Finding, view: Match, original: Report) -> bool:
    """Whether the original has that fault or, if it blames nobody, one that may be its cause."""
    assert original.whole is not None
    as_grave = [
        each
        for each in original.findings
        if (seen.excused or not each.excused) and (each.verdict == "illegal" or seen.verdict == "undecided")
    ]
    if seen.player is None:
        return bool(as_grave)
    blamed = (seen.entry, _seat(seen, view))
    return any((each.entry, _seat(each, original.whole)) == blamed for each in as_grave)


def _result(match: Match) -> tuple[object, ...]:
    return match.over, match.result_open, [*map(match.names.index, match.winners)], [*match.scores.values()]
