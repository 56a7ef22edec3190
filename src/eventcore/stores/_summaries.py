"""What `find` knows of a game, and the tags under which a back end files it.

A tag is a search that the game answers, written as text. A running game of Peng! between Red and Blue is
filed under each mix of anybody, Red or Blue, with any game or Peng!, and with any state or "not over". It
also has a tag for each player who is to move. So a page of any search is one stretch of one index.
"""

from functools import lru_cache
from itertools import product

import msgspec
from msgspec import Struct

from eventcore._match import Match

# The only tag of a game that could not be read when the index was built.
UNREAD = "unread"


class Summary(Struct, frozen=True):
    """One game of a store, as `Store.find` gives it. `game` is the id of its rules, such as "peng"."""

    id: str
    game: str
    players: tuple[str, ...]
    version: int
    to_move: tuple[str, ...]
    over: bool
    winners: tuple[str, ...]


class Search(Struct, frozen=True):
    """The filters of `Store.find`. None lets every game through."""

    player: str | None = None
    to_move: str | None = None
    over: bool | None = None
    game: str | None = None

    def fits(self, summary: Summary) -> bool:
        return (
            self.player in (None, *summary.players)
            and self.to_move in (None, *summary.to_move)
            and self.over in (None, summary.over)
            and self.game in (None, summary.game)
        )

    @property
    def tag(self) -> str:
        """The tag of every game that fits. With `to_move`, others may have it too."""
        parts = [self.player, self.over, self.game] if self.to_move is None else [self.to_move]
        return msgspec.json.encode(parts).decode()


decode_summary = msgspec.json.Decoder(Summary).decode


def summary_of(id: str, match: Match) -> Summary:
    return Summary(id, match.game.id, match.players, match.version, match.to_move, match.over, match.winners)


def index_entry(id: str, match: Match) -> tuple[bytes, tuple[str, ...]]:
    """The summary and the tags, as a back end keeps them."""
    summary = summary_of(id, match)
    return msgspec.json.encode(summary), _tags(summary.game, summary.players, summary.to_move)


def tags_of(kept: bytes) -> tuple[str, ...]:
    """The tags that go with a summary as a back end keeps it."""
    summary = decode_summary(kept)
    return _tags(summary.game, summary.players, summary.to_move)


@lru_cache(maxsize=4096)
def _tags(game: str, players: tuple[str, ...], to_move: tuple[str, ...]) -> tuple[str, ...]:
    mixes = product((None, *players), [None], (None, not to_move), (None, game))
    return (*(Search(*mix).tag for mix in mixes), *(Search(to_move=name).tag for name in to_move))
