"""Players that are handed a view and a generator, and nothing else."""

from eventcore.bots._finding import find_bot
from eventcore.bots._playing import Bot, play_out, random_bot
from eventcore.bots._search import search_bot

__all__ = ["Bot", "find_bot", "play_out", "random_bot", "search_bot"]
