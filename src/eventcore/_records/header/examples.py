"""A header to copy, for notes that lack theirs."""

import re
from collections import Counter
from contextlib import suppress

from eventcore._base.errors import SetupError
from eventcore._base.text import listing, quote
from eventcore._log.context import new_context
from eventcore._log.registry import find_game, game_ids

# A word with a number a few words after it, as a move has. `Round 2` has one too, and is no move.
_MOVER = re.compile(r"[\W\d]*+(?!(?i:round|turn|trick|move)\b)([^\W\d_]{1,20}+)[\s:,;]\D{0,16}+\d")
_START = 200


def example_header(keys: list[str], lines: list[str]) -> str:
    """Sentences that give these lines of a header, with the game and the players that the notes suggest."""
    ids = list(game_ids())
    named = [id for id in ids if any(_mentions(line[:_START], id) for line in lines)]
    game = named[0] if len(named) == 1 else None
    names = _movers(lines, _extras(game) if game else ())
    values = {"game": game or "NAME", "players": ", ".join(names if 1 < len(names) < 7 else ("NAME", "NAME"))}
    examples = listing(quote(f"{key}: {values[key]}") for key in keys)
    games = f" The games are {listing(ids)}." if "game" in keys and len(ids) > bool(game) else ""
    return f"Above the moves, write {'lines' if len(keys) > 1 else 'a line'} like {examples}.{games}"


def _mentions(line: str, id: str) -> bool:
    spelt = ".?".join(map(re.escape, id.split("-")))
    return re.search(rf"(?i)\b{spelt}\b", line) is not None


def _movers(lines: list[str], extras: tuple[str, ...]) -> list[str]:
    """The words that begin more than one move, or each of the lines."""
    starts = Counter(found[1] for line in lines if (found := _MOVER.match(line)) and found[1][0].isupper())
    often = (name for name, times in starts.items() if times > 1 or len(starts) == len(lines))
    return [name for name in often if name not in extras]


def _extras(id: str) -> tuple[str, ...]:
    """The seats that the game plays itself when it has the fewest players."""
    with suppress(SetupError):
        game = find_game(id)
        fewest = game.players[0]
        return new_context(game, [f"@{n}" for n in range(fewest)], seed=None).names[fewest:]
    return ()
