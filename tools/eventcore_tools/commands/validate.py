from typing import Annotated

import typer

from eventcore import validate
from eventcore_tools import exits
from eventcore_tools.arguments import Json
from eventcore_tools.reports import report_json, report_lines
from eventcore_tools.sources import label_of, source_of
from eventcore_tools.terminal import say, say_json

EXAMPLE = "eventcore validate replays/"


def command(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Logs or typed records.")],
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 0 only for 'valid', not 'consistent'.")
    ] = False,
    json: Json = False,
) -> None:
    """Give each game a verdict, and list its faults."""
    code = exits.OK
    for path in paths:
        report = validate(source_of(path))
        if json:
            say_json(report_json(label_of(path), report))
        else:
            for line in report_lines(label_of(path), report):
                say(*line)
        code = max(code, exits.of_verdict(report.verdict, strict=strict))
    raise typer.Exit(code)
