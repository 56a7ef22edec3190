import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from math import ceil
from typing import Annotated, Any

import typer

from eventcore import UsageError, find_game
from eventcore.pages.blocks import Table
from eventcore.pages.findings import VERDICTS, count_verdicts
from eventcore.pages.matches import chosen_options, counted
from eventcore_tools import batch
from eventcore_tools.batch.census import Census
from eventcore_tools.batch.failures import Failure, Failures
from eventcore_tools.batch.game_stats import stats_of
from eventcore_tools.batch.statistics import CONFIDENCE
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import complain, say, say_json, show
from eventcore_tools.inputs.archive import Archive, Paths
from eventcore_tools.inputs.arguments import Box, Encoding, Json, box_of

EXAMPLE = "eventcore stats replays/"

Group = dict[str, Any]

_APART = ("unfinished", "undecided", "faulty")
_BAR = 25
_RULES_SHOWN = 10
_PLAYER_COLUMNS = ("name", "games", "wins", "faults")
_KIND_COLUMNS = ("game", "revision", "players", "options", "components")
_COLUMNS = (*_KIND_COLUMNS, "measure", "name", "value", "of", "rate", "low", "high")


def command(
    paths: Paths,
    encoding: Encoding = None,
    components: Box = None,
    jobs: batch.Jobs = None,
    scheduler: batch.Scheduler = None,
    json: Json = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV, a figure a row.")] = False,
    by: Annotated[
        str,
        typer.Option("--by", metavar="seat|player", help="'player' gives games, wins and faults by name."),
    ] = "seat",
) -> None:
    """Sum games up: win rates and scores by seat, lengths, and the rules most often broken."""
    if json and csv:
        raise UsageError("Give either --json or --csv, not both.")
    if by not in ("seat", "player"):
        raise UsageError(f"--by takes 'seat' or 'player', not '{by}'.")
    archive, failures, census = Archive(paths, encoding), Failures(), Census()
    work = partial(stats_of, components=box_of(components))
    with closing(batch.run_archive(work, archive, "Counting", jobs, scheduler)) as results:
        for label, game in results:
            failures.tell(label, game) if isinstance(game, Failure) else census.add(label, game)
    census.finish()
    groups, verdicts = [census.totals[kind].summary() for kind in sorted(census.totals)], census.verdicts
    players = census.players.summary() if by == "player" else None
    if json:
        counts = {verdict: verdicts[verdict] for verdict in VERDICTS}
        totals = {
            "games": verdicts.total() + failures.count,
            "verdicts": counts,
            "not_judged": failures.count,
        }
        repeated = {"repeated": census.repeated.count} if census.repeated.count else {}
        say_json(
            {**totals, **repeated, "groups": groups, **({} if players is None else {"players": players})}
        )
    elif csv:
        _say_csv(groups) if players is None else _say_players_csv(players)
    else:
        for group in groups if players is None else ():
            _say_group(group)
        if players:
            _say_players(players)
        say((count_verdicts(verdicts, failures.count), "bold"))
    for note in _notes(census, archive):
        complain(note) if json or csv else say(note)
    raise typer.Exit(max([failures.code, *map(exits.of_verdict, verdicts)]))


def _notes(census: Census, archive: Archive) -> Iterator[str]:
    if census.faulty.count:
        yield f"Left out of results and lengths: {census.faulty}. `eventcore validate` says why."
    if census.repeated.count:
        yield f"A game counts once. Left out as a second copy or a view of one: {census.repeated}."
    if census.guessed.count:
        yield f"The encoding was guessed for {census.guessed}. If names look wrong, give --encoding."
    if skipped := archive.skipped():
        yield skipped


def _say_players(players: list[Group]) -> None:
    rows = [[row["name"], *(f"{row[key]:,}" for key in _PLAYER_COLUMNS[1:])] for row in players]
    show([Table(["player", *_PLAYER_COLUMNS[1:]], rows)])
    say()


def _say_players_csv(players: list[Group]) -> None:
    say(",".join(_PLAYER_COLUMNS))
    for row in players:
        say(",".join(_cell(row[key]) for key in _PLAYER_COLUMNS))


