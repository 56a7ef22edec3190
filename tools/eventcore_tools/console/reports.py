"""Shows what validation found."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from eventcore import Finding, Match, Report
from eventcore.game import ENGINE_RULES, MAX_LISTED_MOVES
from eventcore_tools.console.terminal import Span, Style
from eventcore_tools.console.wording import ends_the_game, moves_in_force, moves_text, plural, scores_text

Line = tuple[Span, ...]

VERDICTS = ("valid", "consistent", "undecided", "illegal", "tampered", "unreadable")

_STYLES: dict[str, Style] = {"valid": "good", "consistent": "warn", "undecided": "warn"}
_NUMBERED = ("session", "round", "heat", "table", "board", "room")


def finding_json(finding: Finding) -> dict[str, Any]:
    return asdict(finding)


def report_json(label: str, report: Report) -> dict[str, Any]:
    match = report.whole
    return {
        "path": label,
        "verdict": report.verdict,
        "findings": [finding_json(finding) for finding in report.findings],
        "checked": report.checked,
        "notes": report.notes,
        "game": match and match.game.id,
        "version": match and match.version,
        "over": match and match.over,
        "result_open": match and match.result_open,
        "winners": match and match.winners,
        "scores": match and match.scores,
        "taken_back": match and match.taken_back,
        "keys": report.keys,
        "unsigned": report.unsigned,
        "what_if": report.what_if and asdict(report.what_if),
    }


def count_verdicts(verdicts: Counter[str], failed: int) -> str:
    """A sentence on how a run came out."""
    total = verdicts.total() + failed
    parts = [f"{verdicts[verdict]:,} {verdict}" for verdict in VERDICTS if verdicts[verdict]]
    parts += [f"{failed:,} not judged"] if failed else []
    return f"{total:,} {plural(total, 'game')}: {', '.join(parts)}."


def report_lines(label: str, report: Report) -> list[Line]:
    """Each finding, how much of the game holds, the verdict and the notes. Print each with `say(*line)`."""
    lines = [line for finding in report.findings for line in finding_lines(label, finding, report.whole)]
    if held := what_holds(report):
        lines.append((held,))
    verdict: Span = (report.verdict, _STYLES.get(report.verdict, "bad"))
    options = report.what_if.options if report.what_if else {}
    reading = f" under {', '.join(f'{name}={value}' for name, value in options.items())}" if options else ""
    lines.append((f"{label}: ", verdict, reading, _summary(report)))
    answer = report.what_if and report.what_if.message
    notes = (*_which_game(label, report.whole), *report.notes)
    return lines + [("  ", (note, "bold" if note == answer else "dim")) for note in notes]


def _which_game(label: str, match: Match | None) -> Iterator[str]:
    """The 4 of `FILE#4` only counts the games of a file, whose writers have numbers of their own."""
    if match and "#" in label:
        meta = {name.lower(): value for name, value in match.meta.items() if isinstance(value, str)}
        if given := [f"{name} {meta[name]}" for name in _NUMBERED if meta.get(name, "?").strip("?- ")]:
            yield f"In the file, this is {', '.join(given)}."


def finding_lines(label: str, finding: Finding, match: Match | None) -> list[Line]:
    entry = "" if finding.entry is None else f"move {finding.entry}  " if finding.entry else "set-up  "
    verdict: Span = (finding.verdict, _STYLES.get(finding.verdict, "bad"))
    if finding.excused:
        verdict = (f"{finding.verdict}, {finding.excused}", "warn")
    lines: list[Line] = [((f"{label}:{finding.line}", "bold"), f"  {entry}", verdict, f": {finding.message}")]
    rules = match.game.rules + ENGINE_RULES if match else ENGINE_RULES
    if finding.verdict != "unreadable":
        lines += [
            (f"  {rule.cite()}",) for id in (finding.rule, finding.because) for rule in rules if rule == id
        ]
    if finding.allowed:
        lines.append((f"  {could_have_played(finding, match)}",))
    return lines


def could_have_played(finding: Finding, match: Match | None) -> str:
    """The mover's alternatives. With an unseen hand they are those of any cards that it may have held."""
    facts = {}
    if match and finding.entry and finding.player and finding.entry <= match.version + 1:
        facts = match.at(finding.entry - 1).standings()[finding.player]
    unseen = any(isinstance(fact, list) and None in fact for fact in facts.values())
    caveat = ", depending on the hand" if unseen else ""
    caveat += ", among others" * (len(finding.allowed) >= MAX_LISTED_MOVES)
    return f"{finding.player} could have played{caveat}: {', '.join(finding.allowed)}."


def _summary(report: Report) -> str:
    match = report.whole
    if match is None or not report.ok:
        return ""
    result = (
        f", won by {' and '.join(match.winners)}" if match.winners else ", no winner" if match.over else ""
    )
    result = f": {scores_text(match)}" if match.scores else "" if match.result_open else result
    checked = f" Checked in full: {', '.join(report.checked)}." if report.checked else ""
    moves = moves_in_force(match)
    return f". {match.game.title}, {moves} {plural(moves, 'move')}{result}.{checked}"


def what_holds(report: Report) -> str | None:
    """How much of a faulty game is good, and what a judge can do about the rest."""
    if report.ok or report.match is None or report.whole is None:
        return None
    good, last = report.match.version, report.whole.version
    faults = [finding for finding in report.findings if not finding.excused]
    first = min((finding.entry for finding in faults if finding.entry is not None), default=good + 1)
    good = min(good, first - 1) if report.verdict in ("illegal", "undecided") else good
    parts = [f"{moves_text(1, good).capitalize()} hold{'s' * (good == 1)}."] if good > 0 else []
    if report.verdict == "undecided":
        parts.append("Nobody is blamed until the question is answered.")
    elif all(finding.can_stand for finding in faults):
        entries = sorted({finding.entry or 0 for finding in faults})
        taken = f"{plural(len(entries), 'move')} {', '.join(map(str, entries))}"
        if len(entries) > 1 and last - good > len(entries):
            parts.append(f"Taking {taken} as played, the other moves hold.")
        elif last > entries[-1]:
            verb = ("so does" if last == first + 1 else "so do") if parts else "nothing is wrong with"
            parts.append(f"Taking {taken} as played, {verb} {moves_text(first + 1, last)}.")
    elif report.verdict == "illegal" and report.what_if is None:
        stop = next((f.entry for f in faults if f.verdict == "illegal" and not f.can_stand), None)
        if stop and any(map(ends_the_game, report.whole.entries(in_force=True))):
            parts.append(f"Move {stop} cannot stand, and a ruling has ended the game.")
        elif stop:
            parts.append(f"Move {stop} cannot stand: play goes on only after a rewind to {stop - 1}.")
    return " ".join(parts)
