from typing import Annotated

import typer

EXAMPLE = "eventcore desk club-night"


def command(
    path: Annotated[
        str, typer.Argument(metavar="FILE or FOLDER", help="The folder to work in, or a game in it.")
    ] = ".",
    port: Annotated[
        int,
        typer.Option(
            "--port", metavar="N", min=0, max=65535, show_default=False, help="By default, any that is free."
        ),
    ] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Keep score, read notes, rule and print a decision, in the browser.

    The page is served to this computer alone, until you press Ctrl-C. Every change is saved at once.
    """
    # Imported here, as `eventcore --help` loads every command.
    from eventcore_tools.desk.server import serve

    serve(path, port, opens_a_browser=not no_browser)
