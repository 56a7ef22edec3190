import json
from typing import Annotated

import typer

from eventcore import find_game, log_schema, position_schema
from eventcore_tools.console.terminal import say
from eventcore_tools.inputs.arguments import GameId

EXAMPLE = "eventcore schema peng > peng.schema.json"


def command(
    game: GameId,
    revision: Annotated[
        int | None, typer.Option("--revision", metavar="N", help="For logs of this earlier revision.")
    ] = None,
    position: Annotated[
        bool, typer.Option("--position", help="For what a client gets from Match.to_json, not for logs.")
    ] = False,
) -> None:
    """Print the JSON Schema of the lines of a game's logs."""
    schema = (position_schema if position else log_schema)(find_game(game, revision))
    for line in json.dumps(schema, indent=2).split("\n"):
        say(line)
