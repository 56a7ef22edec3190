"""A draft: what somebody asked for or wrote down, before it is judged and becomes an entry."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field

from eventcore._log.entries import AsNoted, Claim, Entry, Outcome, Ruling
from eventcore.game import Event, Move, Step


class Placed(Struct, frozen=True, gc=False):
    """An outcome, and the line on which it stands."""

    outcome: Outcome
    line: int


class Said(Struct, frozen=True):
    """A claim on a move, such as `forward 3`: one of these facts has that value for the seat.

    True says only that the fact is so, and False that it is not. Without `facts`, any of them will do.
    """

    facts: tuple[str, ...]
    value: bool | str
    seat: int = 0
    line: int = 0


class Result(Struct, frozen=True):
    """A claim that these seats have won."""

    winners: tuple[int, ...]
    is_draw: bool = False
    line: int = 0


class Round(Struct, eq=False):
    """Moves that are still to be put into the rules' order: a sheet's round, or `Red and Blue pass`.

    `extras` has the cards of the seats that the game plays itself, which go to the move that calls for them.
    The rest goes to the move that comes last.
    """

    extras: list[Placed] = field(default_factory=list)
    outcomes: list[Placed] = field(default_factory=list)
    claims: list[tuple[Claim, int]] = field(default_factory=list)
    said: Sequence[Said] = ()


class Draft(Struct, gc=False):
    """A seat's move or its leaving, a ruling or, with neither a seat nor a ruling, the set-up."""

    line: int = 0
    seat: int | None = None
    move: Any = None
    """A value, its notation, or its members as a log has them."""
    logged: Entry | None = None
    """The entry, if the draft was read from a log. What the rules give is compared with it."""
    leaves: bool = False
    ruling: Ruling | None = None
    outcomes: Sequence[Placed] = ()
    claims: Sequence[tuple[Claim, int]] = ()
    """Each with its line."""
    halts: bool = False
    """Whether the log that it came from halts here. It still does, though a later release lets more stand."""

    # These go into the entry as they are.
    as_noted: AsNoted | None = None
    seed: str | None = None
    time: str | None = None
    request_id: str | None = None
    by: str | None = None
    signature: str | None = None

    # Only a typed record has these.
    cut_short: bool = False
    """Whether a line that could not be read follows, and may have held more outcomes."""
    may_be_no_move: bool = False
    """Whether its words are no move in the opening position, so that they are checked before its turn."""
    remarks: Sequence[str] = ()
    said: Sequence[Said] = ()
    """The entry keeps only those that are false, as checks. The others follow from its events."""
    round: Round | None = None
    results: Sequence[Result] = ()
    """The last draft has all that the record claims about who won."""

    def as_entry(self, n: int, move: Move | None = None, events: tuple[Event, ...] = ()) -> Entry:
        """Entry `n`, once the move has been read and played. It has no hash yet."""
        return Entry(
            n=n,
            seat=self.seat,
            move=move,
            leaves=self.leaves,
            as_noted=self.as_noted,
            ruling=self.ruling,
            seed=self.seed,
            events=events,
            claims=tuple([claim for claim, _ in self.claims]) if self.claims else (),
            time=self.time,
            request_id=self.request_id,
            by=self.by,
            signature=self.signature,
        )


class Batch(Struct, frozen=True):
    """Many entries of a log, or many steps from a game's own format, each with its line."""

    lines: Sequence[int]
    members: Sequence[Entry] | Sequence[Step]

    @property
    def line(self) -> int:
        return self.lines[0]


def draft_of_step(step: Step) -> Draft:
    outcomes = [
        Placed(Outcome(seat, secret, value), step.line)
        for secret, given in ((True, step.draws), (False, step.reveals))
        for seat, values in (given or {}).items()
        for value in values
    ]
    return Draft(step.line, step.seat, step.move, outcomes=outcomes, remarks=step.remarks)
