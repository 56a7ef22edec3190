"""Sums games up: by kind of game, and by player."""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate
from math import ceil, sqrt
from statistics import NormalDist
from typing import Any

from eventcore.game import listing
from eventcore.pages.findings import VERDICTS
from eventcore_tools.batch.game_stats import GameStats, Kind, same_name

CONFIDENCE = 0.95

_BINS = 16
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Totals:
    """The games of one kind. Only valid and consistent ones count towards results and lengths."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self._verdicts = Counter[str]()
        self._wins = Counter[int]()
        self._lengths = Counter[int]()
        self._scores = {side: Counter[int]() for side in kind.sides}
        self._times_broken = Counter[str]()
        self._games_broken = Counter[str]()
        self._no_winner = self._unfinished = 0

    def add(self, game: GameStats) -> None:
        self._verdicts[game.verdict] += 1
        self._times_broken.update(game.broken)
        self._games_broken.update(set(game.broken))
        if game.sound and game.over:
            self._wins.update(game.winners)
            self._lengths[game.moves] += 1
            self._no_winner += not game.winners
            for side in self._scores if game.scores else ():
                self._scores[side][game.scores[side[0]]] += 1
        elif game.sound:
            self._unfinished += 1

    def summary(self) -> dict[str, Any]:
        """The figures, as `stats --json` prints them."""
        kind, games, finished = self.kind, self._verdicts.total(), self._lengths.total()
        sound = finished + self._unfinished
        broken = sorted(self._times_broken.items(), key=lambda pair: (-pair[1], pair[0]))
        return {
            "game": kind.game,
            "revision": kind.revision,
            "players": kind.players,
            "options": dict(kind.options),
            "components": kind.components or None,
            "games": games,
            "verdicts": {verdict: self._verdicts[verdict] for verdict in VERDICTS},
            "finished": finished,
            "wins": [
                {"seat": seat, "name": name, **share(self._wins[seat], finished)}
                for seat, name in enumerate(kind.seats)
            ],
            **({"sides": [self._side(side, finished) for side in kind.sides]} if kind.sides else {}),
            "no_winner": share(self._no_winner, finished),
            "unfinished": share(self._unfinished, sound),
            "undecided": share(self._verdicts["undecided"], games),
            "faulty": share(games - sound - self._verdicts["undecided"], games),
            "moves": _spread_of(self._lengths) if finished else None,
            "rules_broken": [
                {"rule": rule, "times": times, "games": self._games_broken[rule]} for rule, times in broken
            ],
        }

    def _side(self, seats: tuple[int, ...], finished: int) -> dict[str, Any]:
        name = listing(self.kind.seats[seat] for seat in seats)
        wins = share(self._wins[seats[0]], finished)
        return {"seats": seats, "name": name, "wins": wins, "score": average(self._scores[seats])}


class Players:
    """A club's table."""

    def __init__(self) -> None:
        self._rows: dict[str, dict[str, Any]] = {}

    def add(self, game: GameStats) -> None:
        for seat, name in enumerate(game.players):
            blank = {"name": name, "games": 0, "wins": 0, "faults": 0}
            row = self._rows.setdefault(same_name(name), blank)
            row["games"] += 1
            row["wins"] += game.sound and game.over and seat in game.winners
            row["faults"] += game.at_fault.count(name)

    def summary(self) -> list[dict[str, Any]]:
        """The rows, with the most wins first."""
        return sorted(self._rows.values(), key=lambda row: (-row["wins"], row["games"], row["name"]))


def share(count: int, total: int) -> dict[str, Any]:
    """A count as a rate, with its Wilson score interval. Of no games there is neither."""
    if not total:
        return {"count": 0, "of": 0, "rate": None, "low": None, "high": None}
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    rate, low, high = (abs(round(each, 6)) for each in (count / total, middle - margin, middle + margin))
    return {"count": count, "of": total, "rate": rate, "low": low, "high": high}


def average(scores: Counter[int]) -> dict[str, Any] | None:
    """Their mean with its normal interval, which takes two games or more, and their range."""
    if not (total := scores.total()):
        return None
    mean = sum(score * count for score, count in scores.items()) / total
    squares = sum((score - mean) ** 2 * count for score, count in scores.items())
    margin = _Z * sqrt(squares / (total - 1) / total) if total > 1 else None
    low, high = (None if margin is None else round(mean + way * margin, 2) for way in (-1, 1))
    return {
        "of": total,
        "mean": round(mean, 2),
        "low": low,
        "high": high,
        "min": min(scores),
        "max": max(scores),
    }


def _spread_of(lengths: Counter[int]) -> dict[str, Any]:
    values, total = sorted(lengths), lengths.total()
    ranks = list(accumulate(lengths[value] for value in values))

    def nth(rank: int) -> int:
        return values[bisect_left(ranks, rank)]

    least, most = values[0], values[-1]
    width = ceil((most - least + 1) / _BINS)
    counts = [0] * ((most - least) // width + 1)
    for value, count in lengths.items():
        counts[(value - least) // width] += count
    return {
        "min": least,
        "median": (nth((total + 1) // 2) + nth(total // 2 + 1)) / 2,
        "mean": round(sum(value * count for value, count in lengths.items()) / total, 2),
        "p90": nth(ceil(total * 9 / 10)),
        "max": most,
        "histogram": {"start": least, "width": width, "counts": counts},
    }
