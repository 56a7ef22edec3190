"""A match as a typed record. The writer is imported on first use, so that other commands start quickly."""

from eventcore._match.match import Match, log_of


def to_record(match: Match) -> str:
    """The match as a typed record, with every draw that it holds. A record has no seed and no hashes."""
    from eventcore._records.writer import as_record

    return as_record(log_of(match))


def to_csv(match: Match) -> str:
    """The match as CSV that reads back as a typed record: a row a move, with its draws beside it."""
    from eventcore._records.writer import as_csv

    return as_csv(log_of(match))
