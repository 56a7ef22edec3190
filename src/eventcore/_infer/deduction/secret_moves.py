"""Judges a secret move that was left blank, as in `Red bid ?` or in a view, by what is revealed later.

`check` had to accept the blank, and the later `Red reveals 9` was taken on trust. Only the game's own code
links the two. So a value is put into the move, and the entries are played again from there: `decide` now
works out for itself what is revealed, and may *clash* with the log. The move is illegal if every legal value
clashes. Moves that are revealed only together, such as bids of which the highest is told, are also tried
together.

There may be far too many values to list. So the search first climbs from a few of them toward those with a
smaller clash, which soon ends for an honest game.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, zip_longest
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import listing, quote
from eventcore._engine.audit import Audit
from eventcore._engine.chance import Miss, drive
from eventcore._engine.legality import move_refusal
from eventcore._engine.notation import write_move
from eventcore._engine.outcomes import may_complete
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding
from eventcore._log.fold import Position, fold
from eventcore._log.history import Log
from eventcore._log.views import hides_move
from eventcore.game import Between, Chance, Draw, Event, Move, Refusal, Roll, each_move, pick_move
from eventcore.game._messages import Field, fields_of, is_blank, items_of
from eventcore.game._open import lazy_product
from eventcore.game._rules import UNKNOWNS
from eventcore.game._unfollowed import losing_track

STEPS = 20_000
"""For each move of a search. A step is one value that is tried, or one entry that is played again."""
_STEPS_AN_ENTRY = 10
_CLIMBS = 50
# So many of a move's listed values are tried at each point of a climb.
_LISTED = 60

# A move for each blank one of a search.
_Filling = tuple[Move, ...]


def faults_of_secret_moves(audit: Audit) -> list[Finding]:
    """The findings on blank moves. A move that was taken back is judged by what was taken back with it."""
    log, states = audit.log, _states_before(audit.log)
    findings: dict[int | None, Finding] = {}
    for entries in _lines_of_play(log):
        findings |= {each.entry: each for each in _Stretch(audit, entries, states).faults()}
    return list(findings.values())


def _lines_of_play(log: Log) -> Iterator[list[Entry]]:
    """The entries that each rewind took back, and then those in force, as far as they were played."""
    rewinds = [
        (each.n, each.ruling) for each in log.unusual() if each.ruling and each.ruling.kind == "rewind"
    ]
    for until, start in (*((log.at(n - 1), (each.entry or 0) + 1) for n, each in rewinds), (log, 0)):
        halted = until.position.halted
        yield [entry for entry in until.in_force(start) if halted is None or entry.n < halted]


def _states_before(log: Log) -> list[Any]:
    """The state before each entry."""
    states, position, unusual = [], Position(log.context.initial), {entry.n for entry in log.unusual()}
    for entry in log.entries():
        states.append(position.state)
        position = log.at(entry.n).position if entry.n in unusual else fold(log.context, position, entry)
    return states


class _Blank(Struct, frozen=True, dict=True, eq=False):
    """A move with a secret that was not seen. `place` is its index in the stretch."""

    place: int
    n: int
    seat: int
    move: Move
    context: MatchContext
    state: Any

    @cached_property
    def fields(self) -> list[Field]:
        secrets = (each for each in fields_of(type(self.move)) if each.seen_by is not None)
        return [each for each in secrets if getattr(self.move, each.name) is None]

    @cached_property
    def offers(self) -> list[Move]:
        """The move with the secrets of each legal one of its kind. These may be open moves."""
        legal = self.context.game.legal_moves(self.state, self.seat)
        alike = (each for each in legal if type(each) is type(self.move))
        filled = (
            replace(self.move, **{f.name: getattr(each, f.name) for f in self.fields}) for each in alike
        )
        return list(dict.fromkeys(filled))

    @cached_property
    def may_be_illegal(self) -> bool:
        """False if the rules allow any value. Whether a card was held is left to the rest of deduction."""
        field, *others = self.fields
        if others or not (values := self.all_values(field)):
            return True
        state = losing_track(self.state, remember=False) if field.kind == "card" else self.state
        moves = (replace(self.move, **{field.name: value}) for value in values)
        return any(move_refusal(self.context, state, self.seat, move) for move in moves)

    def all_values(self, field: Field) -> Sequence[object]:
        """Every value of the field, legal or not. There are none if they cannot be listed."""
        if field.many:
            return ()
        variant = self.context.variant
        named = {**variant.names, "seat": range(variant.seats)}
        return named.get(field.kind or "") or ((False, True) if bool in field.types else field.choices)

    def with_value(self, move: Move, field: Field, value: object) -> Iterator[Move]:
        """The move with that value, if the field can hold it."""
        with suppress(UnreadableMove):
            yield self.context.variant.well_formed(replace(move, **{field.name: value}), blanks=False)

    def refusal(self, move: Move) -> Refusal | None:
        return move_refusal(self.context, self.state, self.seat, move)


class _Clash(Struct, frozen=True):
    """At that entry and event, the rules give `ours` where the log has `theirs`.

    Both are None if the entry cannot be played at all.
    """

    n: int
    event: int = -1
    ours: Any = None
    theirs: Any = None

    @property
    def size(self) -> int:
        pairs = zip_longest(items_of(self.ours), items_of(self.theirs))
        return sum(abs(a - b) if type(a) is type(b) is int else a != b for a, b in pairs)

    @property
    def rank(self) -> tuple[int, ...]:
        """Higher for a later clash, and then for a smaller one."""
        return self.n, self.event, -self.size

    @property
    def pairs(self) -> list[tuple[Any, Any]]:
        """The two values, and each of their items that differ."""
        items = zip(items_of(self.ours), items_of(self.theirs), strict=False)
        pairs = dict.fromkeys([(self.ours, self.theirs), *items])
        return [(ours, theirs) for ours, theirs in pairs if ours not in (None, theirs)]


class _Stretch:
    """Entries that were played one after another."""

    def __init__(self, audit: Audit, entries: Sequence[Entry], states: Sequence[Any]) -> None:
        self._audit, self._states = audit, states
        last = max((place for place, entry in enumerate(entries) if _tells_a_secret(entry)), default=-1)
        self._entries = entries[: last + 1]

    def faults(self) -> Iterator[Finding]:
        """It stops at a fault that cannot stand, or where the budget runs out."""
        stood = self._audit.stood
        for blanks in self._rounds():
            if not (doubtful := [each for each in blanks if each.may_be_illegal]):
                continue
            # A fault that stands has no legal value, so its move stays blank while others are tried.
            standing = {each.n for each in blanks if each.n in stood}
            for blank in doubtful:
                if (fault := self._fault([blank])) and (fault.player or blank.n not in stood):
                    yield fault
                    if not fault.can_stand:
                        return
                    standing.add(blank.n)
            together = [each for each in blanks if each.may_be_illegal or each.fields[0].kind != "card"]
            together = [each for each in together if each.n not in standing]
            if together[1:] and (fault := self._fault(together)):
                yield fault
                return

    def _rounds(self) -> Iterator[list[_Blank]]:
        """The blank moves in groups. A group ends where a secret is told, or before a seat's second move."""
        blanks: dict[int, _Blank] = {}
        for place, entry in enumerate(self._entries):
            context, seat, move = self._audit.context.of_entry(entry.n), entry.seat, entry.move
            if seat is not None and move is not None and is_blank(move):
                blank = _Blank(place, entry.n, seat, move, context, self._states[entry.n])
                if seat in blanks:
                    yield [blanks.pop(each) for each in [*blanks]]
                if blank.offers and not blank.refusal(move):
                    blanks[seat] = blank
            if _tells_a_secret(entry):
                yield [blanks.pop(each) for each in [*blanks]]

    def first_clash(self, moves: Mapping[int, Move], budget: Budget) -> _Clash | None:
        """Plays on with these moves in place of the blanks, until they no longer make a difference."""
        first, last = min(moves), max(moves)
        state = self._states[self._entries[first].n]
        for place in range(first, len(self._entries)):
            entry = self._entries[place]
            context, seat, logged = self._audit.context.of_entry(entry.n), entry.seat, self._states[entry.n]
            if seat is None:
                state = fold(context, Position(state), entry).state
                continue
            if place > last and state == logged:
                break
            budget.spend(1)
            move = moves.get(place, entry.move)
            if move is not None and (refusal := move_refusal(context, state, seat, move)):
                # Another move counts against these only if it was legal in the log, and cannot stand now.
                is_harmless = refusal.rule.can_stand or move_refusal(context, logged, seat, move)
                if place in moves or not is_harmless:
                    return _Clash(entry.n)
            state, clash = _played_again(context, state, entry, move)
            if clash:
                return clash
        return None

    def _fault(self, blanks: Sequence[_Blank]) -> Finding | None:
        budget = Budget((STEPS + _STEPS_AN_ENTRY * len(self._entries)) * len(blanks))
        search, line_of = _Search(self, blanks, budget), self._audit.line_of
        try:
            if search.finds_a_filling():
                return None
        except OutOfSteps:
            if not search.is_copied():
                # The app that dealt a game has checked each move, and an honest view of it must open.
                is_dealt = self._audit.context.header.commitment is not None
                return None if is_dealt else _too_many_values([line_of(b.n) for b in blanks], blanks[0].n)
        blank, filling, clash = blanks[0], *search.nearest()
        shown_at = self._line_of_clash(clash)
        for move in () if blanks[1:] else _moves_that_might_fit(blank, filling[0], clash):
            if refusal := blank.refusal(move):
                text = quote(write_move(blank.context, move))
                message = (
                    f"Line {shown_at} proves that this move was illegal. To take {text}: {refusal.message}"
                )
                rule, player = refusal.rule, blank.context.names[blank.seat]
                fault = Finding(line_of(blank.n), "illegal", rule.id, message, blank.n, player)
                return replace(fault, can_stand=rule.can_stand, proved_at=shown_at)
        lines = tuple(sorted({*(line_of(each.n) for each in blanks), shown_at}))
        message = (
            f"A rule was broken at line {listing(lines, 'or')}: "
            "however the secret moves before it are filled in, this line cannot follow from legal ones."
        )
        return Finding(shown_at, "illegal", UNKNOWNS.id, message, clash.n, suspects=lines)

    def _line_of_clash(self, clash: _Clash) -> int:
        origin = self._audit.origins.get(clash.n)
        return ((origin and origin.shown_at) or {}).get(clash.event) or self._audit.line_of(clash.n)


