"""The game that a command line asks for, begun afresh or found in a file."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from eventcore import Match, UsageError, find_game
from eventcore.game import Game, listing
from eventcore.pages.matches import default_names
from eventcore_tools.inputs.outputs import LOG_FORMS
from eventcore_tools.playing.seats import PERSON, seated

_ADVICE = "For a new game, choose another file."


class Request(Struct, frozen=True):
    """What was given of a set-up. None leaves a part to its default, or to the saved game."""

    players: str | None
    seed: str | None
    options: dict[str, str]
    components: dict[str, Any] | None
    position: list[str] | None = None

    def begin(self, id: str, choices: Sequence[str]) -> tuple[Match, list[str]]:
        """A new match, and what plays each seat. Raises SetupError or UsageError."""
        game = find_game(id)
        names = self._names(game)
        others = "search" if self.players is None and not choices else PERSON
        setup: dict[str, Any] = {
            "seed": self.seed,
            "options": self.options,
            "components": self.components,
            "position": self.position,
        }
        seats = seated(Match.new(game, names, **setup), [PERSON] + [others] * (len(names) - 1), choices)
        return Match.new(game, names, meta={"bots": seats}, **setup), seats

    def resume(self, path: str, id: str | None = None) -> Match:
        """The saved match, if it is the one asked for and can be played on. Raises EventcoreError."""
        match = Match.load(path)
        if not match.seeded:
            raise UsageError(f"{path} holds no seed to draw from, as a view or a typed record does not.")
        if signers := [name for name in match.players if name in match.keys]:
            raise UsageError(f"In {path} the moves of {listing(signers)} are signed, which `play` cannot do.")
        if not path.lower().endswith(LOG_FORMS):
            raise UsageError(f"To play on in {path}, give it a name that ends in .jsonl.")
        if id is not None and id != match.game.id:
            raise UsageError(f"{path} holds a game of {match.game.title}, and is left as it is. {_ADVICE}")
        if differing := self._differences(match):
            raise UsageError(f"{path} holds a game that differs in its {listing(differing)}. {_ADVICE}")
        if id is not None and match.over:
            raise UsageError(f"{path} holds a finished game, and is left as it is. {_ADVICE}")
        return match

    def _differences(self, match: Match) -> list[str]:
        saved: dict[str, Any] = {"options": match.options, "components": match.components}
        twin = Match.new(match.game, match.players, seed=self.seed, position=match.position, **saved)
        numbered = self.players is not None and self.players.strip() == str(len(match.players))
        same = {
            "players": self.players is None or numbered or tuple(self._names(match.game)) == match.players,
            "seed": self.seed is None or twin.commitment == match.commitment,
            "options": self.options.items() <= match.options.items(),
            "components": self.components is None
            or Match.new(match.game, match.players, components=self.components).components
            == match.components,
            "position": not self.position
            or Match.new(match.game, match.players, position=self.position, **saved).position
            == match.position,
        }
        return [part for part, fits in same.items() if not fits]

    def _names(self, game: Game[Any]) -> list[str]:
        if self.players is None:
            return default_names(game)
        if (text := self.players.strip()).isascii() and text.isdigit() and len(text) < 10:
            return default_names(game, int(text))
        return [name.strip() for name in text.split(",")]
