"""Sums up the rows that `eventcore.tables` gives for games: by kind of game, and by player."""

import pickle
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import accumulate
from math import ceil, hypot, sqrt
from statistics import NormalDist
from typing import Any, TypeVar
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from eventcore import Match, find_game
from eventcore.game import listing
from eventcore.pages.findings import VERDICTS

Row = dict[str, Any]
# Figures as `stats --json` prints them.
Figures = dict[str, Any]

CONFIDENCE = 0.95
SOUND = ("valid", "consistent")

_BINS = 16
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Kind(Struct, frozen=True, order=True):
    """What games must share to be counted together. Where a row has nothing, this has an empty string."""

    game: str
    revision: int
    players: int
    options: tuple[tuple[str, str], ...]
    components: str
    bots: tuple[str, ...]

    @staticmethod
    def of(row: Row) -> "Kind":
        names = sorted(
            each.name for each in find_game(row["game"], row["revision"]).options if not each.setting
        )
        options = tuple((name, row[f"option_{name}"]) for name in names)
        bots = tuple(bot or "" for bot in _by_seat(row, "bot")[: row["players"]])
        return Kind(row["game"], row["revision"], row["players"], options, row["components"] or "", bots)


class Totals:
    """The games of one kind. Only valid and consistent ones count towards results and lengths."""

    def __init__(self, kind: Kind, row: Row) -> None:
        self._kind = kind
        self._seats = [f"seat {n + 1}" for n in range(kind.players)] + _by_seat(row, "name")[kind.players :]
        self._results = [
            "moves",
            *(f"{of}_{n + 1}" for of in ("won", "score") for n in range(len(self._seats))),
        ]
        # How often each value came up, by column. The columns of results count only sound, finished games.
        self._tally = defaultdict[str, Counter[Any]](Counter)

    def add(self, row: Row) -> None:
        tally, broken = self._tally, row["rules_broken"].split(", ") if row["rules_broken"] else []
        tally["verdict"][row["verdict"]] += 1
        tally["sides"][tuple(_by_seat(row, "side"))] += 1
        tally["times broken"].update(broken)
        tally["games broken"].update(set(broken))
        if row["verdict"] in SOUND and row["finished"]:
            tally["has winners"][row["winners"] is not None] += 1
            for column in self._results:
                if row[column] is not None:
                    tally[column][row[column]] += 1

    def summary(self) -> Figures:
        kind, tally, verdicts = self._kind, self._tally, self._tally["verdict"]
        games, sound, finished = (
            verdicts.total(),
            sum(verdicts[each] for each in SOUND),
            tally["moves"].total(),
        )
        wins = [share(tally[f"won_{seat + 1}"][True], finished) for seat in range(len(self._seats))]
        sides = [
            {
                "seats": seats,
                "name": listing(self._seats[seat] for seat in seats),
                "wins": wins[seats[0]],
                "score": average(tally[f"score_{seats[0] + 1}"]),
            }
            for seats in self._sides()
        ]
        broken = sorted(tally["times broken"].items(), key=lambda pair: (-pair[1], pair[0]))
        return {
            "game": kind.game,
            "revision": kind.revision,
            "players": kind.players,
            "options": dict(kind.options),
            "components": kind.components or None,
            "bots": [bot or None for bot in kind.bots],
            "games": games,
            "verdicts": {verdict: verdicts[verdict] for verdict in VERDICTS},
            "finished": finished,
            "wins": [{"seat": seat, "name": name, **wins[seat]} for seat, name in enumerate(self._seats)],
            **({"sides": sides} if sides else {}),
            "no_winner": share(tally["has winners"][False], finished),
            "unfinished": share(sound - finished, sound),
            "undecided": share(verdicts["undecided"], games),
            "faulty": share(games - sound - verdicts["undecided"], games),
            "moves": _spread_of(tally["moves"]) if finished else None,
            "rules_broken": [
                {"rule": rule, "times": times, "games": tally["games broken"][rule]} for rule, times in broken
            ],
        }

    def _sides(self) -> list[list[int]]:
        """The seats of each side, in a game with partners or scores, unless they change from game to game."""
        game, (sides, *others) = find_game(self._kind.game, self._kind.revision), self._tally["sides"]
        if others or not (game.scoring or game.partnerships):
            return []
        return [[seat for seat, each in enumerate(sides) if each == side] for side in dict.fromkeys(sides)]


