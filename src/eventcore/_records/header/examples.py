"""A header to copy, for notes that lack theirs."""

import re
from collections import Counter

from eventcore._base.text import listing, quote
from eventcore._log.registry import game_ids

_FIRST_WORD = re.compile(r"[\W\d]*+([^\W\d_]{1,20}+)[\s:,;]")


def example_header(keys: list[str], lines: list[str]) -> str:
    """Sentences that give these lines of a header. The players are the words that lines begin with most."""
    starts = Counter(
        found[1] for line in lines if (found := _FIRST_WORD.match(line)) and found[1][0].isupper()
    )
    names = [name for name, times in starts.items() if times > 1 or len(starts) == len(lines)]
    ids = list(game_ids())
    values = {
        "game": next(iter(ids), "ID"),
        "players": ", ".join(names if 1 < len(names) < 7 else ("Red", "Blue")),
    }
    examples = listing(quote(f"{key}: {values[key]}") for key in keys)
    games = f" The games are {listing(ids)}." if "game" in keys and len(ids) > 1 else ""
    return f"Above the moves, write {'lines' if len(keys) > 1 else 'a line'} like {examples}.{games}"
