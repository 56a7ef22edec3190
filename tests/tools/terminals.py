"""The real command on a real pseudo-terminal."""

import os
import sys
from contextlib import contextmanager

import pexpect


@contextmanager
def on_a_terminal(*arguments, cwd=None, env=None):
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1"} | (env or {})
    words = ["-m", "eventcore_tools", *map(str, arguments)]
    child = pexpect.spawn(sys.executable, words, cwd=cwd, env=environment, encoding="utf-8", timeout=60)
    child.delaybeforesend = None
    try:
        yield child
    finally:
        child.close(force=True)


def until(child, text):
    """All that is printed before the text."""
    child.expect_exact(text)
    return child.before


def ending(child):
    """The exit code, and the last of the output."""
    child.expect(pexpect.EOF)
    child.wait()
    return child.exitstatus, child.before
