"""Asks whether a record's faults rest on what it leaves open: its box, its options, or who began.

A record is judged under the defaults first. A fault then stays `illegal` only if no other assumption excuses
it. Otherwise it is `undecided`, blames nobody, and asks the question that would settle it.

The real box cannot be tried, so the game says which faults hold in any box. Options are tried. One can matter
long before the move that it makes illegal, as the side of the board gives the coins that are spent rounds
later, so each `_Reading` judges the record again from its start.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile, tee
from math import inf
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import SetupError, UnreadableMove
from eventcore._base.text import listing
from eventcore._engine.audit import Audit, Item
from eventcore._engine.claims import why_false
from eventcore._engine.notation import read_move
from eventcore._engine.outcomes import outcomes_of
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.gaps.setbacks import part_of
from eventcore._judge.drafts import Drafts
from eventcore._judge.judgement import Judgement
from eventcore._judge.records import examine_record
from eventcore._log.components import STAND_IN
from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD, Check, Claim
from eventcore._log.findings import Finding
from eventcore._log.header import COMPONENTS
from eventcore.game import Game, Move, Option
from eventcore.game._rules import CLAIM, DRAW, EVENTS, RESULT, TURN_ORDER
from eventcore.game._unfollowed import losing_track

FIRST_PLAYER = "first player"

STEPS = 200_000
"""For all the other readings of one record. A step is one move that is judged."""


def with_open_questions(judgement: Judgement) -> list[Finding]:
    """The findings, with those undecided that rest on an assumption."""
    default = _Reading({}, judgement)
    if not default.faults:
        return list(judgement.findings)
    audit, early = default.audit, set(_out_of_turn_from_the_start(default))
    try:
        others = list(_Readings(default, judgement.as_typed())) if {*default.faults} - early else []
        untried = []
    except OutOfSteps:
        others, untried = [], [option.name for option in _open_options(audit.context)]

    def settled(finding: Finding) -> Finding:
        if finding not in default.faults:
            return finding
        if finding in early:
            return _undecided(audit, finding, [FIRST_PLAYER])
        return _against_other_readings(finding, default, others, untried)

    return [*map(settled, judgement.findings)]


def _against_other_readings(
    fault: Finding, default: "_Reading", others: Sequence["_Reading"], untried: Sequence[str]
) -> Finding:
    in_any_box = fault in default.certain
    sparing = [each for each in others if each.spares(fault, default)]
    if not in_any_box:
        sparing = [each for each in sparing if not each.doubts_up_to(fault, default)]
    # These readings have no certain fault that the default reading lacks.
    clean = [each for each in sparing if not each.faults_instead(fault, default)]
    if in_any_box and not (sparing or untried):
        return fault
    chosen = clean or (sparing if in_any_box else [])
    fewest = [
        each for each in chosen if not any(other.changes.items() < each.changes.items() for other in chosen)
    ]
    box = not in_any_box or any(each.doubts_up_to(fault, default) for each in fewest)
    options = {name for each in fewest for name in each.changes}.union(untried)
    depends_on = [COMPONENTS] * box + [name for name in default.audit.context.assumed if name in options]
    if clean or untried or not in_any_box:
        return _undecided(default.audit, fault, depends_on)
    if fault.is_damage:
        return replace(fault, message=asking(default.audit.context, depends_on, fault.message))
    # Every reading has a fault, but not the same one.
    lines = sorted(
        {fault.line, *fault.suspects, *(each.faults_instead(fault, default)[0].line for each in fewest)}
    )
    message = asking(default.audit.context, depends_on, fault.message)
    return replace(
        fault,
        message=f"A rule was broken at line {listing(lines, 'or')}. Who broke it is still open. {message}",
        player=None,
        allowed=(),
        suspects=tuple(lines),
        depends_on=tuple(depends_on),
    )


# The wording


def _undecided(audit: Audit, finding: Finding, depends_on: Sequence[str]) -> Finding:
    question = finding._undecided(asking(audit.context, depends_on, finding.message), depends_on)
    return replace(question, rule=DRAW.id) if finding in audit.misfits else question


def asking(context: MatchContext, depends_on: Sequence[str], fault: str) -> str:
    """The questions, what is wrong under the assumed answers, and the lines that give the true ones."""
    if not (settling := advice(context.game, depends_on)):
        return fault
    if FIRST_PLAYER in depends_on:
        return f"Who began? With {context.names[0]} first, as assumed: {fault} {settling}"
    questions, answers = [], []
    if COMPONENTS in depends_on:
        questions.append("Which box was used?")
        answers.append("our stand-ins")
    for option in context.game.options:
        if option.name in depends_on:
            questions.append(f"Was the option '{option.name}' {listing(_printed_values(option), 'or')}?")
            answers.append(f"{option.name}={option.values[0]}")
    return f"{' '.join(questions)} With {listing(answers)}, as assumed: {fault} {settling}"


def advice(game: Game[Any], depends_on: Sequence[str]) -> str:
    """The sentence on how a record's header answers those questions. It is empty if the header cannot."""
    if FIRST_PLAYER in depends_on:
        return "To settle it, list the players clockwise, beginning with the one who began."
    lines = [f"'components: our-box.toml' or 'components: {STAND_IN}'"] * (COMPONENTS in depends_on)
    for option in game.options:
        if option.name in depends_on:
            lines.append(listing((f"'{option.name}: {value}'" for value in _printed_values(option)), "or"))
    return f"To settle it, add to the record's header {', and '.join(lines)}." if lines else ""


