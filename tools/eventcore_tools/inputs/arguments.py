"""Arguments and options that several commands share."""

from typing import Annotated

import typer

from eventcore import UsageError

GAME_FILE_HELP = (
    "A log or typed record; FILE#2 for one game of several; - for standard input; STORE#ID in a store."
)

GameFile = Annotated[str, typer.Argument(metavar="FILE", help=GAME_FILE_HELP)]
GameId = Annotated[str, typer.Argument(metavar="GAME", help="A game's id; `eventcore rules` lists them.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the output if it exists.")]
As = Annotated[str | None, typer.Option("--as", metavar="NAME", help="Show only what this player knows.")]
Public = Annotated[bool, typer.Option("--public", help="Show only what a spectator knows.")]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="Read the text in this encoding, such as cp1251 or gbk."),
]
ComponentsFile = Annotated[
    str | None, typer.Option("--components", metavar="FILE", help="A TOML file of your own components.")
]
Options = Annotated[
    list[str] | None, typer.Option("--option", metavar="K=V", help="An option of the game. May be repeated.")
]
Position = Annotated[
    list[str] | None,
    typer.Option(
        "--position",
        metavar="FACT",
        help="Begin from a position, a fact at a time: 'Red space 14', 'discard 1 4 pop'. May be repeated.",
    ),
]


def parse_options(pairs: list[str] | None) -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in pairs or ():
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise UsageError(f"An option is written NAME=VALUE, not '{pair}'.")
        if options.setdefault(name, value) != value:
            raise UsageError(f"The option '{name}' is given two values.")
    return options
