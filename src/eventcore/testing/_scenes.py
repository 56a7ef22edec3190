"""Checks that a game can draw and tell each entry of a replay, and tells no secret beside it."""

from xml.etree import ElementTree

from eventcore._audit.moments import moments
from eventcore._audit.report import Report
from eventcore._match import Match
from eventcore.testing._differences import difference
from eventcore.testing._faults import Fault, blaming

# Drawing is slow, so only every so many entries are drawn, and the last.
_DRAWN_EVERY = 16


def check_scenes(match: Match) -> None:
    game = match.game
    if not (game.drawing or game.commentary or game.heading):
        return
    full, public = (Report(None, "valid", (), (), (), each, each) for each in (match, match.view(None)))
    with blaming("wording", "drawing and commenting on a replay"):
        for whole, seen in zip(moments(full), moments(public), strict=True):
            for part in ("heading", "commentary"):
                if found := difference(getattr(whole, part), getattr(seen, part)):
                    told = f"it has {found.first}, and a spectator's has {found.second}"
                    raise Fault("secrets", f"the {part} of entry {whole.entry.n} tells a secret: {told}.")
            if game.drawing and (match.version - whole.entry.n) % _DRAWN_EVERY == 0:
                ElementTree.fromstring(whole.drawing()), ElementTree.fromstring(seen.drawing())
