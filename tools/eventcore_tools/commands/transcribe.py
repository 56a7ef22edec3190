from typing import Annotated

import typer

from eventcore.output import visible, write_atomically
from eventcore.transcripts import transcribe
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import complain, say
from eventcore_tools.inputs.arguments import Box, Encoding, Force
from eventcore_tools.inputs.outputs import refuse_to_overwrite
from eventcore_tools.inputs.sources import game_of

EXAMPLE = "eventcore transcribe notes.txt -o game.txt"

_NOTES_HELP = "Free notes of one game, as text or a spreadsheet, or - for standard input."
_OUTPUT_HELP = "The file to write. Without it, the record is printed."
_GAME_HELP = "The game, if the notes do not show it."
_PLAYERS_HELP = "The players in their order, with commas between them, if the notes do not show them."


def command(
    notes: Annotated[str, typer.Argument(metavar="NOTES", help=_NOTES_HELP)],
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="RECORD", help=_OUTPUT_HELP)] = None,
    game: Annotated[str | None, typer.Option("--game", metavar="ID", help=_GAME_HELP)] = None,
    players: Annotated[str | None, typer.Option("--players", metavar="NAMES", help=_PLAYERS_HELP)] = None,
    force: Force = False,
    encoding: Encoding = None,
    components: Box = None,
) -> None:
    """Turn free notes into a typed record, for you to confirm. What cannot be placed is marked with ??."""
    if output:
        refuse_to_overwrite(notes, output, force=force)
    names = players and [name.strip() for name in players.split(",")]
    transcript = transcribe(game_of(notes, encoding), game=game, players=names or None, components=components)
    if output:
        write_atomically(output, transcript.text.encode())
        then = ", and then validate it" * transcript.complete
        say(f"Wrote {output}. Compare each line with the words beside it{then}.")
    else:
        for line in transcript.text.removesuffix("\n").split("\n"):
            print("\t".join(map(visible, line.split("\t"))), flush=True)
    if unplaced := transcript.unplaced:
        more = f", nor could {len(unplaced) - 1} more" * bool(unplaced[1:])
        complain(
            f"Line {unplaced[0]} of {output or 'the transcript'} could not be placed{more}. "
            "Replace each line that begins with ?? by its move, or put # before it. Then validate the file."
        )
        raise typer.Exit(exits.UNREADABLE)
