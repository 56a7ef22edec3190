"""Finds out which findings, and whether the result, rest on the way in which the gaps were filled.

Say that Blue's move is a gap. Red then walks back, which needs a pop, and Blue goes on from 6, which needs
a 6. The search assumes the pop, as it keeps the record legal for longer, and so finds fault with Blue. But
with the 6 the fault is Red's. So every way is followed here, past any fault that can stand.

Many ways lead to the same table, and differ only in which cards are left: a 3 and a refill3, say. The first
of them is followed as it is. One more stands for all the rest, and is followed *blind*, as if any pile might
hold any card. Only if a blind way clears a move must the rest be followed one by one.
"""

from collections.abc import Iterator, Sequence
from math import inf

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._play.judge import seats_to_move
from eventcore._records.drafts import DraftEntry
from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.gaps.faults import MOVE, Faults, deduced_faults, part_of, take_way, with_deduction
from eventcore._validation.gaps.rounds import Rounds
from eventcore._validation.gaps.ways import Way, Ways
from eventcore._validation.judgement import Doubt, Doubts, Judgement
from eventcore._validation.referee import Checkpoint, Referee
from eventcore.game._unfollowed import follows_cards, losing_track

_Kind = tuple[int, str | None, int]


class _Question(Struct):
    """A finding, the draft by which it shows, and what other ways make of it."""

    finding: Finding
    draft: DraftEntry
    earlier: int
    """How many findings of its kind come before it."""
    suspects: set[int] = field(default_factory=set)
    blind_suspects: set[int] = field(default_factory=set)
    worded_otherwise: bool = False

    @property
    def is_open(self) -> bool:
        """Whether a blind way has found a suspect that no real one has."""
        return not self.blind_suspects <= self.suspects


