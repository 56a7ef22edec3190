"""Cuts a torn last line off a log, and keeps it."""

import codecs
import os
import re
from collections.abc import Iterator
from itertools import count, takewhile

from msgspec import Struct

from eventcore._base import limits
from eventcore._base.encodings import wide_encoding
from eventcore._base.files import Path, file_errors, names_in, sync_name, temporary_file
from eventcore._base.locks import locked
from eventcore._base.text import visible
from eventcore._judge.files import read_game
from eventcore._judge.verdict import examine
from eventcore._log.findings import InvalidLog, unreadable
from eventcore._log.source import BadSource, begins_as_a_log
from eventcore._sources.compression import GZIP, CutOff


class Repair(Struct, frozen=True):
    """What `repair` did: `cut` is what it took off, and `kept` the file that holds it, if there was any.

    `version` is the last entry that is left. A gzip file that lacks only its end is `changed` without a cut.
    """

    changed: bool
    version: int
    cut: bytes = b""
    kept: str | None = None


def repair(path: Path) -> Repair:
    """Cuts a torn last line off a plain or gzipped log, and keeps it in a file beside the log.

    Raises InvalidLog, and changes nothing, if that would not make the log readable. Raises FileError.
    """
    with locked(path) as held:
        with file_errors("read", path):
            stored = held.file.read(limits.LOG_BYTES + 1)
        gzipped = stored.startswith(GZIP.marks)
        content, complete = _unzipped(path, stored) if gzipped else (stored, True)
        version, cut = _diagnose(path, content)
        if complete and not cut:
            return Repair(False, version)
        whole = content[: len(content) - len(cut)]
        with file_errors("repair", path):
            held.check_no_other_writer()
            kept = keep_beside(path, cut) if cut else None
            if gzipped:
                held.replace([GZIP.compress(whole)])
            else:
                held.truncate(len(whole))
    return Repair(True, version, cut, kept)


def is_torn(text: bytes) -> bool:
    """Whether the end of a log is something other than white space, and starts with no whole JSON object."""
    if not text.strip():
        return False
    import json

    try:
        value, _ = json.JSONDecoder().raw_decode(text.decode(errors="replace").lstrip())
    except (ValueError, RecursionError):
        return True
    return not isinstance(value, dict)


def keep_beside(path: Path, cut: bytes) -> str:
    """Writes a new file durably, as private as the log, and gives its name: FILE.torn, FILE.torn.2, …

    The caller holds the log's lock, so nobody else takes that name meanwhile.
    """
    name = next(name for name in _names_beside(path) if not os.path.lexists(name))
    with temporary_file(os.path.dirname(name), [cut], like=path) as temporary:
        os.rename(temporary, name)
    sync_name(name)
    return name


def kept_beside(path: str) -> set[str]:
    """The files that `keep_beside` wrote. Listing finds them even if somebody has removed the first."""
    folder, name = os.path.split(path)
    listed = filter(re.compile(rf"{re.escape(name)}\.torn\.\d+").fullmatch, names_in(folder))
    return {*takewhile(os.path.lexists, _names_beside(path)), *(os.path.join(folder, it) for it in listed)}


def _names_beside(path: Path) -> Iterator[str]:
    return (os.fspath(path) + (f".torn.{number}" if number > 1 else ".torn") for number in count(1))


def _diagnose(path: Path, content: bytes) -> tuple[int, bytes]:
    """The last whole entry, and the torn line after it, if there is one."""
    judgement = examine(read_game(content))
    if judgement.form != "log":
        raise _refusal(path, 1, "This is no log. A typed record is mended in an editor.")
    if not (wide_encoding(content) or begins_as_a_log(content.removeprefix(codecs.BOM_UTF8))):
        raise _refusal(path, 1, "Only a plain or gzipped log can be repaired. Unpack this file first.")
    version = judgement.audit.log.version if judgement.audit else -1
    fault = next(iter(judgement.breaks), None)
    if fault is None:
        return version, b""
    rest = b"".join(content.splitlines(keepends=True)[fault.line - 1 :])
    # In a pretty-printed log, the torn entry goes on over indented lines.
    is_last = not re.search(rb"[\r\n]\S", rest)
    is_text = len(content) <= limits.LOG_BYTES and not wide_encoding(content)
    if fault.verdict == "unreadable" and version >= 0 and is_last and is_text and is_torn(rest):
        return version, rest
    message = f"{fault.message} Cutting a torn last line would not mend that, so nothing was changed."
    raise InvalidLog(f"{_place(path, fault.line)}  {fault.verdict}: {message}", (fault,))


def _unzipped(path: Path, data: bytes) -> tuple[bytes, bool]:
    """All that a gzip file holds, and whether it has its end."""
    content = bytearray()
    try:
        for chunk in GZIP.decompress([data]):
            content += chunk
            if len(content) > limits.LOG_BYTES:
                limit = limits.LOG_BYTES // limits.MIB
                raise _refusal(path, 1, f"The file is past the limit of {limit} MiB, unpacked.")
    except CutOff:
        return bytes(content), False
    except BadSource:
        raise _refusal(path, 1, "The gzip file is damaged, not just cut off. Nothing was changed.") from None
    return bytes(content), True


def _refusal(path: Path, line: int, message: str) -> InvalidLog:
    return InvalidLog(f"{_place(path, line)}  unreadable: {message}", (unreadable(line, message),))


def _place(path: Path, line: int) -> str:
    return f"{visible(os.fspath(path))}:{line}"
