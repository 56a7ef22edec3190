"""What a line says: statements with their times and remarks, or slips."""

from msgspec import Struct

from eventcore._records.notes import Doubt
from eventcore._records.statements import Played, Statement


class Slip(Struct, frozen=True):
    """Why something cannot be read."""

    message: str


class Said(Struct, frozen=True):
    """One statement of a line, or a slip, or a remark alone. `in_doubt` is as for `Meant`."""

    what: Statement | Slip | None = None
    time: str | None = None
    remarks: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    in_doubt: bool = False
    by: str | None = None


Line = tuple[Said, ...]


def makes_sense(line: Line) -> bool:
    return not any(said.in_doubt or isinstance(said.what, Slip) for said in line)


def has_a_move(line: Line) -> bool:
    return any(isinstance(said.what, Played) and not said.in_doubt for said in line)
