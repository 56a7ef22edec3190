"""The JSON of a log: no floats, no huge integers, ASCII keys that do not repeat, and one canonical form."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import msgspec

from eventcore._base import limits
from eventcore._base.text import quote

# For the values that a log may hold, msgspec's sorted output is RFC 8785.
canonical = msgspec.json.Encoder(order="sorted").encode

_WHITESPACE = " \t\r\n"
_TOO_DEEP = f"it is nested deeper than the limit of {limits.NESTING}"


class BadJson(ValueError):
    """The message is a clause that says what is wrong, and never quotes a string value."""


def parse(text: str) -> Any:
    """Reads one JSON value, and refuses what different JSON readers could read differently."""
    import json

    decoder = json.JSONDecoder(
        object_pairs_hook=_object, parse_float=_float, parse_constant=_float, parse_int=_integer
    )
    try:
        value, end = decoder.raw_decode(text, len(text) - len(text.lstrip(_WHITESPACE)))
    except RecursionError:
        raise BadJson(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise BadJson(
            f"it is not whole JSON ({error.msg.removesuffix(' at')}, column {error.colno})"
        ) from None
    if text[end:].strip(_WHITESPACE):
        raise BadJson("more follows the object, and a line holds only one")
    check(value)
    return value


def json_copy(members: Mapping[str, object]) -> dict[str, Any]:
    """The same, as a JSON reader would give it. It shares no dict or list with the original."""
    copied: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(members))
    return copied


def check(value: object, depth: int = 1) -> None:
    """Raises unless a log can hold this value at this depth."""
    if isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise BadJson("a string holds half of a surrogate pair, which is not Unicode text")
    elif isinstance(value, int):
        if abs(value) > limits.INTEGER:
            raise BadJson("an integer is past the limit of 2^53")
    elif isinstance(value, dict):
        for key in value:
            if not (isinstance(key, str) and key.isascii()):
                raise BadJson(f"the key {quote(key)} is not ASCII text")
        check_items(value.values(), depth)
    elif isinstance(value, list | tuple):
        check_items(value, depth)
    elif isinstance(value, float):
        _float(str(value))
    elif value is not None:
        raise BadJson(f"a {type(value).__name__} is not a JSON value")


def check_items(items: Iterable[object], depth: int = 1) -> None:
    """`check` for the items of an array, or the values of an object, that lies at this depth."""
    if depth > limits.NESTING:
        raise BadJson(_TOO_DEEP)
    for item in items:
        if not (item.isascii() if type(item) is str else type(item) is int and abs(item) <= limits.INTEGER):
            check(item, depth + 1)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise BadJson(f"the key {quote(key)} is a duplicate")
        members[key] = value
    return members


def _float(text: str) -> NoReturn:
    raise BadJson(f"{quote(text)} is a float, and only whole numbers are allowed")


def _integer(text: str) -> int:
    """Very many digits are slow to convert, so any number that `check` will refuse stands in for them."""
    return int(text) if len(text) < 20 else limits.INTEGER + 1
