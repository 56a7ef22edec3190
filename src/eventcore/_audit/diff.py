"""`diff`: where two games part, and what that changed."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._audit.comparing import Cause, Disagreement, Side, cards_agree, cause_of, disagreements
from eventcore._audit.discretion import check_viewpoint
from eventcore._base.text import Words, caseless, words
from eventcore._engine.audit import Origin
from eventcore._judge.files import read_game
from eventcore._judge.verdict import concluded, examine
from eventcore._log.components import Box
from eventcore._log.findings import Finding, invalid_log
from eventcore._log.source import Input, label_of
from eventcore._log.views import has_secrets
from eventcore._match import Match, log_of

_HIDDEN = "A game may still go on, so hidden cards are not compared. --as NAME or --with-secrets adds them."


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
    `differences` lists every entry at which they disagree, once the two are aligned.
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
    differences: tuple[Disagreement, ...] = ()


def diff(
    a: Match | Input,
    b: Match | Input,
    *,
    viewer: str | None = None,
    public: bool = False,
    with_secrets: bool = False,
    encoding: str | None = None,
    components: Box | None = None,
) -> Difference:
    """Compares the moves in force of two games, each a match, a path or bytes. They may be illegal.

    An unseen card matches any card. Seeds, hashes, times, claims and remarks are not compared. A tampered
    log is compared up to its first break.

    While either game may go on, only what a spectator sees is compared and given back, and a note says so.
    `with_secrets` compares all that the two hold. `viewer` or `public` asks for that view in any case.
    Raises InvalidLog if a game cannot be read, FileError or UsageError.
    """
    check_viewpoint(viewer, public, with_secrets)
    (ours, first_breaks), (theirs, second_breaks) = (_read(each, encoding, components) for each in (a, b))
    asked = viewer is not None or public
    hides = not (asked or with_secrets) and any(_has_live_secrets(each.match) for each in (ours, theirs))
    if asked or hides:
        ours, theirs = (_side(each.match.view(viewer), each.typed) for each in (ours, theirs))
    difference = compared(ours, theirs)
    if difference.parted_at is None and (first_breaks or second_breaks):
        # What follows the break might differ, so they cannot be called the same.
        raise invalid_log(label_of(a if first_breaks else b), first_breaks or second_breaks)
    notes = tuple(
        f"The {which} log is tampered with at line {breaks[0].line}, and is compared only up to there."
        for which, breaks in (("first", first_breaks), ("second", second_breaks))
        if breaks
    )
    return replace(difference, notes=notes + (_HIDDEN,) * hides)


def _has_live_secrets(match: Match) -> bool:
    """A view was made for its holder, who may see all of it."""
    return not match.is_view and match.may_go_on and has_secrets(log_of(match))


def compared(ours: Side, theirs: Side) -> Difference:
    first, second = ours.match, theirs.match
    header = tuple(_header_changes(first, second))
    comparable = first.game.id == second.game.id and len(first.players) == len(second.players)
    shared, parted_at, cause = _parting(ours, theirs) if comparable else (0, (0, 0), "header")
    changes = at_end = tuple[Change, ...]()
    if parted_at and comparable:
        changes = standings_changes(_after(first, parted_at[0]), _after(second, parted_at[1]))
        at_end = standings_changes(first, second)
    cause = cause or ("header" if header else None)
    every = tuple(disagreements(ours, theirs)) if parted_at and comparable else ()
    return Difference(
        not cause, cause, header, parted_at, shared, changes, at_end, (first, second), (), every
    )


def _read(source: Match | Input, encoding: str | None, components: Box | None) -> tuple[Side, list[Finding]]:
    """All of the game that can be read, and the breaks in its chain."""
    if isinstance(source, Match):
        return _side(source, {}), []
    judgement = examine(read_game(source, encoding=encoding, components=components))
    audit, breaks = judgement.audit, judgement.breaks
    if (
        audit is None
        or audit.log.version < 0
        or judgement.cut
        or {each.verdict for each in breaks} == {"unreadable"}
    ):
        raise invalid_log(label_of(source), breaks or judgement.findings)
    return side_of(Match(audit.log, None, concluded(judgement).result_open), audit.origins), breaks


def side_of(match: Match, origins: Mapping[int, Origin]) -> Side:
    return _side(match, {n: words(origin.text) for n, origin in origins.items() if origin.text})


def _header_changes(a: Match, b: Match) -> Iterator[Change]:
    if a.game.id != b.game.id:
        yield Change("game", a.game.id, b.game.id)
    if [*map(caseless, a.players)] != [*map(caseless, b.players)]:
        yield Change("players", a.players, b.players)
    if a.game.id == b.game.id:
        yield from _member_changes("revision", a.game.revision, b.game.revision)
        yield from _member_changes("options", a.options, b.options)
        yield from _member_changes("components", a.components, b.components)
        yield from _member_changes("position", a.position or {}, b.position or {})


def _member_changes(path: str, a: Any, b: Any) -> Iterator[Change]:
    if isinstance(a, dict) and isinstance(b, dict):
        for key in sorted(a.keys() | b.keys()):
            yield from _member_changes(f"{path}.{key}", a.get(key), b.get(key))
    elif a != b:
        yield Change(path, a, b)


def _side(match: Match, typed: Mapping[int, Words]) -> Side:
    """What is compared: the set-up, the moves, and the rulings that change or end a game, if in force."""
    entries = [e for e in match.entries(in_force=True) if not e.ruling or e.ruling.entry is None]
    return Side(match, entries, typed)


def _parting(a: Side, b: Side) -> tuple[int, tuple[int | None, int | None] | None, Cause | None]:
    shared = 0
    for ours, theirs in zip_longest(a.entries, b.entries):
        cause = cause_of(a.match, ours, b.match, theirs) if ours and theirs else "length"
        if cause:
            return shared, (ours.n if ours else None, theirs.n if theirs else None), cause
        shared += ours.seat is not None
    return shared, None, None


def _after(match: Match, n: int | None) -> Match:
    return match if n is None else match.at(n)


def standings_changes(a: Match, b: Match) -> tuple[Change, ...]:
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
        return cards_agree(a, b)
    return a is None or b is None or a == b
