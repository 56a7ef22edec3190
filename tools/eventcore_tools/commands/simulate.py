import os
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain
from typing import Annotated, Any

import typer
from msgspec import Struct

from eventcore import FileError, Match, UsageError, find_game
from eventcore.bots import find_bot, play_out
from eventcore.output import write_atomically
from eventcore.pages.matches import counted, default_names
from eventcore_tools import batch
from eventcore_tools.batch.failures import Failure, Failures
from eventcore_tools.console.terminal import say, say_json
from eventcore_tools.inputs.arguments import (
    ComponentsFile,
    GameId,
    Json,
    Options,
    Position,
    components_of,
    parse_options,
)
from eventcore_tools.inputs.outputs import LOG_FORMS, as_log_file

EXAMPLE = "eventcore simulate peng --players 4 --games 100 --seed demo -o games/"


class Simulated(Struct, frozen=True):
    content: bytes
    moves: int
    over: bool
    winners: tuple[str, ...]


class Plan(Struct, frozen=True, kw_only=True):
    """All that decides the games of a run. A game depends on this and on its number, and on nothing else."""

    game: str
    players: list[str]
    seed: str
    options: dict[str, str]
    components: dict[str, Any] | None
    position: list[str] | None
    bots: list[str]
    max_moves: int
    gzip: bool

    def seed_of(self, number: int) -> str:
        return f"{self.seed}/{number}"

    def set_up(self, number: int) -> Match:
        return Match.new(
            self.game,
            self.players,
            seed=self.seed_of(number),
            options=self.options,
            components=self.components,
            position=self.position,
            meta={"bots": self.bots},
        )

    def play(self, number: int) -> Simulated:
        bots = [find_bot(spec) for spec in self.bots]
        match = play_out(self.set_up(number), bots, seed=self.seed_of(number), max_moves=self.max_moves)
        return Simulated(as_log_file(match, packed=self.gzip), match.version, match.over, match.winners)


def command(
    game: GameId,
    output: Annotated[
        str,
        typer.Option(
            "-o", "--output", metavar="OUT", help="A folder for the logs, or one .jsonl or .jsonl.gz for all."
        ),
    ],
    players: Annotated[
        int | None,
        typer.Option("--players", metavar="N", help="By default one a bot, or the fewest allowed."),
    ] = None,
    games: Annotated[int, typer.Option("--games", metavar="N", min=1, help="How many games to play.")] = 1,
    seed: Annotated[
        str | None, typer.Option("--seed", metavar="S", help="Decides every game. By default a fresh one.")
    ] = None,
    options: Options = None,
    components: ComponentsFile = None,
    position: Position = None,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bots",
            metavar="BOT,...",
            help="One for all seats, or one a seat: random (the default), search, search:PLAYOUTS "
            "or MODULE:FUNCTION.",
        ),
    ] = None,
    max_moves: Annotated[
        int, typer.Option("--max-moves", metavar="N", min=0, help="Leave a game unfinished after N moves.")
    ] = 10_000,
    gzip: Annotated[bool, typer.Option("--gzip", help="Write .jsonl.gz files.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite files that hold other games.")] = False,
    jobs: batch.Jobs = None,
    scheduler: batch.Scheduler = None,
    json: Json = False,
) -> None:
    """Let bots play, and save each game as a log."""
    specs = [spec.strip() for listed in bots or ["random"] for spec in listed.split(",")]
    names = default_names(
        find_game(game), len(specs) if players is None and len(specs) > 1 else players, colours=True
    )
    if len(specs) not in (1, len(names)):
        raise UsageError(f"--bots names {len(specs)} bots for {len(names)} players. Give one, or one a seat.")
    one_file = output.lower().endswith(LOG_FORMS) and not os.path.isdir(output)
    if one_file and gzip and not output.lower().endswith(".gz"):
        raise UsageError(f"With --gzip, name the file {output}.gz.")
    if one_file and os.path.isfile(output) and not force:
        raise UsageError(f"{output} exists. Give --force to overwrite it.")
    plan = Plan(
        game=game,
        players=names,
        seed=os.urandom(16).hex() if seed is None else seed,
        options=parse_options(options),
        components=components_of(components),
        position=position,
        bots=specs * (len(names) // len(specs)),
        max_moves=max_moves,
        gzip=output.lower().endswith(".gz") if one_file else gzip,
    )
    # A plan that makes no sense is refused once, before anything is written.
    title = plan.set_up(1).game.title
    for spec in specs:
        find_bot(spec)

    failures, unfinished, digits = Failures(), 0, max(6, len(str(games)))
    results = batch.run(plan.play, range(1, games + 1), doing="Playing", jobs=jobs, scheduler=scheduler)

    def logs() -> Iterator[tuple[str, bytes]]:
        """Each game with its path. It is told of once it has been taken."""
        nonlocal unfinished
        for number, played in results:
            if one_file:
                path = f"{output}#{number - failures.count}" if games > 1 else output
            else:
                path = os.path.join(output, f"{game}-{number:0{digits}}.jsonl{'.gz' * gzip}")
            if isinstance(played, Failure):
                path = f"{output}, game {number}" if one_file else path
                failures.tell(path, played)
                told: dict[str, Any] = {"error": played.message}
            else:
                yield path, played.content
                unfinished += not played.over
                told = {"moves": played.moves, "over": played.over, "winners": played.winners}
            if json:
                say_json({"path": path, "seed": plan.seed_of(number), **told})

    with closing(results):
        if one_file:
            _keep_together(output, (content for _, content in logs()))
        else:
            for path, content in logs():
                _keep(path, content, force=force)
    if not json:
        saved = games - failures.count
        say(f"Saved {counted(saved, 'game')} of {title} in {output}, from the seed '{plan.seed}'.")
        if unfinished:
            say((f"{unfinished:,} unfinished at the limit of {max_moves:,} moves (--max-moves).", "warn"))
        if failures.count:
            say((f"{failures.count:,} could not be played.", "bad"))
    raise typer.Exit(failures.code)


def _keep_together(path: str, logs: Iterator[bytes]) -> None:
    """The file appears when the run is complete, and only if it has a game."""
    if (first := next(logs, None)) is not None:
        # If the folder cannot be made, writing says why.
        with suppress(OSError):
            os.makedirs(os.path.dirname(path), exist_ok=True)
        write_atomically(path, chain([first], logs))


def _keep(path: str, content: bytes, *, force: bool) -> None:
    """Writes the whole file or none of it. One that holds this very game already is left alone."""
    folder = os.path.dirname(path) or "."
    temporary = os.path.join(folder, f".{os.urandom(8).hex()}.tmp")
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                if file.read(len(content) + 1) == content:
                    return
        if os.path.lexists(path) and not force:
            raise UsageError(f"{path} exists, and is not this game. Choose another folder, or give --force.")
        if not os.path.lexists(folder):
            os.makedirs(folder, exist_ok=True)
        # Unlike `Match.save` this does not wait for the disk, as the seed can make the game again.
        with open(temporary, "xb") as file:
            file.write(content)
        os.replace(temporary, path)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)
