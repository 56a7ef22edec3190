"""A match as a typed record, or in a format of its game's own.

The records' writer is imported on first use, so that other commands start quickly.
"""

from collections.abc import Mapping, Sequence

from eventcore._base.errors import UsageError
from eventcore._base.text import listing, quote
from eventcore._judge.drafts import Drafts
from eventcore._judge.files import read_text
from eventcore._judge.verdict import judge
from eventcore._log.findings import worst
from eventcore._match.match import Match, log_of
from eventcore._sources.games import game_in


def to_record(match: Match, *, remarks: Mapping[int, Sequence[str]] | None = None) -> str:
    """The match as a typed record, with every draw that it holds. A record has no seed and no hashes.

    `remarks` are written below their entries, as `Report.remarks` has them. They may tell a hand, so a view
    is written without them.
    """
    from eventcore._records.writer import as_record

    return as_record(log_of(match), remarks or {})


def to_csv(match: Match, *, remarks: Mapping[int, Sequence[str]] | None = None) -> str:
    """The match as CSV that reads back as a typed record: a row a move, with its draws beside it."""
    from eventcore._records.writer import as_csv

    return as_csv(log_of(match), remarks or {})


def to_format(match: Match, suffix: str, *, remarks: Mapping[int, Sequence[str]] | None = None) -> bytes:
    """The content of a file with that suffix, such as ".pbn". Raises UsageError.

    `remarks` are as for `to_record`.
    """
    writers = {format.suffix: format for format in match.game.formats if format.write}
    if (format := writers.get(str(suffix).lower())) is None or format.write is None:
        own = f"Its own are {listing(writers)}." if writers else "It has none of its own."
        others = "For a record, use `to_record` or `to_csv`, and for a web page `eventcore.pages`."
        raise UsageError(f"{match.game.title} is not written in a format {quote(suffix)}. {own} {others}")
    data, log = format.write(match, {} if match.is_view else remarks or {}), log_of(match)
    if any(entry.ruling for entry in log.unusual()):
        ours, theirs = (
            judge(each).findings for each in (Drafts.of_log(log), read_text(game_in(format, data)))
        )
        if worst(ours) != worst(theirs):
            raise UsageError(
                f"{format.name} has no place for this game's rulings, and it would read back with another "
                "verdict. Keep it as a log or a record."
            )
    return data