class Statistics:
    """Takes the rows one by one, so that its memory does not grow with the number of games."""

    def __init__(self) -> None:
        self.verdicts = Counter[str]()
        self._totals: dict[Kind, Totals] = {}
        self._players: dict[tuple[str, str | None], Figures] = {}

    def add(self, row: Row) -> None:
        self.verdicts[row["verdict"]] += 1
        if row["game"] is None:
            return
        if (kind := Kind.of(row)) not in self._totals:
            self._totals[kind] = Totals(kind, row)
        self._totals[kind].add(row)
        for seat, name in enumerate(_people(row), 1):
            blank = {"name": name, "games": 0, "wins": 0, "faults": 0}
            player = self._players.setdefault((_folded(name), row[f"bot_{seat}"]), blank)
            player["games"] += 1
            player["wins"] += row["verdict"] in SOUND and bool(row[f"won_{seat}"])
            player["faults"] += row[f"faults_{seat}"]

    def groups(self) -> list[Figures]:
        """The figures of each kind, with its `differences` from those with an earlier value of an option."""
        groups = {kind: self._totals[kind].summary() for kind in sorted(self._totals)}
        for kind, group in groups.items():
            group["differences"] = [
                {"option": option, "against": value, "figures": [*_differences(group, groups[other])]}
                for option, value, other in _with_an_earlier_value(kind)
                if other in groups
            ]
        return [*groups.values()]

    def players(self) -> list[Figures]:
        """A club's table, with the most wins first. A name that several bots have used has a row for each."""
        users = Counter(name for name, _ in self._players)
        rows = [
            player | {"name": f"{player['name']} ({bot})"} if bot and users[name] > 1 else player
            for (name, bot), player in self._players.items()
        ]
        return sorted(rows, key=lambda row: (-row["wins"], row["games"], row["name"]))


def _by_seat(row: Row, column: str) -> list[Any]:
    cells: list[Any] = []
    while (name := f"{column}_{len(cells) + 1}") in row:
        cells.append(row[name])
    return cells


def _people(row: Row) -> list[str]:
    """The name under which each player counts. Namesakes at one table, such as robots, keep their seats."""
    seats = _by_seat(row, "name")[: row["players"]]
    names = [person or seat for person, seat in zip(_by_seat(row, "person"), seats, strict=False)]
    bearers = Counter(map(_folded, names))
    return [
        name if name == seat or bearers[_folded(name)] == 1 else f"{name} ({seat})"
        for name, seat in zip(names, seats, strict=True)
    ]


def _folded(name: str) -> str:
    """Names that differ only in case or Unicode form are one player's."""
    return normalize("NFKC", name).casefold()


def _with_an_earlier_value(kind: Kind) -> Iterator[tuple[str, str, Kind]]:
    """Each option, with each value that the game lists before this kind's, and the kind that has it."""
    chosen = dict(kind.options)
    for option in find_game(kind.game, kind.revision).options:
        if option.name in chosen:
            for value in option.values[: option.values.index(chosen[option.name])]:
                yield (
                    option.name,
                    value,
                    replace(kind, options=tuple((chosen | {option.name: value}).items())),
                )


def _differences(ours: Figures, theirs: Figures) -> Iterator[Figures]:
    """Each of our rates and means less theirs. Newcombe's method makes one interval of the two."""
    others = dict(_estimates(theirs))
    for (measure, name), (a, a_low, a_high) in _estimates(ours):
        if (measure, name) in others:
            b, b_low, b_high = others[measure, name]
            ends = a - b, a - b - hypot(a - a_low, b_high - b), a - b + hypot(a_high - a, b - b_low)
            value, low, high = (round(each, 6) for each in ends)
            yield {"measure": measure, "name": name, "value": value, "low": low, "high": high}


