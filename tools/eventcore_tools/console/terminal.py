"""All output goes through here, so that text from a file is shown and never obeyed."""

import errno
import io
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeVar

from eventcore import FileError
from eventcore.output import visible
from eventcore_tools.console.escapes import obeys_escapes

T = TypeVar("T")

Style = Literal["bold", "dim", "good", "bad", "warn"]
# Plain text, or text and its style.
Span = str | tuple[str, Style]

_CODES = {"bold": "1", "dim": "2", "good": "1;32", "bad": "1;31", "warn": "1;33"}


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


def has_colour() -> bool:
    return obeys_escapes() and not os.environ.get("NO_COLOR")


def say(*spans: Span) -> None:
    """Prints one line."""
    parts = []
    for span in spans:
        text, style = (span, None) if isinstance(span, str) else span
        parts.append(
            f"\x1b[{_CODES[style]}m{visible(text)}\x1b[0m" if style and has_colour() else visible(text)
        )
    print("".join(parts))


def say_json(value: object) -> None:
    """Prints a value as one line of JSON, in ASCII, which any console can carry."""
    import json

    print(json.dumps(value))


def say_table(rows: Iterable[Iterable[str]], indent: str = "") -> None:
    """Prints rows in aligned columns; the first row has the titles."""
    from rich.cells import cell_len

    table = [[visible(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for number, row in enumerate(table):
        line = "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        say(indent, line.rstrip() if number else (line.rstrip(), "dim"))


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
