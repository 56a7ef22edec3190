"""Walks through a game entry by entry, judges each, and builds its log."""

from array import array
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import RulingError, UnreadableMove
from eventcore._log.entries import Check, Claim, Entry, Ruling, Written, seal
from eventcore._log.findings import Finding, unreadable
from eventcore._log.history import Log, Position
from eventcore._log.kinds import check_form
from eventcore._log.replay import halted, shown
from eventcore._log.rulings import ruled
from eventcore._log.views import check_viewer
from eventcore._play.judge import allowed_instead, can_stand, judge
from eventcore._play.notation import meanings, write_move
from eventcore._play.outcomes import Placed, follow, not_called_for
from eventcore._records.drafts import DraftEntry
from eventcore._validation.claims import claimed_pile, why_false
from eventcore._validation.consequences import Mismatch, confirm
from eventcore._validation.honest import accept_honest
from eventcore.game import Event, Move, Refusal, Rule
from eventcore.game._messages import is_blank
from eventcore.game._rules import CLAIM, DRAW, EVENTS, SEEDED_DRAW, TURN_ORDER

_NOT_PLAYED = "The log keeps this as a move that could not be played, though the rules allow it."
_STOPS_UNSEEN = "Play stops here, for a fault at or before this move that this view cannot see."


class Origin(Struct, frozen=True):
    """Where the parts of a draft stand, and how much of it held if it could not be played.

    `outcome_lines` has an item for each chance event: its line, or None if nothing was written.
    """

    move: Move | None
    events: tuple[Event, ...]
    outcome_lines: tuple[int | None, ...]
    claim_lines: tuple[int, ...]
    seat: int | None = None


class _Halt(Exception):
    """The entry has a fault that cannot stand."""


