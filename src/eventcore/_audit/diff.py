"""`diff`: where two games part, and what that changed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any, Literal

from msgspec import Struct

from eventcore._base.text import caseless, words
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding, invalid_log
from eventcore._log.source import Input, label_of
from eventcore._match import Match, log_of
from eventcore._play.notation import write_move
from eventcore._play.outcomes import outcomes_of
from eventcore._validation.judgement import judge_file
from eventcore.game import Chance
from eventcore.game._messages import fields_of, is_secret, outcome_of

Cause = Literal["header", "move", "chance", "consequences", "ruling", "length"]


class Change(Struct, frozen=True):
    """Something that is `a` in the first game and `b` in the second. `player` goes with the standings."""

    what: str
    a: Any
    b: Any
    player: str | None = None


class Difference(Struct, frozen=True):
    """How two games differ. Each pair has the first game's part, then the second's.

    `header` has what differs in the set-up. `parted_at` has the first entries in force that differ, with
    None for a game that has ended by then; it is None itself if no entries do. `shared` counts the moves
    before them. `changes` compares the standings just after those entries, and `changes_at_end` the last.
    """

    same: bool
    cause: Cause | None
    header: tuple[Change, ...]
    parted_at: tuple[int | None, int | None] | None
    shared: int
    changes: tuple[Change, ...]
    changes_at_end: tuple[Change, ...]
    matches: tuple[Match, Match]
    notes: tuple[str, ...]


def diff(a: Match | Input, b: Match | Input) -> Difference:
    """Compares the moves in force of two games, each a match, a path or bytes. They may be illegal.

    An unseen card matches any card. Seeds, hashes, times, claims and remarks are not compared. A tampered
    log is compared up to its first break. Raises InvalidLog if a game cannot be read, or FileError.
    """
    (first, first_breaks), (second, second_breaks) = _read(a), _read(b)
    header = tuple(_header_changes(first, second))
    comparable = first.game.id == second.game.id and len(first.players) == len(second.players)
    shared, parted_at, cause = _align(first, second) if comparable else (0, (0, 0), "header")
    if parted_at is None and (first_breaks or second_breaks):
        # What follows the break might differ, so they cannot be called the same.
        raise invalid_log(_where(a if first_breaks else b), first_breaks or second_breaks)
    changes = at_end = tuple[Change, ...]()
    if parted_at and comparable:
        changes = _standings_changes(_after(first, parted_at[0]), _after(second, parted_at[1]))
        at_end = _standings_changes(first, second)
    notes = tuple(
        f"The {which} log is tampered with at line {breaks[0].line}, and is compared only up to there."
        for which, breaks in (("first", first_breaks), ("second", second_breaks))
        if breaks
    )
    cause = cause or ("header" if header else None)
    return Difference(not cause, cause, header, parted_at, shared, changes, at_end, (first, second), notes)


def _where(source: Match | Input) -> str | None:
    return None if isinstance(source, Match) else label_of(source)


def _read(source: Match | Input) -> tuple[Match, list[Finding]]:
    """All of the game that can be read, and the breaks in its chain."""
    if isinstance(source, Match):
        return source, []
    judgement = judge_file(source)
    referee, breaks = judgement.referee, judgement.breaks
    if referee is None or referee.log.version < 0 or {each.verdict for each in breaks} == {"unreadable"}:
        raise invalid_log(_where(source), breaks or judgement.findings)
    return Match(referee.log), breaks


def _header_changes(a: Match, b: Match) -> Iterator[Change]:
    if a.game.id != b.game.id:
        yield Change("game", a.game.id, b.game.id)
    if [*map(caseless, a.players)] != [*map(caseless, b.players)]:
        yield Change("players", a.players, b.players)
    if a.game.id == b.game.id:
        yield from _member_changes("revision", a.game.revision, b.game.revision)
        yield from _member_changes("options", a.options, b.options)
        yield from _member_changes("components", a.components, b.components)


def _member_changes(path: str, a: Any, b: Any) -> Iterator[Change]:
    if isinstance(a, dict) and isinstance(b, dict):
        for key in sorted(a.keys() | b.keys()):
            yield from _member_changes(f"{path}.{key}", a.get(key), b.get(key))
    elif a != b:
        yield Change(path, a, b)


def _in_force(match: Match) -> Iterator[Entry]:
    """The set-up, the moves, and the rulings that end a game, unless they were taken back."""
    return (entry for entry in match.entries(in_force=True) if not entry.ruling or entry.ruling.entry is None)


def _align(a: Match, b: Match) -> tuple[int, tuple[int | None, int | None] | None, Cause | None]:
    shared = 0
    for ours, theirs in zip_longest(_in_force(a), _in_force(b)):
        cause = _cause(a, ours, b, theirs) if ours and theirs else "length"
        if cause:
            return shared, (ours.n if ours else None, theirs.n if theirs else None), cause
        shared += ours.seat is not None
    return shared, None, None


def _cause(a: Match, ours: Entry, b: Match, theirs: Entry) -> Cause | None:
    if ours.ruling or theirs.ruling:
        alike = ours.ruling and theirs.ruling and ours.ruling.winner == theirs.ruling.winner
        return None if alike else "ruling"
    if ours.seat != theirs.seat:
        return "move"
    if ours.written or theirs.written:
        texts = _text(a, ours), _text(b, theirs)
        if texts[0] and texts[1] and words(texts[0]) != words(texts[1]):
            return "move"
        return None if _outcomes_agree(ours, theirs) else "chance"
    if not _agree(ours.move, theirs.move):
        return "move"
    return None if ours.events == theirs.events else _events_cause(ours.events, theirs.events)


def _text(match: Match, entry: Entry) -> str | None:
    if entry.written:
        return entry.written.move
    return None if entry.move is None else write_move(log_of(match).context, entry.move)


def _outcomes_agree(a: Entry, b: Entry) -> bool:
    """For moves that were only written down, where an unseen draw may be left out."""
    ours, theirs = outcomes_of(a), outcomes_of(b)
    for key in {(each.seat, each.secret) for each in (*ours, *theirs)}:
        values = ([o.value for o in side if (o.seat, o.secret) == key] for side in (ours, theirs))
        if not _cards_agree(*zip(*zip_longest(*values), strict=True)):
            return False
    return True


def _events_cause(a: Sequence[Any], b: Sequence[Any]) -> Cause | None:
    for ours, theirs in zip_longest(_runs(a), _runs(b), fillvalue=list[Any]()):
        if len(ours) != len(theirs) or _asked(ours[0]) != _asked(theirs[0]):
            return "consequences"
        if not isinstance(ours[0], Chance):
            if not all(map(_agree, ours, theirs)):
                return "consequences"
        elif is_secret(type(ours[0])) and fields_of(type(ours[0]))[1].kind == "card":
            # Two note-takers need not list the cards of one draw in the same order.
            if not _cards_agree([*map(outcome_of, ours)], [*map(outcome_of, theirs)]):
                return "chance"
        elif not all(map(_agree, ours, theirs)):
            return "chance"
    return None


def _asked(event: Any) -> tuple[str, int | None]:
    return event.__struct_config__.tag, event.seat if isinstance(event, Chance) else None


def _runs(events: Iterable[Any]) -> Iterator[Sequence[Any]]:
    return (list(run) for _, run in groupby(events, key=_asked))


def _agree(a: Any, b: Any) -> bool:
    """Whether two moves or events are the same, but for secrets that one of them leaves blank."""
    if a is None or b is None or _asked(a) != _asked(b):
        return a is b
    kind: Any = type(a)
    for field in fields_of(kind):
        ours, theirs = getattr(a, field.name), getattr(b, field.name, None)
        if ours != theirs and not (field.seen_by is not None and None in (ours, theirs)):
            return False
    return True


def _cards_agree(a: Sequence[object], b: Sequence[object]) -> bool:
    """Whether two sets of cards can be the same, with None for any card."""
    surplus = Counter(a) - Counter(b)
    del surplus[None]
    return len(a) == len(b) and surplus.total() <= b.count(None)


def _after(match: Match, n: int | None) -> Match:
    return match if n is None else match.at(n)


def _standings_changes(a: Match, b: Match) -> tuple[Change, ...]:
    changes = [
        Change(fact, ours[fact], theirs[fact], name)
        for (name, ours), theirs in zip(a.standings().items(), b.standings().values(), strict=False)
        for fact in ours
        if fact in theirs and not _facts_agree(ours[fact], theirs[fact])
    ]
    for change in (Change("to move", a.to_move, b.to_move), Change("winners", a.winners, b.winners)):
        if [*map(a.names.index, change.a)] != [*map(b.names.index, change.b)]:
            changes.append(change)
    return tuple(changes)


def _facts_agree(a: object, b: object) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return _cards_agree(a, b)
    return a is None or b is None or a == b
