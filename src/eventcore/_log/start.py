"""Reads the position from which a game begins, where that is not the usual set-up, and gives it back."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from eventcore._base.errors import SetupError, UnreadableMove
from eventcore._base.text import Words, spell, unknown, words
from eventcore._log.facts import leading_fact, read_facts, settable
from eventcore._log.header import Stated
from eventcore._log.variant import Variant
from eventcore.game import Pile, Terms
from eventcore.game._defaults import piles_of
from eventcore.game._places import has_order

# As a caller gives it: lines such as "Red space 14", or each name's facts and each common pile's cards.
Start = Sequence[str] | Mapping[str, Mapping[str, object] | Sequence[str]]


def read_start(variant: Variant, terms: Terms, start: Start) -> list[Stated]:
    """Raises SetupError."""
    try:
        return [read_stated(variant, terms, typed) for typed in _lines(terms, start)]
    except UnreadableMove as error:
        raise SetupError(f"The position: {error}") from None


def _lines(terms: Terms, start: Start) -> Iterator[Words]:
    if isinstance(start, list | tuple):
        yield from (words(str(line)) for line in start)
        return
    if not isinstance(start, Mapping):
        raise SetupError(
            'Give the position as a dict, such as {"Red": {"space": "14"}}, or as a list of lines.'
        )
    for name, given in start.items():
        if isinstance(given, Mapping):
            seat = terms.names.index(name) if name in terms.names else terms.seat(words(str(name)))
            yield from (words(f"@{seat + 1} {fact} {spell(value)}") for fact, value in given.items())
        else:
            yield words(f"{name} {spell(given)}")


def read_stated(variant: Variant, terms: Terms, typed: Words) -> Stated:
    """One line: `NAME FACT VALUE`, `NAME PILE CARD …` or `PILE CARD …`. Raises UnreadableMove."""
    piles, fault = list(piles_of(variant.initial) or ()), None
    for seat, rest in (*terms.splits(typed), (None, typed)):
        own = [pile.name for pile in piles if pile.seat == seat]
        # A pile's first word is enough: "discard" for the "discard pile".
        spellings = {name: name for name in own} | {name.split()[0]: name for name in own}
        if found := leading_fact(spellings, rest):
            name, cards = spellings[found[0]], _cards(terms, found[1])
            in_order = has_order(piles_of(variant.initial), Pile(name, seat))
            return Stated(seat=seat, fact=name, value=cards if in_order else tuple(sorted(cards)))
        if seat is None:
            break
        facts = settable(variant, seat)
        if found := leading_fact(facts, rest):
            ((fact, value),) = read_facts(variant, terms, seat, {found[0]: " ".join(found[1])}).items()
            return Stated(seat=seat, fact=fact, value=value)
        fault = fault or unknown("fact", " ".join(rest[:1]), dict.fromkeys((*facts, *own)))
    raise UnreadableMove(fault or unknown("player or pile", " ".join(typed[:1]), (*terms.names, *own)))


def _cards(terms: Terms, typed: Words) -> tuple[str, ...]:
    if not typed:
        raise UnreadableMove("No card follows the pile. Write 'none' for an empty one.")
    if "?" in typed:
        raise UnreadableMove("A position names every card of a pile. Leave out a pile that was not seen.")
    cards, rest = [], [] if typed == ("none",) else list(reversed(typed))
    while rest:
        word = rest.pop()
        if not terms.find("card", (word,)) and rest and terms.find("card", (word, rest[-1])):
            word += rest.pop()
        cards.append(terms.name("card", (word,)))
    return tuple(cards)


def as_mapping(names: Sequence[str], stated: Sequence[Stated]) -> dict[str, Any]:
    """The position as `read_start` takes it. A player who is named like a common pile is `@1` and so on."""
    piles = {each.fact for each in stated if each.seat is None}
    labels = [f"@{seat + 1}" if name in piles else name for seat, name in enumerate(names)]
    start: dict[str, Any] = {}
    for each in stated:
        within = start if each.seat is None else start.setdefault(labels[each.seat], {})
        within[each.fact] = list(each.value) if isinstance(each.value, tuple) else each.value
    return start
