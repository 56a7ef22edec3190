from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Annotated, Any

import typer

from eventcore.pages.findings import count_verdicts
from eventcore.pages.matches import counted
from eventcore.tables import Of, table_of
from eventcore_tools import batch
from eventcore_tools.batch.failures import Failure, Failures
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import say
from eventcore_tools.inputs.archive import Archive, Found, Paths
from eventcore_tools.inputs.arguments import Box, Encoding, Force, WithSecrets, box_of
from eventcore_tools.inputs.outputs import refuse_to_overwrite
from eventcore_tools.table_files import Packed, form_of, write_tables

EXAMPLE = "eventcore table replays/ --of moves -o moves.csv"


def command(
    paths: Paths,
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="OUT", help="The file to write: .csv, .jsonl or .parquet."),
    ],
    of: Annotated[Of, typer.Option("--of", help="What there is a row for.")] = "games",
    with_secrets: WithSecrets = False,
    force: Force = False,
    encoding: Encoding = None,
    components: Box = None,
    jobs: batch.Jobs = None,
    scheduler: batch.Scheduler = None,
) -> None:
    """Write a row for each game, move or event, for DuckDB, pandas or a spreadsheet."""
    form = form_of(output)
    for path in paths:
        refuse_to_overwrite(path, output, force=force)
    archive, failures, verdicts, hidden = Archive(paths, encoding), Failures(), Counter[str](), 0
    work = partial(_rows, of=of, with_secrets=with_secrets, components=box_of(components))

    def tables() -> Iterator[Packed]:
        nonlocal hidden
        for label, result in results:
            if isinstance(result, Failure):
                failures.tell(label, result)
                yield Packed.of(table_of(None, of, path=label))
            else:
                verdict, may_go_on, table = result
                verdicts[verdict] += 1
                hidden += may_go_on and not with_secrets
                yield table

    with closing(batch.run_archive(work, archive, "Reading", jobs, scheduler)) as results:
        length = write_tables(output, form, tables())
    say(f"Wrote {output}: {counted(length, 'row')}. {count_verdicts(verdicts, failures.count)}")
    if hidden:
        say(f"{counted(hidden, 'game')} may go on, so hidden cards are left out. --with-secrets keeps them.")
    if skipped := archive.skipped():
        say((skipped, "dim"))
    raise typer.Exit(max([failures.code, *map(exits.of_verdict, verdicts)]))


def _rows(found: Found, *, of: Of, with_secrets: bool, components: Any) -> tuple[str, bool, Packed]:
    report = found.validate(components=components)
    table = table_of(report, of, path=found.label, with_secrets=with_secrets)
    return report.verdict, bool(report.whole and report.whole.may_go_on), Packed.of(table)
