"""Walks through a game entry by entry, judges each, and builds its log."""

from array import array
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._audit.claims import claimed_pile, why_false
from eventcore._audit.consequences import Mismatch, confirm
from eventcore._audit.findings import Finding, unreadable
from eventcore._chance import run_seeded
from eventcore._errors import RulingError, UnreadableMove
from eventcore._judging import meanings, read_move, refuse_move, refuse_turn, write_move
from eventcore._log.entries import AnyEntry, Check, Claim, Entry, Ruling, Written, seal
from eventcore._log.fold import check_form, halted, shown
from eventcore._log.history import Log, Position
from eventcore._log.rulings import ruled
from eventcore._log.views import check_viewer
from eventcore._outcomes import Placed, follow, not_called_for
from eventcore.game import Event, Move, Refusal, Rule
from eventcore.game._messages import is_blank
from eventcore.game._rules import CLAIM, DRAW, EVENTS, SEEDED_DRAW, TURN_ORDER

_NOT_PLAYED = "The log keeps this as a move that could not be played, though the rules allow it."
_STOPS_UNSEEN = "Play stops here, for a fault at or before this move that this view cannot see."


class Noted(Struct):
    """The set-up, a move or a ruling as it was written down, with the line of each part.

    `cut_short` means that a line which could not be read follows, and may have held more outcomes.
    """

    line: int
    seat: int | None = None
    move: Move | str | None = None
    ruling: Ruling | None = None
    outcomes: list[Placed] = field(default_factory=list)
    claims: list[tuple[Claim, int]] = field(default_factory=list)
    cut_short: bool = False


