"""Tries moves on a piece of the notes, and writes the statement for those that it may be about."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from os.path import commonprefix

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove
from eventcore._base.text import caseless, words
from eventcore._engine.drafts import Draft, Placed, Said
from eventcore._engine.legality import seats_to_move
from eventcore._engine.notation import fitting, meanings, write_move
from eventcore._engine.noted import from_notes
from eventcore._engine.said import Facts, Turn, facts_of, true_fact
from eventcore._engine.step import step
from eventcore._infer.budget import Budget
from eventcore._log.context import MatchContext
from eventcore._log.entries import Outcome
from eventcore._log.history import Log
from eventcore._records.parsed import Played
from eventcore._records.word_list import DRAWS, REVEALS
from eventcore.game import Move, is_open
from eventcore.game._game import CARD
from eventcore.game._messages import fields_of, items_of, tag_of
from eventcore.transcripts._pieces import Piece


class Attempt(Struct, frozen=True):
    """A move that was played, legal or not. Each of its `reveals` is a card and the piece that gave it."""

    log: Log
    turn: Turn
    faults: int
    reveals: Sequence[tuple[Outcome, Piece]]


class Reading(Struct, frozen=True):
    """A move for the first claims of a piece. `true` has the fact by which each of them is true, or None."""

    attempt: Attempt
    move: Move
    text: str
    facts: Facts
    of_the_move: set[str]
    """Those of the facts that only a move can make true."""
    said: Sequence[Said]
    true: Sequence[str | None]

    @property
    def faults(self) -> int:
        return self.true.count(None) + self.attempt.faults

    @property
    def detours(self) -> int:
        """How many claims are true only in their less likely sense, as `3` is of the card refill3."""
        count = sum(
            true not in (None, each.facts[0]) if each.facts else true in self.of_the_move
            for each, true in zip(self.said, self.true, strict=True)
        )
        card = next((each.value for each in self.said if each.facts == (CARD,)), None)
        return count + (card is not None and CARD in self.facts and card not in self.facts[CARD][:1])


class Moves:
    """Each move that is played spends a step of the budget, which may raise OutOfSteps."""

    def __init__(self, context: MatchContext, budget: Budget) -> None:
        self._context, self._game, self._budget = context, context.game, budget
        self.standings = [*context.variant.standings(context.variant.initial, 0)]

    def to_move(self, log: Log) -> Sequence[int]:
        return () if log.position.halted is not None else seats_to_move(self._context, log.position)

    def legal(self, log: Log, piece: Piece) -> Sequence[Move]:
        """The legal moves, or those that the piece spells out. That is how an open move gets its numbers."""
        seat, state = piece.seat or 0, log.position.state
        text = piece.exact.text if isinstance(piece.exact, Played) else None
        values = [each.value for each in piece.said if isinstance(each.value, str)]
        facts = {fact for each in piece.said for fact in each.facts}
        tag = next((tag for tag in map(tag_of, self._game.moves) if tag in facts and values), None)
        names = map(self._context.terms.label, piece.names)
        with suppress(UnreadableMove):
            if spelt := text or (tag and " ".join((tag, *names, *values))):
                return meanings(self._context, state, seat, spelt)
        if not self.to_move(log):
            return []
        legal = [move for move in self._game.legal_moves(state, seat) if not is_open(move)]
        return list(fitting(self._context, text, legal)) if text else legal

    def has_a_verb(self, move: Move) -> bool:
        """As `recruit 6` has, unlike a card that is played."""
        return tag_of(type(move)) in words(write_move(self._context, move))

    def every(self, log: Log, piece: Piece) -> Iterable[Move]:
        """The illegal ones too, as far as the game lists them."""
        every = self._game.all_moves if piece.exact is None else None
        listed = islice(every(self._context.variant.initial), limits.LISTED_MOVES) if every else ()
        return dict.fromkeys((*self.legal(log, piece), *listed))

    def attempt(self, log: Log, piece: Piece, move: Move, coming: Iterable[Piece]) -> Attempt:
        """A card that the move turns up is taken from the piece, or from the next that begins with one."""
        seat, before, reveals = piece.seat or 0, log.position.state, list[tuple[Outcome, Piece]]()
        cards = [*self._turned_up(piece, move, coming)]
        while True:
            self._budget.spend(1)
            draft = Draft(0, seat, move, outcomes=[Placed(each, 0) for each, _ in reveals])
            after, faults, run = step(log, draft, from_notes)
            miss = run and run.miss
            whose = miss.asked.seat if miss and miss.asked else seat
            card = miss and not miss.rule and next((each for each in cards if each[0].seat == whose), None)
            if not card:
                break
            reveals.append(cards.pop(cards.index(card)))
        turn = Turn(before, seat, move, before)
        if run and not miss:
            turn = replace(turn, after=run.state, events=run.events)
        return Attempt(after, turn, len(faults), reveals)

    def _turned_up(
        self, piece: Piece, move: Move, coming: Iterable[Piece]
    ) -> Iterator[tuple[Outcome, Piece]]:
        """Each card of the notes that the move may have turned up, with the piece that has it."""
        spelt, players = words(write_move(self._context, move)), self._context.variant.players
        for source in (piece, *(each for each in coming if each is not piece)):
            # A seat that the game plays itself only turns cards up, so any card of its is one.
            is_automatic = (source.seat or 0) >= players and not source.is_a_count
            for said in source.said if source is piece else source.said[:2]:
                if source is piece:
                    may_be_one = CARD not in said.facts and said.value not in spelt
                else:
                    may_be_one = is_automatic and said.facts[:1] in ((CARD,), (DRAWS,), ())
                if isinstance(said.value, str) and (may_be_one or REVEALS in said.facts):
                    card = self._context.terms.find("card", (said.value,)) or said.value
                    yield Outcome(source.seat or 0, False, card), source

    def readings(
        self, log: Log, piece: Piece, moves: Iterable[Move], coming: Sequence[Piece]
    ) -> Iterator[Reading]:
        """Those of the moves that the piece may be about, be it true of them or not."""
        card = next((str(each.value) for each in piece.said[:1] if each.facts == (CARD,)), "")
        for move in moves:
            text, fields = write_move(self._context, move), fields_of(type(move))
            named = {
                seat for each in fields if each.kind == "seat" for seat in items_of(getattr(move, each.name))
            }
            if (card in text.lower() or not fields) and named.issuperset(piece.names):
                attempt = self.attempt(log, piece, move, coming)
                if reading := self._reading(attempt, piece, move, text):
                    yield reading

    def _reading(self, attempt: Attempt, piece: Piece, move: Move, text: str) -> Reading | None:
        seat, tag, turn = piece.seat or 0, tag_of(type(move)), attempt.turn
        revealed = (caseless(str(each.value)) for each, _ in attempt.reveals if each.seat == seat)
        facts = {REVEALS: tuple(revealed), **facts_of(self._context, turn, seat)}
        facts[tag] = (*words(text), *facts[tag])
        without_it = facts_of(self._context, replace(turn, seat=None, events=()), seat)
        of_the_move = facts.keys() - without_it.keys()
        said = _about(piece.said, facts, of_the_move, None if fields_of(type(move)) else tag)
        true = []
        for each in said:
            # A number alone is likeliest to be one of the standings.
            likely = each.facts or (*self.standings, *facts)
            meant = () if likely == (CARD,) and CARD not in facts else likely
            true.append(DRAWS if meant == (DRAWS,) else true_fact(facts, Said(meant, each.value)))
            if true[-1] is None and (not each.value or each.facts in ((), (CARD,))):
                return None
        # Something must tell of a move. A number alone does not, if the move has a verb.
        was, now = (self._context.variant.standings(each, seat) for each in (turn.before, turn.after))
        changed = {name for name in was if type(was[name]) is int and was[name] != now[name]}
        telling = changed | (of_the_move - {CARD} if self.has_a_verb(move) else of_the_move)
        pairs = zip(said, true, strict=True)
        senses = ([fact] if fact in each.facts else each.facts for each, fact in pairs if each.value)
        if piece.exact is None and all(map(telling.isdisjoint, senses)):
            return None
        return Reading(attempt, move, text, facts, of_the_move, said, true)

    def statement(self, reading: Reading, alike: Sequence[str]) -> str:
        """As much of the move as the notes state, and then in brackets whatever else they claim."""
        fields, spelt, length = [each.name for each in fields_of(type(reading.move))], words(reading.text), 1
        implied, claims = {CARD, DRAWS, REVEALS, tag := tag_of(type(reading.move)), *fields}, {}
        for said, true in zip(reading.said, reading.true, strict=True):
            fact = true or next((name for name in said.facts if name in reading.facts), "")
            value = reading.facts[fact][0] if true and fact in (*fields, *self.standings) else said.value
            if true == tag and value is not True:
                length = len(spelt)
            elif true and fact in (*implied, *self.standings) and value in spelt:
                is_first = fact in (CARD, *fields[:1])
                length = max(length, spelt.index(value) + 1 if is_first else len(spelt))
            elif said.value and not (true and (fact in implied or (value is True and fact in reading.text))):
                claims[fact, value] = fact if value is True else f"{fact} {value}"
        facts = [fact for fact, _ in claims]
        told = [text for (fact, value), text in claims.items() if value is not True or facts.count(fact) == 1]
        notation = self._notation(reading.attempt.turn, alike, length)
        return f"{notation} ({', '.join(told)})" if told else notation

    def _notation(self, turn: Turn, alike: Sequence[str], at_least: int) -> str:
        """The shortest text that means all those moves, or else one with `?` for where they differ."""
        spelt = [text.split() for text in alike]
        columns = [*zip(*spelt, strict=False)]
        for length in range(min(at_least, len(columns)), len(columns) + 1):
            text = " ".join(map(commonprefix, columns[:length]))
            with suppress(UnreadableMove):
                meant = meanings(self._context, turn.before, turn.seat or 0, text)
                if {*alike} <= {write_move(self._context, each) for each in meant}:
                    return text
        shared = [column[0] if len({*column}) == 1 else "?" for column in columns]
        if len({*map(len, spelt)}) > 1:
            shared = [*takewhile(lambda word: word != "?", shared), "?"]
        return " ".join(shared)


def likeliest(readings: Iterable[Reading]) -> list[Reading]:
    """Those that explain the most with the fewest faults. A miscount is likelier than any of many moves."""
    groups: dict[tuple[int, int, int, bool], list[Reading]] = {}
    for each in readings:
        rank = -len(each.said), each.faults, each.detours, not each.attempt.faults
        groups.setdefault(rank, []).append(each)
    return groups[min(groups, key=lambda key: (*key[:3], len(groups[key]), key[3]))] if groups else []


def _about(said: Sequence[Said], facts: Facts, of_the_move: set[str], once: str | None) -> Sequence[Said]:
    """The first claims, up to one that is about a later move. `rolls 4, 3` tells of the fact `once` twice."""
    told = 0
    for at, each in enumerate(said):
        told += isinstance(each.value, str) and once in each.facts
        is_general = not each.value or each.facts[:1] in ((), (CARD,), (DRAWS,))
        if told > 1 or not (is_general or each.facts[0] in facts or of_the_move & {*each.facts}):
            return said[:at]
    return said
