"""A name and a move without a space between them: `Red3`, or `R3 B4 G2`.

`R3` may just as well head round 3, and taking that for a move would put Red out of turn. So a short name is
parted from its move only in a record that has this habit from its start, and never writes `Red 3`.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from eventcore._base.text import quote, words
from eventcore._log.context import MatchContext
from eventcore._records.line_parser import IN_BRACKETS, LineParser
from eventcore._records.notes import Caveat
from eventcore._records.parsed import Parsed, ParsedLine, Played, Slip, has_a_move

# The remarks come first, so that nothing in them is parted. `R1:` is a label.
_JOINED = re.compile(
    rf"{IN_BRACKETS}|\[[^\[\]]*+\]|#.*|//.*|(?<!\w)(?P<word>(?P<name>[^\W\d_]++)\d[\w+]*+)(?!\s?:)"
)
_LINES_LOOKED_AT = 100
_LONGEST = 500


class RunTogether:
    def __init__(self, context: MatchContext, parser: LineParser, lines: list[str]) -> None:
        """`lines` are those below the header."""
        self._context, self._parser, self._lines = context, parser, lines

    def parse(self, line: str) -> ParsedLine | None:
        """What a line says that makes no sense as it stands. None if this is not the reason."""
        joined = list(self._joined(line))
        if not joined:
            return None
        parted = line
        for found, _ in reversed(joined):
            before, after = parted[: found.start()], parted[found.end("name") :]
            # A short name begins a sentence only after a pause, which `R3 B4` lacks.
            pause = ", " if _ends_in_a_move(before) else ""
            parted = f"{before}{pause}{found['name']} {after}"
        parsed = self._parser.parse(parted)
        short = [(found, seat) for found, seat in joined if not self._is_in_full(found["name"], seat)]
        if not short:
            return parsed
        if self._is_the_habit:
            return (*parsed, Parsed(caveats=(Caveat.RUN_TOGETHER,)))
        if not has_a_move(parsed):
            return None
        found, seat = short[0]
        move = f"{self._context.names[seat]} {found['word'].removeprefix(found['name'])}"
        advice = f"Write {quote(move)} for the move, or begin a heading with #."
        return (Parsed(Slip(f"{quote(found['word'])} may be a move or a heading. {advice}")),)

    def _joined(self, line: str) -> Iterator[tuple[re.Match[str], int]]:
        """Each such word, with the seat that it names. A space `s1`, or a player `P1`, is none."""
        names, vocabulary = self._parser.names, self._context.variant.vocabulary
        for found in _JOINED.finditer(line) if len(line) <= _LONGEST else ():
            if found["word"] and len(seats := names.fitting(words(found["name"]))) == 1:
                word = words(found["word"])
                if not (names.fitting(word) or any(word in kind for kind in vocabulary.values())):
                    yield found, seats[0]

    def _is_in_full(self, name: str, seat: int) -> bool:
        return words(name) == words(self._context.names[seat])

    @cached_property
    def _is_the_habit(self) -> bool:
        """The first two such words must name two players: in `R1 R3 B4`, the first is a heading."""
        lines = list(islice(filter(None, self._lines), _LINES_LOOKED_AT))
        seats = [seat for line in lines for _, seat in self._joined(line)]
        with_a_space = (
            isinstance(each.what, Played) and not each.unrecognised and (each.what.text or "")[:1].isdigit()
            for line in lines
            for each in self._parser.parse(line)
        )
        return len(set(seats[:2])) == 2 and not any(with_a_space)


def _ends_in_a_move(text: str) -> bool:
    """As `R3 ` and `R3 (slow) ` do, but not a mere number or time in front."""
    bare = re.sub(IN_BRACKETS, "", text).rstrip()
    return any(map(str.isalpha, bare)) and (bare[-1].isdigit() or bare[-1] == "+")
