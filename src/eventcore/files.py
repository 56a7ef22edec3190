"""What a front end needs to find games as the `eventcore` command does, share them out and edit them."""

from eventcore._base.locks import change_file
from eventcore._log.source import GameText
from eventcore._sources.games import game_files, game_in, one_game, split_games
from eventcore._sources.recognising import format_named

__all__ = ["GameText", "change_file", "format_named", "game_files", "game_in", "one_game", "split_games"]
