"""The referee: keeps a game's log and its findings while it is judged entry by entry.

`logged.py` puts the entries of a log before it, and `drafted.py` those of a typed record.
"""

from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import RulingError, UnreadableMove
from eventcore._base.text import quote
from eventcore._log.context import MatchContext
from eventcore._log.entries import AsNoted, Check, Claim, Entry, Ruling
from eventcore._log.findings import Finding, unreadable
from eventcore._log.history import Log, Position
from eventcore._log.replay import halted, shown
from eventcore._log.rulings import ruled
from eventcore._play.judge import allowed_instead, can_stand, judge, leaving_fault
from eventcore._play.misdraws import Misdraw
from eventcore._play.notation import write_move
from eventcore._validation.claims import claimed_pile, why_false
from eventcore.game import Event, Move, Refusal, Rule
from eventcore.game._messages import is_blank
from eventcore.game._rules import CLAIM, DRAW, GAME_OVER, LEAVING, TURN_ORDER


class Origin(Struct, frozen=True):
    """Where the parts of a draft stand, and how much of it held if it could not be played.

    `outcome_lines` has an item for each chance event: its line, or None if nothing was written.
    """

    move: Move | None
    events: tuple[Event, ...]
    outcome_lines: tuple[int | None, ...]
    claim_lines: tuple[int, ...]
    seat: int | None = None
    text: str | None = None
    """The move as it was typed."""
    shown_at: Mapping[int, int] = {}
    """For the index of an event that shows a secret, the line that tells it."""


class Halt(Exception):
    """The entry has a fault that cannot stand."""


class Checkpoint(Struct, frozen=True):
    """How far a referee had come."""

    log: Log
    findings: int
    unseen: bool
    stood: frozenset[int]
    doubt_from: int | None


