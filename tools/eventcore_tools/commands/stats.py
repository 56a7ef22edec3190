import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from math import ceil
from typing import Annotated, Any, Literal

import typer

from eventcore import UsageError, find_game
from eventcore.files import GameText
from eventcore.game import listing
from eventcore.pages.blocks import Line, Table
from eventcore.pages.findings import VERDICTS, count_verdicts
from eventcore.pages.matches import chosen_options, counted
from eventcore.tables import table_of
from eventcore_tools import batch
from eventcore_tools.batch.failures import Failure, Failures
from eventcore_tools.batch.statistics import (
    CONFIDENCE,
    SOUND,
    Figures,
    Fingerprint,
    Row,
    Statistics,
    each_once,
)
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import complain, say, say_json, show
from eventcore_tools.inputs.archive import Archive, Found, Paths
from eventcore_tools.inputs.arguments import Box, Encoding, Json, box_of
from eventcore_tools.table_files import csv_cell

EXAMPLE = "eventcore stats replays/"

_APART = ("unfinished", "undecided", "faulty")
_BAR = 25
_INTERVAL = f"{CONFIDENCE:.0%} interval"
_NAMED = 5
_RULES_SHOWN = 10
_PLAYER_COLUMNS = ("name", "games", "wins", "faults")
_KIND_COLUMNS = ("game", "revision", "players", "options", "components")
_FIGURE_COLUMNS = ("measure", "name", "value", "of", "rate", "low", "high")
_COLUMNS = (*_KIND_COLUMNS, *_FIGURE_COLUMNS, "bots", "against")
_MEASURES = {"wins": "wins of {}", "mean_score": "score of {}", "mean_moves": "moves"}


def command(
    paths: Paths,
    encoding: Encoding = None,
    components: Box = None,
    jobs: batch.Jobs = None,
    scheduler: batch.Scheduler = None,
    json: Json = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV, a figure a row.")] = False,
    by: Annotated[
        Literal["seat", "player"], typer.Option("--by", help="'player' gives games, wins and faults by name.")
    ] = "seat",
) -> None:
    """Sum games up: win rates and scores by seat, lengths, and the rules most often broken."""
    if json and csv:
        raise UsageError("Give either --json or --csv, not both.")
    archive, failures, statistics = Archive(paths, encoding), Failures(), Statistics()
    faulty, repeated, guessed = list[str](), list[str](), list[str]()

    def rows() -> Iterator[tuple[Fingerprint | None, Row]]:
        for label, result in results:
            if isinstance(result, Failure):
                failures.tell(label, result)
                continue
            fingerprint, row, is_encoding_guessed = result
            guessed.extend([label] * is_encoding_guessed)
            yield fingerprint, row

    work = partial(_read, components=box_of(components))
    with closing(batch.run_archive(work, archive, "Counting", jobs, scheduler)) as results:
        for row in each_once(rows(), lambda row: repeated.append(row["path"])):
            statistics.add(row)
            if row["verdict"] not in SOUND:
                faulty.append(f"{row['path']} ({row['verdict']})")
    groups, verdicts = statistics.groups(), statistics.verdicts
    players = statistics.players() if by == "player" else None
    if json:
        totals = {
            "games": verdicts.total() + failures.count,
            "verdicts": {verdict: verdicts[verdict] for verdict in VERDICTS},
            "not_judged": failures.count,
            "repeated": len(repeated) or None,
            "groups": groups,
            "players": players,
        }
        say_json({name: value for name, value in totals.items() if value is not None})
    elif csv:
        columns = _COLUMNS if players is None else _PLAYER_COLUMNS
        say(",".join(columns))
        for row in _csv_rows(groups) if players is None else players:
            say(",".join(csv_cell(row.get(column)) for column in columns))
    else:
        bots_differ = len({bot for group in groups for bot in group["bots"]}) > 1
        for group in groups if players is None else ():
            _say_group(group, with_bots=bots_differ)
        if players:
            cells = [[row["name"], *(f"{row[key]:,}" for key in _PLAYER_COLUMNS[1:])] for row in players]
            show([Table(["player", *_PLAYER_COLUMNS[1:]], cells), Line()])
        say((count_verdicts(verdicts, failures.count), "bold"))
    about_games = {
        "Left out of results and lengths: {}. `eventcore validate` says why.": faulty,
        "A game counts once. Left out as a second copy or a view of one: {}.": repeated,
        "The encoding was guessed for {}. If names look wrong, give --encoding.": guessed,
    }
    notes = [note.format(listing(games, most=_NAMED)) for note, games in about_games.items() if games]
    for note in filter(None, (*notes, archive.skipped())):
        complain(note) if json or csv else say(note)
    raise typer.Exit(max([failures.code, *map(exits.of_verdict, verdicts)]))


