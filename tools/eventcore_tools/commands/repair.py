from typing import Annotated

import typer

from eventcore import UsageError
from eventcore.stores import repair
from eventcore_tools.console.terminal import say, say_json
from eventcore_tools.inputs.arguments import Json
from eventcore_tools.inputs.sources import is_url, stored_game

EXAMPLE = "eventcore repair games/table-7.jsonl"


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A log, plain or gzipped.")], json: Json = False
) -> None:
    """Cut a torn last line off a log, and keep what was cut beside it."""
    if file == "-" or stored_game(file) or is_url(file):
        raise UsageError("Give the path of a log. A store needs no repair: it gives only whole moves.")
    done = repair(file)
    if json:
        facts = {
            "changed": done.changed,
            "version": done.version,
            "cut_bytes": len(done.cut),
            "kept": done.kept,
        }
        say_json({"path": file, **facts})
    elif done.kept:
        say(f"{file}: cut a torn last line after entry {done.version}, and kept it in {done.kept}.")
    elif done.changed:
        say(f"{file}: gave the gzip file its missing end. The log is whole up to entry {done.version}.")
    else:
        say(f"{file}: nothing to repair. The log is whole up to entry {done.version}.")
