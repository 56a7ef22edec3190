"""Runs work in a fork, and a test within a limit of CPU time."""

import os
import pickle
import signal
import sys


def forked(work, *arguments):
    """What the work returns, when done in a process of its own."""
    read, write = os.pipe()
    if not (pid := os.fork()):
        status = 1
        try:
            with open(write, "wb") as pipe:
                pickle.dump(work(*arguments), pipe)
            status = 0
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(status)
    os.close(write)
    with open(read, "rb") as pipe:
        answer = pipe.read()
    if os.waitpid(pid, 0)[1]:
        raise RuntimeError("A fork ended without an answer.")
    return pickle.loads(answer)


class Overdue(BaseException):
    pass


def overdue(*_):
    raise Overdue


def failure(test, seconds):
    """The type of what the test raises, if it does not pass in that much CPU time."""
    signal.signal(signal.SIGPROF, overdue)
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            test.session._setupstate.setup(test)
            test.runtest()
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            test.session._setupstate.teardown_exact(None)
    except BaseException as error:
        return type(error)
    return None
