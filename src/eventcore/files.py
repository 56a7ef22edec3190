"""What a front end needs to find games as the `eventcore` command does, and to share them among workers."""

from eventcore._log.source import GameText
from eventcore._sources.folders import game_files
from eventcore._sources.formats import format_named, game_in
from eventcore._sources.games import one_game, split_games

__all__ = ["GameText", "format_named", "game_files", "game_in", "one_game", "split_games"]