class Doubter:
    def __init__(self, context: MatchContext, drafts: Sequence[DraftEntry], steps: int) -> None:
        self._context, self._drafts, self._steps = context, drafts, steps
        self._ways = Ways(context, Budget(steps), passes_omitted=context.passes_omitted)
        self._rounds = Rounds(context, drafts, self._ways)
        rewinds = (at for at, each in enumerate(drafts) if each.ruling and each.ruling.kind == "rewind")
        self._last_rewind = max(rewinds, default=0)

    def doubts(self, assumed: Sequence[Way], first_choice: int) -> Doubts:
        """A doubt for each finding that the assumed ways have after the first choice between ways."""
        referee, faults = self._referee(), Faults()
        for place, way in enumerate(assumed):
            faults |= take_way(referee, way, place, Budget(self._steps))
        faults |= deduced_faults(referee, self._drafts[: len(assumed)], Budget(self._steps))
        kinds = [_kind(each) for each in faults.values()]
        questions = [
            _Question(
                each, assumed[fault.place].written or self._drafts[fault.place], kinds[:at].count(kinds[at])
            )
            for at, (fault, each) in enumerate(faults.items())
            if each.verdict == "illegal" and (fault.place, fault.part) > (first_choice, MOVE)
        ]
        self._ask_all(questions, set(kinds), merging=True)
        self._ask_all([each for each in questions if each.is_open], set(kinds), merging=False)
        doubts: Doubts = {}
        for each in sorted(questions, key=lambda each: each.finding.line):
            doubt = Doubt(tuple(sorted(each.suspects)), each.worded_otherwise)
            doubts.setdefault((each.finding.entry, each.finding.rule), []).append(doubt)
        return doubts

    def results_differ(self, assumed: Sequence[Way]) -> bool:
        """Whether the assumed ways end the game, and others with no more faults may not end it so."""
        referee = self._referee()
        for place, way in enumerate(assumed):
            take_way(referee, way, place, Budget(self._steps))
        if (result := _result(referee.log)) is None:
            return False
        faults = len(with_deduction(referee, Budget(self._steps)))

        def another_result(*, merging: bool) -> Iterator[bool]:
            """For each filling that ends otherwise, whether it is blind."""
            for place, _, other, blind in self._walk(inf, merging=merging, most_faults=faults):
                ends_otherwise = place == len(assumed) - 1 and _result(other.log) != result
                is_played = not other.stopped and other.log.position.halted is None
                if ends_otherwise and is_played:
                    findings = other.findings if blind else with_deduction(other, self._ways.budget)
                    if len(findings) <= faults:
                        yield blind

        try:
            blind = next(another_result(merging=True), None)
            return blind is not None and (not blind or next(another_result(merging=False), None) is not None)
        except OutOfSteps:
            return True

    def _referee(self) -> Referee:
        return Referee(Log.begin(self._context), any_stand=True, alternatives=False)

    def _ask_all(self, questions: Sequence[_Question], assumed: set[_Kind], *, merging: bool) -> None:
        """Puts the questions to every filling. If the steps run out first, none of them names a player."""
        if not questions:
            return
        try:
            last_line = max(each.draft.line for each in questions)
            for _, draft, other, blind in self._walk(last_line, merging=merging):
                for question in questions:
                    if question.draft is draft:
                        self._ask(question, other, assumed, blind=blind)
        except OutOfSteps:
            for question in questions:
                question.suspects.add(question.finding.line)

    def _walk(
        self, last_line: float, *, merging: bool, most_faults: float = inf
    ) -> Iterator[tuple[int, DraftEntry, Referee, bool]]:
        """Under every filling: each place up to that line, its draft, the referee after it, and if blind."""
        referee, drafts, met = self._referee(), self._drafts, set[object]()
        waiting: list[tuple[int, Checkpoint, Way, bool]] = []
        place, blind = 0, False
        while True:
            position = referee.log.position
            goes_on = not referee.stopped and (position.halted is None or place <= self._last_rewind)
            goes_on = goes_on and len(referee.findings) <= most_faults
            goes_on = goes_on and place < len(drafts) and drafts[place].line <= last_line
            # Before a rewind, more than the table decides how play goes on.
            if goes_on and place > self._last_rewind and (merging or not follows_cards(position.state)):
                table = losing_track(position.state, remember=False)
                spent = len(referee.findings) if most_faults < inf else None
                if not blind and not _is_new(met, (place, table, spent, "real")):
                    # Where cards are not followed, the two ways do not even differ in those.
                    goes_on, blind = follows_cards(position.state), True
                    position = replace(position, state=table)
                    referee.log = replace(referee.log, position=position)
                goes_on = goes_on and (not blind or _is_new(met, (place, table, spent, "blind")))
            if goes_on:
                ways = self._rounds.to_read(position, place)
                waiting += ((place, referee.checkpoint(), way, blind) for way in reversed(ways))
            if not waiting:
                return
            place, checkpoint, way, blind = waiting.pop()
            referee.back_to(checkpoint)
            take_way(referee, way, place, self._ways.budget)
            yield place, way.written or drafts[place], referee, blind
            place += 1

    def _ask(self, question: _Question, other: Referee, assumed: set[_Kind], *, blind: bool) -> None:
        """Notes whether another filling has the fault too, and if not, where it goes wrong instead."""
        finding = question.finding
        if not (twins := _twins(question, other.findings)):
            findings = Judgement.of(other).findings if blind else with_deduction(other, self._ways.budget)
            twins = _twins(question, findings)
            # A move is cleared only if all of it was judged.
            judged = (finding.proved_at or finding.line, max(part_of(finding), MOVE))
            halts = ((each.line, part_of(each)) for each in findings if not (each.can_stand or each.excused))
            if not twins and all(halt > judged for halt in halts):
                instead = [each.line for each in findings if _kind(each) not in assumed]
                (question.blind_suspects if blind else question.suspects).update([finding.line, *instead[:1]])
        question.worded_otherwise |= twins[0].message != finding.message if twins else not blind


def _result(log: Log) -> tuple[object, ...] | None:
    """The winners and any scores, if the game is over."""
    game, position = log.context.game, log.position
    if position.ending is not None or seats_to_move(log.context, position):
        return position.ending
    seats = range(log.context.variant.seats)
    return game.winners(position.state), game.scoring and [
        game.scoring.score(position.state, s) for s in seats
    ]


def _is_new(met: set[object], key: object) -> bool:
    """Adds the key to those that were met. One that cannot be hashed, as a game's state may be, is new."""
    known = len(met)
    try:
        met.add(key)
    except TypeError:
        return True
    return len(met) > known


def _kind(finding: Finding) -> _Kind:
    """What a finding shares with its twin under another filling, where it may be of another rule."""
    return finding.line, finding.player, part_of(finding)


def _twins(question: _Question, findings: Sequence[Finding]) -> list[Finding]:
    return [each for each in findings if _kind(each) == _kind(question.finding)][question.earlier :]
