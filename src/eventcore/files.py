"""What a front end needs to find games as the `eventcore` command does, and to share them among workers."""

from eventcore._log.source import GameText
from eventcore._records.files.folders import game_files
from eventcore._records.files.games import one_game, split_games

__all__ = ["GameText", "game_files", "one_game", "split_games"]
