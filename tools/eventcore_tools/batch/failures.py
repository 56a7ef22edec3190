"""An error in the work on one game, as a value, so that the run can go on."""

import sys
from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct

from eventcore import EventcoreError
from eventcore.output import visible
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import complain

T = TypeVar("T")
R = TypeVar("R")


class Failure(Struct, frozen=True):
    """Why a game has no result. `code` is the exit code that it calls for."""

    code: int
    message: str
    trace: str = ""


def attempt(work: Callable[[T], R], item: T) -> R | Failure:
    try:
        return work(item)
    except EventcoreError as error:
        return Failure(exits.of_error(error), str(error))
    except (Exception, SystemExit) as error:
        import traceback

        cause = f"{type(error).__name__}: {error}"
        message = f"A bug in eventcore, or in the code of a game or bot, left this without a result. {cause}"
        return Failure(exits.BUG, message, traceback.format_exc())


class Failures:
    """Tells of each failure on standard error, with a traceback for the first bug only."""

    def __init__(self) -> None:
        self.count = 0
        self.code = exits.OK
        self._traced = False

    def tell(self, label: str, failure: Failure) -> None:
        self.count += 1
        self.code = max(self.code, failure.code)
        sys.stdout.flush()
        if failure.trace and not self._traced:
            self._traced = True
            for line in failure.trace.splitlines():
                print(visible(line), file=sys.stderr)
        complain(f"{label}: {failure.message}")
