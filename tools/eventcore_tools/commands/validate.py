from collections import Counter
from contextlib import closing
from functools import partial
from typing import Annotated, Any

import typer

from eventcore import FileError, UsageError
from eventcore.pages.findings import count_verdicts, report_blocks, report_json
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


def command(
    paths: Paths,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 0 only for 'valid', not 'consistent'.")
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
    archive, failures, verdicts = Archive(paths, encoding), Failures(), Counter[str]()
    work = partial(_judge, json=json, how=how)
    with closing(batch.run_archive(work, archive, "Validating", jobs, scheduler)) as results:
        for label, result in results:
            if isinstance(result, Failure):
                failures.tell(label, result)
                if json:
                    say_json({"path": label, "verdict": None, "findings": [], "error": result.message})
                continue
            verdict, output = result
            verdicts[verdict] += 1
            if json:
                say_json(output)
            else:
                show(output)
    if not json and verdicts.total() + failures.count > 1:
        say()
        say((count_verdicts(verdicts, failures.count), "bold"))
    if skipped := archive.skipped():
        complain(skipped) if json else say((skipped, "dim"))
    raise typer.Exit(max([failures.code, *(exits.of_verdict(each, strict=strict) for each in verdicts)]))


def _judge(found: Found, *, json: bool, how: dict[str, Any]) -> tuple[str, Any]:
    """The verdict, and the report as it is printed: unlike a report, that is small enough to send."""
    report = found.validate(**how)
    return report.verdict, (report_json if json else report_blocks)(found.label, report)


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
