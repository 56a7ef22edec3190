"""All that `stats` counts in one run, with each game counted once."""

from collections import Counter

from msgspec.structs import replace

from eventcore.game import listing
from eventcore_tools.batch.game_stats import GameStats, Kind
from eventcore_tools.batch.repeats import Repeats
from eventcore_tools.batch.statistics import Players, Totals

_NAMED = 5


class GameList:
    """A number of games, and the names of the first few."""

    def __init__(self) -> None:
        self.count = 0
        self._names: list[str] = []

    def add(self, name: str) -> None:
        self.count += 1
        self._names = [*self._names, name][:_NAMED]

    def __str__(self) -> str:
        more = self.count - len(self._names)
        return listing([*self._names, f"{more:,} more"] if more else self._names)


class Census:
    """Call `add` for each game, and then `finish`. Of the copies of a game, the fullest one counts."""

    def __init__(self) -> None:
        self.verdicts = Counter[str]()
        self.totals: dict[Kind, Totals] = {}
        self.players = Players()
        self.faulty, self.repeated, self.guessed = GameList(), GameList(), GameList()
        self._repeats = Repeats()
        self._waiting: list[tuple[int, str, GameStats]] = []

    def add(self, label: str, game: GameStats) -> None:
        if game.encoding_guessed:
            self.guessed.add(label)
        if game.kind is not None:
            if game.kind not in self.totals:
                self.totals[game.kind] = Totals(game.kind)
            # The views that wait then share one copy of their kind.
            game = replace(game, kind=self.totals[game.kind].kind)
        if game.fingerprint and game.fingerprint.is_view:
            # A fuller copy may still come.
            self._waiting.append((-len(game.fingerprint.trail), label, game))
        else:
            self._count(label, game)

    def finish(self) -> None:
        """Counts the views, longest first, so that one which was kept midway is seen to be a copy."""
        for _, label, game in sorted(self._waiting, key=lambda waiting: waiting[0]):
            self._count(label, game)

    def _count(self, label: str, game: GameStats) -> None:
        if game.fingerprint and self._repeats.has_seen(game.fingerprint):
            self.repeated.add(label)
            return
        self.verdicts[game.verdict] += 1
        self.players.add(game)
        if not game.sound:
            self.faulty.add(f"{label} ({game.verdict})")
        if game.kind is not None:
            self.totals[game.kind].add(game)
