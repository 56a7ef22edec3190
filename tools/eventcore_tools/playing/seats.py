"""Who plays each seat, a person or which bot."""

import re
from collections.abc import Sequence

from eventcore import Match, UsageError
from eventcore.game import quote

PERSON = "person"

# The only bots that a saved game may name. Any other would be imported on the word of a file.
_BUILT_IN = re.compile(r"person|random|search(:[0-9]{1,6})?")


def seated(match: Match, before: Sequence[str], choices: Sequence[str]) -> list[str]:
    """What plays each seat, once each `NAME=BOT`, or a bare name for the search bot, is applied."""
    seats = list(before)
    for choice in choices:
        name, equals, bot = choice.rpartition("=")
        if not equals or choice in match.players:
            name, bot = choice, "search"
        seats[match.players.index(str(match.view(name.strip()).viewer))] = bot.strip()
    return seats


def resumed(match: Match, choices: Sequence[str]) -> list[str]:
    """The seats of a saved game: as its log has them, but for the choices. Raises UsageError."""
    noted = _noted(match)
    seats = seated(match, [each if _BUILT_IN.fullmatch(each) else "" for each in noted], choices)
    for name, seat, bot in zip(match.players, seats, noted, strict=True):
        if not seat:
            raise UsageError(
                f"{name} was played by {quote(bot)}, and nothing is imported on a file's word. "
                f"Say who plays on, with --bot {name}=BOT or --bot {name}={PERSON}."
            )
    return seats


def choices_to_resume(match: Match, seats: Sequence[str]) -> list[str]:
    """The choices with which `resumed` gives these seats again."""
    return [
        f"{name}={seat}"
        for name, seat, bot in zip(match.players, seats, _noted(match), strict=True)
        if seat != bot or not _BUILT_IN.fullmatch(seat)
    ]


def _noted(match: Match) -> list[str]:
    noted, count = match.meta.get("bots"), len(match.players)
    return list(map(str, noted)) if isinstance(noted, list) and len(noted) == count else [PERSON] * count
