"""Walks through the game, and explains each piece of the notes by a move or as a true remark.

Several walks are kept side by side, as a later piece may show which of two moves an earlier one was. Only
when none of them can explain a piece is it written as it was played, or else left as `??`.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import UsageError
from eventcore._base.text import visible
from eventcore._engine.drafts import Draft, Said
from eventcore._engine.noted import from_notes
from eventcore._engine.said import Turn, facts_of, true_fact
from eventcore._engine.step import step
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._log.context import MatchContext
from eventcore._log.entries import Ruling
from eventcore._log.history import Log
from eventcore._records.parsed import Played
from eventcore._records.text import UNPLACED
from eventcore._records.word_list import DRAWS
from eventcore._records.writer import escape, seat_labels
from eventcore.game._messages import tag_of
from eventcore.transcripts._moves import Attempt, Moves, Reading, likeliest
from eventcore.transcripts._pieces import Block, Piece

STEPS = 50_000
"""The budget of a transcript, past which the rest is left as `??`. A step is one move that is tried."""
_WALKS = 12
_PASSES = 16
# A card that the game turns up is looked for in so many of the coming blocks.
_AHEAD = 12


class Walk(Struct, frozen=True):
    """One way to read the notes so far."""

    log: Log
    turn: Turn | None
    """The last move, of which a remark is said. It is None once a pass has been assumed after it."""
    lines: tuple[str, ...] = ()
    pending: tuple[Piece, ...] = ()
    """The pieces of this block that are still to be placed, after what is left of earlier ones."""
    taken: tuple[Piece, ...] = ()
    """Coming pieces whose cards have been turned up already."""
    omits_passes: bool = False
    doubts: int = 0
    """How often it took for a remark what is likelier a move, as `Red 1 point` is."""
    is_move_implied: bool = False
    has_an_odd_fault: bool = False
    """Whether it has a false remark, or a move of a kind that was not due from that player."""
    is_lost: bool = False
    """Whether a piece was left as `??`, so that the position is not known."""

    @property
    def heads(self) -> list[Piece]:
        """The first piece of each seat that is still to be placed."""
        first = {piece.seat: piece for piece in reversed(self.pending)}
        return [piece for piece in self.pending if first[piece.seat] is piece]

    def without(self, piece: Piece, claims: int | None = None) -> "Walk":
        """The walk once the piece is placed, or so many of its claims. It may be of a coming block."""
        said = piece.said[claims:] if claims is not None else ()
        rest = [replace(piece, said=said, names=(), is_begun=True)] if said else []
        if piece not in self.pending:
            return replace(self, pending=(*self.pending, *rest), taken=(*self.taken[-_AHEAD:], piece))
        at = self.pending.index(piece)
        return replace(self, pending=(*self.pending[:at], *rest, *self.pending[at + 1 :]))

    def telling(self, piece: Piece, *statements: str) -> "Walk":
        """The walk with those lines, and the piece's words as a remark. An exact line is kept as it is."""
        if piece.exact is not None:
            return self if piece.is_begun else self.with_lines([piece.words])
        first = "  ".join(filter(None, (*statements[:1], piece.words and f"# {visible(piece.words)}")))
        return self.with_lines([first, *statements[1:]])

    def leaving(self, piece: Piece) -> "Walk":
        """The walk with a piece as it stands, which is `??` if it claims anything."""
        if piece.said and piece.exact is None:
            return self.with_lines([f"{UNPLACED} {escape(piece.words, also='{')}"])
        return self.telling(piece)

    def with_lines(self, lines: Iterable[str]) -> "Walk":
        """Words about several players at once are quoted once."""
        new = (line for line in lines if line and not (line[0] in "#?" and self.lines[-1:] == (line,)))
        return replace(self, lines=(*self.lines, *new))

    @property
    def work_left(self) -> int:
        return sum(len(piece.said) + 1 for piece in self.pending)


