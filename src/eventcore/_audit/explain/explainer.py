"""Explains an entry of a judged log, or a move that is tried in its place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal

from msgspec.structs import replace

from eventcore._audit.explain.parts import Explanation
from eventcore._audit.explain.readings import Readings
from eventcore._audit.explain.secrets import Secrets, consequence, may_be_made, rests_on_unseen
from eventcore._audit.notes import doubt_about, signer_of
from eventcore._base import limits
from eventcore._base.errors import UnreadableMove
from eventcore._base.text import visible
from eventcore._engine.chance import rehearse
from eventcore._engine.legality import move_refusal, seats_to_move, turn_refusal
from eventcore._engine.narration import narrate, rules_behind
from eventcore._engine.notation import as_spelt, read_move, write_move, write_offered
from eventcore._log.context import MatchContext
from eventcore._log.disclosures import narrowed_state
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._match import Match
from eventcore.game import Event, Move, is_open
from eventcore.game._rules import CLAIM, DRAW, EVENTS
from eventcore.game._unfollowed import follows_cards

# Faults of what came with a move, and not of the move itself.
_BESIDE_THE_MOVE = (CLAIM, DRAW, EVENTS)


class Explainer:
    """It reads the log once, so that explaining many entries in order costs no more than the game is long."""

    def __init__(self, log: Log, findings: Sequence[Finding], *, deducing: bool = True) -> None:
        """`findings` are those about the play. Without `deducing`, unseen hands are only counted."""
        self._log, self._deducing = log, deducing
        self.secrets, self._readings = Secrets(log, deducing=deducing), Readings(log)
        self._findings: defaultdict[int | None, list[Finding]] = defaultdict(list)
        for finding in findings:
            self._findings[finding.entry].append(finding)
        self._stops = sorted(each.entry for each in findings if not each.can_stand and each.entry is not None)
        self._gaps: list[int] = []
        self._rewinds: list[Entry] = []
        self._ruled_on: defaultdict[int | None, list[Entry]] = defaultdict(list)
        for entry in log.entries():
            if entry.assumed and entry.as_noted and entry.as_noted.move:
                self._gaps.append(entry.n)
            if ruling := entry.ruling:
                (self._rewinds if ruling.kind == "rewind" else self._ruled_on[ruling.entry]).append(entry)

    def entry(self, n: int) -> Explanation:
        log = self._log
        context, entry, before = log.context.of_entry(n), log.entry(n), log.at(n - 1)
        own, stopped = tuple(self._findings[n]), self.stopped_at(before)
        explanation = Explanation(
            at=n,
            kind="ruling" if entry.ruling else "move" if n else "set-up",
            verdict="unjudged" if not own and (entry.ruling or stopped is not None) else _verdict_on(own),
            text=narrate(context, entry),
            in_force=log.is_in_force(n),
            player=None if entry.seat is None else context.names[entry.seat],
            move=_text_of(context, entry),
            before=Match(before) if n else None,
            findings=own,
            consequences=tuple(
                replace(consequence(context, event), rule=rule)
                for event, rule in zip(entry.events, rules_behind(log, entry), strict=True)
            ),
            notes=tuple(self._notes(entry, stopped)),
            time=entry.time,
            by=entry.by,
            signed_by=signer_of(context, entry),
        )
        if entry.seat is not None and stopped is None and not entry.leaves:
            move = _move_of(before, entry)
            explanation = self._in_its_position(explanation, before, entry.seat, move, entry.events)
            explanation = replace(explanation, workings=(*explanation.workings, *_aftermath(log, entry, own)))
            if entry.assumed and explanation.verdict == "legal" and move:
                explanation = replace(explanation, verdict="consistent")
        elif not n and not own:
            explanation = replace(explanation, holdings=tuple(self.secrets.holdings(log.at(0))))
        counted = (line for each in own for line in each.workings)
        return _with_rules(replace(explanation, workings=(*explanation.workings, *counted)), context)

    def trial(self, before: Log, seat: int, move: Move, faults: tuple[Finding, ...]) -> Explanation:
        """Explains a move that was not made, as if it followed `before`."""
        context = before.context
        name, text = context.names[seat], write_move(context, move)
        explanation = Explanation(
            at=before.version + 1,
            kind="move",
            verdict=_verdict_on(faults),
            text=visible(f"{name} tries {text}."),
            tried=True,
            player=name,
            move=text,
            before=Match(before),
            findings=faults,
        )
        if not faults:
            run = rehearse(context, before.position.state, seat, move)
            explanation = replace(
                explanation,
                consequences=tuple(consequence(context, event) for event in run.events),
                notes=("What follows depends on chance or on a secret.",) if run.miss else (),
            )
        return _with_rules(self._in_its_position(explanation, before, seat, move, ()), context)

    def stopped_at(self, before: Log) -> int | None:
        """The earlier entry, still in force there, after which play could not go on."""
        return next(before.those_in_force(self._stops), before.position.halted)

    def _in_its_position(
        self, explanation: Explanation, before: Log, seat: int, move: Move | None, events: Sequence[Event]
    ) -> Explanation:
        """Adds all that follows from the position. The move is None if it cannot be seen or read."""
        context, state, game = before.context, before.position.state, before.context.game
        to_move, held = seats_to_move(context, before.position), tuple(self.secrets.holdings(before))
        known = state if self._deducing else narrowed_state(before)
        allowed = game.legal_moves(known, seat) if seat in to_move else ()
        others = (
            other
            for other in islice(allowed, limits.LISTED_MOVES)
            if is_open(other) or (other != move and may_be_made(before, seat, other, held))
        )
        explanation = replace(
            explanation, holdings=held, alternatives=tuple(write_offered(context, m) for m in others)
        )
        if len(allowed) > limits.LISTED_MOVES:
            note = (
                f"Of {len(allowed):,} possible moves, only the first {limits.LISTED_MOVES:,} were looked at."
            )
            explanation = replace(explanation, notes=(*explanation.notes, note))
        if move is None or not to_move:
            return explanation
        refusals = (
            turn_refusal(context, before.position, seat, move),
            move_refusal(context, state, seat, move),
        )
        broken = [each.rule for each in explanation.findings if each.rule not in _BESIDE_THE_MOVE]
        # The sums of a move that could not be played would read as support for it.
        playable = all(each.can_stand for each in explanation.findings if each.rule in broken)
        as_played = (broken and playable and game.as_if_due and game.as_if_due(state, seat, move)) or state
        counting = game.workings(as_played, seat, move, context.names) if game.workings and playable else ()
        if counting and next(before.those_in_force(self._gaps), None) is not None:
            counting = ("With the gaps filled as assumed:", *counting)
        is_legal = explanation.verdict == "legal"
        doubtful = is_legal and (rests_on_unseen(before, seat, move) or not follows_cards(state))
        return replace(
            explanation,
            verdict="consistent" if doubtful else explanation.verdict,
            facts={k: v for each in refusals if each and each.rule in broken for k, v in each.facts.items()},
            workings=tuple(map(visible, counting)),
            readings=tuple(self._readings.of(before, seat, move, events, broken)),
        )

    def _notes(self, entry: Entry, stopped: int | None) -> Iterator[str]:
        context, ruling = self._log.context, entry.ruling
        if stopped is not None and not ruling:
            yield f"It is not judged: {self.why_stopped(stopped)}."
        if context.keys and (doubt := doubt_about(context, entry)):
            yield f"Entry {entry.n}: {doubt}."
        if ruling and ruling.entry is not None:
            yield f"Entry {ruling.entry} is: {narrate(context, self._log.entry(ruling.entry))}"
            if ruling.kind == "stand":
                yield from (f"Its fault is: {f.message} ({f.rule})" for f in self._findings[ruling.entry])
            if ruling.kind == "rewind":
                yield "What came after it stays in the log, no longer in force. Cards are drawn afresh."
        if ruling and ruling.kind == "set":
            yield "It changes only these facts: it triggers nothing, and excuses no fault."
        if entry.assumed:
            yield "The notes have a gap here, and this is one way to fill it. `validate` lists the others."
        rewinds = (
            each for each in self._rewinds if each.ruling and (each.ruling.entry or 0) < entry.n < each.n
        )
        for later in sorted((*rewinds, *self._ruled_on[entry.n]), key=lambda each: each.n):
            yield f"At entry {later.n}, {narrate(context, later)}"

    def why_stopped(self, n: int) -> str:
        if _verdict_on(self._findings[n]) == "undecided":
            return f"entry {n} raises a question that is still open"
        return f"entry {n} has a fault that cannot stand"


def _verdict_on(findings: Sequence[Finding]) -> Literal["illegal", "undecided", "legal"]:
    """Of one entry, whatever a ruling has done with its faults."""
    verdicts = {each.verdict for each in findings}
    return "illegal" if "illegal" in verdicts else "undecided" if verdicts else "legal"


def _with_rules(explanation: Explanation, context: MatchContext) -> Explanation:
    """Adds the rules that were broken or, if none was, those that the consequences cite."""
    cited = (rule for each in explanation.findings for rule in (each.rule, each.because) if rule)
    broken = [context.game.rule(rule) for rule in cited]
    rules = [rule for rule in broken if rule] or [each.rule for each in explanation.consequences]
    return replace(explanation, rules=tuple(dict.fromkeys(rules)))


def _aftermath(log: Log, entry: Entry, findings: Sequence[Finding]) -> Iterator[str]:
    """What the game says has followed from the faults of a move that was played, and is still in force."""
    if entry.seat is None or entry.move is None or not log.is_in_force(entry.n):
        return
    if log.context.of_entry(entry.n) is not log.context:
        # The game's function would get states of two revisions.
        return
    before, last = log.at(entry.n - 1).position.state, log.position.state
    for rule, tell in log.context.game.aftermath.items():
        if any(each.rule == rule and each.can_stand and each.player for each in findings):
            yield from map(visible, tell(before, entry.seat, entry.move, last, log.context.names))


def _text_of(context: MatchContext, entry: Entry) -> str | None:
    if entry.leaves:
        return "leaves"
    return entry.written.move if entry.written else entry.move and write_move(context, entry.move)


def _move_of(before: Log, entry: Entry) -> Move | None:
    if entry.written and entry.written.move and entry.seat is not None:
        with suppress(UnreadableMove):
            move = as_spelt(before.context, entry.written.move)
            return read_move(before.context, before.position.state, entry.seat, move)
    return entry.move
