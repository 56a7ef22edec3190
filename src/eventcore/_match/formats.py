"""A match in a format of its game's own."""

from collections.abc import Mapping, Sequence

from eventcore._base.errors import UsageError
from eventcore._base.text import listing, quote
from eventcore._match.match import Match


def to_format(match: Match, suffix: str, *, remarks: Mapping[int, Sequence[str]] | None = None) -> bytes:
    """The content of a file with that suffix, such as ".pbn". Raises UsageError.

    `remarks` are as for `to_record`.
    """
    writers = {format.suffix: format.write for format in match.game.formats if format.write}
    if (write := writers.get(str(suffix).lower())) is None:
        own = f"Its own are {listing(writers)}." if writers else "It has none of its own."
        raise UsageError(f"{match.game.title} is not written in a format {quote(suffix)}. {own}")
    return write(match, {} if match.is_view else remarks or {})
