"""What an interactive command needs beyond lines of output: prompts, single keys and a blank screen."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from eventcore.output import visible
from eventcore_tools.console.terminal import obeys_escapes

if sys.platform != "win32":
    import termios
    import tty

_HOME_AND_ERASE = "\x1b[H\x1b[2J"
_ERASE_SCROLLBACK = "\x1b[3J"
_SPARE_SCREEN, _USUAL_SCREEN = "\x1b[?1049h", "\x1b[?1049l"
_KEY = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)
_LONGEST_LINE = 1 << 16


def has_keyboard() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def has_single_keys() -> bool:
    return sys.platform != "win32" and has_keyboard() and obeys_escapes()


def ask(prompt: str) -> str:
    """A line of input, without the spaces around it. Raises EOFError at the end of the input.

    It keeps no history, which would show one player what another has typed.
    """
    write(prompt)
    line = b"" if sys.stdin is None else sys.stdin.buffer.readline(_LONGEST_LINE)
    if not line:
        print()
        raise EOFError
    text = line.decode(sys.stdin.encoding, "replace").strip()
    if not has_keyboard():
        print(visible(text))
    return text


def write(text: str) -> None:
    """Prints text and stays on its line."""
    print(visible(text), end="", flush=True)


def drop_typed_ahead() -> None:
    if sys.platform != "win32" and has_keyboard():
        termios.tcflush(sys.stdin, termios.TCIFLUSH)


def clear() -> None:
    print(_HOME_AND_ERASE, end="")


def wipe() -> None:
    """Clears the screen and the scrollback; a terminal that cannot is scrolled instead."""
    print(_HOME_AND_ERASE + _ERASE_SCROLLBACK if obeys_escapes() else "\n" * 100, end="", flush=True)


@contextmanager
def single_keys() -> Iterator[Iterator[str]]:
    """Gives each key as it is pressed, on a spare screen, and then puts the terminal back as it was."""
    assert sys.platform != "win32"
    keyboard = sys.stdin.fileno()
    before = termios.tcgetattr(keyboard)
    try:
        tty.setcbreak(keyboard, termios.TCSANOW)
        print(_SPARE_SCREEN, end="")
        yield _keys(keyboard)
    finally:
        termios.tcsetattr(keyboard, termios.TCSAFLUSH, before)
        print(_USUAL_SCREEN, end="", flush=True)


def _keys(keyboard: int) -> Iterator[str]:
    while pressed := os.read(keyboard, 1024):
        yield from _KEY.findall(pressed.decode(errors="replace"))
