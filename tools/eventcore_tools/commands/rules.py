import shutil
import textwrap
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from eventcore import Match, SetupError, UsageError, find_game, game_ids, read_components
from eventcore.game import ENGINE_RULES, Components, Game, Rule
from eventcore.pages.blocks import Table
from eventcore.pages.matches import default_names, in_prose, player_counts
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import complain, say, say_json, show
from eventcore_tools.inputs.arguments import Json

EXAMPLE = "eventcore rules peng"


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A game's id. Without one, list the games.")
    ] = None,
    revision: Annotated[
        int | None, typer.Option("--revision", metavar="N", help="The rules of this earlier revision.")
    ] = None,
    components: Annotated[
        bool, typer.Option("--components", help="Print the components file, as a template for your own.")
    ] = False,
    check: Annotated[
        str | None,
        typer.Option(
            "--check", metavar="FILE", help="Draw your components file, and compare it with the rulebook."
        ),
    ] = None,
    json: Json = False,
) -> None:
    """List the installed games, or one game's rules and options.

    With --check, exits 1 if the file departs from the rulebook.
    """
    if game is None and (components or check is not None or revision is not None):
        raise UsageError("Name a game for --components, --check or --revision.")
    if components and (json or check is not None):
        raise UsageError(f"Give either --components or {'--json' if json else '--check'}, not both.")
    if game is None:
        _list_games(json)
    elif components:
        _say_template(find_game(game, revision))
    elif check is not None:
        _check_box(find_game(game, revision), check, json)
    elif json:
        say_json(_as_json(find_game(game, revision)))
    else:
        _tell(find_game(game, revision))


def _list_games(json: bool) -> None:
    games, broken = [], {}
    for id in game_ids():
        try:
            games.append(find_game(id))
        except SetupError as error:
            broken[id] = str(error)
    if json:
        failures = [{"game": id, "error": error} for id, error in broken.items()]
        say_json({"games": [_summary(game) for game in games], "broken": failures})
        return
    rows = [(game.id, game.title, player_counts(game), str(game.revision)) for game in games]
    show([Table(("Game", "Title", "Players", "Revision"), rows)])
    for cause in broken.values():
        complain(cause)


def _components_of(game: Game[Any]) -> Components:
    if game.components is None:
        raise UsageError(f"{game.title} takes no components.")
    return game.components


def _say_template(game: Game[Any]) -> None:
    for line in Path(_components_of(game).path).read_text(encoding="utf-8").splitlines():
        say(line.expandtabs())


def _check_box(game: Game[Any], path: str, json: bool) -> None:
    own = _components_of(game)
    match = Match.new(game, default_names(game), seed="check", components=read_components(path))
    box = msgspec.convert(match.components, own.form)
    picture = own.picture(box) if own.picture else match.picture()
    departures = list(own.doubts(box)) if own.doubts else []
    if json:
        found = {"components": match.components, "picture": picture, "departures": departures}
        say_json({**_summary(game), "path": path, "stand_in": match.stand_in, **found})
    else:
        say((game.title, "bold"), f", as {path} describes it")
        for line in ("", *picture.split("\n"), ""):
            say(line)
        if departures:
            say(("This file departs from the rulebook:", "warn"))
        elif match.stand_in:
            say(("This file is still the template.", "warn"))
            _say_wrapped(match.stand_in, indent="")
        else:
            agrees = "This file agrees with the rulebook." if own.doubts else "This file can be played with."
            say((agrees, "good"), " Compare what is drawn above with your box.")
        for departure in departures:
            _say_wrapped(departure, indent="  ")
    raise typer.Exit(exits.FAULT if departures else exits.OK)


def _rules(game: Game[Any]) -> list[tuple[Rule, bool]]:
    """The game's rules and the engine's rules of play, each with whether a fault against it can stand."""
    return [
        (rule, game.out_of_turn_can_stand if rule == "core/turn-order" else rule.can_stand)
        for rule in (*game.rules, *(rule for rule in ENGINE_RULES if rule.startswith("core/")))
    ]


def _tell(game: Game[Any]) -> None:
    say((game.title, "bold"), f" ({game.id}, revision {game.revision}), for {player_counts(game)} players")
    if game.components and game.components.stand_in:
        template = f"`eventcore rules {game.id} --components` prints a file to put your own in."
        _say_wrapped(f"{game.components.stand_in} {template}", indent="")
    say()
    say(("Rules", "bold"))
    for rule, can_stand in _rules(game):
        source = f'printed, "{rule.section}"' if rule.section else rule.source
        say(f"  {rule}  ", (source + ("; a fault can stand" if can_stand else ""), "dim"))
        _say_wrapped(in_prose(rule))
    if game.options:
        say()
        say(("Options", "bold"))
    for option in game.options:
        say(f"  {option.name}  ", ", ".join((f"{option.values[0]} (default)", *option.values[1:])))
        _say_wrapped(option.text)


def _say_wrapped(text: str, indent: str = "      ") -> None:
    width = max(40, min(shutil.get_terminal_size((100, 24)).columns, 100))
    for line in textwrap.wrap(text, width - len(indent), break_on_hyphens=False):
        say(indent, line)


def _summary(game: Game[Any]) -> dict[str, Any]:
    return {"game": game.id, "title": game.title, "revision": game.revision, "players": list(game.players)}


def _as_json(game: Game[Any]) -> dict[str, Any]:
    return {
        **_summary(game),
        "stand_in": game.components.stand_in if game.components else None,
        "rules": [
            {
                "id": rule.id,
                "source": rule.source,
                "section": rule.section,
                "text": rule.text,
                "ruling": rule.ruling,
                "can_stand": can_stand,
            }
            for rule, can_stand in _rules(game)
        ],
        "options": [
            {"name": option.name, "values": option.values, "default": option.values[0], "text": option.text}
            for option in game.options
        ],
    }
