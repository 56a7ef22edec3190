"""What the pages and the decision say about a game, in plain text."""

from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath

from eventcore import Entry, Finding, Match
from eventcore.game import listing
from eventcore.output import Moment
from eventcore_tools.console.wording import chosen_options, position_text, state_of_play

_TITLE_LINES = 5
_BESIDE_THE_MOVE = {"core/claim": " claim", "core/result": " claim", "core/draw": " draw"}


def entry_name(entry: Entry) -> str:
    if not entry.n:
        return "Set-up"
    return f"{'Ruling' if entry.ruling else 'Entry' if entry.leaves else 'Move'} {entry.n}"


def in_a_sentence(entry: Entry) -> str:
    return entry_name(entry).lower() if entry.n else "the set-up"


def past_the_end(findings: Sequence[Finding], match: Match) -> list[Finding]:
    """The findings about a line that is no entry of the match, as one that is tampered with is not."""
    return [each for each in findings if each.entry is None or each.entry > match.version]


def place_of(finding: Finding, match: Match) -> str:
    if finding.entry is None:
        return f"Line {finding.line}"
    return (
        f"Move {finding.entry}" if finding.entry > match.version else entry_name(match.entry(finding.entry))
    )


def verdict_of(finding: Finding, *, brief: bool = False) -> str:
    """Beside a move, "illegal" alone would blame the mover. If `brief`, any ruling on it is left out."""
    excused = f", {finding.excused}" if finding.excused and not brief else ""
    return finding.verdict + _what_is_at_fault(finding) + excused


def verdicts_of(findings: Sequence[Finding]) -> str:
    """Of one entry's findings together, such as "illegal move and draw, let stand"."""
    if len({*map(verdict_of, findings)}) < 2:
        return verdict_of(findings[0]) if findings else ""
    groups = []
    for verdict, excused in dict.fromkeys((each.verdict, each.excused) for each in findings):
        alike = (each for each in findings if (each.verdict, each.excused) == (verdict, excused))
        things = (_what_is_at_fault(each).strip() or "move" for each in alike)
        groups.append(f"{verdict} {listing(dict.fromkeys(things))}{f', {excused}' if excused else ''}")
    return "; ".join(groups)


def _what_is_at_fault(finding: Finding) -> str:
    return " play by now" if finding.suspects else _BESIDE_THE_MOVE.get(finding.rule, "")


def status(match: Match, stopped_at: int | None) -> str:
    """Who is to move or has won. Nobody is to move while a fault that cannot stand is in force."""
    return state_of_play(match) if match.over or stopped_at is None else "Play has stopped."


def why_stopped(moment: Moment) -> str | None:
    if (n := moment.stopped_at) is None:
        return None
    fault = "this fault" if n == moment.entry.n else f"the fault at {in_a_sentence(moment.match.entry(n))}"
    if moment.findings and all(each.verdict == "undecided" for each in moment.findings):
        return "Nothing more is judged until this question is answered."
    effect = "The board is frozen" if moment.frozen else "Nothing more is judged"
    remedy = f" Play goes on only after a rewind to {n - 1} or before." if n else ""
    return f"{effect}, as {fault} cannot stand.{remedy}"


def stamp(moment: Moment) -> str:
    """When an entry was made, and who signed it."""
    return ", ".join(filter(None, (moment.entry.time, moment.signing)))


def file_name(label: str) -> str:
    """What is left of a game's path or address without the folders, which are nobody else's business."""
    return PureWindowsPath(label.replace("/#", "#")).name


def titles(match: Match) -> list[str]:
    title = match.meta.get("title")
    lines = title.split("\n") if isinstance(title, str) else []
    return lines[:_TITLE_LINES] + ["\u2026"] * (len(lines) > _TITLE_LINES)


def setup(match: Match) -> Iterator[str]:
    """What the header says of the occasion, and what differs from the usual game."""
    for name, value in match.meta.items():
        if isinstance(value, str) and name not in ("title", "copy"):
            yield f"{name.capitalize()}: {value.removesuffix('.')}."
    if chosen := chosen_options(match.game, sorted(match.options.items())):
        yield f"Options: {', '.join(chosen)}."
    if position := match.position:
        yield f"From a position: {position_text(position)}."
    if match.stand_in:
        yield match.stand_in


def result(last: Moment, findings: Sequence[Finding]) -> str:
    """How the game stands after its last entry."""
    told = status(last.match, last.stopped_at)
    return f"As far as the file holds: {told}" if any(f.is_damage for f in findings) else told