# Who began


def _out_of_turn_from_the_start(default: "_Reading") -> Iterator[Finding]:
    """The first move of a game at a table if it is out of turn, and those that are so in its wake."""
    context = default.audit.context
    turns = {each.entry: each for each in default.faults if each.rule == TURN_ORDER}
    if context.header.commitment or 1 not in turns or _an_option_says_who_begins(context):
        return
    n, last_mover = 1, None
    while n in turns and turns[n].player != last_mover:
        yield turns[n]
        n, last_mover = n + 1, turns[n].player


def _an_option_says_who_begins(context: MatchContext) -> bool:
    """As the dealer does in bridge, where the order of the players is that of the compass."""
    game, first = context.game, set()
    for option in game.options:
        for value in option.values:
            with suppress(SetupError):
                first.add(game.to_move(context.under({option.name: value}).variant.initial))
    return len(first) > 1


# The box


def _holds_in_any_box(audit: Audit, finding: Finding) -> bool:
    log = audit.log
    n = log.version + 1 if finding.entry is None else finding.entry
    context = log.context.of_entry(n)
    if COMPONENTS not in context.assumed:
        return True
    if not (context.game.components and (holds := context.game.components.holds_in_any_box)):
        return False
    state = log.at(n if finding.rule == CLAIM else n - 1).position.state
    subjects: Sequence[tuple[int | None, Move | str | None]]
    subjects = _false_claims(audit, n, finding.line, state) if finding.rule == CLAIM else []
    subjects = subjects or [_what_was_done(audit, finding, state)]
    if audit.log.first_gap is not None and audit.log.first_gap <= n:
        # Gaps were filled to suit the stand-ins. In another box they may have led to another position.
        state = losing_track(state, remember=False)
        subjects = [(None, None)] if n <= log.version and log.entry(n).assumed else subjects
    rule = DRAW if finding in audit.misfits else finding.rule
    return all(holds(state, rule, seat, what) for seat, what in subjects)


def _false_claims(audit: Audit, n: int, line: int, state: Any) -> list[tuple[int, str]]:
    """The seat and the fact of each claim on that line which counting refutes."""
    claims, origin, context = audit.log.entry(n).claims, audit.origins.get(n), audit.context.of_entry(n)
    lines = origin.claim_lines if origin else [line] * len(claims)
    return [
        (claim.seat, claim.fact if isinstance(claim, Check) else "hand")
        for claim, own_line in zip(claims, lines, strict=False)
        if own_line == line and (why_false(context, state, claim) or _is_of_a_move(context, state, claim))
    ]


def _is_of_a_move(context: MatchContext, state: Any, claim: Claim) -> bool:
    """An entry keeps such a check only if it is false."""
    return isinstance(claim, Check) and claim.fact not in context.variant.standings(state, claim.seat)


