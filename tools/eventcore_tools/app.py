"""Puts the commands together, and turns what they raise into exit codes."""

import gc
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

import eventcore
from eventcore.output import visible
from eventcore_tools.console import exits, terminal

COMMANDS = (
    *("desk", "replay", "validate", "transcribe", "diff", "explain", "ruling", "decision", "export"),
    *("simulate", "play", "stats", "table", "rules", "schema", "repair", "copy"),
)


def _show_version(wanted: bool) -> None:
    if wanted:
        terminal.say(f"eventcore {eventcore.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Replay, validate and compare recorded games, from logs or from records typed at the table."""


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(epilog="Example: eventcore replay replays/peng-photo-finish.jsonl")(_root)
    for name in names:
        module = import_module(f"eventcore_tools.commands.{name}")
        app.command(name, epilog=f"\b\nExample: {module.EXAMPLE}")(module.command)
    return app


def main() -> NoReturn:
    terminal.prepare()
    try:
        try:
            # Only the command that was asked for is imported.
            app = build(tuple(name for name in sys.argv[1:2] if name in COMMANDS) or COMMANDS)
            # What is imported stays to the end. Searching it for garbage would slow a short command.
            gc.freeze()
            app(prog_name="eventcore")
        finally:
            sys.stdout.flush()
    except terminal.ClosedPipe:
        sys.exit(exits.CLOSED_PIPE)
    except KeyboardInterrupt:
        sys.exit(exits.INTERRUPTED)
    except eventcore.EventcoreError as error:
        terminal.complain(str(error))
        sys.exit(exits.of_error(error))
    except Exception:
        import traceback

        for line in traceback.format_exc().splitlines():
            print(visible(line), file=sys.stderr)
        terminal.complain("This is a bug in eventcore or in the game's code, and no verdict on your file.")
        sys.exit(exits.BUG)
    sys.exit(exits.OK)
