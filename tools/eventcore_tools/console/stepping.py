"""Goes through a game forward and back, an entry at a time."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from eventcore import Match
from eventcore.pages import matches
from eventcore.pages.blocks import Block, Callout, Line
from eventcore_tools.console import screen
from eventcore_tools.console.terminal import say, show


class Comments(Struct, frozen=True):
    """What is shown beside the game."""

    by_entry: Mapping[int, Sequence[Block]]
    """The findings and remarks of each entry."""
    past_the_end: Sequence[Callout]
    """The findings about later lines, which are no fault of the last entry."""
    warning: str | None
    """It stands under the title."""


_WORDS = {
    "": "n",
    "next": "n",
    "previous": "p",
    "back": "p",
    "b": "p",
    "first": "f",
    "last": "l",
    "quit": "q",
}
_KEYS = {
    **dict.fromkeys(("\x1b[C", "\x1bOC", "\x1b[B", "\x1bOB", " ", "\n", "\r"), "n"),
    **dict.fromkeys(("\x1b[D", "\x1bOD", "\x1b[A", "\x1bOA", "\x7f", "\b", "b"), "p"),
    **dict.fromkeys(("\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"), "f"),
    **dict.fromkeys(("\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~"), "l"),
    "\x04": "q",
}
_DIGITS = 9
_KEY_HELP = "Right: next   Left: previous   f: first   l: last   NUMBER Enter: go   q: quit"


def step_through(match: Match, start: int, comments: Comments) -> None:
    """Shows the position after entry `start`, and others as keys or, from a pipe, lines ask for them."""
    if screen.has_single_keys():
        _by_keys(match, start, comments)
    else:
        with suppress(EOFError):
            _by_lines(match, start, comments)


def _by_keys(match: Match, n: int, comments: Comments) -> None:
    digits = ""
    with screen.single_keys() as keys:
        while True:
            screen.clear()
            _say_heading(match, comments)
            _show(match, n, comments)
            say((_KEY_HELP, "dim"))
            screen.write(f"Entry {n} of {match.version}> {digits}")
            key = next(keys, "q")
            order = _KEYS.get(key, key.lower())
            if order == "q":
                return
            if key.isascii() and key.isdigit():
                digits = (digits + key)[:_DIGITS]
            elif digits and key in ("\x7f", "\b"):
                digits = digits[:-1]
            else:
                target = _target(match, n, digits if digits and key in ("\n", "\r") else order)
                n, digits = n if target is None else target, ""


def _by_lines(match: Match, n: int, comments: Comments) -> None:
    _say_heading(match, comments)
    _show(match, n, comments)
    while True:
        line = screen.ask(f"Entry {n} of {match.version} (n, p, f, l, a number, q)> ").lower()
        if (order := _WORDS.get(line, line)) == "q":
            return
        if (target := _target(match, n, order)) is None:
            say("Type next (or nothing), previous, first, last, an entry's number, or quit.")
        elif target != n:
            _show(match, n := target, comments)


def _target(match: Match, n: int, order: str) -> int | None:
    """The entry that an order leads to, stopping at either end; None if it is no order."""
    is_number = order.isascii() and order.isdigit() and len(order) <= _DIGITS
    target = int(order) if is_number else {"n": n + 1, "p": n - 1, "f": 0, "l": match.version}.get(order)
    return None if target is None else max(0, min(target, match.version))


def _say_heading(match: Match, comments: Comments) -> None:
    show(matches.introduction(match))
    if comments.warning:
        say((comments.warning, "bad"))


def _show(match: Match, n: int, comments: Comments) -> None:
    show([Line(), matches.position(match.at(n)), Line(), matches.numbered_entry(match, n)])
    show(comments.by_entry.get(n, ()), indent=6)
    say()
    if n == match.version and comments.past_the_end:
        show([*comments.past_the_end, Line()])
