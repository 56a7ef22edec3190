"""The notation of a game that brings none: a move is its tag, and then the words of each field.

A struct or a tuple is the words of its parts. A tuple of any length ends with `/`, unless the move ends
there: `trade wood wood / ore`. None and the empty tuple are `none`, and a secret that was not seen is `?`.

Three more rules keep rare values apart, so that every move reads back as itself:

- Text that words cannot hold, such as a capital in free text, is escaped as in a URL: `%48ello`.
- Where `none` would mean None or an empty tuple, a value that itself begins with it is `just none`.
- Where a field may hold several kinds of thing, a struct begins with its tag, and a tuple with `list`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache, cached_property
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct
from msgspec.structs import fields

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove
from eventcore._base.text import Words, quote, spell, unknown, words
from eventcore.game._defaults import YES_OR_NO
from eventcore.game._game import Game, Notation
from eventcore.game._messages import Move, alternatives, fields_of, tag_of
from eventcore.game._open import Between, Choose
from eventcore.game._terms import Terms

_END, _NONE, _JUST, _UNSEEN = "/", "none", "just", "?"
_ESCAPED = re.compile("%|(?=.*%)(?:[a-z0-9]|%[0-9a-f]{2})+")
# Free text that a typed record would not cut, or take for a remark.
_PLAIN_TEXT = re.compile(r"(?!.*\band\b)[\w.+ -]+")


def default_notation(game: Game[Any]) -> Notation[Any]:
    kinds = {words(tag_of(kind)): kind for kind in game.moves}

    def read(state: object, seat: int, typed: Words, terms: Terms) -> list[Move]:
        tag = max((tag for tag in kinds if typed[: len(tag)] == tag), key=len, default=None)
        if tag is None:
            raise UnreadableMove(unknown("move", " ".join(typed[:1]), map(tag_of, game.moves)))
        reader, kind = _Reader(typed[len(tag) :], terms), kinds[tag]
        try:
            move = reader.struct(kind, last=True)
            if not reader.next_word:
                return [move]
        except _TooFewWords:
            pass
        except RecursionError:
            raise UnreadableMove(f"The move is nested deeper than the limit of {limits.NESTING}.") from None
        outline = _joined([*tag, *(word for slot in _slots_of(kind) for word in slot.outline())])
        raise UnreadableMove(f"That move is written '{outline}'.")

    return Notation(write_default, read)


def write_default(move: Move, terms: Terms) -> str:
    """It writes an open move too, which does not read back."""
    return _joined([tag_of(type(move)), *_write_parts(move, _slots_of(type(move)), terms, last=True)])


def _joined(written: list[str]) -> str:
    while written[-1] == _END:
        written.pop()
    return " ".join(written)


class _Slot:
    """What a field may hold, or an item of a tuple."""

    def __init__(self, name: str, hint: Any, kind: str | None = None, *, is_secret: bool = False) -> None:
        self.name = name
        self.choices: list[Any] = []
        self.types: dict[type, str | None] = {}
        """Those of bool, int and str that it may hold, each with its kind of name."""
        self.structs: list[type[Struct]] = []
        self.items: tuple[_Slot, ...] | None = None
        """If it may hold a tuple: a slot for each item, or one for all if it `has_any_length`."""
        self.has_any_length = False
        for form, named in alternatives(hint, kind):
            if get_origin(form) is tuple:
                self.items = tuple(_Slot(name, item, named) for item in get_args(form) if item is not ...)
                self.has_any_length = ... in get_args(form)
            elif get_origin(form) is Literal or form is NoneType:
                self.choices += get_args(form) or [None]
            elif issubclass(form, Enum):
                self.choices += form
            elif issubclass(form, Struct):
                self.structs.append(form)
            else:
                self.types[form] = named
        self.word_for_none = (_UNSEEN if is_secret else _NONE) if None in self.choices else None
        self.choices = [each for each in self.choices if each is not None]

    @cached_property
    def labels(self) -> dict[type, str]:
        """The word that begins a struct or tuple, if it could be taken for another thing or has no parts."""
        labels: dict[type, str] = {kind: _label_of(kind) for kind in self.structs}
        labels |= {} if self.items is None else {tuple: "list"}
        is_mixed = len(labels) + bool(self.types or self.choices) > 1
        return labels if is_mixed or not (self.items or any(map(fields_of, self.structs))) else {}

    def outline(self, depth: int = 0) -> list[str]:
        """How it is written, for a message: `GIVE... /`."""
        if self.labels or depth > 2 or not (self.items or self.structs):
            return [self.name.upper()]
        parts = self.items or _slots_of(self.structs[0])
        inner = [word for part in parts for word in part.outline(depth + 1)]
        return [*inner, "...", _END] if self.has_any_length else inner


@cache
def _slots_of(kind: type[Struct]) -> tuple[_Slot, ...]:
    return tuple(_Slot(each.name, each.hint, is_secret=each.seen_by is not None) for each in fields_of(kind))


@cache
def _required(kind: type[Struct]) -> set[str]:
    return {field.name for field in fields(kind) if field.required}


def _label_of(kind: type[Struct]) -> str:
    tag = kind.__struct_config__.tag
    return "-".join(words(tag if isinstance(tag, str) else kind.__name__))


# Writing. A value that is `last` has nothing after it, so a name may take all the words that are left.


def _write(value: Any, slot: _Slot, terms: Terms, *, last: bool) -> list[str]:
    if value is None:
        return [slot.word_for_none or _NONE]
    if isinstance(value, Between):
        return [f"<{value.low} to {value.high}>"]
    if isinstance(value, Choose):
        items = (_joined(_write(item, (slot.items or [slot])[0], terms, last=False)) for item in value.items)
        return [f"<{value.count} of {', '.join(items)}>", *[_END] * slot.has_any_length]
    if isinstance(value, Struct):
        written = _write_parts(value, _slots_of(type(value)), terms, last=last)
    elif not isinstance(value, tuple):
        written = [_write_scalar(value, slot, terms, last=last)]
    elif not slot.has_any_length:
        written = _write_parts(value, slot.items or (), terms, last=last)
    else:
        parts = _write_parts(value, [*(slot.items or ())] * len(value), terms, last=False)
        written = [*_unlike_none(parts), _END] if value else [_NONE]
    if label := slot.labels.get(type(value)):
        written = [label, *written]
    return _unlike_none(written) if slot.word_for_none == _NONE else written


def _write_parts(whole: Any, slots: Sequence[_Slot], terms: Terms, *, last: bool) -> list[str]:
    values = whole if isinstance(whole, tuple) else [getattr(whole, slot.name) for slot in slots]
    pairs = zip(values, slots, strict=True)
    return [
        word for value, slot in pairs for word in _write(value, slot, terms, last=last and slot is slots[-1])
    ]


def _unlike_none(written: list[str]) -> list[str]:
    return [_JUST, *written] if words(written[0])[0] in (_NONE, _JUST) else written


def _write_scalar(value: Any, slot: _Slot, terms: Terms, *, last: bool) -> str:
    """The plainest spelling that reads back."""
    if type(value) is int and slot.types.get(int) != "seat":
        return str(value)
    *plainer, surest = _spellings(value, slot, terms, last=last)
    for text in plainer:
        typed = words(text)
        if typed and typed[0] not in slot.labels.values() and not {_END, _UNSEEN} & {*typed}:
            found = _Reader(typed, terms).find_scalar(slot, last=last)
            if found == (value, len(typed)) and type(found[0]) is type(value):
                return text
    return surest


def _spellings(value: Any, slot: _Slot, terms: Terms, *, last: bool) -> Iterator[str]:
    if isinstance(value, bool):
        yield from ("yes", "true") if value else ("no", "false")
    elif type(value) is int:
        label = terms.label(value)
        yield from [label] if (last or len(words(label)) == 1) and words(label) != (_NONE,) else ()
        yield f"@{value + 1}"
    else:
        text = spell(value) if isinstance(value, Enum) else value
        yield from [text] if value in slot.choices or slot.types[str] or _PLAIN_TEXT.fullmatch(text) else ()
        escaped = re.sub("[^a-z0-9]", _percent, text)
        yield escaped if "%" in escaped else re.sub("^.", _percent, text) or "%"


def _percent(character: re.Match[str]) -> str:
    return "%" + character[0].encode().hex("%")


def _unescaped(word: str) -> str:
    from urllib.parse import unquote

    return "" if word == "%" else unquote(word)


# Reading


class _TooFewWords(Exception):
    pass


class _Reader:
    """Takes values from the front of the words. Raises UnreadableMove or _TooFewWords."""

    def __init__(self, typed: Words, terms: Terms) -> None:
        self._typed, self._terms, self._at = typed, terms, 0

    @property
    def next_word(self) -> str | None:
        return self._typed[self._at] if self._at < len(self._typed) else None

    def struct(self, kind: Any, *, last: bool) -> Any:
        """Where the words end, a field has its default. So a move from before it was added still reads."""
        slots, values = _slots_of(kind), {}
        for slot in slots:
            if self.next_word or slot.name in _required(kind):
                values[slot.name] = self._value(slot, last=last and slot is slots[-1])
        return kind(**values)

    def _parts(self, slots: Sequence[_Slot], *, last: bool) -> tuple[Any, ...]:
        return tuple([self._value(slot, last=last and slot is slots[-1]) for slot in slots])

    def _value(self, slot: _Slot, *, last: bool) -> Any:
        if self._takes_none() if slot.word_for_none == _NONE else self._takes(slot.word_for_none):
            return None
        if self.next_word in (None, _END):
            raise _TooFewWords
        if slot.labels:
            kind = next((kind for kind, label in slot.labels.items() if self._takes(label)), None)
        else:
            kind = tuple if slot.items else next(iter(slot.structs), None)
        if kind is None:
            return self._scalar(slot, last=last)
        return self._tuple(slot, last=last) if kind is tuple else self.struct(kind, last=last)

    def _tuple(self, slot: _Slot, *, last: bool) -> tuple[Any, ...]:
        if not slot.has_any_length:
            return self._parts(slot.items or (), last=last)
        if self._takes_none():
            return ()
        items = [*self._parts(slot.items or (), last=False)]
        while self.next_word and not self._takes(_END):
            items += self._parts(slot.items or (), last=False)
        return tuple(items)

    def _takes(self, word: str | None) -> bool:
        is_next = word is not None and self.next_word == word
        self._at += is_next
        return is_next

    def _takes_none(self) -> bool:
        if self._typed[self._at : self._at + 2] in ((_JUST, _NONE), (_JUST, _JUST)):
            self._at += 1
            return False
        return self._takes(_NONE)

    def _scalar(self, slot: _Slot, *, last: bool) -> Any:
        if found := self.find_scalar(slot, last=last):
            self._at += found[1]
            return found[0]
        typed = self._typed[self._at :] if last else self._typed[self._at : self._at + 1]
        text = " ".join(typed)
        if slot.types.get(int) == "seat":
            self._terms.seat(typed)
        if kind := slot.types.get(str):
            raise self._terms.no_such(kind, text, self._terms.all(kind))
        if choices := [*map(spell, slot.choices), *slot.labels.values()]:
            raise UnreadableMove(unknown(slot.name, text, choices))
        raise UnreadableMove(f"{quote(text)} will not do for {slot.name.upper()}.")

    def find_scalar(self, slot: _Slot, *, last: bool) -> tuple[Any, int] | None:
        """The value of the fewest words that have one, or of all if it is `last`, and their number."""
        left = len(self._typed) - self._at
        for length in [left] if last else range(1, min(left, limits.NAME_LENGTH) + 1):
            for value in self._meanings(slot, self._typed[self._at : self._at + length]):
                return value, length
        return None

    def _meanings(self, slot: _Slot, typed: Words) -> Iterator[Any]:
        text, kind = " ".join(typed), slot.types.get(str)
        if _ESCAPED.fullmatch(text):
            exact = _unescaped(text)
            yield from (
                each for each in slot.choices if (spell(each) if isinstance(each, Enum) else each) == exact
            )
            yield from [exact] if str in slot.types else ()
        yield from (each for each in slot.choices if words(spell(each)) == typed)
        if bool in slot.types and text in YES_OR_NO:
            yield YES_OR_NO[text]
        if slot.types.get(int) == "seat":
            seats = [seat for seat, rest in self._terms.splits(typed) if not rest]
            yield from seats if len(seats) == 1 else ()
        elif int in slot.types and re.fullmatch("-?[0-9]{1,16}", text):
            yield int(text)
        if kind and (name := self._terms.find(kind, typed)) is not None:
            yield name
        elif str in slot.types and not kind and _UNSEEN not in typed:
            yield text