class Origin(Struct, frozen=True):
    """Where the parts of a noted entry stand, and how much of it held if it could not be played.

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
        self.frame = log.frame
        self.findings: list[Finding] = []
        self.stopped = False
        self.unseen = False
        """Whether any secret was left blank."""
        self.stood: set[int] = set()
        self.origins: dict[int, Origin] = {}
        self._first = log.version + 1
        self._lines = array("L")
        self._faults: dict[int, list[Finding]] = {}
        self._doubtful: set[int] = set()

    def line_of(self, n: int) -> int:
        return self._lines[n - self._first]

    def stop(self, finding: Finding) -> None:
        self.findings.append(finding)
        self.stopped = True

    def hear_logged(self, line: int, entries: Sequence[AnyEntry]) -> None:
        """Judges entries of a log, on consecutive lines, whose numbers and hashes hold."""
        done = 0
        while done < len(entries) and not self.stopped:
            count = self._accept_honest(entries[done : done + self.log.room])
            if not count:
                self._hear_logged(line + done, entries[done])
                count = 1
            self._lines.extend(range(line + done, line + done + count))
            done += count
        self.log = self.log.packed()

    def hear_noted(self, noted: Noted) -> None:
        """Judges an entry of a typed record, and appends it to a log without a seed."""
        if self.stopped:
            self._check_notation(noted)
            return
        self._lines.append(noted.line)
        n, frame = self.log.version + 1, self.frame
        entry: AnyEntry = Entry(n=n, seat=noted.seat, ruling=noted.ruling, events=())
        position = self._rule(noted.line, noted.ruling) if noted.ruling else self.log.position
        origin = Origin(None, (), (), ())
        if not noted.ruling:
            origin, state = self._play_noted(noted)
            if state is None:
                text = write_move(frame, noted.move) if isinstance(noted.move, Move) else noted.move
                entry = replace(entry, written=Written(text, tuple(each for each, _ in noted.outcomes)))
                position = halted(position, n)
            else:
                entry = replace(entry, move=origin.move, events=origin.events)
                draws = position.draws + len(origin.outcome_lines)
                position = replace(position, state=state, draws=draws)
        if self.stopped and (noted.ruling or entry.written):
            return
        self.origins[n] = replace(origin, claim_lines=tuple(line for _, line in noted.claims))
        entry = replace(entry, claims=tuple(claim for claim, _ in noted.claims))
        self._append(seal(entry, frame.key, self.log.head), position, noted.claims)

    def _accept_honest(self, entries: Sequence[AnyEntry]) -> int:
        """The fast path: appends the leading entries that are plain, legal and as the seed gives them."""
        frame, position = self.frame, self.log.position
        stream, game, rulebook = frame.stream, frame.game, frame.rulebook
        if (
            stream is None
            or position.halted is not None
            or position.ending is not None
            or self.log.version < 0
        ):
            return 0
        state, draws, count = position.state, position.draws, 0
        to_move, check, decide = game.to_move, game.check, game.decide
        plans, vetted = rulebook.plans, rulebook.vetted
        seat: Any
        for entry in entries:
            seat, move = entry.seat, entry.move
            if move not in vetted or entry.claims or entry.ruling or entry.written:
                break
            if seat not in to_move(state) or check(state, seat, move) is not None:
                break
            after, events, drawn = run_seeded(plans, decide(state, seat, move), state, stream, draws)
            if events != entry.events:
                break
            state, draws, count = after, drawn, count + 1
        if count:
            self.log = self.log.add(tuple(entries[:count]), replace(position, state=state, draws=draws))
        return count

    def _hear_logged(self, line: int, entry: AnyEntry) -> None:
        position = self.log.position
        try:
            check_form(self.frame, entry)
            check_viewer(self.frame, entry)
            if entry.ruling:
                position = self._rule(line, entry.ruling)
            elif position.halted is not None:
                self._vet_unplayed(line, entry)
            elif entry.written:
                self._hear_written(line, entry, entry.written)
            else:
                if entry.seat is not None:
                    self._judge(line, entry.seat, entry.move)
                position = replace(position, state=self._confirm(line, entry))
        except _Halt:
            position = halted(position, entry.n)
            if not self.stopped:
                self._vet_unplayed(line, entry)
        except UnreadableMove as error:
            self.stop(unreadable(line, str(error), entry.n))
        if not self.stopped:
            draws = position.draws + self.frame.rulebook.count_draws(entry.events)
            self._append(entry, replace(position, draws=draws), [(claim, line) for claim in entry.claims])

    def _vet_unplayed(self, line: int, entry: AnyEntry) -> None:
        """Events that are kept but not applied are still told and viewed, so what they name must exist."""
        try:
            for event in entry.events:
                self.frame.rulebook.vet(event, blanks=self.frame.stream is None)
        except UnreadableMove as error:
            self.stop(unreadable(line, str(error), entry.n))

    def _confirm(self, line: int, entry: AnyEntry) -> Any:
        try:
            return confirm(self.frame, self.log.position, entry)
        except Mismatch as mismatch:
            if mismatch.rule is SEEDED_DRAW:
                self.stop(Finding(line, "tampered", SEEDED_DRAW.id, str(mismatch), entry.n))
            else:
                self._fault(line, mismatch.rule, str(mismatch))
            raise _Halt from None

    def _hear_written(self, line: int, entry: AnyEntry, written: Written) -> None:
        """Finds again why a move could not be played. A view may be unable to see why."""
        noted = Noted(line, entry.seat, written.move, outcomes=[(each, line) for each in written.outcomes])
        hidden = entry.seat is not None and written.move is None
        if hidden or self._play_noted(noted)[1] is not None:
            self._fault(line, EVENTS, _STOPS_UNSEEN if self.frame.is_view else _NOT_PLAYED)
        raise _Halt

    def _play_noted(self, noted: Noted) -> tuple[Origin, Any]:
        """What held of the move, and the state after it, or None if it could not be played."""
        position, move = self.log.position, None
        try:
            if position.halted is not None:
                self._check_notation(noted)
                raise _Halt
            if noted.seat is not None:
                move = self._judge(noted.line, noted.seat, noted.move)
        except UnreadableMove as error:
            self.stop(unreadable(noted.line, str(error), self.log.version + 1))
            return Origin(None, (), (), ()), None
        except _Halt:
            return Origin(None, (), (), ()), None
        trial = follow(self.frame, position.state, noted.seat, move, noted.outcomes)
        origin, miss = Origin(move, tuple(trial.events), tuple(trial.lines), (), noted.seat), trial.miss
        if miss and miss.impossible:
            self._fault(miss.line or noted.line, DRAW, str(miss))
        elif miss and noted.cut_short:
            self.stopped = True
        elif miss:
            self.stop(unreadable(miss.line or noted.line, str(miss), self.log.version + 1))
        else:
            for line, outcome in {line: outcome for outcome, line in reversed(trial.unused)}.items():
                self.stop(unreadable(line, not_called_for(self.frame, outcome), self.log.version + 1))
        self.origins[self.log.version + 1] = origin
        return origin, None if miss else trial.state

    def _judge(self, line: int, seat: int, written: Any) -> Move:
        """The move, if it is legal or its faults can stand. Raises _Halt or UnreadableMove."""
        frame, position = self.frame, self.log.position
        if refusal := refuse_turn(frame, position, seat):
            self._refused(
                line, seat, refusal, refusal.rule == TURN_ORDER and frame.game.out_of_turn_can_stand
            )
        move = read_move(frame, position.state, seat, written)
        if refusal := refuse_move(frame, position.state, seat, move):
            self._refused(line, seat, refusal, refusal.rule.can_stand)
        elif self.unseen and frame.game.discloses and any(frame.game.discloses(position.state, seat, move)):
            self._doubtful.add(self.log.version + 1)
        return move

    def _refused(self, line: int, seat: int, refusal: Refusal, can_stand: bool) -> None:
        player = self.frame.names[seat]
        self._fault(
            line, refusal.rule, refusal.message, player=player, allowed=refusal.allowed, can_stand=can_stand
        )
        if not can_stand:
            raise _Halt

    def _fault(self, line: int, rule: Rule, message: str, **details: Any) -> None:
        finding = Finding(line, "illegal", rule.id, message, self.log.version + 1, **details)
        self.findings.append(finding)
        self._faults.setdefault(self.log.version + 1, []).append(finding)

    def _check_notation(self, noted: Noted) -> None:
        """Where moves can no longer be judged, their typing slips are still worth listing."""
        if noted.seat is not None and isinstance(noted.move, str):
            try:
                meanings(self.frame, self.frame.rulebook.initial, noted.seat, noted.move)
            except UnreadableMove as error:
                self.stop(unreadable(noted.line, str(error)))

    def _rule(self, line: int, ruling: Ruling) -> Position:
        try:
            position = ruled(self.log, ruling)
            if ruling.kind == "stand" and ruling.entry is not None:
                # Counting cannot see every fault that deduction or the full log shows.
                n = ruling.entry
                if not (self.frame.is_view or n in self._doubtful or n < self._first):
                    check_stand(n, self._faults.get(n, ()))
                self.stood.add(n)
        except RulingError as error:
            self.stop(unreadable(line, str(error), self.log.version + 1))
            return self.log.position
        return position

    def _append(self, entry: AnyEntry, position: Position, claims: Sequence[tuple[Claim, int]]) -> None:
        if self.frame.stream is None and not self.unseen:
            self.unseen = any(map(is_blank, entry.events)) or (
                entry.move is not None and is_blank(entry.move)
            )
        for claim, line in claims:
            if position.halted is None:
                position = self._hear_claim(position, claim, line)
        if claims or entry.move is None or position.halted is not None:
            self.log = self.log.add_marked(entry, position)
        else:
            self.log = self.log.add((entry,), position)

    def _hear_claim(self, position: Position, claim: Claim, line: int) -> Position:
        n = self.log.version + 1
        if cause := why_false(self.frame, position.state, claim):
            self._fault(line, CLAIM, cause, can_stand=isinstance(claim, Check))
            return position if isinstance(claim, Check) else halted(position, n)
        if not isinstance(claim, Check):
            return replace(position, state=shown(position.state, claim))
        if self.unseen and claimed_pile(position.state, claim):
            self._doubtful.add(n)
        return position


def check_stand(n: int, faults: Sequence[Finding]) -> None:
    """Raises RulingError unless entry `n`, which has these faults, can be let stand."""
    if not faults:
        raise RulingError(f"Entry {n} has no fault to let stand.")
    for fault in faults:
        if not fault.can_stand:
            raise RulingError(f"The fault at entry {n} ({fault.rule}) cannot stand. Rewind to before it.")
