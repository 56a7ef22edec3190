"""Checks that a match comes back from each of its game's own formats."""

from eventcore._judge.files import read_text
from eventcore._judge.verdict import examine
from eventcore._match import Match, to_format
from eventcore._sources.games import game_in
from eventcore.testing._faults import Fault, blaming
from eventcore.testing._round_trips import require_same_entries


def check_formats(match: Match) -> None:
    """A format may leave chance out, but not a move."""
    for format in (each for each in match.game.formats if each.write):
        with blaming("formats", f"writing and reading {format.name}"):
            data = to_format(match, format.suffix)
            judgement = examine(read_text(game_in(format, data)))
        if judgement.findings or judgement.audit is None:
            raise Fault(
                "formats", f"what is written as {format.name} has a fault at {judgement.findings[0]}."
            )
        require_same_entries("formats", match.entries(), judgement.audit.log.entries(), "seat", "move")
