"""Shows a position and the moves that led to it."""

import shutil

from eventcore import Match
from eventcore.output import spell
from eventcore_tools.console.terminal import Span, say, say_table
from eventcore_tools.console.wording import chosen_options, entry_text, position_text, seen_as, state_of_play

_MOVES = "Moves: "


def say_title(match: Match) -> None:
    if isinstance(title := match.meta.get("title"), str):
        for line in title.split("\n"):
            say((line, "bold"))
    seen = f", as {seen_as(match)}" if match.is_view else ""
    say((match.game.title, "bold"), f" with {', '.join(match.names)}{seen}")
    if chosen := chosen_options(match.game, match.options.items()):
        say(f"Options: {', '.join(chosen)}")
    if position := match.position:
        say(f"From a position: {position_text(position)}")
    if match.stand_in:
        say((match.stand_in, "dim"))


def say_entry(match: Match, n: int) -> None:
    text = entry_text(match, n)
    sentence: Span = text if match.is_in_force(n) else (f"(taken back) {text}", "dim")
    say((f"{n:>4}  ", "dim"), sentence)


def say_position(match: Match) -> None:
    if picture := match.picture():
        for line in picture.split("\n"):
            say(line)
        say()
    standings = match.standings()
    if facts := list(next(iter(standings.values()))):
        rows = [[name, *(spell(held.get(fact)) for fact in facts)] for name, held in standings.items()]
        say_table([["", *facts], *rows])
        say()
    if match.left:
        say(f"Left the game: {', '.join(match.left)}.")
    say((state_of_play(match), "bold"))


def say_moves(view: Match) -> None:
    """Lists the viewer's legal moves, breaking lines between moves only."""
    room, rows = shutil.get_terminal_size().columns - len(_MOVES), [""]
    for text in map(view.format_move, view.legal_moves(view.viewer)):
        longer = f"{rows[-1]}  |  {text}" if rows[-1] else text
        rows[-1:] = [rows[-1], text] if rows[-1] and len(longer) > room else [longer]
    for number, row in enumerate(rows):
        say(" " * len(_MOVES) if number else (_MOVES, "dim"), row)