class _Search:
    """Looks for legal moves in place of some blank ones, with which nothing clashes."""

    def __init__(self, stretch: _Stretch, blanks: Sequence[_Blank], budget: Budget) -> None:
        self._stretch, self._blanks, self._budget = stretch, blanks, budget
        self._tried: dict[_Filling, _Clash] = {}

    def finds_a_filling(self) -> bool:
        """Raises OutOfSteps."""
        rng = Random(0)
        start = tuple(next(each_move(each.offers)) for each in self._blanks)
        for _ in range(_CLIMBS):
            if self._climbs_from(start):
                return True
            start = tuple(pick_move(rng.choice(each.offers), rng) for each in self._blanks)
        return not all(map(self._clash, lazy_product([partial(each_move, b.offers) for b in self._blanks])))

    def nearest(self) -> tuple[_Filling, _Clash]:
        return max(self._tried.items(), key=lambda tried: tried[1].rank)

    def is_copied(self) -> bool:
        """Whether one secret is revealed as it is, to go by all that were tried, and its value is illegal."""
        (blank, *others), (filling, clash) = self._blanks, self.nearest()
        if others or blank.fields[1:]:
            return False
        name, tried = blank.fields[0].name, self._tried.items()
        copies = (getattr(move, name) in dict(each.pairs) for (move,), each in tried if each.pairs)
        return all(copies) and any(map(blank.refusal, _moves_that_might_fit(blank, filling[0], clash)))

    def _clash(self, filling: _Filling) -> _Clash | None:
        self._budget.spend(1)
        moves = {blank.place: move for blank, move in zip(self._blanks, filling, strict=True)}
        if clash := self._tried.get(filling) or self._stretch.first_clash(moves, self._budget):
            self._tried[filling] = clash
        return clash

    def _climbs_from(self, filling: _Filling) -> bool:
        """Changes one move at a time while that makes the clash smaller. True if none is left."""
        if filling in self._tried:
            return False
        while clash := self._clash(filling):
            for other in self._near(filling, clash):
                if (theirs := self._clash(other)) is None or theirs.rank > clash.rank:
                    filling = other
                    break
            else:
                return False
        return True

    def _near(self, filling: _Filling, clash: _Clash) -> Iterator[_Filling]:
        """The filling with one value changed: first to what the log has, and then to other legal ones."""
        told = [theirs for _, theirs in clash.pairs]
        for is_told in (True, False):
            for at, (blank, move) in enumerate(zip(self._blanks, filling, strict=True)):
                for field in blank.fields:
                    for value in told if is_told else _other_values(blank, field, move, clash):
                        for other in blank.with_value(move, field, value):
                            yield (*filling[:at], other, *filling[at + 1 :])


