"""Reads Poker Hand History files: `.phh` is one hand in TOML, and `.phhs` has a table for each hand."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Literal

import msgspec
import rtoml
from msgspec import Struct

from eventcore.game import Excerpt, Format, Move, Step, Transcript, UnreadableLine, quote
from holdem.rules import Call, Fold, Muck, Raise, Show
from holdem.table import Chips, Table

_HEADING = re.compile(r"\s*\[[^][,.]+\]\s*(#.*)?")
_KNOWN_CARD = re.compile("[2-9TJQKA][cdhs]")
_CARDS = re.compile(rf"(?:{_KNOWN_CARD.pattern}|\?\?)+")
_AMOUNT = re.compile(r"([0-9]{1,15})(?:\.0*)?")
_PLAIN_MOVES = {"f": Fold(), "cc": Call(), "sm": Muck()}
_NO_ACTION = "is no action that this hand can have here"


class _Hand(Struct):
    variant: Literal["NT"]
    antes: list[Chips]
    blinds_or_straddles: list[Chips]
    min_bet: Chips
    starting_stacks: list[Chips]
    actions: list[str]
    ante_trimming_status: bool = False
    players: list[str] | None = None
    finishing_stacks: list[float] | None = None
    event: str | None = None
    hand: int | str | None = None


def split(lines: Iterator[str]) -> Iterator[Excerpt]:
    first, hand, has_begun = 1, list[str](), False
    for number, line in enumerate(lines, 1):
        if _HEADING.fullmatch(line):
            if has_begun:
                yield Excerpt(first, "\n".join(hand))
                first, hand = number, []
            has_begun = True
        hand.append(line)
    yield Excerpt(first, "\n".join(hand))


def read(excerpt: Excerpt) -> Transcript:
    hand = _parsed(excerpt)
    seats = range(len(hand.starting_stacks))
    for key in ("antes", "blinds_or_straddles", "players", "finishing_stacks"):
        if (items := getattr(hand, key)) is not None and len(items) != len(seats):
            raise UnreadableLine(_find(excerpt, key)[0], f"'{key}' needs an item for each starting stack.")
    actions, fault = _Actions(len(seats)), None
    try:
        actions.read(excerpt, hand.actions)
    except UnreadableLine as error:
        fault = error
    # Hands with the same components share their tables, so stacks that differ are given as a position.
    stacks = hand.starting_stacks
    are_even = len({*stacks}) == 1
    return Transcript(
        players=[(hand.players and hand.players[seat]) or f"p{seat + 1}" for seat in seats],
        components={
            "stack": stacks[0] if are_even else 0,
            "min_bet": hand.min_bet,
            "blinds": hand.blinds_or_straddles,
            "antes": hand.antes,
            "dead_antes": not hand.ante_trimming_status,
        },
        position=None if are_even else [f"@{seat + 1} stack {stacks[seat]}" for seat in seats],
        meta={key: value for key in ("event", "hand") if (value := getattr(hand, key)) is not None},
        steps=actions.steps,
        notes=actions.notes,
        fault=fault,
        false_results=partial(_false_stacks, excerpt, hand.finishing_stacks or []),
    )


def _parsed(excerpt: Excerpt) -> _Hand:
    try:
        fields = rtoml.loads(excerpt.text)
    except ValueError as error:
        cause, _, place = str(error).partition(" at line ")
        line = excerpt.line + int(place.split()[0] if place else 1) - 1
        raise UnreadableLine(line, f"This is not TOML: {cause[:200]}.") from None
    try:
        return msgspec.convert(
            next(iter(fields.values())) if len(fields) == 1 else fields, _Hand, strict=False
        )
    except msgspec.ValidationError as error:
        key = re.search(r"`\$\.(\w+)", str(error))
        message = f"This is no hand of no-limit hold'em (variant 'NT') in whole chips: {error}."
        raise UnreadableLine(_find(excerpt, key[1])[0] if key else excerpt.line, message) from None


def _find(excerpt: Excerpt, key: str) -> tuple[int, int]:
    """The line of a key, and its offset in the text. A TOML reader gives neither."""
    found = re.search(rf"\n[ \t]*{key}\b", excerpt.text)
    offset = found.end() if found else 0
    return excerpt.line + excerpt.text.count("\n", 0, offset), offset


class _Actions:
    """Turns actions into steps. The board goes with the bet that it follows, where the rules turn it up."""

    def __init__(self, players: int) -> None:
        self._seats = {f"p{seat + 1}": seat for seat in range(players)}
        self._hands: dict[int, list[str]] = {}
        self._in_hand = players
        self._last_bet = 0
        self.steps: list[Step] = []
        self.notes: list[str] = []

    def read(self, excerpt: Excerpt, actions: list[str]) -> None:
        text, (line, end) = excerpt.text, _find(excerpt, "actions")
        self.steps.append(Step(line, draws=self._hands))
        for action in actions:
            # The search is short, as an action that is written with escapes is never found.
            if (start := text.find(action, end, end + len(action) + 1000)) >= 0:
                line, end = line + text.count("\n", end, start), start + len(action)
            try:
                self._take(line, action)
            except ValueError as error:
                raise UnreadableLine(line, f"{quote(action)} {error}.") from None

    def _take(self, line: int, action: str) -> None:
        """Raises ValueError with the end of a sentence."""
        text, _, remark = action.partition("#")
        seats, steps, words = self._seats, self.steps, text.split()
        if not words:
            return
        if (seat := seats.get(words[0])) is None:
            self._deal(words)
            return
        if words[1:2] == ["sm"] and self._in_hand == 1:
            self.notes.append(f"Line {line}: {quote(action)} was left out, as the hand is over.")
            return
        move = _PLAIN_MOVES.get(words[1]) if len(words) == 2 else self._move(seat, words)
        if move is None:
            raise ValueError(_NO_ACTION)
        self._in_hand -= words[-1] in ("f", "sm")
        if words[1] != "sm":
            self._last_bet = len(steps)
        steps.append(Step(line, seat, move, [remark.strip()] if remark else ()))

    def _move(self, seat: int, words: list[str]) -> Move | None:
        match words:
            case [_, "cbr", to]:
                if amount := _AMOUNT.fullmatch(to):
                    return Raise(int(amount[1]))
                raise ValueError("is no bet of whole chips")
            case [_, "sm", cards]:
                if len(shown := self._hands.get(seat, []) if cards == "-" else _known_cards(cards)) == 2:
                    return Show(tuple(shown))
                raise ValueError("does not say which two cards were shown")
        return None

    def _deal(self, words: list[str]) -> None:
        match words:
            case ["d", "dh", player, cards] if player in self._seats and len(self.steps) == 1:
                self._hands.setdefault(self._seats[player], []).extend(_known_cards(cards))
            case ["d", "db", cards] if "?" not in cards:
                bet, button = self.steps[self._last_bet], len(self._seats) - 1
                board = [*(bet.reveals or {}).get(button, ()), *_known_cards(cards)]
                self.steps[self._last_bet] = msgspec.structs.replace(bet, reveals={button: board})
            case _:
                raise ValueError(_NO_ACTION)


def _known_cards(text: str) -> list[str]:
    if not _CARDS.fullmatch(text):
        raise ValueError("does not write its cards as in 'AhTc'")
    return _KNOWN_CARD.findall(text)


def _false_stacks(excerpt: Excerpt, stated: list[float], table: Table) -> Iterator[tuple[int, str]]:
    """Those who take a pot may be short of what the house took, and may split its odd chips in any way."""
    if stated == [*table.stack]:
        return
    rake, takers = max(sum(table.stack) - sum(stated), 0), sum(map(bool, table.won))
    for seat, (theirs, ours) in enumerate(zip(stated, table.stack, strict=False)):
        if theirs != ours and not (table.won[seat] and ours - rake - takers < theirs < ours + takers):
            cause = f"The file leaves p{seat + 1} with {theirs:.15g} chips, and its actions with {ours}."
            yield (
                _find(excerpt, "finishing_stacks")[0],
                cause + " They stop before the end." * bool(table.waiting),
            )
            return


FORMATS = (
    Format(name="PHH", suffix=".phh", read=read),
    Format(name="PHH, many hands", suffix=".phhs", read=read, split=split),
)
