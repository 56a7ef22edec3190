from typing import Annotated, Any

import msgspec
import typer

from eventcore import Difference, Match, UsageError, pages
from eventcore.output import write_atomically
from eventcore.pages.differences import compare, difference_blocks
from eventcore.pages.matches import file_names
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import say_json, show
from eventcore_tools.inputs.arguments import (
    GAME_FILE_HELP,
    As,
    Box,
    Encoding,
    Force,
    Json,
    Public,
    WithSecrets,
    check_viewpoint,
)
from eventcore_tools.inputs.outputs import refuse_to_overwrite
from eventcore_tools.inputs.sources import game_of, label_of

EXAMPLE = "eventcore diff replays/disputes/final.jsonl replays/disputes/final-as-blue-saw-it.jsonl"


def command(
    a: Annotated[str, typer.Argument(metavar="A", help=GAME_FILE_HELP)],
    b: Annotated[str, typer.Argument(metavar="B", help="The game to compare it with.")],
    output: Annotated[
        str | None, typer.Option("-o", "--output", metavar="PAGE", help="Also write both games as HTML.")
    ] = None,
    player: As = None,
    public: Public = False,
    with_secrets: WithSecrets = False,
    force: Force = False,
    json: Json = False,
    encoding: Encoding = None,
    components: Box = None,
) -> None:
    """Find where two games part, what that changed, and every later difference.

    Exits 1 if they differ. While either game may go on, only what a spectator sees is compared.
    """
    if a == b == "-":
        raise UsageError("Only one of the two games can come from standard input.")
    check_viewpoint(player, public, with_secrets)
    sources, labels = [game_of(each, encoding) for each in (a, b)], (label_of(a), label_of(b))
    difference, _ = compare(sources[0], sources[1], player, public, with_secrets, components)
    if output is not None:
        for argument in (a, b):
            refuse_to_overwrite(argument, output, force=force)
        page = pages.diff(
            *sources,
            labels=file_names(*labels),
            viewer=player,
            public=public,
            with_secrets=with_secrets,
            components=components,
        )
        write_atomically(output, page.encode())
    if json:
        say_json(_as_json(difference, labels))
    else:
        show(difference_blocks(labels, difference))
    raise typer.Exit(exits.OK if difference.same else exits.FAULT)


def _as_json(difference: Difference, labels: tuple[str, str]) -> dict[str, Any]:
    members = msgspec.structs.asdict(difference)
    parted_at = difference.parted_at or (None, None)
    sides = map(_side_json, labels, members.pop("matches"), parted_at)
    return {**msgspec.to_builtins(members), **dict(zip("ab", sides, strict=True))}


def _side_json(label: str, match: Match, n: int | None) -> dict[str, Any]:
    return {
        "path": label,
        "version": match.version,
        "over": match.over,
        "winners": match.winners,
        "taken_back": match.taken_back,
        "parts_with": None if n is None else match.narrate(n),
    }
