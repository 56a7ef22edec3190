"""Keeps games durably, for apps with many players and several processes."""

import os

from eventcore._base.errors import MissingExtra, UsageError
from eventcore._base.files import Path
from eventcore.stores._addresses import folder_path, kind_of, sqlite_path, without_password
from eventcore.stores._async import AsyncStore, in_thread
from eventcore.stores._backend import Backend, Edit, StoreUnavailable, Unsupported, time_limit
from eventcore.stores._folder import FolderBackend
from eventcore.stores._following import AsyncFollower, Follower
from eventcore.stores._memory import MemoryBackend
from eventcore.stores._queries import StoreChange, Summary
from eventcore.stores._repair import Repair, repair
from eventcore.stores._store import CACHE_SIZE, Store

__all__ = [
    "AsyncFollower",
    "AsyncStore",
    "Backend",
    "Edit",
    "Follower",
    "Repair",
    "Store",
    "StoreChange",
    "StoreUnavailable",
    "Summary",
    "Unsupported",
    "open_async_store",
    "open_store",
    "repair",
    "without_password",
]

_TIMEOUT = 10.0


def open_store(
    address: Path,
    *,
    create: bool = True,
    read_only: bool = False,
    timeout: float = _TIMEOUT,
    cache_size: int = CACHE_SIZE,
) -> Store:
    """Opens "sqlite:///FILE", "postgresql://…", "memory://" or a folder. Raises StoreError or UsageError.

    A store that does not exist is set up, unless `create` is false, and an older database is upgraded.
    With `read_only`, neither is done and every write is refused. `timeout` is how many seconds a call
    waits for a lock or a server, and `cache_size` is how many games are kept in memory.

    A PostgreSQL address takes libpq's settings, so `?options=-csearch_path%3Dgames` chooses a schema. Its
    client has no code for why a running server refused a connection, so that is a plain StoreError here, even
    if the server is only full. A store that has connected before raises StoreUnavailable instead.
    """
    if not 0 < timeout <= 86_400:
        raise UsageError("The timeout is a number of seconds, above 0 and at most 86,400.")
    with time_limit(timeout):
        return Store(_backend(address, create and not read_only, read_only, timeout), cache_size=cache_size)


async def open_async_store(
    address: Path,
    *,
    create: bool = True,
    read_only: bool = False,
    timeout: float = _TIMEOUT,
    cache_size: int = CACHE_SIZE,
) -> AsyncStore:
    """`open_store` for asyncio."""
    store = await in_thread(
        lambda: open_store(
            address, create=create, read_only=read_only, timeout=timeout, cache_size=cache_size
        )
    )
    return AsyncStore(store)


def _backend(address: Path, create: bool, read_only: bool, timeout: float) -> Backend:
    kind, text = kind_of(address), os.fspath(address)
    if kind == "memory":
        if read_only:
            raise UsageError("A store in memory begins empty, so it cannot be opened only for reading.")
        return MemoryBackend()
    if kind == "folder":
        return FolderBackend(folder_path(text), create=create, read_only=read_only, timeout=timeout)
    if kind == "sqlite":
        from eventcore.stores._sqlite import SqliteBackend

        return SqliteBackend(sqlite_path(text), create=create, read_only=read_only, timeout=timeout)
    try:
        from eventcore.stores._postgres import PostgresBackend
    except ImportError as error:
        raise MissingExtra.named("postgres", "A PostgreSQL store") from error
    return PostgresBackend(text, create=create, read_only=read_only, timeout=timeout)
