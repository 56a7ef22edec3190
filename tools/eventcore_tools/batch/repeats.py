"""Finds the games of a run that are there twice, or as a log and as its view."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from typing import TypeVar

from msgspec import Struct

from eventcore import Match

T = TypeVar("T")


class Fingerprint(Struct, frozen=True):
    """Copies of a game share `origin` and `trail`. A view that was kept midway has the start of the trail.

    Each hash of a log covers all before it, so two bytes of each show where two games part.
    """

    origin: bytes
    trail: bytes
    is_view: bool

    @staticmethod
    def of(match: Match) -> "Fingerprint":
        if match.commitment is None:
            # Without a seed, a view has hashes of its own. What a spectator sees is the same in all copies.
            origin = sha256(match.view(None).dumps()).digest()[:12]
            trail = "" if match.is_view else match.entry(match.version).hash[:16]
        else:
            origin = bytes.fromhex(match.entry(0).hash[:24])
            trail = "".join([entry.hash[:4] for entry in match.entries()])
        return Fingerprint(origin, bytes.fromhex(trail), match.is_view)


def each_once(games: Iterable[tuple[Fingerprint | None, T]], repeated: Callable[[T], object]) -> Iterator[T]:
    """The fullest copy of each game. The others go to `repeated`. One with no fingerprint is no copy."""
    trails: dict[bytes, tuple[bytes, ...]] = {}
    for mark, game in _views_last(games):
        if mark is not None:
            known = trails.get(mark.origin, ())
            if mark.trail in known or (mark.is_view and any(each.startswith(mark.trail) for each in known)):
                repeated(game)
                continue
            trails[mark.origin] = (*known, mark.trail)
        yield game


def _views_last(games: Iterable[tuple[Fingerprint | None, T]]) -> Iterator[tuple[Fingerprint | None, T]]:
    """The views wait, pickled to save memory. The longest come first, so one kept midway is a copy."""
    views = []
    for mark, game in games:
        if mark is not None and mark.is_view:
            views.append((mark, pickle.dumps(game)))
        else:
            yield mark, game
    views.sort(key=lambda view: -len(view[0].trail))
    yield from ((mark, pickle.loads(game)) for mark, game in views)
