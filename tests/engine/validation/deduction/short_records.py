"""Records of a few lines, in games with moves that say something about an unseen hand."""

from eventcore.testing import registered
from tests.games import pry
from tests.stand_ins import validate

# The moves begin at line 4. An idle pop says "my three cards are pop cards", and there are eight.
PENG = "game: peng\nplayers: Red, Blue, Green\noptions: idle_pop=last_resort\n"
# A boast of 3 says "both my cards are high", 2 "the first is low and the second high", and 0 "both are low".
PRY = "game: pry\nplayers: Red, Blue\n\n"

# Lines 4 and 5. They leave two pop cards for Red.
SIX_POPS = "Blue draws pop pop pop; Green draws pop pop pop"


def judged(header, lines):
    """Semicolons part the lines."""
    with registered(pry.GAME):
        return validate((header + lines.replace("; ", "\n")).encode())
