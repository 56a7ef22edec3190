"""A pool on a Dask cluster that someone else started, and that is left running.

Dask supports only clusters whose versions are the client's, but near ones often work. So a difference is a
warning at first, and is named again as the likely cause if something then fails.
"""

import logging
import warnings
from collections.abc import Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from time import monotonic
from typing import Any

import eventcore
from eventcore import FileError, MissingExtra, UsageError
from eventcore.game import listing
from eventcore_tools.batch.spreading import Ticket, perform
from eventcore_tools.console.terminal import complain

try:
    import dask.config
    import dask.utils
    import distributed
    from distributed.versions import VersionMismatchWarning
except ImportError:
    raise MissingExtra.named("dask", "--scheduler") from None

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
_REMEDY = "Install the same here, on the scheduler and on each worker, and restart the cluster."


class EventcoreClient(distributed.Client):
    """A client that outlives a failed start, so that it can still ask for versions, and then be closed."""

    failure: Exception | None = None

    def start(self, **how: Any) -> None:
        start: Any = super().start
        try:
            start(**how)
        except Exception as error:
            self.failure = error


class Cluster:
    def __init__(self, address: str) -> None:
        """Raises UsageError if the cluster cannot be reached, or would not judge as this machine does."""
        self._address = address
        self._threads, self._counted = 1, -float("inf")
        self._differences: str | None = None
        # What goes wrong is told here in a sentence or two, and Dask would add tracebacks and tables.
        logging.disable()
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"})
        patience = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        connect: Any = EventcoreClient
        try:
            self._client = connect(address, timeout=min(patience, _CONNECT_SECONDS), set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise self._unreachable(error) from None
        try:
            self._check()
        except BaseException:
            self.close()
            raise

    def workers(self) -> int:
        if monotonic() - self._counted > _RECOUNT_SECONDS:
            try:
                threads = sum(self._client.nthreads().values())
            except (OSError, RuntimeError):
                raise self._gone() from None
            if self._threads and not threads:
                complain(f"The cluster at {self._address} has no workers. Waiting for one.")
            self._threads, self._counted = threads, monotonic()
        return max(self._threads, 1)

    def submit(self, parcel: bytes) -> Ticket:
        if self._client.status != "running":
            raise self._gone()
        future = self._client.submit(perform, parcel, pure=False)

        def wait() -> bytes | None:
            try:
                return self._answer_of(future)
            except FileError:
                raise
            except (distributed.KilledWorker, CancelledError, OSError):
                if self._client.status != "running":
                    raise self._gone() from None
                return None
            except Exception as error:
                # A game's errors come back as answers, so this is the cluster's. Its worker may be a new one.
                self._check_installations()
                self._blame_any_difference(error)
                raise

        return wait

    def _answer_of(self, future: Any) -> bytes:
        """Counts the workers meanwhile, as Dask would wait in silence once the last of them is gone."""
        seconds = _RECOUNT_SECONDS
        while True:
            try:
                answer: bytes = future.result(timeout=seconds)
                return answer
            except TimeoutError:
                if future.status == "error":
                    raise
            self.workers()
            # The time limit covers fetching the answer too, which a slow network must get to finish.
            seconds *= 2

    def close(self) -> None:
        self._client.close()

    def _check(self) -> None:
        if failure := self._client.failure:
            # After an OSError nobody is there to ask. Any other error may be a scheduler's answer.
            if not isinstance(failure, OSError):
                self._blame_any_difference(failure)
            raise self._unreachable(failure)
        self._compare_versions()
        self._check_installations()
        if self._differences:
            complain(f"{self._differences} Dask may fail on that.")

    def _compare_versions(self) -> None:
        # A cluster that is too far from ours may not even answer this.
        with suppress(Exception):
            self._differences = what_differs(self._client.get_versions())

    def _check_installations(self) -> None:
        """Raises UsageError unless eventcore is everywhere, and workers have our version and our games."""
        version, games = _installed()
        try:
            self._client.run_on_scheduler(_installed)
            workers = self._client.run(_installed, on_error="return")
        except ImportError as error:
            raise self._lacking(f"the scheduler cannot import it ({error})") from None
        except OSError:
            raise self._gone() from None
        except Exception as error:
            self._blame_any_difference(error)
            raise
        for address, found in workers.items():
            worker = f"the worker at {address}"
            if isinstance(found, ImportError):
                raise self._lacking(f"{worker} cannot import it ({found})")
            if isinstance(found, Exception):
                continue  # It was lost just now, and will get no work.
            if found[0] != version:
                raise self._lacking(f"{worker} has eventcore {found[0]}")
            if missing := sorted(set(games) - set(found[1])):
                raise self._lacking(f"{worker} lacks {listing(missing)}")

    def _blame_any_difference(self, error: Exception) -> None:
        """Raises UsageError in place of Dask's error, if the versions differ."""
        self._compare_versions()
        if self._differences:
            raise UsageError(
                f"Dask cannot work with the cluster at {self._address}. {self._differences} {_REMEDY} "
                f"Dask's error was {type(error).__name__}: {error}"
            ) from None

    def _lacking(self, lack: str) -> UsageError:
        told = f"This machine has eventcore {eventcore.__version__}, but {lack}."
        return UsageError(" ".join(filter(None, (told, self._differences, _REMEDY))))

    def _unreachable(self, error: Exception) -> UsageError:
        return UsageError(f"Cannot reach a Dask scheduler at {self._address}: {error}")

    def _gone(self) -> FileError:
        lost = f"The Dask scheduler at {self._address} was lost, so the run is incomplete."
        if self._differences:
            # A scheduler hangs up on a client whose request it does not understand.
            return FileError(f"{lost} {self._differences} That may be why. {_REMEDY}")
        return FileError(lost)


def _installed() -> tuple[str, list[str]]:
    """Workers of every release are asked for this by name, so it must stay here and answer the same."""
    return eventcore.__version__, eventcore.game_ids()


# How the cluster's software differs from that of this machine


_COMPARED = ("Python", "dask", "distributed")


def what_differs(versions: Mapping[str, Any]) -> str | None:
    """A sentence on the answer of Dask's `Client.get_versions`, or None if all is as on this machine."""
    ours, scheduler = _versions_in(versions["client"]), _versions_in(versions["scheduler"])
    workers = {address: _versions_in(answer) for address, answer in sorted(versions["workers"].items())}
    everywhere = [scheduler, *workers.values()]
    differing = [name for name in _COMPARED if any(each[name] != ours[name] for each in everywhere)]
    if not differing:
        return None

    def spell(installed: Mapping[str, str]) -> str:
        return listing(f"{name} {installed[name]}" for name in differing)

    if all(each == scheduler for each in everywhere):
        return f"This machine has {spell(ours)}, but the cluster has {spell(scheduler)}."
    # A cluster may have hundreds of workers, so those that are alike are named together.
    alike: dict[str, list[str]] = {}
    for address, installed in workers.items():
        if installed != ours:
            alike.setdefault(spell(installed), []).append(address)
    theirs = [f"the scheduler has {spell(scheduler)}"] if scheduler != ours else []
    for spelt, (first, *others) in alike.items():
        have = f"and {len(others):,} more have" if others else "has"
        theirs.append(f"the worker at {first} {have} {spelt}")
    return f"This machine has {spell(ours)}, but {', and '.join(theirs)}."


def _versions_in(answer: Mapping[str, Any]) -> dict[str, str]:
    """The version of each thing that is compared. Of Python's "3.12.1.final.0", only "3.12" matters."""
    packages = answer["packages"]
    installed = {name: str(packages.get(name.lower()) or "of an unknown version") for name in _COMPARED}
    return installed | {"Python": ".".join(installed["Python"].split(".")[:2])}
