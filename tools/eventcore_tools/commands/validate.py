from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import Annotated, Any

import typer
from msgspec import Struct

from eventcore import FileError, UsageError
from eventcore.pages.findings import count_verdicts, own_notes, report_blocks, report_json, said_once
from eventcore.pages.matches import counted
from eventcore_tools import batch
from eventcore_tools.batch.failures import Failure, Failures
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import complain, say, say_json, show
from eventcore_tools.inputs.archive import Archive, Found, Paths
from eventcore_tools.inputs.arguments import Box, Encoding, Json, box_of, parse_options
from eventcore_tools.inputs.sources import label_of, source_of

EXAMPLE = "eventcore validate replays/"

# One byte past the limit of a log, so that the engine refuses what is longer.
_VIEW_BYTES = (512 << 20) + 1


class _Judged(Struct, frozen=True):
    """A report as it is printed. Unlike a report, this is small enough for a worker to send back."""

    verdict: str
    output: Any
    said_once: Sequence[str] = ()
    has_unprinted_notes: bool = False


def command(
    paths: Paths,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 0 only for 'valid', not 'consistent'.")
    ] = False,
    in_full: Annotated[
        bool, typer.Option("--all", help="Print every game and every note, and not only the faults.")
    ] = False,
    against: Annotated[
        str | None,
        typer.Option("--against", metavar="VIEW", help="Hold the log to the view that a player kept."),
    ] = None,
    options: Annotated[
        list[str] | None,
        typer.Option(
            "--option", metavar="K=V", help="Ask what if: judge under this option. May be repeated."
        ),
    ] = None,
    encoding: Encoding = None,
    components: Box = None,
    jobs: batch.Jobs = None,
    scheduler: batch.Scheduler = None,
    json: Json = False,
) -> None:
    """Give each game a verdict, and list its faults."""
    if against == "-" and "-" in paths:
        raise UsageError("Standard input can be read only once.")
    how: dict[str, Any] = {"options": parse_options(options)} if options else {}
    how["components"] = box_of(components)
    if against is not None:
        how["against"] = _content_of(against)
    archive, failures = Archive(paths, encoding), Failures()
    verdicts, shared, unprinted, has_total = Counter[str](), Counter[str](), 0, False
    named = label_of(paths[0]) if len(paths) == 1 else None
    work = partial(_judge, how=how, named=named, json=json, in_full=in_full, strict=strict)
    with closing(batch.run_archive(work, archive, "Validating", jobs, scheduler)) as results:
        for label, result in results:
            has_total = has_total or not _is_alone(label, named)
            if isinstance(result, Failure):
                failures.tell(label, result)
                if json:
                    say_json({"path": label, "verdict": None, "findings": [], "error": result.message})
                continue
            verdicts[result.verdict] += 1
            shared.update(result.said_once)
            unprinted += result.has_unprinted_notes
            say_json(result.output) if json else show(result.output)
    if has_total and not json:
        for sentence, games in shared.most_common():
            which = "Every game" if games == verdicts.total() + failures.count else counted(games, "game")
            say(f"{which}: ", (sentence, "dim"))
        if unprinted:
            say(f"{counted(unprinted, 'game')}: ", ("No fault, but a note, which --all prints.", "dim"))
        say((count_verdicts(verdicts, failures.count), "bold"))
    if skipped := archive.skipped():
        complain(skipped) if json else say((skipped, "dim"))
    raise typer.Exit(max([failures.code, *(exits.of_verdict(each, strict=strict) for each in verdicts)]))


def _judge(
    found: Found, *, how: dict[str, Any], named: str | None, json: bool, in_full: bool, strict: bool
) -> _Judged:
    report = found.validate(**how)
    if json:
        return _Judged(report.verdict, report_json(found.label, report))
    if _is_alone(found.label, named):
        return _Judged(report.verdict, report_blocks(found.label, report, in_full=in_full))
    fails = exits.of_verdict(report.verdict, strict=strict) != exits.OK
    if in_full or fails or report.findings or (report.what_if and report.what_if.changes):
        blocks = report_blocks(found.label, report, among_others=True)
        return _Judged(report.verdict, blocks, said_once(report))
    return _Judged(report.verdict, (), said_once(report), bool(own_notes(report)))


def _is_alone(label: str, named: str | None) -> bool:
    """Whether the command's only argument names this very game, and no folder, store or longer file."""
    return named in (label, f"{label}#1")


def _content_of(argument: str) -> bytes:
    """The view, read once for all games and all workers."""
    source = source_of(argument)
    try:
        if isinstance(source, str):
            with open(source, "rb") as file:
                return file.read(_VIEW_BYTES)
        return source if isinstance(source, bytes) else source.read(_VIEW_BYTES)
    except OSError as error:
        raise FileError(f"Cannot read {label_of(argument)}: {error.strerror or error}.") from None
