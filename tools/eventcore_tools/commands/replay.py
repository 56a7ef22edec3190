from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer

from eventcore import Finding, Match, UsageError
from eventcore_tools.console import exits
from eventcore_tools.console.positions import say_entry, say_position, say_title
from eventcore_tools.console.reports import Line, finding_json, finding_lines, what_holds
from eventcore_tools.console.terminal import say, say_json
from eventcore_tools.inputs.arguments import As, Box, Encoding, GameFile, Json, Public
from eventcore_tools.inputs.sources import label_of, read_game
from eventcore_tools.inputs.viewpoints import seen_by

EXAMPLE = "eventcore replay replays/peng-photo-finish.jsonl --at 12 --as Blue"

Remarks = Mapping[int, Sequence[str]]


def command(
    file: GameFile,
    at: Annotated[int | None, typer.Option("--at", metavar="N", help="Stop after this entry.")] = None,
    player: As = None,
    public: Public = False,
    step: Annotated[bool, typer.Option("--step", help="Step through the game, from --at if given.")] = False,
    encoding: Encoding = None,
    components: Box = None,
    json: Json = False,
) -> None:
    """Tell a game, a sentence a move, and draw the position."""
    if step and (json or file == "-"):
        raise UsageError("--step reads your keys and draws for you, so it takes neither --json nor '-'.")
    report, whole = read_game(file, encoding, components)
    cut_short = _where_reading_stops(label_of(file), report.findings)
    if cut_short and at is not None and at > whole.version:
        raise UsageError(f"There is no entry {at} to show: they run from 0 to {whole.version}. {cut_short}")
    match = seen_by(whole if at is None else whole.at(at), player, public)
    seen = seen_by(report, player, public)
    findings, verdict = seen.findings, seen.verdict
    remarks = {} if match.is_view else report.remarks
    if step:
        _step(seen_by(whole, player, public), at or 0, findings, remarks, label_of(file))
    elif json:
        say_json(_as_json(match, findings, remarks, verdict))
    else:
        _tell(match, findings, remarks, label_of(file), what_holds(report) if match is whole else None)
    raise typer.Exit(exits.of_verdict(verdict))


def _where_reading_stops(label: str, findings: Sequence[Finding]) -> str | None:
    if stop := next((each for each in findings if each.is_damage), None):
        return f"{label} is {stop.verdict} at line {stop.line}, and nothing after that is shown."
    return None


def _step(match: Match, start: int, findings: tuple[Finding, ...], remarks: Remarks, label: str) -> None:
    from eventcore_tools.console.stepping import Comments, step_through

    by_entry = {n: _remark_lines(texts) for n, texts in remarks.items()}
    past_the_end: list[Line] = []
    for finding in findings:
        n = finding.entry
        lines = past_the_end if n is None or n > match.version else by_entry.setdefault(n, [])
        lines += finding_lines(label, finding, match)
    step_through(match, start, Comments(by_entry, past_the_end, _where_reading_stops(label, findings)))


def _remark_lines(remarks: Sequence[str]) -> list[Line]:
    return [((f"# {remark}", "dim"),) for remark in remarks]


def _tell(
    match: Match, findings: tuple[Finding, ...], remarks: Remarks, label: str, held: str | None
) -> None:
    say_title(match)
    say()
    waiting = list(reversed(findings))
    for n in range(match.version + 1):
        say_entry(match, n)
        for line in _remark_lines(remarks.get(n, ())):
            say("      ", *line)
        while waiting and (entry := waiting[-1].entry) is not None and entry <= n:
            for line in finding_lines(label, waiting.pop(), match):
                say("      ", *line)
    for finding in reversed(waiting):
        for line in finding_lines(label, finding, match)[: None if finding.is_damage else 1]:
            say(*line)
    if held:
        say()
        say(held)
    say()
    say_position(match)


def _as_json(match: Match, findings: tuple[Finding, ...], remarks: Remarks, verdict: str) -> dict[str, Any]:
    return {
        **match.to_json(),
        "legal_moves": [match.format_move(move) for move in match.legal_moves()],
        "moves_are_guessed": match.is_view and match.turn not in (match.viewer, None),
        "entries": [
            {
                "n": entry.n,
                "text": match.narrate(entry.n),
                "in_force": match.is_in_force(entry.n),
                "assumed": entry.assumed,
                "time": entry.time,
                "by": entry.by,
                "remarks": list(remarks.get(entry.n, ())),
            }
            for entry in match.entries()
        ],
        "verdict": verdict,
        "findings": [finding_json(finding) for finding in findings],
    }
