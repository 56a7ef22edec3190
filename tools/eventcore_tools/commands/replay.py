from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer
from msgspec.structs import asdict

from eventcore import Finding, Match, UsageError
from eventcore.pages import matches
from eventcore.pages.blocks import Block, Line, line
from eventcore.pages.findings import callout, is_past_the_end, what_holds, where_reading_stops
from eventcore_tools.console import exits
from eventcore_tools.console.stepping import Comments, step_through
from eventcore_tools.console.terminal import say_json, show
from eventcore_tools.inputs.arguments import As, Box, Encoding, GameFile, Json, Public, seen_by
from eventcore_tools.inputs.sources import label_of, read_game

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
    cut_short = where_reading_stops(report.findings, label_of(file))
    if cut_short and at is not None and at > whole.version:
        raise UsageError(f"There is no entry {at} to show: they run from 0 to {whole.version}. {cut_short}")
    match = seen_by(whole if at is None else whole.at(at), player, public)
    seen = seen_by(report, player, public)
    findings, verdict = seen.findings, seen.verdict
    remarks = {} if match.is_view else report.remarks
    if step:
        match = seen_by(whole, player, public)
        step_through(match, at or 0, _comments(match, findings, remarks, label_of(file)))
    elif json:
        say_json(_as_json(match, findings, remarks, verdict))
    else:
        comments = _comments(match, findings, remarks, label_of(file))
        _tell(match, comments, what_holds(report) if match is whole else None, stops_early=at is not None)
    raise typer.Exit(exits.of_verdict(verdict))


def _comments(match: Match, findings: tuple[Finding, ...], remarks: Remarks, label: str) -> Comments:
    by_entry: dict[int, list[Block]] = {
        n: [line((f"# {remark}", "dim")) for remark in texts] for n, texts in remarks.items()
    }
    for finding in findings:
        if not is_past_the_end(finding, match):
            by_entry.setdefault(finding.entry or 0, []).append(callout(finding, match, label))
    past_the_end = [callout(each, match, label) for each in findings if is_past_the_end(each, match)]
    return Comments(by_entry, past_the_end, where_reading_stops(findings, label))


def _tell(match: Match, comments: Comments, held: str | None, *, stops_early: bool) -> None:
    show([*matches.introduction(match), Line()])
    for n in range(match.version + 1):
        show([matches.numbered_entry(match, n)])
        show(comments.by_entry.get(n, ()), indent=6)
    show(each.lead if stops_early else each for each in comments.past_the_end)
    if held:
        show([Line(), line(held)])
    show([Line(), matches.position(match)])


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
        "findings": [asdict(finding) for finding in findings],
    }
