"""Standard output and standard error. All that a command prints goes through here."""

import errno
import io
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, TypeVar

from eventcore import FileError
from eventcore.output import visible
from eventcore.pages.blocks import Block, Line, Span
from eventcore_tools.console.rendering import render

T = TypeVar("T")

_STANDARD_OUTPUT = -11
_VIRTUAL_TERMINAL_PROCESSING = 0x4


class ClosedPipe(BaseException):
    """Whoever read our output has stopped. It is no OSError, as typer would turn that into exit code 1."""


class _Stdout(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if _is_closed_pipe(error):
                raise ClosedPipe from None
            raise FileError(f"Cannot write the output: {error.strerror}.") from None


def _is_closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def prepare() -> None:
    """Makes a closed pipe or stream, a full disk and a console that is not UTF-8 no crash."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: SIM115 (kept until the exit)
    stream: Any = sys.stdout
    if isinstance(stream, io.TextIOWrapper) and os.name == "nt" and stream.isatty():
        stream.reconfigure(errors="backslashreplace")
    elif sys.stdout is sys.__stdout__:
        buffer = io.BufferedWriter(_Stdout(stream.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(
            buffer, stream.encoding, "backslashreplace", line_buffering=stream.isatty()
        )


def obeys_escapes() -> bool:
    """Whether the output is a terminal that obeys escape codes. One of Windows does only once told to."""
    is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal and (sys.platform != "win32" or _escapes_turned_on())


@cache
def _escapes_turned_on() -> bool:
    import ctypes

    windows: Any = ctypes
    kernel = windows.WinDLL("kernel32")
    kernel.GetStdHandle.restype = ctypes.c_void_p
    console, mode = ctypes.c_void_p(kernel.GetStdHandle(_STANDARD_OUTPUT)), ctypes.c_ulong()
    return bool(
        kernel.GetConsoleMode(console, ctypes.pointer(mode))
        and kernel.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL_PROCESSING)
    )


def show(blocks: Iterable[Block], indent: int = 0) -> None:
    for text in render(blocks, colour=not os.environ.get("NO_COLOR") and obeys_escapes()):
        print(" " * indent + text)


def say(*spans: Span) -> None:
    """Prints one line."""
    show([Line(spans)])


def say_json(value: object) -> None:
    """Prints a value as one line of JSON, in ASCII, which any console can carry."""
    import json

    print(json.dumps(value))


def complain(message: str) -> None:
    """Prints a line on standard error. If nobody reads that, the exit code must still be the right one."""
    try:
        print(f"eventcore: {visible(message)}", file=sys.stderr, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def with_progress(items: Iterable[T], total: int | None, what: str) -> Iterator[T]:
    """The items, with a progress bar on standard error if that is a terminal and there are many."""
    if not sys.stderr.isatty() or (total is not None and total < 50):
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(items, total=total, description=what)
