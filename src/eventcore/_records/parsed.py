"""What a line of a record can say, and the notes on whatever was passed over in reading it."""

from collections import defaultdict
from enum import StrEnum

from msgspec import Struct

from eventcore._base.text import listing
from eventcore._engine.drafts import Result, Said
from eventcore._log.entries import Check, Outcome, Ruling, Shows


class Played(Struct, frozen=True):
    """A move, still as text: what it means depends on the position. Without text, the player leaves.

    It is not `recognised` if its words are no move in the opening position. Mostly that is a slip, but only
    `step` can say so, which tries them in the position that the game has reached.
    """

    seat: int
    text: str | None
    said: tuple[Said, ...] = ()
    recognised: bool = True


class Together(Struct, frozen=True):
    """Moves whose order is left to the rules: those in the cells of a round, or of `Red and Blue pass`."""

    cells: tuple["ParsedLine", ...]


class Told(Struct, frozen=True):
    """Claims on the last move that are no part of its statement, such as `Red wins the round`."""

    said: tuple[Said, ...]


class Slip(Struct, frozen=True):
    """Why something cannot be read."""

    message: str


Statement = Played | Together | Told | tuple[Outcome, ...] | Shows | Check | Ruling | Result | Slip


class Caveat(StrEnum):
    """Each value is how its note begins, as in `Read as empty rows: lines 5 and 6`."""

    COLUMN_TITLES = "Read as titles of columns"
    EMPTY_ROW = "Read as empty rows"
    TITLE = "Read as a title, and nothing more"
    SIGNATURE = "Read as a signature, with all that is below it"
    MOVE_ABOVE = "What looks like a move stands above the header, and was not judged"
    NAMES_A_WINNER = "The title or the header may name a winner, who is checked only as 'winner: NAME'"
    RUN_TOGETHER = "A word like 'R3' was read as a player and a move, and not as a heading"
    MOVE_IN_REMARK = "What looks like a move stands in a remark and was not judged"
    CARD_OR_COUNT = "A number was read as the card that was drawn. If it tells how many, add the word 'cards'"
    EARLY_RESULT = "A result with a ruling below it was not checked"


class Parsed(Struct, frozen=True):
    """One statement of a line, with its annotations. `what` is None where there are only those."""

    what: Statement | None = None
    time: str | None = None
    by: str | None = None
    remarks: tuple[str, ...] = ()
    caveats: tuple[Caveat, ...] = ()


ParsedLine = tuple[Parsed, ...]


def refused(message: object) -> ParsedLine:
    return (Parsed(Slip(str(message))),)


def skipped(caveat: Caveat) -> ParsedLine:
    return (Parsed(caveats=(caveat,)),)


def is_understood(what: Statement | None) -> bool:
    return what.recognised if type(what) is Played else type(what) is not Slip


def makes_sense(line: ParsedLine) -> bool:
    """Whether all of it was understood. A line that says nothing makes sense too."""
    return is_understood(line[0].what) if len(line) == 1 else all(is_understood(each.what) for each in line)


def has_a_move(line: ParsedLine) -> bool:
    return any(isinstance(each.what, Played | Together) and is_understood(each.what) for each in line)


def has_a_statement(line: ParsedLine) -> bool:
    return any(each.what and is_understood(each.what) for each in line)


class Caveats(defaultdict[Caveat, set[int]]):
    """The lines of each caveat."""

    def __init__(self, *others: "Caveats") -> None:
        super().__init__(set, ((kind, set(lines)) for each in others for kind, lines in each.items()))

    def notes(self) -> list[str]:
        return [
            f"{kind.value}: {'lines' if len(lines) > 1 else 'line'} {listing(sorted(lines))}."
            for kind in Caveat
            if (lines := self.get(kind))
        ]
