"""What a front end needs to find games as the `eventcore` command does, and to share them among workers."""

from eventcore._log.source import GameText
from eventcore._sources.games import game_files, game_in, one_game, split_games
from eventcore._sources.recognising import format_named

__all__ = ["GameText", "format_named", "game_files", "game_in", "one_game", "split_games"]
