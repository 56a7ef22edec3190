"""What reading a record gives: entries that are still to be judged and made into lines of a log."""

from msgspec import Struct, field

from eventcore._log.entries import AsNoted, Claim, Ruling
from eventcore._play.outcomes import Placed
from eventcore.game import Move


class Result(Struct, frozen=True):
    """A claim that these seats have won. `beyond` has what more was said, such as a score."""

    winners: tuple[int, ...]
    is_draw: bool = False
    beyond: str = ""
    line: int = 0


class Amount(Struct, frozen=True):
    """By how much a move is said to change a fact of its player. `said` has the words, as `scores 6`."""

    fact: str
    number: int
    said: str


class Round(Struct, eq=False):
    """Moves that are still to be put into the rules' order: a sheet's round, or `Red and Blue pass`.

    `extras` has the cards of the seats that the game plays itself, which go to the move that calls for them.
    The other `outcomes`, and the `claims`, go to the move that comes last.
    """

    extras: list[Placed] = field(default_factory=list)
    outcomes: list[Placed] = field(default_factory=list)
    claims: list[tuple[Claim, int]] = field(default_factory=list)


class DraftEntry(Struct):
    """The set-up, a move, a leaving or a ruling as it was written down, with the line of each part.

    `cut_short` means that a line which could not be read follows, and may have held more outcomes.
    `as_noted` is what the record has, once a gap in it has been filled. The move is `unrecognised` if
    its words are no move in the opening position. The last draft of a record has its `results`.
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
    by: str | None = None
    unrecognised: bool = False
    remarks: tuple[str, ...] = ()
    results: tuple[Result, ...] = ()
    round: Round | None = None
    amounts: tuple[Amount, ...] = ()
