"""Cuts notes at each player's name, and keeps of each piece its numbers and the words of the word list.

    Round 2: Red plays a 3 and has to go back, Blue bursts Green's balloon. What a game!

has three pieces. Red's says "card 3" and "back", Blue's says "pop" and names Green, and the last is talk.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._base.errors import UsageError
from eventcore._base.text import is_number, quote
from eventcore._engine.drafts import Said
from eventcore._log.context import MatchContext
from eventcore._records.lines import line_parser_for
from eventcore._records.parsed import Played, Statement, Together, makes_sense
from eventcore._records.text import UNPLACED, free_text
from eventcore._records.word_list import DRAWS, REVEALS, Found
from eventcore.game._game import CARD
from eventcore.game._messages import fields_of, tag_of
from eventcore.transcripts._sentences import Sentence, as_a_sheet, sentences_of, writer_of

_TELLS_THE_STANDINGS = re.compile(
    r"(?i)\b(?:total|standing|position|so far|scores|score:|final|stop|left (?:it|at|off)|leaves|at end)"
)
_LEGEND = re.compile(r"=(?!>) *+[\D0]")
_DITTO = re.compile(r"(?i)\b(?:same|too|likewise|ditto|match(?:es|ed)|(?:so|as) (?:did|does))\b")
_MOST_SENTENCES = 10_000
_MOST_CLAIMS = 500


class Piece(Struct, frozen=True, eq=False):
    """What the notes say of one player at one place. Without `said` or `exact`, it is only talk."""

    words: str
    seat: int | None = None
    said: tuple[Said, ...] = ()
    names: tuple[int, ...] = ()
    """The other players whom its move names."""
    is_a_count: bool = False
    """Whether it tells the standings, and so is no move."""
    is_of_a_group: bool = False
    """Whether it is said of "everybody" or the like, which is too vague to be written as a fault."""
    is_bare: bool = False
    """Whether it has only a name and a number, as `Red 5` does."""
    exact: Statement | None = None
    """A statement of a line that the record keeps as it is. The line's first piece has it as `words`."""
    is_begun: bool = False
    """Whether this is only the rest of a piece, whose first claims have been placed."""


# Pieces whose order the notes leave to the rules: a sheet's row, or `Red and Blue pass`. Mostly there is one.
Block = tuple[Piece, ...]


class _Gathered(Struct, eq=False):
    """A piece that is still growing, for one seat or for several at once."""

    seats: list[int] = field(default_factory=list)
    claims: list[Found] = field(default_factory=list)
    names: list[int] = field(default_factory=list)
    words: str = ""
    is_a_count: bool = False
    is_of_a_group: bool = False


def cut(context: MatchContext, lines: list[str], *, is_a_record: bool = False) -> Iterator[Block]:
    """In a record, a line that can be read exactly is kept, and `??` marks one that could not be."""
    cutter, (lines, rows) = _Cutter(context), as_a_sheet(context, lines)
    writer = writer_of(context, lines)
    for line in lines:
        may_be_exact = is_a_record and not rows and not line.startswith(UNPLACED)
        if may_be_exact and makes_sense(parsed := line_parser_for(context).parse(line)):
            yield from cutter.blocks()
            yield from _exact(line, [each.what for each in parsed if each.what])
        else:
            text = free_text(line.removeprefix(UNPLACED)) if is_a_record else line
            cutter.take(sentences_of(context, text, writer))
    yield from cutter.blocks()
    rounds: list[list[Block]] = []
    for label, group in groupby(rows, lambda row: row[0]):
        rounds.append([])
        for _, cells in group:
            cutter.take(cells, label)
            rounds[-1].append(sum(cutter.blocks(), ()))
    # If every round lists the players alike, that is not the order in which they moved.
    orders = {tuple(block[0].seat for block in each if block) for each in rounds[:-1]}
    for each in rounds:
        yield from [sum(each, ())] if len(orders) == 1 and rounds[2:] else each