def _estimates(group: Figures) -> Iterator[tuple[tuple[str, str | None], tuple[float, float, float]]]:
    """Each rate and mean that has an interval."""
    sides = group.get("sides", ())
    figures = [("wins", each["name"], each.get("wins", each), "rate") for each in sides or group["wins"]]
    figures += [("mean_score", side["name"], side["score"], "mean") for side in sides]
    for measure, name, figure, key in [*figures, ("mean_moves", None, group["moves"], "mean")]:
        if figure and figure["low"] is not None:
            yield (measure, name), (figure[key], figure["low"], figure["high"])


def share(count: int, total: int) -> Figures:
    """A count as a rate, with its Wilson score interval. Of no games there is neither."""
    if not total:
        return {"count": 0, "of": 0, "rate": None, "low": None, "high": None}
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    rate, low, high = (abs(round(each, 6)) for each in (count / total, middle - margin, middle + margin))
    return {"count": count, "of": total, "rate": rate, "low": low, "high": high}


def average(scores: Counter[int]) -> Figures | None:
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


def _spread_of(lengths: Counter[int]) -> Figures:
    values, total = sorted(lengths), lengths.total()
    ranks = list(accumulate(lengths[value] for value in values))

    def nth(rank: int) -> int:
        return values[bisect_left(ranks, rank)]

    least, most = values[0], values[-1]
    width = ceil((most - least + 1) / _BINS)
    counts = [0] * ((most - least) // width + 1)
    for value, count in lengths.items():
        counts[(value - least) // width] += count
    return (average(lengths) or {}) | {
        "median": (nth((total + 1) // 2) + nth(total // 2 + 1)) / 2,
        "p90": nth(ceil(total * 9 / 10)),
        "histogram": {"start": least, "width": width, "counts": counts},
    }


# The games of a run that are there twice, or as a log and as its view


T = TypeVar("T")


class Fingerprint(Struct, frozen=True):
    """Copies of a game share `origin` and `hash_starts`. A view that was kept midway has the first of those.

    Each hash of a log covers all before it, so two bytes of each show where two games part.
    """

    origin: bytes
    hash_starts: bytes
    is_view: bool

    @staticmethod
    def of(match: Match) -> "Fingerprint":
        if match.commitment is None:
            # Without a seed, a view has hashes of its own. What a spectator sees is the same in all copies.
            origin = sha256(match.view(None).dumps()).digest()[:12]
            hash_starts = "" if match.is_view else match.entry(match.version).hash[:16]
        else:
            origin = bytes.fromhex(match.entry(0).hash[:24])
            hash_starts = "".join([entry.hash[:4] for entry in match.entries()])
        return Fingerprint(origin, bytes.fromhex(hash_starts), match.is_view)


def each_once(games: Iterable[tuple[Fingerprint | None, T]], repeated: Callable[[T], object]) -> Iterator[T]:
    """The fullest copy of each game. The others go to `repeated`. One with no fingerprint is no copy."""
    seen: dict[bytes, tuple[bytes, ...]] = {}
    for fingerprint, game in _views_last(games):
        if fingerprint is not None:
            known = seen.get(fingerprint.origin, ())
            if fingerprint.hash_starts in known or (
                fingerprint.is_view and any(each.startswith(fingerprint.hash_starts) for each in known)
            ):
                repeated(game)
                continue
            seen[fingerprint.origin] = (*known, fingerprint.hash_starts)
        yield game


def _views_last(games: Iterable[tuple[Fingerprint | None, T]]) -> Iterator[tuple[Fingerprint | None, T]]:
    """The views wait, pickled to save memory. The longest come first, so one kept midway is a copy."""
    views = []
    for fingerprint, game in games:
        if fingerprint is not None and fingerprint.is_view:
            views.append((fingerprint, pickle.dumps(game)))
        else:
            yield fingerprint, game
    views.sort(key=lambda view: -len(view[0].hash_starts))
    yield from ((fingerprint, pickle.loads(game)) for fingerprint, game in views)
