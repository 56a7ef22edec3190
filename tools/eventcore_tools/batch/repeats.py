"""Finds the games of a run that are there twice, or as a log and as its view."""

from hashlib import sha256

from msgspec import Struct

from eventcore import Match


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


class Repeats:
    """Remembers each game that it is shown."""

    def __init__(self) -> None:
        self._trails: dict[bytes, tuple[bytes, ...]] = {}

    def has_seen(self, game: Fingerprint) -> bool:
        known = self._trails.get(game.origin, ())
        if game.trail in known or (game.is_view and any(trail.startswith(game.trail) for trail in known)):
            return True
        self._trails[game.origin] = (*known, game.trail)
        return False
