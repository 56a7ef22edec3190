"""What reading a record gives: entries that are still to be judged and made into lines of a log."""

from msgspec import Struct, field

from eventcore._log.entries import AsNoted, Claim, Ruling
from eventcore._play.outcomes import Placed
from eventcore.game import Move


class DraftEntry(Struct):
    """The set-up, a move, a leaving or a ruling as it was written down, with the line of each part.

    `cut_short` means that a line which could not be read follows, and may have held more outcomes.
    `as_noted` is what the record has, once a gap in it has been filled.
    """

    line: int
    seat: int | None = None
    move: Move | str | None = None
    ruling: Ruling | None = None
    outcomes: list[Placed] = field(default_factory=list)
    claims: list[tuple[Claim, int]] = field(default_factory=list)
    cut_short: bool = False
    leaves: bool = False
    as_noted: AsNoted | None = None
    time: str | None = None