def _what_was_done(audit: Audit, finding: Finding, state: Any) -> tuple[int | None, Move | None]:
    """The seat and its move, if the fault is in the move or in drawing too much after it."""
    log, n = audit.log, finding.entry
    if n is None or n > log.version:
        origin = audit.origins.get(n or 0) if finding in audit.misfits else None
        return (origin.seat, origin.move) if origin else (None, None)
    entry = log.entry(n)
    if entry.seat is None or finding.player is None:
        return None, None
    if finding.rule == DRAW and any(each.value == NO_CARD for each in outcomes_of(entry)):
        return entry.seat, None
    with suppress(UnreadableMove):
        if entry.written and entry.written.move:
            return entry.seat, read_move(audit.context.of_entry(n), state, entry.seat, entry.written.move)
    return entry.seat, entry.move


# The options


def _other_values(option: Option) -> list[str]:
    return [value for value in option.values[1:] if value not in option.house_rules]


def _printed_values(option: Option) -> list[str]:
    return [option.values[0], *_other_values(option)]


def _open_options(context: MatchContext) -> list[Option]:
    return [each for each in context.game.options if each.name in context.assumed and _other_values(each)]


class _Reading:
    """The record as judged with some options changed from their defaults.

    `ends_by` tells whether the record has no move below a line.
    """

    def __init__(
        self,
        changes: Mapping[str, str],
        judgement: Judgement,
        ends_by: Callable[[float], bool] = lambda line: False,
    ) -> None:
        assert judgement.audit is not None
        self._ends_by = ends_by
        self.changes, self.audit, self._judgement = changes, judgement.audit, judgement

    @cached_property
    def faults(self) -> dict[Finding, None]:
        """The findings that are about the play, in order."""
        findings = self._judgement.deduced().findings
        faults = (each for each in findings if each.verdict == "illegal" or each in self.audit.misfits)
        # A log's false events are false under its own header. A view may only be unable to see their cause.
        return dict.fromkeys(each for each in faults if each.rule != EVENTS or self.audit.context.is_view)

    @cached_property
    def certain(self) -> dict[Finding, None]:
        """Those of them that do not rest on stand-ins."""
        return dict.fromkeys(each for each in self.faults if _holds_in_any_box(self.audit, each))

    @cached_property
    def _by_line(self) -> dict[int, list[Finding]]:
        lines: dict[int, list[Finding]] = {}
        for each in self.faults:
            lines.setdefault(each.line, []).append(each)
        return lines

    def twins(self, fault: Finding) -> list[Finding]:
        """The same fault as this reading has it, perhaps under another rule."""
        return [
            each
            for each in self._by_line.get(fault.line, ())
            if part_of(each) == part_of(fault)
            and (each.player == fault.player or not (each.player and fault.player))
        ]

    def new_faults(self, default: "_Reading") -> list[Finding]:
        return [each for each in self.certain if not (each.excused or default.twins(each))]

    def faults_instead(self, fault: Finding, default: "_Reading") -> list[Finding]:
        """The new faults that count against this reading as a way to clear that one.

        A record may stop before a reveal that only this reading calls for. That must not accuse anybody.
        """
        new = self.new_faults(default)
        return new if fault.is_damage else [each for each in new if not self._is_where_the_notes_end(each)]

    def _is_where_the_notes_end(self, finding: Finding) -> bool:
        misfit = self.audit.misfits.get(finding)
        return misfit is not None and misfit.missing and self._ends_by(finding.line)

    def spares(self, fault: Finding, default: "_Reading") -> bool:
        """Whether this reading is free of that fault, without a certain one in its place or before it."""
        earlier = (each for each in self.faults_instead(fault, default) if _place(each) <= _place(fault))
        return not any(earlier) and not any(each in self.certain for each in self.twins(fault))

    def doubts_up_to(self, fault: Finding, default: "_Reading") -> bool:
        """Whether this reading has the fault too, or a new one before it, that rests on the stand-ins."""
        new = (each for each in self.faults if not default.twins(each) and _place(each) <= _place(fault))
        return any(each not in self.certain for each in (*self.twins(fault), *new))

    def goes_as(self, other: "_Reading", last_line: float) -> bool:
        """Whether the two have the same moves, events and faults up to that line."""
        if self._course(last_line) != other._course(last_line):
            return False
        context = self.audit.context
        if not (context.game.discloses or COMPONENTS in context.assumed):
            # The same events then have the same deduced faults, which spares deducing them.
            return True
        ours, theirs = (
            (_keys(each.faults, last_line), _keys(each.certain, last_line)) for each in (self, other)
        )
        return ours == theirs

    def _course(self, last_line: float) -> tuple[object, ...]:
        audit = self.audit
        entries = takewhile(lambda entry: audit.line_of(entry.n) <= last_line, audit.log.entries())
        return [(each.seat, each.move, each.events) for each in entries], _keys(audit.findings, last_line)