def _other_values(blank: _Blank, field: Field, move: Move, clash: _Clash) -> Iterator[object]:
    """Some legal values. Of a range: its ends, and steps from the move's own of about the clash's size."""
    value = getattr(move, field.name)
    for offer in blank.offers[:_LISTED]:
        if isinstance(offered := getattr(offer, field.name), Between) and type(value) is int:
            for step in (clash.size * quarters // 4 for quarters in (4, 2, 16, 32)):
                yield from (max(value - step, offered.low), min(value + step, offered.high))
            yield from (offered.low, offered.high)
        else:
            yield from (getattr(each, field.name) for each in islice(each_move([offer]), _LISTED))


def _moves_that_might_fit(blank: _Blank, move: Move, clash: _Clash) -> Iterator[Move]:
    """The move with the log's value where the rules only copied its own, or else with each of its choices."""
    for field in blank.fields:
        copied = [theirs for ours, theirs in clash.pairs if ours == getattr(move, field.name)]
        for value in copied or field.choices:
            yield from blank.with_value(move, field, value)


def _tells_a_secret(entry: Entry) -> bool:
    """Whether it reveals or shows anything. The secret events of a move that was seen only repeat it."""
    repeats = entry.move is not None and hides_move(entry, "public") and not is_blank(entry.move)
    return any(
        (field.disclosed or (field.seen_by is not None and not repeats))
        and getattr(event, field.name) is not None
        for event in entry.events
        for field in (() if isinstance(event, Chance) else fields_of(type(event)))
    )


def _played_again(
    context: MatchContext, state: Any, entry: Entry, move: Move | None
) -> tuple[Any, _Clash | None]:
    """The state after the entry's own events, with each secret that the rules now know, and any clash."""
    waiting, clashes = deque(entry.events), list[_Clash]()
    # An older entry has only a default for a field that the game has gained since.
    absent = {path[-1] for path, _ in getattr(entry, "absent", ())}

    def answer(state: Any, call: Draw | Roll) -> Event | None:
        return waiting.popleft() if waiting and type(waiting[0]) is call.event else None

    def complete(state: Any, event: Event) -> Event:
        if not waiting or type(waiting[0]) is not type(event):
            raise Miss("The events differ.")
        index = len(entry.events) - len(waiting)
        logged: Event = waiting.popleft()
        for field in fields_of(type(event)):
            ours, theirs = getattr(event, field.name), getattr(logged, field.name)
            if not (field.disclosed or field.seen_by is not None) or field.name in absent:
                continue
            if theirs is None:
                logged = replace(logged, **{field.name: ours})
            elif None not in items_of(theirs) and not may_complete(context, state, event, field, theirs):
                clashes.append(_Clash(entry.n, index, ours, theirs))
                raise Miss("The secrets differ.")
        return logged

    state = losing_track(state) if entry.as_noted and entry.as_noted.misdrawn else state
    state, events, _, miss = drive(context, state, entry.seat, move, 0, answer, complete)
    return state, next(iter(clashes), _Clash(entry.n, len(events))) if miss else None


def _too_many_values(lines: Sequence[int], n: int) -> Finding:
    message = (
        f"What was played in secret at line {listing(dict.fromkeys(lines))}? No legal values were found that "
        "give what is revealed later, and there are too many to try them all. "
        "Write them in place of '?'."
    )
    return Finding(lines[0], "undecided", UNKNOWNS.id, message, n, depends_on=("gaps",))
