import os
import shlex
from typing import Annotated

import typer

from eventcore import UsageError, game_ids
from eventcore.bots import find_bot
from eventcore.pages.matches import introduction
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import say, show
from eventcore_tools.inputs.arguments import ComponentsFile, Options, Position, components_of, parse_options
from eventcore_tools.inputs.outputs import LOG_FORMS
from eventcore_tools.playing.request import Request
from eventcore_tools.playing.saving import SaveFile, is_vacant, reserve
from eventcore_tools.playing.seats import PERSON, choices_to_resume, resumed
from eventcore_tools.playing.table import Table

EXAMPLE = "eventcore play peng --players Red,Blue,Green --bot Green=search -o evening.jsonl"


def command(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="A game's id for a new game, or a saved game to resume.")
    ],
    players: Annotated[
        str | None,
        typer.Option(
            "--players",
            metavar="NAME,...|N",
            help="The names from the starter on, or how many. By default you play against the search bot.",
        ),
    ] = None,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="NAME[=BOT]",
            help="Gives a seat to search (the default), search:PLAYOUTS, random, MODULE:FUNCTION or person. "
            "May be repeated.",
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Where the game is saved, or resumed from if it is there. By default a new GAME-N.jsonl.",
        ),
    ] = None,
    seed: Annotated[
        str | None, typer.Option("--seed", metavar="S", help="Decides every draw. By default a fresh one.")
    ] = None,
    options: Options = None,
    components: ComponentsFile = None,
    position: Position = None,
) -> None:
    """Play at this terminal, with people and bots in any mix. Every move is saved.

    Type help at your turn for the commands. The screen is wiped between people who share it, but some
    terminals keep their scrollback. The saved file holds the seed and every hand, so share an unfinished
    game with `eventcore export --public`. To resume with a bot of your own, pass its --bot again.
    """
    asked = Request(
        players,
        seed,
        parse_options(options),
        components_of(components),
        position,
    )
    if game not in game_ids() and (os.path.exists(game) or game.lower().endswith(LOG_FORMS)):
        if output is not None:
            raise UsageError("A saved game goes on in its own file, so it takes no -o. Copy it to branch.")
        match = asked.resume(output := game)
        seats = resumed(match, bots or ())
    elif output is not None and not is_vacant(output):
        match = asked.resume(output, game)
        seats = resumed(match, bots or ())
    else:
        if output is not None and not output.lower().endswith(LOG_FORMS):
            raise UsageError(f"A game is saved as a log: give a name that ends in .jsonl, not '{output}'.")
        match, seats = asked.begin(game, bots or ())
    seated_bots = [None if seat == PERSON else find_bot(seat) for seat in seats]
    file = SaveFile(output or reserve(match.game.id))
    if not match.version:
        file.save(match)
    _play(Table(match, seated_bots, file), seats, file)


def _play(table: Table, seats: list[str], file: SaveFile) -> None:
    match = table.match
    show(introduction(match))
    say(("; ".join(f"{name}: {seat}" for name, seat in zip(match.players, seats, strict=True)), "dim"))
    if not match.over:
        say(
            (
                f"Every move is saved in {file.path}."
                + " Type help for help, or undo to take a move back." * (PERSON in seats),
                "dim",
            )
        )
    say()
    code = exits.OK
    try:
        table.play()
    except EOFError:
        pass
    except KeyboardInterrupt:
        say()
        code = exits.INTERRUPTED
    path = os.path.join(".", file.path) if file.path.startswith("-") else file.path
    if table.match.over:
        say(f"To see it all again: {shlex.join(['eventcore', 'replay', path])}")
    else:
        choices = [word for choice in choices_to_resume(match, seats) for word in ("--bot", choice)]
        say(f"Saved. To resume: {shlex.join(['eventcore', 'play', path, *choices])}")
    raise typer.Exit(code)
