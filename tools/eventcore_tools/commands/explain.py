from typing import Annotated

import typer

from eventcore import UsageError, explain
from eventcore_tools.console import exits
from eventcore_tools.console.explanations import explanation_json, say_explanation
from eventcore_tools.console.terminal import say_json
from eventcore_tools.inputs.arguments import As, Box, Encoding, GameFile, Json, Public
from eventcore_tools.inputs.sources import game_of, label_of
from eventcore_tools.inputs.viewpoints import check_viewpoint

EXAMPLE = 'eventcore explain replays/disputes/miscount.txt --at 7 --try "6 to s2"'

_TRY = "Judge this move in the entry's place; without --at, as the next move. A player's name may lead."


def command(
    file: GameFile,
    at: Annotated[int | None, typer.Option("--at", metavar="N", help="The entry. The set-up is 0.")] = None,
    move: Annotated[str | None, typer.Option("--try", metavar="MOVE", help=_TRY)] = None,
    player: As = None,
    public: Public = False,
    json: Json = False,
    encoding: Encoding = None,
    components: Box = None,
) -> None:
    """Explain one move: the rule, the facts, the alternatives, and who knew what.

    Exits 1 if the move is illegal, and 3 if that is undecided.
    """
    if at is None and move is None:
        raise UsageError("Give the entry to explain with --at N, or a next move with --try MOVE.")
    check_viewpoint(player, public)
    explanation = explain(
        game_of(file, encoding), at, move=move, viewer=player, public=public, components=components
    )
    if json:
        say_json(explanation_json(label_of(file), explanation))
    else:
        say_explanation(label_of(file), explanation)
    raise typer.Exit(exits.of_findings((*explanation.findings, *explanation.breaks), default=exits.OK))
