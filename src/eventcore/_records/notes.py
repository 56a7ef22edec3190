"""What was skipped or taken for granted in reading a record. Each kind is one note, with its lines."""

from enum import Enum

from eventcore._base.text import listing, quote


class Caveat(Enum):
    """Each value is how its note begins, as in `Read as empty rows: lines 5 and 6`."""

    COLUMN_TITLES = "Read as titles of columns"
    EMPTY_ROW = "Read as empty rows"
    TITLE = "Read as a title, and nothing more"
    SIGNATURE = "Read as a signature, with all that is below it"
    MOVE_ABOVE = "What looks like a move stands above the header, and was not judged"
    RESULT_ABOVE = "A title names a winner, who is checked only if written as 'winner: NAME'"
    NAMES_A_PLAYER = "A line of the header names a player. A winner is checked only as 'winner: NAME'"
    RUN_TOGETHER = "A word like 'R3' was read as a player and a move, and not as a heading"
    MOVE_IN_REMARK = "What looks like a move, or a part of one, stands in a remark and was not judged"
    UNSURE = "A move with a question mark on it is judged as it is written"
    IN_PART = "What is said beyond the move or the winner was not checked"
    CARD_OR_COUNT = "A number was read as the card that was drawn. If it tells how many, add the word 'cards'"
    LONG_NAME = "All of this was read as one player's name. If a part is a remark, put # before that"
    NO_RESULT = "This names no winner, and was not checked"
    EARLY_RESULT = (
        "Only the winner of the whole game is checked, and not a win with more play below, as of a round"
    )
    NO_OPTION = "This gives no value that the option has, and was read as a title"
    MANY_REMARKS = "Past the limit of 20,000 lines that are remarks, none was kept from here on"
    REMARKS_COLUMN = "What stands in the column of notes was kept as a remark, and not judged"
    NO_COLUMN = "A cell under no title was not read"


class Notes:
    """The lines of each caveat, and the `others`, which are worded already."""

    def __init__(self) -> None:
        self.others: list[str] = []
        self.lines: dict[Caveat, list[int]] = {}
        self._quoted: dict[tuple[Caveat, int], list[str]] = {}

    def add(self, caveat: Caveat, line: int, words: str = "") -> None:
        """The note quotes the `words`, if there are any."""
        if words:
            self._quoted.setdefault((caveat, line), []).append(quote(words))
        lines = self.lines.setdefault(caveat, [])
        if lines[-1:] != [line]:
            lines.append(line)

    def all(self) -> list[str]:
        told = (f"{caveat.value}: {self._places(caveat)}." for caveat in Caveat if caveat in self.lines)
        return [*self.others, *told]

    def _places(self, caveat: Caveat) -> str:
        lines = sorted(self.lines[caveat])
        if (caveat, lines[0]) in self._quoted:
            return listing(f"{listing(self._quoted[caveat, line])} on line {line}" for line in lines)
        return f"line{'s' * (len(lines) > 1)} {listing(lines)}"