class Search:
    def __init__(self, context: MatchContext) -> None:
        self._context, self._budget = context, Budget(STEPS)
        self._moves, self._labels = Moves(context, self._budget), seat_labels(Log.begin(context))
        self._ahead: Sequence[Piece] = ()
        self._writes_faults = True

    def transcript(self, blocks: Sequence[Block]) -> Walk:
        """The likeliest walk through all of the notes.

        An odd fault in a walk that also loses its way is mostly a misreading. So no fault is then written.
        """
        walk = self._likeliest(blocks)
        if walk.has_an_odd_fault and walk.is_lost:
            self._writes_faults = False
            return self._likeliest(blocks)
        return walk

    def _likeliest(self, blocks: Sequence[Block]) -> Walk:
        log = step(Log.begin(self._context), Draft(), from_notes)[0]
        walks = [Walk(log, Turn(log.position.state, None, None, log.position.state))]
        for done, block in enumerate([*blocks, ()]):
            self._ahead = [*chain(*blocks[done + 1 : done + _AHEAD])]
            is_near_the_end = done + _AHEAD >= len(blocks)
            try:
                if is_near_the_end and (ended := self._with_a_tally(walks, [*block, *self._ahead])):
                    return ended
                walks = self._placed(
                    [self._with(each, block) for each in walks], is_the_end=done == len(blocks)
                )
            except OutOfSteps:
                rest = (
                    each for each in chain(walks[0].pending, *blocks[done:]) if each not in walks[0].taken
                )
                return reduce(Walk.leaving, rest, walks[0])
        return walks[0]

    def _with_a_tally(self, walks: list[Walk], rest: Sequence[Piece]) -> Walk | None:
        """The finished walk, if the notes end with `Red 9, Blue 5`, and that is how the game stands.

        In the first two rounds, these are likelier cards that happen to agree with the standings.
        """
        players, told = self._context.variant.players, [each for each in rest if each.said or each.exact]
        is_one_each = len(told) == len({each.seat for each in told if each.is_bare}) >= players
        if not is_one_each or walks[0].log.version < 2 * players:
            return None
        walk = self._placed(walks, is_the_end=True)[0]
        for piece in rest:
            said = tuple(Said(tuple(self._moves.standings[:1]), each.value) for each in piece.said)
            count = replace(piece, said=said, is_a_count=True)
            checked = self._after_a_remark(replace(walk, pending=(count,)), count, may_be_false=False)
            if (after := next(checked, None) if said else walk.telling(piece)) is None:
                return None
            walk = after
        return walk

    def _with(self, walk: Walk, block: Block) -> Walk:
        """The walk with that block to do. Talk is done at once, and so is an exact line that is no move."""
        for piece in (each for each in block if each not in walk.taken):
            if piece.said or (isinstance(piece.exact, Played) and piece.exact.text):
                walk = replace(walk, pending=(*walk.pending, piece))
                continue
            walk = walk.telling(piece)
            if isinstance(piece.exact, Played | Ruling):
                ruling = piece.exact if isinstance(piece.exact, Ruling) else None
                if ruling and ruling.revision is not None:
                    raise UsageError("Notes are transcribed under one revision, and these have an upgrade.")
                draft = Draft(0, piece.seat, leaves=not ruling, ruling=ruling)
                walk = replace(walk, log=step(walk.log, draft, from_notes)[0])
        return walk

    def _placed(self, walks: list[Walk], *, is_the_end: bool) -> list[Walk]:
        """The walks on from these in which each piece is begun or, at the end of the notes, finished."""
        while True:
            waiting, done, seen, furthest = deque(walks), list[Walk](), set[object](), walks[0]
            while waiting:
                if (key := self._key(walk := waiting.popleft())) in seen:
                    continue
                seen.add(key)
                if all(piece.is_begun and not is_the_end for piece in walk.pending):
                    done.append(walk)
                else:
                    furthest = walk if walk.work_left < furthest.work_left else furthest
                    waiting += self._next(walk)
            if done:
                return sorted(done, key=lambda walk: walk.doubts)[:_WALKS]
            walks = self._past_a_fault(furthest)

    def _key(self, walk: Walk) -> object:
        """Walks that differ only in which cards are spent are taken for one."""
        self._budget.spend(1)
        variant = self._context.variant
        pending = tuple((each.words, each.seat, len(each.said)) for each in walk.pending)
        standings = repr([variant.standings(walk.log.position.state, seat) for seat in range(variant.seats)])
        return standings, walk.log.version, walk.turn is None, pending

    def _next(self, walk: Walk) -> Iterator[Walk]:
        """Each walk that is one legal move, one true remark or one assumed pass further."""
        passed = list(self._after_a_pass(walk))
        for piece in walk.heads:
            has_the_turn = piece.seat in self._moves.to_move(walk.log)
            readings = self._readings(walk, piece, legal=True) if has_the_turn else []
            yield from self._after(walk, piece, likeliest(each for each in readings if not each.faults))
            # Where a move is due, `6 points` is that move, even if the player happens to have 6.
            remarks = self._after_a_remark(walk, piece, may_be_false=False)
            yield from (each for each in remarks if passed or not readings or each.doubts == walk.doubts)
            # The rest of a piece belongs to the same round, so its move is not passed over.
            passed = [] if piece.is_begun and readings else passed
        yield from passed

    def _readings(self, walk: Walk, piece: Piece, *, legal: bool) -> list[Reading]:
        if piece.is_a_count or piece.seat is None or piece.seat >= self._context.variant.players:
            return []
        moves = self._moves.legal(walk.log, piece) if legal else self._moves.every(walk.log, piece)
        return list(self._moves.readings(walk.log, piece, moves, self._coming(walk)))

    def _coming(self, walk: Walk) -> list[Piece]:
        return [each for each in (*walk.pending, *self._ahead) if each not in walk.taken]

    def _after(self, walk: Walk, piece: Piece, readings: Sequence[Reading]) -> Iterator[Walk]:
        """The walk for each of the moves. Their line leaves open which it was."""
        name, alike = self._labels[piece.seat or 0], [each.text for each in readings]
        for reading in readings[:_WALKS]:
            draws = [f"{name} draws {each.value}" for each in reading.said if each.facts == (DRAWS,)]
            told = walk.telling(piece, f"{name} {self._moves.statement(reading, alike)}", *draws)
            after = self._played(told.without(piece, len(reading.said)), piece, reading.attempt)
            yield self._implying(after, piece.seat, reading.said)

    def _implying(self, walk: Walk, seat: int | None, said: Iterable[Said]) -> Walk:
        """`Red wins` implies the choice that is then due from Red. Nothing implies that a card was played."""
        if not any(each.value is True for each in said) or seat not in self._moves.to_move(walk.log):
            return walk
        due = self._moves.legal(walk.log, Piece("", seat))
        return replace(walk, is_move_implied=all(map(self._moves.has_a_verb, due)))

    def _played(self, walk: Walk, piece: Piece, attempt: Attempt) -> Walk:
        """The walk after the move, with a line for each card that it turned up."""
        taken = Counter[Piece]()
        for outcome, source in attempt.reveals:
            line = f"{self._labels[outcome.seat]} reveals {outcome.value}"
            if source is not piece and source not in taken:
                walk = walk.telling(source, line)
            elif source.exact is None:
                walk = walk.with_lines([line])
            taken[source] += 1
        for source, claims in taken.items():
            walk = walk if source is piece else walk.without(source, claims)
        is_lost = walk.is_lost or (attempt.log is walk.log and any(each.said for each in self._coming(walk)))
        return replace(walk, log=attempt.log, turn=attempt.turn, is_lost=is_lost, is_move_implied=False)

    def _after_a_pass(self, walk: Walk) -> Iterator[Walk]:
        game, seats = self._context.game, self._moves.to_move(walk.log)
        passes = game.pass_move
        if passes is not None and seats and passes in game.legal_moves(walk.log.position.state, seats[0]):
            piece = Piece("", seats[0])
            attempt = self._moves.attempt(walk.log, piece, passes, self._coming(walk))
            if not attempt.faults:
                yield replace(self._played(walk, piece, attempt), turn=None, omits_passes=True)

    def _after_a_remark(self, walk: Walk, piece: Piece, *, may_be_false: bool) -> Iterator[Walk]:
        """If the piece only tells how the game stands, the walk with a check for each of its claims."""
        if piece.seat is None or piece.exact is not None:
            return
        name, lines, passes = self._labels[piece.seat], list[str](), self._context.game.pass_move
        facts = facts_of(self._context, replace(walk.turn, seat=None), piece.seat) if walk.turn else {}
        for said in piece.said:
            true = true_fact(facts, said)
            known = (each for each in said.facts if each in facts and may_be_false and said.value)
            fact = true or next(known, None)
            if said.facts == (DRAWS,) and piece.seat < self._context.variant.players:
                lines.append(f"{name} draws {said.value}")
            elif (passes and said.facts == (tag_of(type(passes)),)) or (true is not None and not said.value):
                continue  # Passes are assumed, and what did not happen needs no line.
            elif not fact:
                return
            elif fact in self._moves.standings:
                value = "yes" if said.value is True else facts[fact][0] if true else said.value
                lines.append(f"check {name} {fact} {value}")
            else:
                lines.append(f"{name} {fact}" if said.value is True else f"check {name} {fact} {said.value}")
        likeliest_senses = {each.facts[0] for each in piece.said if each.value and each.facts}
        is_likely = piece.is_a_count or likeliest_senses <= facts.keys()
        walk = walk.without(piece).telling(piece, *dict.fromkeys(lines))
        walk = self._implying(walk, piece.seat, piece.said)
        yield walk if is_likely else replace(walk, doubts=walk.doubts + 1)

    def _past_a_fault(self, walk: Walk) -> list[Walk]:
        """The walks in which the piece that is in the way is written as it was played, or left as `??`."""
        passed = [walk]
        while len(passed) < _PASSES and (after := next(self._after_a_pass(passed[-1]), None)):
            passed.append(after)
        piece = min(walk.heads, key=lambda each: each.is_begun)
        turns = [each for each in passed if piece.seat in self._moves.to_move(each.log)]
        if missed := self._with_a_missed_move(passed[-1], piece):
            return missed
        is_clear = not (piece.is_of_a_group or walk.is_lost) and walk.log.position.halted is None
        if piece.exact is not None or (is_clear and self._writes_faults):
            tried = ((each, likeliest(self._readings(each, piece, legal=False))) for each in turns or [walk])
            at, readings = min(tried, key=lambda each: each[1][0].faults if each[1] else len(piece.said) + 2)
            remarks = list(self._after_a_remark(walk, piece, may_be_false=True))
            is_a_move = readings and readings[0].move != self._context.game.pass_move
            is_rather_a_remark = remarks and readings and readings[0].faults > len(piece.said)
            if is_a_move and not is_rather_a_remark and _is_one_fault(piece, readings[0]):
                due = self._moves.legal(at.log, Piece("", piece.seat)) if turns else ()
                is_odd = at.has_an_odd_fault or type(readings[0].move) not in map(type, due)
                return list(self._after(replace(at, has_an_odd_fault=is_odd), piece, readings))
            if remarks:
                return [replace(each, has_an_odd_fault=True) for each in remarks]
        # It may have been any move of that player's, or none.
        nameless = [walk] if piece.seat is None else []
        lost = replace(walk.without(piece).leaving(piece), is_lost=True)
        moved = (self._after_any_move(replace(lost, log=each.log)) for each in turns[:2] or nameless)
        return [*chain(*moved), lost]

    def _with_a_missed_move(self, walk: Walk, piece: Piece) -> list[Walk]:
        """The walks in which one more move explains the piece.

        If the notes imply that move, it is a gap. Otherwise they may have it in unknown words, so we ask.
        """
        found, is_a_gap = [], walk.is_move_implied
        for after in self._after_any_move(walk) if piece.exact is None else ():
            waiting, name = [replace(after, pending=(piece,))], self._labels[self._moves.to_move(walk.log)[0]]
            line = f"{name} ?" if is_a_gap else f"{UNPLACED} Did {name} move here?"
            for _ in range(_PASSES):
                waiting = [each for one in waiting if piece in one.pending for each in self._next(one)]
                placed = (each for each in waiting if piece not in each.pending)
                if any(is_a_gap or each.log is not after.log for each in placed):
                    found.append(replace(after.with_lines([line]), is_lost=after.is_lost or not is_a_gap))
        return found

    def _after_any_move(self, walk: Walk) -> Iterator[Walk]:
        for seat in self._moves.to_move(walk.log)[:1]:
            piece = Piece("", seat)
            for move in self._moves.legal(walk.log, piece)[:_WALKS]:
                attempt = self._moves.attempt(walk.log, piece, move, self._coming(walk))
                yield self._played(walk, piece, attempt)


def _is_one_fault(piece: Piece, reading: Reading) -> bool:
    """Whether the words clearly tell of this move, with just one thing wrong. If not, we misread them."""
    pairs = [*zip(reading.said, reading.true, strict=True)]
    false = {each for each, true in pairs if not true and reading.of_the_move & {*each.facts}}
    is_told = any(isinstance(each.value, str) or reading.text.startswith(each.facts) for each in reading.said)
    # Two numbers for one fact, of which one is true, count as two things.
    right = {true for each, true in pairs if isinstance(each.value, str)}
    wrongs = sum(1 + (each.facts[0] in right) for each in false) + bool(reading.attempt.faults)
    return piece.exact is not None or (wrongs <= 1 and (is_told or not reading.attempt.faults))
