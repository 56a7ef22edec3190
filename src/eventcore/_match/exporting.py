"""A match as a typed record, in a format of its game's own, or as a copy under other names.

The records' writer is imported on first use, so that other commands start quickly.
"""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from eventcore._base.colours import colour_names
from eventcore._base.errors import UsageError
from eventcore._base.text import listing, quote, words
from eventcore._judge.drafts import Drafts
from eventcore._judge.files import read_text
from eventcore._judge.marks import ORDER_MARK, marks_of
from eventcore._judge.verdict import judge, rehashed
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.findings import invalid_log, worst
from eventcore._log.header import Header
from eventcore._log.history import Log
from eventcore._log.views import Text
from eventcore._match.match import Match, log_of
from eventcore._match.names import renamed_context, renamed_entry
from eventcore._sources.games import game_in
from eventcore.game._reducers import S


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
    if marks_of(log.context) or any(entry.ruling for entry in log.unusual()):
        ours, theirs = (
            judge(each).findings for each in (Drafts.of_log(log), read_text(game_in(format, data)))
        )
        if worst(ours) != worst(theirs):
            lost = "false result" if marks_of(log.context) else "rulings"
            raise UsageError(
                f"{format.name} has no place for this game's {lost}, and it would read back with another "
                "verdict. Keep it as a log or a record."
            )
    return data


# Copies under other names. Names are hashed into a log, so every hash of a copy is new.
_NAMELESS = "The stated result is not the one that the game gives."


def renamed_copy(match: Match[S], names: Mapping[str, str]) -> Match[S]:
    """The same game with players or judges under other names, to show it. Raises UsageError or SetupError.

    It is no proof of the original: no commitment or receipt holds for it, and it has no signatures.
    """
    log = log_of(match)
    players = renamed_context(log.context, names).names[: len(match.players)]
    meta = {**log.context.header.meta, "copy": "renamed"}
    entries = (renamed_entry(entry, names) for entry in log.entries())
    return Match(_copied(log, replace(log.context.header, players=players, meta=meta), entries))


def anonymous_copy(match: Match[S]) -> Match[S]:
    """The same moves, draws and faults, and nothing that says who played, when or where.

    The players are colours. The seed, the entropy, `meta`, keys, signatures, times, request ids, the names
    of judges and of those who moved for a player, and the judges' reasons are left out.
    """
    log = log_of(match)
    players = tuple(colour_names(len(match.players)))
    meta = {"copy": "anonymous"} | ({"passes": "omitted"} if log.context.passes_omitted else {})
    header = replace(log.context.header, players=players, seed=None, meta=meta)
    entries = (
        replace(
            entry,
            seed=None,
            time=None,
            request_id=None,
            by=entry.by and "somebody else",
            ruling=entry.ruling and replace(entry.ruling, by="Judge", reason=""),
        )
        for entry in log.entries()
    )
    return Match(_copied(log, header, entries))


def _copied(log: Log, header: Header, entries: Iterable[Entry]) -> Log:
    entropy = () if header.seed is None else header.entropy
    # The words about a false result have the players' old names.
    marks = {key: text if key == ORDER_MARK else _NAMELESS for key, text in marks_of(log.context).items()}
    header = replace(header, meta=header.meta | marks, entropy=entropy, keys=UNSET)
    header = replace(header, commitment=header.right_commitment())
    context = MatchContext(header.sealed(), log.context.first.game)
    copies = [
        replace(
            entry,
            typed=entry.typed and _text_by_seat(log.context, entry.typed),
            written=_by_seat(log.context, entry.written),
            as_noted=_by_seat(log.context, entry.as_noted),
            signature=None,
        )
        for entry in entries
    ]
    if (audit := rehashed(context, copies)).stopped:
        raise invalid_log(None, audit.findings)
    return audit.log


def _by_seat(context: MatchContext, noted: Text | None) -> Text | None:
    if noted is None or noted.move is None:
        return noted
    return replace(noted, move=_text_by_seat(context, noted.move))


def _text_by_seat(context: MatchContext, move: str) -> str:
    """A move that is kept as text, with `@1` and so on for the players that it names."""
    typed, spelt = words(move), list[str]()
    while typed:
        # The first word is never a name, though a player may be called like a card.
        seat, rest = next(context.terms.splits(typed), (None, typed[1:])) if spelt else (None, typed[1:])
        spelt.append(typed[0] if seat is None else f"@{seat + 1}")
        typed = rest
    return " ".join(spelt)
