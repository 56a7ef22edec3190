"""Copies of a game under other names. Names are hashed into a log, so every hash of a copy is new."""

from collections.abc import Iterable, Mapping

from msgspec import UNSET
from msgspec.structs import replace

from eventcore._base.text import words
from eventcore._engine.audit import Audit
from eventcore._engine.drafts import Batch
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.findings import invalid_log
from eventcore._log.header import Header
from eventcore._log.history import Log
from eventcore._log.views import Text
from eventcore._match.match import Match, log_of
from eventcore._match.names import renamed_context, renamed_entry
from eventcore.game._reducers import S

_COLOURS = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange", "White", "Black")


def renamed_copy(match: Match[S], names: Mapping[str, str]) -> Match[S]:
    """The same game with players or judges under other names, to show it. Raises UsageError or SetupError.

    It is no proof of the original: no commitment or receipt holds for it, and it has no signatures.
    """
    log = log_of(match)
    players = renamed_context(log.context, names).names[: len(match.players)]
    meta = {**log.context.header.meta, "copy": "renamed"}
    entries = (renamed_entry(entry, names) for entry in log.entries())
    return Match(_rehashed(log, replace(log.context.header, players=players, meta=meta), entries))


def anonymous_copy(match: Match[S]) -> Match[S]:
    """The same moves, draws and faults, and nothing that says who played, when or where.

    The players are colours. The seed, the entropy, `meta`, keys, signatures, times, request ids, the names
    of judges and of those who moved for a player, and the judges' reasons are left out.
    """
    log = log_of(match)
    players = tuple(
        _COLOURS[seat] if seat < len(_COLOURS) else f"Player {seat + 1}" for seat in range(len(match.players))
    )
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
    return Match(_rehashed(log, header, entries))


def _rehashed(log: Log, header: Header, entries: Iterable[Entry]) -> Log:
    entropy = () if header.seed is None else header.entropy
    header = replace(header, commitment=header.right_commitment(), entropy=entropy, keys=UNSET)
    context = MatchContext(header.sealed(), log.context.first.game)
    copies = [
        replace(
            entry,
            typed=entry.typed and _text_by_seat(log.context, entry.typed),
            written=_by_seat(log.context, entry.written),
            as_noted=_by_seat(log.context, entry.as_noted),
            signature=None,
            hash="",
        )
        for entry in entries
    ]
    # Judged and not only replayed, so that the copy halts where the original does.
    audit = Audit.of(Log.begin(context)).after_batch(Batch(range(2, len(copies) + 2), copies))
    if audit.stopped:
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
