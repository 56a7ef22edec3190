"""Checks what a caller passes to a store. Each check raises UsageError."""

from eventcore._base.errors import UsageError
from eventcore._base.text import literal, visible
from eventcore.stores._ids import check_id
from eventcore.stores._summaries import Search


def check_number(what: str, value: object, *, least: int, bits: int = 53) -> None:
    if type(value) is not int or not least <= value <= 2**bits:
        raise UsageError(f"The {what} must be a whole number from {least} to 2^{bits}, not {literal(value)}.")


def check_seconds(what: str, value: object) -> None:
    if value is not None and not (isinstance(value, int | float) and value == value):
        raise UsageError(f"The {what} is a number of seconds, or None for no end, not {literal(value)}.")


def check_page(after: str | None, limit: int) -> None:
    if after:
        check_id(after)
    check_number("limit", limit, least=1)


def check_search(search: Search) -> None:
    for name in ("player", "to_move", "game"):
        value = getattr(search, name)
        if value is not None and not (isinstance(value, str) and visible(value) == value):
            raise UsageError(f"The filter `{name}` is a name in printable text, not {literal(value)}.")
    if not isinstance(search.over, bool | None):
        raise UsageError(f"The filter `over` is True, False or None, not {literal(search.over)}.")