class Referee:
    """After a fault that cannot stand, entries are kept but not judged, until a rewind takes it back.

    After a line that is unreadable or tampered with, it is `stopped` for good.
    """

    def __init__(self, log: Log, *, any_stand: bool = False, alternatives: bool = True) -> None:
        """With `any_stand`, a `stand` needs no fault: it was ruled under other options.

        Without `alternatives`, findings do not list the moves that were allowed instead, which saves time.
        """
        self._alternatives = alternatives
        self.log = log
        self.context = log.context
        self.findings: list[Finding] = []
        self.stopped = False
        self.unseen = False
        """Whether any secret was left blank."""
        self.stood = frozenset[int]()
        self.origins: dict[int, Origin] = {}
        self.lines = array("L")
        """The line of each entry that it was given."""
        self.misfits: dict[Finding, str] = {}
        """The findings at which it stopped as an outcome is missing or not called for, each with its cause
        and no advice. They are unreadable lines, but under other options they might not be."""
        self.first_gap: int | None = None
        """The first entry whose move or reveal is only assumed."""
        self.idle_stand: tuple[Finding, int] | None = None
        """The finding at which it stopped for a `stand` on an entry without a fault, and that entry."""
        self._first = log.version + 1
        self._faults: dict[int, list[Finding]] = {}
        # Counting cannot see every fault that deduction or the full log shows. It may miss one at these
        # entries, and at all from that one on.
        self._doubtful: set[int] = set()
        self._doubt_from = 0 if any_stand or log.context.is_view else None

    @property
    def next_entry(self) -> int:
        return self.log.version + 1

    def line_of(self, n: int) -> int:
        return self.lines[n - self._first]

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.log, len(self.findings), self.unseen, self.stood, self._doubt_from)

    def back_to(self, checkpoint: Checkpoint) -> None:
        """Forgets all since a checkpoint that was taken before it stopped."""
        for n in range(checkpoint.log.version + 1, self.next_entry + 1):
            self.origins.pop(n, None)
            self._faults.pop(n, None)
            self._doubtful.discard(n)
        self.log, self.unseen, self.stood = checkpoint.log, checkpoint.unseen, checkpoint.stood
        self._doubt_from, self.stopped = checkpoint.doubt_from, False
        self.misfits, self.idle_stand = {}, None
        if self.first_gap is not None and self.first_gap >= self.next_entry:
            self.first_gap = None
        del self.findings[checkpoint.findings :], self.lines[self.next_entry - self._first :]

    def stop(self, finding: Finding) -> None:
        self.findings.append(finding)
        self.stopped = True

    def fault(self, line: int, rule: Rule, message: str, **details: Any) -> None:
        """Finds the next entry illegal."""
        finding = Finding(line, "illegal", rule.id, message, self.next_entry, **details)
        self.findings.append(finding)
        self._faults.setdefault(self.next_entry, []).append(finding)

    def judge_move(
        self,
        line: int,
        seat: int,
        given: Any,
        as_noted: AsNoted | None,
        hint: Callable[[Refusal], str] | None = None,
    ) -> Move:
        """The move, if it is legal or its faults can stand. Raises Halt or UnreadableMove."""
        context, position = self.context, self.log.position
        faults: list[Refusal] = []

        def on_fault(refusal: Refusal) -> None:
            faults.append(refusal)
            parts = (_of_a_gap(context, refusal, given, as_noted), refusal.message, hint and hint(refusal))
            self._refuse(line, seat, replace(refusal, message=" ".join(filter(None, parts))))

        move, discloses = judge(context, position, seat, given, on_fault), context.game.discloses
        legal_in_itself = all(fault.rule == TURN_ORDER for fault in faults)
        told = legal_in_itself and self.unseen and discloses and any(discloses(position.state, seat, move))
        if told and self._doubt_from is None:
            self._doubt_from = self.next_entry
        return move

    def judge_leaving(self, line: int, seat: int) -> None:
        """Raises Halt, or UnreadableMove where the game's rules do not say how play goes on."""
        if refusal := leaving_fault(self.context, self.log.position, seat):
            if refusal.rule == LEAVING:
                raise UnreadableMove(refusal.message)
            self._refuse(line, seat, refusal)

    def judge_misdraw(self, misdraw: Misdraw) -> None:
        self.fault(
            misdraw.line, DRAW, misdraw.message, player=self.context.names[misdraw.seat], can_stand=True
        )

    def judge_ruling(self, line: int, ruling: Ruling) -> Position:
        """The position after it. One that makes no sense stops the referee."""
        try:
            position = ruled(self.log, ruling)
        except RulingError as error:
            self.stop(unreadable(line, str(error), self.next_entry))
            return self.log.position
        if ruling.kind == "stand" and ruling.entry is not None:
            self._let_stand(line, ruling.entry)
        return position

    def append(self, entry: Entry, position: Position, claims: Sequence[tuple[Claim, int]]) -> None:
        """Adds an entry that leads to that position, and judges its claims, each at its line."""
        if self.context.stream is None and not self.unseen:
            self.unseen = any(map(is_blank, entry.events)) or (
                entry.move is not None and is_blank(entry.move)
            )
        if self.first_gap is None and entry.assumed and not self.context.is_omitted_pass(entry):
            self.first_gap = entry.n
        if entry.leaves and entry.seat is not None and position.halted is None:
            position = position.without(entry.seat, self.context.variant.players)
        for claim, line in claims:
            if position.halted is None:
                position = self._judge_claim(position, claim, line)
        if claims or entry.move is None or entry.as_noted or position.halted is not None:
            self.log = self.log.add_marked(entry, position)
            self.context = self.log.context
        else:
            self.log = self.log.add((entry,), position)

    def _refuse(self, line: int, seat: int, refusal: Refusal) -> None:
        context, stands = self.context, can_stand(self.context.game, refusal)
        self.fault(
            line,
            refusal.rule,
            refusal.message,
            player=context.names[seat],
            allowed=allowed_instead(context, self.log.position, seat, refusal) if self._alternatives else (),
            can_stand=stands,
            because=refusal.because and refusal.because.id,
        )
        if not stands:
            raise Halt

    def _let_stand(self, line: int, n: int) -> None:
        in_doubt = (
            n in self._doubtful or n < self._first or (self._doubt_from is not None and n >= self._doubt_from)
        )
        if in_doubt or not (cause := why_not_stand(n, self._faults.get(n, ()))):
            self.stood |= {n}
            return
        self.stop(unreadable(line, cause, self.next_entry))
        if n not in self._faults:
            self.idle_stand = (self.findings[-1], n)

    def _judge_claim(self, position: Position, claim: Claim, line: int) -> Position:
        n = self.next_entry
        if cause := why_false(self.context, position.state, claim):
            self.fault(line, CLAIM, cause, can_stand=isinstance(claim, Check))
            return position if isinstance(claim, Check) else halted(position, n)
        if not isinstance(claim, Check):
            return replace(position, state=shown(position.state, claim))
        if self.unseen and claimed_pile(position.state, claim):
            self._doubtful.add(n)
        return position


def _of_a_gap(context: MatchContext, refusal: Refusal, move: Any, as_noted: AsNoted | None) -> str:
    """What must be said before a refusal of a move that was only assumed."""
    if not (as_noted and as_noted.assumed and as_noted.move) or refusal.rule in (TURN_ORDER, GAME_OVER):
        return ""
    text = move if isinstance(move, str) else write_move(context, move)
    return f"No move that fits {quote(as_noted.move)} is legal here. To take one, {quote(text)}:"


def why_not_stand(n: int, faults: Sequence[Finding]) -> str | None:
    """Why entry `n`, which has these faults, cannot be let stand, if it cannot."""
    if not faults:
        return f"Entry {n} has no fault to let stand."
    if stop := next((fault for fault in faults if not fault.can_stand), None):
        return f"The fault at entry {n} ({stop.rule}) cannot stand. Rewind to before it."
    return None
