"""Runs the `eventcore` command as a fork of a process that has done its imports already.

A new Python spends most of a short command on imports, and the tests run hundreds of commands. A fork is
still a process of its own, with real pipes, its own working folder, and the exit code that `main` gives.
But all forks share one start: its imports, hash seed, encodings and limits. `support.run` says how a test
gets a new Python instead. Run as a script, this file is the warm process.
"""

import atexit
import gc
import importlib
import os
import pickle
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress


class WarmProcess:
    """The process that is forked, for one command at a time."""

    def __init__(self, environment, preload):
        self.started_with, self.owner = (environment, preload), os.getpid()
        self._requests, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno()), *preload],
                env=environment,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        atexit.register(self.close)

    def close(self):
        self._requests.close()
        if self.owner == os.getpid():
            with self._process:
                self._process.kill()

    def run(self, arguments, input, cwd, timeout):
        """The finished process, as `subprocess.run` gives it."""
        # The command's three streams, and one on which it is told what to do and its exit code comes back.
        (stdin, to_stdin), (from_stdout, stdout), (from_stderr, stderr) = os.pipe(), os.pipe(), os.pipe()
        ours, theirs = socket.socketpair()
        passed = [stdin, stdout, stderr, theirs.detach()]
        socket.send_fds(self._requests, [b"!"], passed)
        for descriptor in passed:
            os.close(descriptor)
        with ours, ours.makefile("rb") as answer, ThreadPoolExecutor(2) as threads:
            ours.sendall(pickle.dumps((arguments, os.path.abspath(cwd or "."), timeout)))
            output = threads.map(_read, (from_stdout, from_stderr))
            with suppress(BrokenPipeError), open(to_stdin, "w", encoding="utf-8") as file:
                file.write(input or "")
            code = pickle.load(answer)
            if code == -signal.SIGALRM:
                raise subprocess.TimeoutExpired(arguments, timeout, *output)
            return subprocess.CompletedProcess(arguments, code, *output)


_warm = None


def run_forked(arguments, *, input, cwd, timeout, preload=()):
    """Python reads some variables as it starts, so a change of environment starts another warm process."""
    global _warm
    environment = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    if _warm is None or _warm.started_with != (environment, preload) or _warm.owner != os.getpid():
        if _warm is not None:
            _warm.close()
        _warm = WarmProcess(environment, preload)
    return _warm.run(arguments, input, cwd, timeout)


def _read(descriptor):
    with open(descriptor, encoding="utf-8") as file:
        return file.read()


def _import_what_every_command_does():
    """Nothing more, so that a command which forgets an import still fails."""
    import typer

    importlib.import_module("eventcore_tools")

    # typer loads the rest of itself when it first reads a value.
    def command(number: int): ...

    app = typer.Typer()
    app.command()(command)
    app(["1"], standalone_mode=False)


def _serve(requests):
    """Returns only in a fork, which is then set up as the command's process."""
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        *streams, descriptor = descriptors
        with open(descriptor, "rb", closefd=False) as file:
            arguments, cwd, timeout = pickle.load(file)
        if (child := os.fork()) == 0:
            requests.close()
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
            for each in descriptors:
                os.close(each)
            os.chdir(cwd)
            sys.argv[1:] = arguments
            sys.path.insert(0, cwd)
            importlib.invalidate_caches()
            signal.alarm(timeout)
            return
        for stream in streams:
            os.close(stream)
        with open(descriptor, "wb") as file:
            pickle.dump(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), file)
    sys.exit()


if __name__ == "__main__":
    _import_what_every_command_does()
    for module in sys.argv[2:]:
        importlib.import_module(module)
    gc.freeze()
    _serve(socket.socket(fileno=int(sys.argv[1])))
    sys.modules["eventcore_tools"].main()