def _read(found: Found, components: Any) -> tuple[Fingerprint | None, Row, bool]:
    """A damaged game has no fingerprint, as nobody can say what it is a copy of."""
    report, game = found.validate(components=components), found.source
    [row] = table_of(report, path=found.label, with_secrets=True)
    is_damaged = any(each.is_damage for each in report.findings)
    fingerprint = None if is_damaged or report.whole is None else Fingerprint.of(report.whole)
    text = game.content if isinstance(game, GameText) and not (game.encoding or game.is_log) else b""
    return fingerprint, row, report.whole is not None and text.decode(errors="ignore").encode() != text


def _say_group(group: Figures, *, with_bots: bool) -> None:
    game = find_game(group["game"])
    traits = [counted(group["players"], "player")]
    traits += chosen_options(find_game(game.id, group["revision"]), group["options"].items())
    traits += [f"revision {group['revision']}"] if game.earlier else []
    traits += [f"components {group['components']}"] if group["components"] else []
    if with_bots and any(bots := group["bots"]):
        traits.append(
            f"all {bots[0]}" if len(set(bots)) == 1 else " against ".join(bot or "?" for bot in bots)
        )
    say((game.title, "bold"), f", {', '.join(traits)}: {counted(group['games'], 'game')}")

    sides = group.get("sides", ())
    wins = [(side["name"], side["wins"]) for side in sides] or [(win["name"], win) for win in group["wins"]]
    results = [(name, share) for name, share in wins if share["of"]]
    results += [("no winner", group["no_winner"])] if group["no_winner"]["count"] else []
    rows = [[name, *_share_cells(share), _bar(share["rate"])] for name, share in results]
    # These are shares of other wholes, so a bar beside the others would mislead.
    rows += [[key, *_share_cells(group[key]), ""] for key in _APART if group[key]["count"]]
    show([Table(["result", "games", "  rate", _INTERVAL, ""], rows)], indent=2)

    scores = [[side["name"], *_score_cells(side["score"])] for side in sides if side["score"]]
    show([Table(["score", "mean", _INTERVAL, "range"], scores)], indent=2)
    if moves := group["moves"]:
        figures = f"median {moves['median']:,g}, mean {moves['mean']:,.1f}, 90% within {moves['p90']:,}"
        chart = _sparkline(moves["histogram"]["counts"])
        say(f"  Moves: {moves['min']:,} [{chart}] {moves['max']:,}; {figures}")
    broken = group["rules_broken"]
    rows = [
        [rule["rule"], f"{rule['times']:,}", f"{rule['games']:,}", _bar(rule["times"] / broken[0]["times"])]
        for rule in broken[:_RULES_SHOWN]
    ]
    show([Table(["rule broken", "times", "games", ""], rows)], indent=2)
    if len(broken) > _RULES_SHOWN:
        say((f"  {len(broken) - _RULES_SHOWN} more are in --json and --csv.", "dim"))
    for other in group["differences"]:
        titles = [f"against {other['option']}={other['against']}", "difference", _INTERVAL]
        show([Table(titles, [*map(_difference_cells, other["figures"])])], indent=2)
    say()


def _difference_cells(figure: Figures) -> tuple[str, str, str]:
    form = "+.1%" if figure["measure"] == "wins" else "+,.1f"
    value, low, high = (format(figure[key], form) for key in ("value", "low", "high"))
    return _MEASURES[figure["measure"]].format(figure["name"]), value, f"{low} to {high}"


def _share_cells(share: Figures) -> tuple[str, str, str]:
    interval = f"{share['low']:5.1%} to {share['high']:5.1%}"
    return f"{share['count']:,}/{share['of']:,}", f"{share['rate']:6.1%}", interval


def _score_cells(score: Figures) -> tuple[str, str, str]:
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


def _csv_rows(groups: list[Figures]) -> Iterator[Row]:
    for group in groups:
        kind = {column: group[column] for column in _KIND_COLUMNS}
        kind["options"] = " ".join(f"{name}={value}" for name, value in group["options"].items())
        kind["bots"] = " ".join(bot or "?" for bot in group["bots"]) if any(group["bots"]) else None
        for figure in _figures(group):
            yield kind | dict(zip(_FIGURE_COLUMNS, figure, strict=False))
        for other in group["differences"]:
            against = f"{other['option']}={other['against']}"
            for each in other["figures"]:
                yield kind | each | {"measure": f"{each['measure']}_difference", "against": against}


def _figures(group: Figures) -> Iterator[tuple[Any, ...]]:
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
