"""What parsing a line gives: its statements with their times and remarks, or why it cannot be read."""

from msgspec import Struct

from eventcore._engine.drafts import Amount, Result
from eventcore._log.entries import Check, Outcome, Ruling, Shows
from eventcore._records.notes import Caveat


class Played(Struct, frozen=True):
    """A move, still as text: what it means depends on the position. Without text, the player leaves."""

    seat: int
    text: str | None


class Together(Struct, frozen=True):
    """The moves of `Red and Blue pass`. It does not say in which order they were made."""

    moves: tuple[Played, ...]


Statement = Played | Together | tuple[Outcome, ...] | Shows | Check | Ruling | Result


class Slip(Struct, frozen=True):
    """Why something cannot be read."""

    message: str


class Parsed(Struct, frozen=True):
    """One statement of a line, or a slip. `what` is None where there are only remarks or caveats.

    A move is `unrecognised` if its words are no move in the opening position. Mostly that is a slip too, but
    only `step` can say so, which tries them in the position that the game has reached.
    """

    what: Statement | Slip | None = None
    time: str | None = None
    remarks: tuple[str, ...] = ()
    caveats: tuple[Caveat, ...] = ()
    unrecognised: bool = False
    by: str | None = None
    quoted: tuple[tuple[Caveat, str], ...] = ()
    """Further caveats, each with the words that it is about."""
    amounts: tuple[Amount, ...] = ()


ParsedLine = tuple[Parsed, ...]


def makes_sense(line: ParsedLine) -> bool:
    """Whether all of it was understood. A line that says nothing makes sense too."""
    return not any(each.unrecognised or isinstance(each.what, Slip) for each in line)


def has_a_move(line: ParsedLine) -> bool:
    return any(isinstance(each.what, Played | Together) and not each.unrecognised for each in line)


def has_a_statement(line: ParsedLine) -> bool:
    """Whether a move or any other statement of it was understood."""
    return any(each.what and makes_sense((each,)) for each in line)