def _say_group(group: Group) -> None:
    game = find_game(group["game"])
    traits = [counted(group["players"], "player")]
    traits += chosen_options(find_game(game.id, group["revision"]), group["options"].items())
    traits += [f"revision {group['revision']}"] if game.earlier else []
    traits += [f"components {group['components']}"] if group["components"] else []
    say((game.title, "bold"), f", {', '.join(traits)}: {counted(group['games'], 'game')}")

    sides = group.get("sides", ())
    wins = [(side["name"], side["wins"]) for side in sides] or [(win["name"], win) for win in group["wins"]]
    results = [(name, share) for name, share in wins if share["of"]]
    results += [("no winner", group["no_winner"])] if group["no_winner"]["count"] else []
    rows = [["result", "games", "  rate", f"{CONFIDENCE:.0%} interval", ""]]
    rows += [[name, *_share_cells(share), _bar(share["rate"])] for name, share in results]
    # These are shares of other wholes, so a bar beside the others would mislead.
    rows += [[key, *_share_cells(group[key]), ""] for key in _APART if group[key]["count"]]
    show([Table(rows[0], rows[1:])], indent=2)

    if scores := [[side["name"], *_score_cells(side["score"])] for side in sides if side["score"]]:
        show([Table(["score", "mean", f"{CONFIDENCE:.0%} interval", "range"], scores)], indent=2)
    if moves := group["moves"]:
        figures = f"median {moves['median']:,g}, mean {moves['mean']:,.1f}, 90% within {moves['p90']:,}"
        chart = _sparkline(moves["histogram"]["counts"])
        say(f"  Moves: {moves['min']:,} [{chart}] {moves['max']:,}; {figures}")
    if broken := group["rules_broken"]:
        rows = [["rule broken", "times", "games", ""]]
        for rule in broken[:_RULES_SHOWN]:
            bar = _bar(rule["times"] / broken[0]["times"])
            rows.append([rule["rule"], f"{rule['times']:,}", f"{rule['games']:,}", bar])
        show([Table(rows[0], rows[1:])], indent=2)
        if len(broken) > _RULES_SHOWN:
            say((f"  {len(broken) - _RULES_SHOWN} more are in --json and --csv.", "dim"))
    say()


def _share_cells(share: dict[str, Any]) -> tuple[str, str, str]:
    interval = f"{share['low']:5.1%} to {share['high']:5.1%}"
    return f"{share['count']:,}/{share['of']:,}", f"{share['rate']:6.1%}", interval


def _score_cells(score: dict[str, Any]) -> tuple[str, str, str]:
    interval = "" if score["low"] is None else f"{score['low']:,.1f} to {score['high']:,.1f}"
    return f"{score['mean']:,.1f}", interval, f"{score['min']:,} to {score['max']:,}"


def _levels() -> str:
    """Characters from empty to full, of those that the console has."""
    return " ▁▂▃▄▅▆▇█" if (sys.stdout.encoding or "").lower().startswith("utf") else " .:-=+*%#"


def _bar(fraction: float) -> str:
    return _levels()[-1] * ceil(fraction * _BAR - 0.5)


def _sparkline(counts: list[int]) -> str:
    levels = _levels()
    return "".join(levels[ceil(count * (len(levels) - 1) / max(counts))] for count in counts)


def _say_csv(groups: list[Group]) -> None:
    say(",".join(_COLUMNS))
    for group in groups:
        options = " ".join(f"{name}={value}" for name, value in group["options"].items())
        kind = [options if column == "options" else group[column] for column in _KIND_COLUMNS]
        for figure in _figures(group):
            cells = [*kind, *figure]
            say(",".join(map(_cell, cells + [None] * (len(_COLUMNS) - len(cells)))))


def _figures(group: Group) -> Iterator[tuple[Any, ...]]:
    """The columns from `measure` on."""
    shares = [("wins", win["name"], win) for win in group["wins"]]
    shares += [(key, None, group[key]) for key in ("no_winner", *_APART)]
    for measure, name, share in shares:
        yield measure, name, *(share[key] for key in ("count", "of", "rate", "low", "high"))
    for side in group.get("sides", ()):
        if score := side["score"]:
            yield "mean_score", side["name"], score["mean"], score["of"], None, score["low"], score["high"]
    for verdict, count in group["verdicts"].items():
        yield "verdict", verdict, count, group["games"]
    for name in ("min", "median", "mean", "p90", "max") if group["moves"] else ():
        yield "moves", name, group["moves"][name], group["finished"]
    for rule in group["rules_broken"]:
        yield "times_broken", rule["rule"], rule["times"]
        yield "games_broken", rule["rule"], rule["games"], group["games"]


def _cell(value: object) -> str:
    if not isinstance(text := "" if value is None else value, str):
        return str(text)
    # A spreadsheet would take such a text for a formula.
    text = f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return '"' + text.replace('"', '""') + '"' if set(text) & set(',;"') else text
