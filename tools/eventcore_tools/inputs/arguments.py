"""Arguments and options that several commands share."""

from typing import Annotated, Any, TypeVar

import typer

from eventcore import Match, Report, UsageError, read_components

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
_BOX_HELP = "The box, for a record that names none: a TOML file of your own, or ours with 'stand-in'."
Box = Annotated[str | None, typer.Option("--components", metavar="FILE|stand-in", help=_BOX_HELP)]
WithSecrets = Annotated[
    bool, typer.Option("--with-secrets", help="Keep what is hidden, even while the game may go on.")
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


def box_of(argument: str | None) -> dict[str, Any] | str | None:
    """What `--components` says, read once for all games and all workers."""
    return argument if argument in (None, "stand-in") else read_components(str(argument))


def components_of(argument: str | None) -> dict[str, Any] | None:
    """The components for a new game. It has the stand-ins by default."""
    return box if isinstance(box := box_of(argument), dict) else None


def parse_options(pairs: list[str] | None) -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in pairs or ():
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise UsageError(f"An option is written NAME=VALUE, not '{pair}'.")
        if options.setdefault(name, value) != value:
            raise UsageError(f"The option '{name}' is given two values.")
    return options


# Whose eyes a command looks through: `--as NAME`, `--public`, or neither


Seen = TypeVar("Seen", Match, Report)


def check_viewpoint(player: str | None, public: bool, with_secrets: bool = False) -> None:
    if player is not None and public:
        raise UsageError("Give either --as or --public, not both.")
    if with_secrets and (player is not None or public):
        raise UsageError("Give only one of --as, --public and --with-secrets.")


def seen_by(whole: Seen, player: str | None, public: bool) -> Seen:
    """The match or report as `--as` or `--public` asks for it; unchanged with neither."""
    check_viewpoint(player, public)
    return whole.view(player) if player is not None or public else whole
