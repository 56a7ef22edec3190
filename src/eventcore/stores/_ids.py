"""Game ids, and the file names that stand for them."""

import re
from urllib.parse import unquote

from eventcore._base.errors import UsageError
from eventcore._base.text import literal, visible

# Even with every byte escaped, the name of a file and of those beside it stay within 255 bytes.
_ID_BYTES = 80
_SUFFIX = ".jsonl"
# All but lower-case ASCII, a dot that would hide the file, and the start of a name of a Windows device.
_UNSAFE = re.compile(r"[^a-z0-9_.-]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).")


def is_id(id: object) -> bool:
    return isinstance(id, str) and visible(id) == id and 0 < len(id.encode()) <= _ID_BYTES


def check_id(id: object) -> None:
    if not is_id(id):
        raise UsageError(f"{literal(id)} is no game id: an id is printable text of 1 to {_ID_BYTES} bytes.")


def file_name(id: str) -> str:
    """A name that no other id has, even where case and Unicode form are ignored."""
    return _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), id) + _SUFFIX


def id_of(name: str) -> str | None:
    """The id that has this file name, if any has."""
    id = unquote(name.removesuffix(_SUFFIX))
    return id if is_id(id) and file_name(id) == name else None
