"""A pool on a Dask cluster that someone else started, and that is left running."""

import logging
from concurrent.futures import CancelledError
from time import monotonic
from typing import Any

import eventcore
from eventcore import FileError, MissingExtra, UsageError
from eventcore_tools.batch.spreading import Ticket, perform
from eventcore_tools.console.terminal import complain

try:
    import dask.config
    import dask.utils
    import distributed
except ImportError:
    raise MissingExtra.named("dask", "--scheduler") from None

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5


class Cluster:
    def __init__(self, address: str) -> None:
        """Raises UsageError if the cluster cannot be reached, or would not judge as this machine does."""
        if not address.strip():
            raise UsageError("--scheduler needs an address, such as tcp://127.0.0.1:8786.")
        self._address = address
        self._threads, self._counted = 0, -float("inf")
        # What goes wrong is told here in one sentence, and Dask would add tracebacks.
        logging.disable()
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"})
        patience = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=min(patience, _CONNECT_SECONDS), set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise UsageError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._check()
        except BaseException:
            self.close()
            raise

    def workers(self) -> int:
        if monotonic() - self._counted > _RECOUNT_SECONDS:
            try:
                self._threads, self._counted = sum(self._client.nthreads().values()), monotonic()
            except (OSError, RuntimeError):
                raise self._gone() from None
            if not self._threads:
                complain(f"The cluster at {self._address} has no workers. Waiting for one.")
        return max(self._threads, 1)

    def submit(self, parcel: bytes) -> Ticket:
        if self._client.status != "running":
            raise self._gone()
        future = self._client.submit(perform, parcel, pure=False)

        def wait() -> bytes | None:
            try:
                answer: bytes = future.result()
            except (distributed.KilledWorker, CancelledError, OSError):
                if self._client.status != "running":
                    raise self._gone() from None
                return None
            return answer

        return wait

    def close(self) -> None:
        self._client.close()

    def _gone(self) -> FileError:
        return FileError(f"The Dask scheduler at {self._address} was lost, so the run is incomplete.")

    def _check(self) -> None:
        version, games = _installed()
        needs = f"The cluster needs eventcore {version} on its scheduler and workers"
        try:
            self._client.run_on_scheduler(_installed)
            workers = self._client.run(_installed, on_error="return")
        except ImportError as error:
            raise UsageError(f"{needs}: {error}.") from None
        for worker, found in workers.items():
            if isinstance(found, ImportError):
                raise UsageError(f"{needs}, but {worker} says: {found}.")
            if isinstance(found, Exception):
                continue  # It was lost just now, and will get no work.
            if found[0] != version:
                raise UsageError(f"{needs}, but {worker} has {found[0]}.")
            if missing := sorted(set(games) - set(found[1])):
                raise UsageError(f"{needs}, with the same games, but {worker} lacks {', '.join(missing)}.")


def _installed() -> tuple[str, list[str]]:
    return eventcore.__version__, eventcore.game_ids()
