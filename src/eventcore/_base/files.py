"""Files: the system's errors as ours, and writes that never leave half a file."""

import errno
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from eventcore._base.errors import FileError
from eventcore._base.text import visible

Path = str | os.PathLike[str]

# How a file system says that it has no such call, and not that the call failed.
NOT_OFFERED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.ENOTTY, errno.EOPNOTSUPP)
_TEMPORARY_NAME = re.compile(r"\.[0-9a-f]{16}\.tmp")


@contextmanager
def file_errors(verb: str, path: Path) -> Iterator[None]:
    """Turns the system's errors into ours."""
    if "\0" in str(path):
        raise FileError(f"Cannot {verb} {visible(str(path))}: a path cannot hold a NUL.")
    try:
        yield
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"Cannot {verb} {visible(os.fspath(path))}: {error.strerror or error}.") from error


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Replaces a file, durably: after a crash it holds all of the old content or all of the new.

    The content may come in pieces. The file keeps its permissions, and its owner as far as the system allows.
    """
    pieces = [bytes(data)] if isinstance(data, bytes | bytearray | memoryview) else data
    with file_errors("write", path):
        exists = os.path.exists(path)
        if exists and not os.path.isfile(path):
            with open(path, "wb") as device:
                device.writelines(pieces)
            return
        target = os.path.realpath(path)
        with temporary_file(os.path.dirname(target), pieces, like=target if exists else None) as temporary:
            os.replace(temporary, target)
        sync_name(target)


@contextmanager
def temporary_file(folder: str, pieces: Iterable[bytes], *, like: Path | None) -> Iterator[str]:
    """A hidden file with that content, on disk, for the caller to give its real name.

    It has the owner of the file or folder that it is `like`, and the permissions too if that is a file.
    It is locked from before its first byte, which tells `remove_abandoned_files` that its writer is alive.
    """
    temporary = os.path.join(folder, f".{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            with suppress(OSError):  # A file system without locks must still take a saved game.
                flock(file)
            try:
                if like is not None:
                    _copy_permissions(like, temporary, file.fileno())
                file.writelines(pieces)
                file.flush()
                sync(file.fileno())
                if sys.platform == "win32":
                    file.close()  # Windows cannot rename an open file.
                yield temporary
            finally:
                release_flock(file)
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def remove_abandoned_files(folder: str) -> None:
    """Removes the temporary files that killed writers left in the folder, as each may hold a game's seed."""
    for name in filter(_TEMPORARY_NAME.fullmatch, names_in(folder)):
        temporary = os.path.join(folder, name)
        with suppress(OSError):
            with open(temporary, "rb") as file:
                status = os.fstat(file.fileno())
                # One that has its real name too is not needed, whoever holds the lock under that name.
                abandoned = status.st_nlink > 1 or (status.st_size > 0 and flock(file, shared=True))
            if abandoned:
                os.unlink(temporary)


def names_in(folder: str) -> list[str]:
    """The names in a folder, or none if it cannot be listed."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def flock(file: IO[bytes], *, shared: bool = False) -> bool:
    """Takes the file's advisory lock if it is free. Windows has no such lock, and there it is always free."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def release_flock(file: IO[bytes]) -> None:
    """Closing alone would leave the lock to any child that another thread has forked meanwhile."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_UN)


def _copy_permissions(model: Path, path: str, descriptor: int) -> None:
    status = os.stat(model)
    is_file = stat.S_ISREG(status.st_mode)
    if sys.platform != "win32":
        # Only root may give a file away. Others can at least keep its group.
        with suppress(OSError):
            try:
                os.fchown(descriptor, status.st_uid, status.st_gid if is_file else -1)
            except PermissionError:
                os.fchown(descriptor, -1, status.st_gid if is_file else -1)
    if is_file:
        os.chmod(descriptor if os.chmod in os.supports_fd else path, stat.S_IMODE(status.st_mode))
    if is_file and sys.platform == "linux":
        with suppress(OSError):
            access_list = "system.posix_acl_access"
            os.setxattr(descriptor, access_list, os.getxattr(model, access_list))


def sync(descriptor: int) -> None:
    """Returns once what was written would survive a power cut."""
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's own cache.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in NOT_OFFERED:
                raise
    os.fsync(descriptor)


def sync_name(path: Path) -> None:
    """Makes it durable that a name was given or taken away, as far as the system lets us."""
    if os.name != "posix":
        return
    # A folder that may not be listed cannot be opened. Syncing the file then commits a journal's rename too.
    for each in (os.path.dirname(os.path.abspath(path)), path):
        try:
            descriptor = os.open(each, os.O_RDONLY)
        except (PermissionError, FileNotFoundError):
            continue
        try:
            sync(descriptor)
            return
        except OSError as error:
            if error.errno not in NOT_OFFERED:
                raise
        finally:
            os.close(descriptor)