class Referee:
    """After a fault that cannot stand, entries are kept but not judged, until a rewind takes it back.

    After a line that is unreadable or tampered with, it is `stopped` for good.
    """

    def __init__(self, log: Log) -> None:
        self.log = log
        self.context = log.context
        self.findings: list[Finding] = []
        self.stopped = False
        self.unseen = False
        """Whether any secret was left blank."""
        self.stood: set[int] = set()
        self.origins: dict[int, Origin] = {}
        self.missing_outcome: tuple[Finding, str] | None = None
        """The finding at which it stopped for want of an outcome, and its cause without the advice."""
        self.idle_stand: tuple[Finding, int] | None = None
        """The finding at which it stopped for a `stand` on an entry without a fault, and that entry."""
        self._first = log.version + 1
        self._lines = array("L")
        self._faults: dict[int, list[Finding]] = {}
        self._doubtful: set[int] = set()

    def line_of(self, n: int) -> int:
        return self._lines[n - self._first]

    def stop(self, finding: Finding) -> None:
        self.findings.append(finding)
        self.stopped = True

    def add_entries(self, line: int, entries: Sequence[Entry]) -> None:
        """Judges entries of a log, on consecutive lines, whose numbers and hashes hold."""
        done = 0
        while done < len(entries) and not self.stopped:
            before = self.log
            self.log = accept_honest(before, entries[done : done + before.room])
            if not (count := self.log.version - before.version):
                self._add_entry(line + done, entries[done])
                count = 1
            self._lines.extend(range(line + done, line + done + count))
            done += count
        self.log = self.log.packed()

    def add_draft(self, draft: DraftEntry) -> None:
        """Judges an entry of a typed record, and appends it to a log without a seed."""
        if self.stopped:
            self._check_notation(draft)
            return
        self._lines.append(draft.line)
        n, context = self.log.version + 1, self.context
        entry: Entry = Entry(n=n, seat=draft.seat, ruling=draft.ruling, events=())
        position = self._rule(draft.line, draft.ruling) if draft.ruling else self.log.position
        origin = Origin(None, (), (), ())
        if not draft.ruling:
            origin, state = self._play_draft(draft)
            if state is None:
                text = write_move(context, draft.move) if isinstance(draft.move, Move) else draft.move
                entry = replace(entry, written=Written(text, tuple(each.outcome for each in draft.outcomes)))
                position = halted(position, n)
            else:
                entry = replace(entry, move=origin.move, events=origin.events)
                draws = position.draws + len(origin.outcome_lines)
                position = replace(position, state=state, draws=draws)
        if self.stopped and (draft.ruling or entry.written):
            return
        self.origins[n] = replace(origin, claim_lines=tuple(line for _, line in draft.claims))
        entry = replace(entry, claims=tuple(claim for claim, _ in draft.claims))
        self._append(seal(entry, context.key, self.log.head), position, draft.claims)

    def _add_entry(self, line: int, entry: Entry) -> None:
        position = self.log.position
        try:
            check_form(self.context, entry)
            check_viewer(self.context, entry)
            if entry.ruling:
                position = self._rule(line, entry.ruling)
            elif position.halted is not None:
                self._check_unplayed(line, entry)
            elif entry.written:
                self._judge_unplayed(line, entry, entry.written)
            else:
                if entry.seat is not None:
                    self._judge(line, entry.seat, entry.move)
                position = replace(position, state=self._confirm(line, entry))
        except _Halt:
            position = halted(position, entry.n)
            if not self.stopped:
                self._check_unplayed(line, entry)
        except UnreadableMove as error:
            self.stop(unreadable(line, str(error), entry.n))
        if not self.stopped:
            draws = position.draws + self.context.variant.count_draws(entry.events)
            self._append(entry, replace(position, draws=draws), [(claim, line) for claim in entry.claims])

    def _check_unplayed(self, line: int, entry: Entry) -> None:
        """Events that are kept but not applied are still told and viewed, so what they name must exist."""
        try:
            for event in entry.events:
                self.context.variant.well_formed(event, blanks=self.context.stream is None)
        except UnreadableMove as error:
            self.stop(unreadable(line, str(error), entry.n))

    def _confirm(self, line: int, entry: Entry) -> Any:
        try:
            return confirm(self.context, self.log.position, entry)
        except Mismatch as mismatch:
            if mismatch.rule is SEEDED_DRAW:
                self.stop(Finding(line, "tampered", SEEDED_DRAW.id, str(mismatch), entry.n))
            else:
                self._fault(line, mismatch.rule, str(mismatch))
            raise _Halt from None

    def _judge_unplayed(self, line: int, entry: Entry, written: Written) -> None:
        """Finds again why a move could not be played. A view may be unable to see why."""
        draft = DraftEntry(
            line, entry.seat, written.move, outcomes=[Placed(each, line) for each in written.outcomes]
        )
        hidden = entry.seat is not None and written.move is None
        if hidden or self._play_draft(draft)[1] is not None:
            self._fault(line, EVENTS, _STOPS_UNSEEN if self.context.is_view else _NOT_PLAYED)
        raise _Halt

    def _play_draft(self, draft: DraftEntry) -> tuple[Origin, Any]:
        """What held of the move, and the state after it, or None if it could not be played."""
        position, move = self.log.position, None
        try:
            if position.halted is not None:
                self._check_notation(draft)
                raise _Halt
            if draft.seat is not None:
                move = self._judge(draft.line, draft.seat, draft.move)
        except UnreadableMove as error:
            self.stop(unreadable(draft.line, str(error), self.log.version + 1))
            return Origin(None, (), (), ()), None
        except _Halt:
            return Origin(None, (), (), ()), None
        trial = follow(self.context, position.state, draft.seat, move, draft.outcomes)
        origin, miss = Origin(move, tuple(trial.events), tuple(trial.lines), (), draft.seat), trial.miss
        if miss and miss.impossible:
            self._fault(miss.line or draft.line, DRAW, str(miss))
        elif miss and draft.cut_short:
            self.stopped = True
        elif miss:
            self.stop(unreadable(miss.line or draft.line, str(miss), self.log.version + 1))
            self.missing_outcome = (self.findings[-1], miss.cause)
        else:
            for line, outcome in {each.line: each.outcome for each in reversed(trial.unused)}.items():
                self.stop(unreadable(line, not_called_for(self.context, outcome), self.log.version + 1))
        self.origins[self.log.version + 1] = origin
        return origin, None if miss else trial.state

    def _judge(self, line: int, seat: int, given: Any) -> Move:
        """The move, if it is legal or its faults can stand. Raises _Halt or UnreadableMove."""
        context, position, n = self.context, self.log.position, self.log.version + 1
        faults: list[Refusal] = []

        def on_fault(refusal: Refusal) -> None:
            faults.append(refusal)
            stands, player = can_stand(context.game, refusal), context.names[seat]
            allowed = allowed_instead(context, position, seat, refusal)
            self._fault(line, refusal.rule, refusal.message, player=player, allowed=allowed, can_stand=stands)
            if not stands:
                raise _Halt

        move, discloses = judge(context, position, seat, given, on_fault), context.game.discloses
        legal_in_itself = all(fault.rule == TURN_ORDER for fault in faults)
        if legal_in_itself and self.unseen and discloses and any(discloses(position.state, seat, move)):
            self._doubtful.add(n)
        return move

    def _fault(self, line: int, rule: Rule, message: str, **details: Any) -> None:
        finding = Finding(line, "illegal", rule.id, message, self.log.version + 1, **details)
        self.findings.append(finding)
        self._faults.setdefault(self.log.version + 1, []).append(finding)

    def _check_notation(self, draft: DraftEntry) -> None:
        """Where moves can no longer be judged, their typing slips are still worth listing."""
        if draft.seat is not None and isinstance(draft.move, str):
            try:
                meanings(self.context, self.context.variant.initial, draft.seat, draft.move)
            except UnreadableMove as error:
                self.stop(unreadable(draft.line, str(error)))

    def _rule(self, line: int, ruling: Ruling) -> Position:
        try:
            position = ruled(self.log, ruling)
        except RulingError as error:
            self.stop(unreadable(line, str(error), self.log.version + 1))
            return self.log.position
        if ruling.kind == "stand" and ruling.entry is not None:
            self._let_stand(line, ruling.entry)
        return position

    def _let_stand(self, line: int, n: int) -> None:
        # Counting cannot see every fault that deduction or the full log shows.
        may_be_hidden = self.context.is_view or n in self._doubtful or n < self._first
        if may_be_hidden or not (cause := why_not_stand(n, self._faults.get(n, ()))):
            self.stood.add(n)
            return
        self.stop(unreadable(line, cause, self.log.version + 1))
        if n not in self._faults:
            self.idle_stand = (self.findings[-1], n)

    def _append(self, entry: Entry, position: Position, claims: Sequence[tuple[Claim, int]]) -> None:
        if self.context.stream is None and not self.unseen:
            self.unseen = any(map(is_blank, entry.events)) or (
                entry.move is not None and is_blank(entry.move)
            )
        for claim, line in claims:
            if position.halted is None:
                position = self._judge_claim(position, claim, line)
        if claims or entry.move is None or position.halted is not None:
            self.log = self.log.add_marked(entry, position)
        else:
            self.log = self.log.add((entry,), position)

    def _judge_claim(self, position: Position, claim: Claim, line: int) -> Position:
        n = self.log.version + 1
        if cause := why_false(self.context, position.state, claim):
            self._fault(line, CLAIM, cause, can_stand=isinstance(claim, Check))
            return position if isinstance(claim, Check) else halted(position, n)
        if not isinstance(claim, Check):
            return replace(position, state=shown(position.state, claim))
        if self.unseen and claimed_pile(position.state, claim):
            self._doubtful.add(n)
        return position


def why_not_stand(n: int, faults: Sequence[Finding]) -> str | None:
    """Why entry `n`, which has these faults, cannot be let stand, if it cannot."""
    if not faults:
        return f"Entry {n} has no fault to let stand."
    if stop := next((fault for fault in faults if not fault.can_stand), None):
        return f"The fault at entry {n} ({stop.rule}) cannot stand. Rewind to before it."
    return None