def _exact(line: str, statements: Sequence[Statement]) -> Iterator[Block]:
    for what in statements or [()]:
        block = []
        for part in (cell[0].what for cell in what.cells) if isinstance(what, Together) else (what,):
            cards = [each for each in part if not each.secret] if isinstance(part, tuple) else []
            seat = part.seat if isinstance(part, Played) else cards[0].seat if cards else None
            said = tuple(Said((REVEALS,), str(each.value)) for each in cards)
            block.append(Piece(line, seat, said, exact=part))
            line = ""
        yield tuple(block)


class _Cutter:
    """It is given the notes line by line, and gives the pieces when asked."""

    def __init__(self, context: MatchContext) -> None:
        self._context, moves, variant = context, context.game.moves, context.variant
        self._tags = {*map(tag_of, moves)}
        self._naming = {tag_of(kind): f.many for kind in moves for f in fields_of(kind) if f.kind == "seat"}
        """The moves that name a player, and whether they may name several."""
        self._listing = {DRAWS, REVEALS, *(tag_of(kind) for kind in moves if not fields_of(kind))}
        """The facts after which more numbers may be listed, as in `rolls 4, 3 and 6`."""
        self._with_a_card = {tag_of(kind) for kind in moves for f in fields_of(kind) if f.kind == "card"}
        standings = variant.standings(variant.initial, 0)
        self._standings = tuple(fact for fact, value in standings.items() if type(value) in (int, str))
        self._printed = context.game.printed_names(variant.initial) if context.game.printed_names else {}
        self._gathered: list[_Gathered] = []
        self._line_start = self._headings = self._sentences = 0
        self._has_begun = self._counts = False

    def take(self, sentences: list[Sentence], label: str | None = None) -> None:
        """A line, or the row of a sheet that has this `label`."""
        self._line_start, self._sentences = len(self._gathered), self._sentences + len(sentences)
        if self._sentences > _MOST_SENTENCES:
            raise UsageError(f"The notes are past the limit of {_MOST_SENTENCES:,} sentences and cells.")
        # A heading such as "Totals" holds for the lines below it, up to an empty line or the next round.
        goes_on = self._counts and sentences and not sentences[0].has_a_label
        self._counts = bool(goes_on if label is None else _TELLS_THE_STANDINGS.search(label))
        for sentence in sentences:
            self._take_sentence(sentence, is_a_cell=label is not None)
            if not self._has_begun and not _LEGEND.search(sentence.text):
                self._has_begun = any(map(self._is_a_move, self._gathered[self._line_start :]))
        of_this_line = self._gathered[self._line_start :]
        # What stands above the first move is talk, whatever numbers it has: `R = Red, x = pops, start = 0`.
        if not self._has_begun:
            for each in of_this_line:
                each.seats, each.claims = [], []
        self._counts &= sum(bool(each.seats) for each in of_this_line) < 2

    def _is_a_move(self, piece: _Gathered) -> bool:
        claims = (each for each in piece.claims if each.is_a_card or not piece.is_of_a_group)
        said = (each.said for each in claims if piece.seats and each.said.value)
        return any(any(map(str.isdigit, str(each.value))) or self._tags & {*each.facts} for each in said)

    def _take_sentence(self, sentence: Sentence, *, is_a_cell: bool) -> None:
        piece, start = _Gathered(), 0
        for at in range(len(sentence.typed)):
            if at in sentence.claims:
                piece.claims.append(sentence.claims[at])
            seat = sentence.seat_at(at)
            if not (seats := [seat] if seat is not None else self._group(sentence.group_at(at))):
                continue
            mover = piece if piece.seats else self._last(self._line_start)
            if (
                seat is not None
                and mover
                and mover.seats != seats
                and self._is_named(mover, piece, sentence, at)
            ):
                if piece is not mover:
                    mover.claims += piece.claims
                piece = self._with_the_name(mover, seat, is_passive=sentence.typed[at - 1] == "by")
            elif seat is not None and piece.seats and not piece.names and at in sentence.later_in_a_list:
                piece.seats.append(seat)
            elif seat is not None and not piece.seats and sentence.is_about_a_pronoun(at):
                piece.names.append(seat)
            else:
                if piece.seats:
                    taken = [piece.claims.pop() for each in piece.claims[-1:] if sentence.leads_to(each, at)]
                    end = max(min([at, *(each.places[0] for each in taken)]), start)
                    piece.words += f" {sentence.words(start, end)}"
                    piece, start = _Gathered(claims=taken), end
                elif not (is_a_cell and mover):
                    self._take_the_opening(piece, sentence.words(0, at))
                piece.seats, piece.is_a_count, piece.is_of_a_group = seats, self._counts, seat is None
                self._gathered.append(piece)
        piece.words += f" {sentence.words(start) if start else sentence.shown}"
        if not piece.seats:
            self._take_without_a_name(piece, sentence, is_a_cell=is_a_cell)

    def _take_the_opening(self, piece: _Gathered, text: str) -> None:
        """The words before a sentence's first name go with that name, as in `Winner: Red`."""
        if not self._has_begun:
            piece.claims = [each for each in piece.claims if not _has_a_value(each)]
        elif _TELLS_THE_STANDINGS.search(text):
            self._counts, piece.claims = True, [*filter(_has_a_value, piece.claims)]

    def _take_without_a_name(self, piece: _Gathered, sentence: Sentence, *, is_a_cell: bool) -> None:
        """A cell or a number goes on with the piece before it. Other words are talk, and so is `Lap 2`."""
        if piece.names and self._has_begun:
            self._gathered.append(piece)  # Whose move `She pops Blue` is cannot be told.
            return
        on_this_line, values = self._last(self._line_start), [*filter(_has_a_value, piece.claims)]
        if not on_this_line:
            self._take_the_opening(_Gathered(), sentence.text)
        if not on_this_line and [each.said for each in values] == [Said((), str(self._headings + 1))]:
            self._headings, values = self._headings + 1, []
        # Above the first move, `Stations at 12 and 21` is talk, even after a name.
        goes_on = values and (self._has_begun or any(each.is_a_card for each in values))
        last = on_this_line if is_a_cell else goes_on and self._last(len(self._gathered) - 2)
        # `Then she plays a 2` has a card of its own, and whose that is cannot be told.
        is_another_move = not is_a_cell and any(each.is_a_card and not each.said.facts for each in values)
        if last and not (is_another_move and any(map(_has_a_value, last.claims))):
            last.words, last.claims = last.words + piece.words, last.claims + piece.claims
        else:
            self._gathered.append(replace(piece, claims=piece.claims if values and self._has_begun else []))

    def _last(self, start: int) -> _Gathered | None:
        """The last piece from there on that has a player."""
        backwards = islice(reversed(self._gathered), len(self._gathered) - start)
        return next((each for each in backwards if each.seats), None)

    def _is_named(self, mover: _Gathered, piece: _Gathered, sentence: Sentence, at: int) -> bool:
        """Whether a name belongs to the move before it. After a comma, it must have no claim of its own."""
        facts = {
            fact for each in (*mover.claims, *piece.claims) if each.said.value for fact in each.said.facts
        }
        before, after = sentence.claims_around(at)
        if mover is piece and not piece.claims:
            return sentence.ends_with_an_object(at) and self._names_a_player(after)
        if not any(tag in facts and (many or not mover.names) for tag, many in self._naming.items()):
            return False
        return not (after or _DITTO.search(sentence.words(at)[:40])) or self._names_a_player(before)

    def _names_a_player(self, claims: list[Found]) -> bool:
        return any(self._naming.keys() & {*each.said.facts} for each in claims)

    def _with_the_name(self, mover: _Gathered, seat: int, *, is_passive: bool) -> _Gathered:
        if not is_passive:
            mover.names.append(seat)
            return mover
        # `Red 3, and is popped by Blue` has a move of Blue's.
        self._gathered.append(_Gathered([seat], mover.claims[-1:], mover.seats[:]))
        del mover.claims[-1:]
        return self._gathered[-1]

    def _group(self, group: str | None) -> list[int]:
        if group is None:
            return []
        last = self._last(len(self._gathered) - 5) if group == "the others" else None
        return [seat for seat in range(self._context.variant.players) if not (last and seat in last.seats)]

    def blocks(self) -> Iterator[Block]:
        """The pieces so far. One that only says more of the same player is joined to the one before it."""
        joined: list[tuple[_Gathered, list[Said]]] = [(_Gathered(), [])]
        for piece in self._gathered:
            said, (last, its) = self._said(piece), joined[-1]
            if piece.is_of_a_group and not said:
                piece.seats = []
            if piece.seats and not said and _DITTO.search(last.words[-10:] + piece.words):
                said = next((each[:] for _, each in reversed(joined) if each), [])
            is_more = not (piece.names or piece.is_a_count or any(CARD in each.facts for each in said))
            if piece.seats == last.seats and is_more and (0 < len(its) < _MOST_CLAIMS or not said):
                last.words, last.claims = last.words + piece.words, last.claims + piece.claims
                its += said
            else:
                joined.append((piece, said))
        self._gathered, alone = [], line_parser_for(self._context).alone
        for piece, said in joined:
            quoted, seat = " ".join(piece.words.split()).strip(",;/| "), next(iter(piece.seats), None)
            if seat is not None and not said and Played(seat, None) in (each.what for each in alone(quoted)):
                yield (Piece(f"{self._context.terms.label(seat)} leaves", seat, exact=Played(seat, None)),)
            elif said or any(map(str.isalpha, quoted)):
                has_words = any(each.is_a_card or each.said.facts for each in piece.claims)
                one = Piece(
                    quoted,
                    said=tuple(said),
                    names=tuple(piece.names),
                    is_a_count=piece.is_a_count,
                    is_of_a_group=piece.is_of_a_group,
                    is_bare=len(piece.claims) == 1 and not has_words,
                )
                yield tuple(replace(one, seat=each) for each in piece.seats) or (one,)

    def _said(self, piece: _Gathered) -> list[Said]:
        """The claims of a piece, of which the first number is the card unless its words say otherwise."""
        if len(piece.claims) > _MOST_CLAIMS:
            raise UsageError(
                f"{quote(piece.words)} is past the limit of {_MOST_CLAIMS} numbers after a name."
            )
        said: list[Said] = []
        reveals = any(each.said.facts == (REVEALS,) for each in piece.claims)
        for found in piece.claims:
            each, earlier = found.said, [other for other in said if isinstance(other.value, str)]
            if not isinstance(each.value, str):
                # Of a group, only a move is claimed, and nothing by `nobody bought anything`.
                if not piece.is_of_a_group or (each.value and self._tags & {*each.facts}):
                    said.append(each)
            elif piece.is_a_count and not each.facts:
                said.append(Said(self._standings, each.value))
            elif not (each.facts or found.is_a_card) and earlier and self._listing & {*earlier[-1].facts[:1]}:
                said.append(Said(earlier[-1].facts, each.value))
            elif not (each.facts or earlier) and said and self._with_a_card & {*said[-1].facts}:
                # In `buys the special 1`, the number is not a card that was played.
                said[-1] = replace(said[-1], value=each.value)
            elif self._is_the_card(found, earlier):
                card = self._printed.get(each.value, each.value) if reveals else each.value
                said += [Said((CARD,), card), each] if each.facts else [Said((CARD,), card)]
            elif each.facts or not (found.is_a_card and Said((CARD,), each.value) in earlier):
                said.append(each)
        return said

    def _is_the_card(self, found: Found, earlier: list[Said]) -> bool:
        facts, value = found.said.facts, str(found.said.value)
        if any(CARD in each.facts for each in earlier) or self._tags & {*facts}:
            return False
        terms = self._context.terms
        may_be_any_number = found.is_a_card or not terms.knows("card")
        is_a_card = bool(terms.find("card", (value,))) or (may_be_any_number and is_number(value))
        # A bare number, or that of `forward 3`, is the card only if it is the first. `plays a 3` always is.
        return is_a_card and (not (earlier and facts) if found.is_a_card else not (earlier or facts))


def _has_a_value(found: Found) -> bool:
    return isinstance(found.said.value, str)
