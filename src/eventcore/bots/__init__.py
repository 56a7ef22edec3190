"""Players that are handed a view and a generator, and nothing else."""

import os
import sys
from importlib import import_module

from eventcore._base.errors import UsageError
from eventcore._base.text import is_number, quote, visible
from eventcore.bots._playing import Bot, play_out, random_bot
from eventcore.bots._search import search_bot

__all__ = ["Bot", "find_bot", "play_out", "random_bot", "search_bot"]


def find_bot(spec: str) -> Bot:
    """The bot named "random", "search", "search:PLAYOUTS" or "package.module:function". Raises UsageError.

    The last form imports that module, looking in the current folder too, so never take it from a stranger.
    """
    name, colon, detail = spec.partition(":")
    if spec == "random":
        return random_bot
    if spec == "search":
        return search_bot()
    if name == "search":
        if not is_number(detail):
            raise UsageError(f"After 'search:' comes a number of playouts, not {quote(detail)}.")
        return search_bot(playouts=int(detail))
    if not (colon and all(part.isidentifier() for part in (*name.split("."), detail))):
        raise UsageError(
            f"There is no bot {quote(spec)}. Write random, search, search:PLAYOUTS or MODULE:FUNCTION."
        )
    return _imported(name, detail)


def _imported(module: str, function: str) -> Bot:
    # An installed command does not have the current folder on its path. Last, it can shadow nothing.
    if (folder := os.getcwd()) not in sys.path:
        sys.path.append(folder)
    try:
        bot: Bot | None = getattr(import_module(module), function, None)
    except (Exception, SystemExit) as error:
        cause = visible(f"{type(error).__name__}: {error}")
        raise UsageError(f"The bot's module {quote(module)} failed to import: {cause}") from error
    if not callable(bot):
        raise UsageError(f"The module {quote(module)} has no function {quote(function)}.")
    return bot
