"""The index that `find` reads, which is brought up to date in batches.

To file a game anew at each move would double the pages that the move must sync. So a move only leaves its
game's summary in its own row. Any other write files the games that are behind, and so does every 200th move.
A search takes those few games from their rows and the rest from the index, and so is never out of date.
"""

from collections.abc import Sequence

from eventcore.stores._database import LAST_POSITION, TAGGED, Execute, Rows
from eventcore.stores._summaries import tags_of

BATCH = 200

_UNFILED = f"n >= 0 AND position > {LAST_POSITION} - {BATCH} AND summary IS NOT NULL"


def tagged(execute: Execute, tag: str, after: str, limit: int) -> Rows:
    execute("BEGIN")
    behind = _behind(execute)
    filed = execute(TAGGED, tag, after, limit + len(behind))
    execute("COMMIT")
    rows = [(id, summary) for id, summary in filed if id not in behind]
    rows += [
        (id, summary) for id, summary in behind.items() if id.decode() > after and tag in tags_of(summary)
    ]
    return sorted(rows)[:limit]


def catch_up(execute: Execute) -> None:
    if behind := _behind(execute):
        for id, summary in behind.items():
            file_game(execute, id.decode(), summary, tags_of(summary))
        execute(f"UPDATE eventcore_lines SET summary = NULL WHERE {_UNFILED}")


def file_game(execute: Execute, id: str, summary: bytes, tags: Sequence[str]) -> None:
    """Without tags, the game leaves the index."""
    before = execute("SELECT tags FROM eventcore_summaries WHERE game = $1", id)
    old = set(before[0][0].decode().split("\n") if before else ())
    if tags:
        execute("REPLACE INTO eventcore_summaries VALUES ($1, $2, $3)", id, summary.decode(), "\n".join(tags))
    else:
        execute("DELETE FROM eventcore_summaries WHERE game = $1", id)
    for tag in old.difference(tags):
        execute("DELETE FROM eventcore_tags WHERE tag = $1 AND game = $2", tag, id)
    for tag in set(tags) - old:
        execute("INSERT OR IGNORE INTO eventcore_tags VALUES ($1, $2)", tag, id)


def _behind(execute: Execute) -> dict[bytes, bytes]:
    """The newest summary of each game that has moved since it was filed."""
    return dict(execute(f"SELECT game, summary FROM eventcore_lines WHERE {_UNFILED} ORDER BY position"))