class _Readings:
    """Each combination of the open options under which the record goes differently. Raises OutOfSteps.

    Options are changed one at a time. If one makes no difference to a reading, it is tried again only after
    another has, and together with the others that made none. So an option about a board's bonuses is
    combined only with the side of the board that has any.
    """

    def __init__(self, default: _Reading, drafts: Drafts) -> None:
        self._default, self._drafts = default, drafts
        self._context = default.audit.context
        self._budget = Budget(STEPS)

    def __iter__(self) -> Iterator[_Reading]:
        first, audit = self._default, self._default.audit
        if audit.stood and audit.log.first_gap is not None:
            # In a reading, a `stand` needs no fault. That alone may fill the gaps otherwise.
            first = self._judged({}, inf)
        waiting, found = deque([first] if first.faults else []), set[frozenset[tuple[str, str]]]()
        while waiting:
            reading = waiting.popleft()
            ineffective: dict[str, str] = {}
            for change in self._changes(reading, ineffective):
                changes = {**reading.changes, **change}
                if (key := frozenset(changes.items())) in found:
                    continue
                with suppress(SetupError):
                    if (other := self._if_it_differs(reading, changes)) is None:
                        ineffective |= change
                        continue
                    found.add(key)
                    yield other
                    if other.faults:
                        waiting.append(other)

    def _changes(self, reading: _Reading, ineffective: Mapping[str, str]) -> Iterator[Mapping[str, str]]:
        for option in _open_options(self._context):
            if option.name not in reading.changes:
                yield from ({option.name: value} for value in _other_values(option))
        if len(ineffective) > 1:
            yield dict(ineffective)

    def _if_it_differs(self, reading: _Reading, changes: Mapping[str, str]) -> _Reading | None:
        """A change can help a reading only if it matters by the line at which that reading has failed."""
        failed_at = [*map(_place, reading.new_faults(self._default))]
        last_line = min(failed_at) if failed_at else max(map(_place, reading.faults))
        other = self._judged(changes, last_line)
        if other.goes_as(reading, last_line):
            return None
        return other if self._ends_by(last_line) else self._judged(changes, inf)

    def _judged(self, changes: Mapping[str, str], last_line: float) -> _Reading:
        def items() -> Iterator[Item]:
            return takewhile(lambda item: item.line <= last_line, tee(self._read)[1])

        drafts = replace(self._drafts.under(changes).with_items(items), any_stand=True)
        return _Reading(changes, examine_record(drafts, self._budget), self._ends_by)

    @cached_property
    def _read(self) -> Iterator[Item]:
        """The record is read once for all readings."""
        return tee(self._drafts.typed_items(), 1)[0]

    def _ends_by(self, line: float) -> bool:
        """It reads no further than it must, as a bad file may be huge below the line at which it stops."""
        return all(item.line <= line for item in tee(self._read)[1])


def _place(finding: Finding) -> float:
    """The line up to which a record must be judged to show it. A result is judged at the end."""
    return inf if finding.rule == RESULT else finding.proved_at or finding.line


def _keys(findings: Iterable[Finding], last_line: float) -> set[tuple[int, str]]:
    return {(each.line, each.rule) for each in findings if _place(each) <= last_line}
