"""Whether the output obeys escape codes. A console of Windows does only once it is told to."""

import os
import sys
from functools import cache
from typing import Any

_STANDARD_OUTPUT = -11
_VIRTUAL_TERMINAL_PROCESSING = 0x4


def obeys_escapes() -> bool:
    is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal and (sys.platform != "win32" or _turned_on())


@cache
def _turned_on() -> bool:
    import ctypes

    windows: Any = ctypes
    kernel = windows.WinDLL("kernel32")
    kernel.GetStdHandle.restype = ctypes.c_void_p
    console, mode = ctypes.c_void_p(kernel.GetStdHandle(_STANDARD_OUTPUT)), ctypes.c_ulong()
    return bool(
        kernel.GetConsoleMode(console, ctypes.pointer(mode))
        and kernel.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL_PROCESSING)
    )
