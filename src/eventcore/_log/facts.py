"""A seat's facts: reading them from words, and setting them, for a position or a judge's `set`."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from eventcore._base import json as _json
from eventcore._base.errors import UnreadableMove
from eventcore._base.text import Words, is_number, quote, spell, unknown, words
from eventcore._log.variant import Variant
from eventcore.game import Fact, Game, Terms
from eventcore.game._defaults import YES_OR_NO, default_set_facts, piles_of

_words_of = lru_cache(maxsize=256)(words)


def settable(variant: Variant, seat: int) -> dict[str, Fact]:
    """The facts that a seat has, each with its opening value, which tells its type."""
    more = variant.game.more_facts
    return {**variant.standings(variant.initial, seat), **(more(variant.initial, seat) if more else {})}


def leading_fact(facts: Iterable[str], typed: Words) -> tuple[str, Words] | None:
    """The fact that the words begin with, and the words after it."""
    for fact in facts:
        if (spelt := _words_of(fact)) == typed[: len(spelt)]:
            return fact, typed[len(spelt) :]
    return None


def read_value(terms: Terms, fact: str, sample: Fact, typed: Words) -> bool | int | str:
    """The value of a fact that is no pile, of the type of `sample`. Raises UnreadableMove."""
    text = " ".join(typed)
    if not typed:
        raise UnreadableMove(f"No value follows '{fact}'.")
    if terms.knows(fact):
        return terms.name(fact, typed)
    if text in YES_OR_NO and isinstance(sample, bool | None):
        return YES_OR_NO[text]
    if is_number(text.removeprefix("-")) and not isinstance(sample, bool | str):
        return int(text)
    if isinstance(sample, int):
        wanted = "yes or no" if isinstance(sample, bool) else "a whole number"
        raise UnreadableMove(f"'{fact}' is {wanted}, not {quote(text)}.")
    return text


def read_facts(
    variant: Variant, terms: Terms, seat: int, given: Mapping[str, object]
) -> dict[str, bool | int | str]:
    """Facts to set, given as values or as words, in the game's own spelling. Raises UnreadableMove."""
    samples, facts = settable(variant, seat), {}
    for name, value in given.items():
        found = leading_fact(samples, words(str(name)))
        if found is None or found[1]:
            raise UnreadableMove(unknown("fact", name, samples))
        if isinstance(samples[found[0]], list):
            raise UnreadableMove(
                f"Cards cannot be set, and '{found[0]}' is a pile. A rewind puts cards back."
            )
        if not isinstance(value, int | str):
            raise UnreadableMove(f"{quote(value)} will not do for '{found[0]}'.")
        facts[found[0]] = read_value(terms, found[0], samples[found[0]], words(spell(value)))
    return facts


def check_facts(variant: Variant, terms: Terms, seat: int, facts: Mapping[str, object]) -> None:
    """Raises UnreadableMove unless a log's facts are spelt and typed as `read_facts` gives them."""
    variant.check_name("seat", seat)
    if _json.canonical(read_facts(variant, terms, seat, facts)) != _json.canonical(facts):
        raise UnreadableMove("A fact is not spelt or typed as the game has it.")


def with_facts(game: Game[Any], state: Any, seat: int, facts: Mapping[str, Fact]) -> Any:
    """The state in which the seat has these facts. Raises SetupError."""
    return (game.set_facts or default_set_facts)(state, seat, facts)


def why_unplayable(game: Game[Any], before: Any, after: Any) -> str | None:
    """Why a change by hand leaves a position that play could not go on from, if it does."""
    if game.to_move(after) and not game.to_move(before):
        return "That would reopen the game, which is what the ruling 'rewind' is for."
    if game.to_move(before) and not game.to_move(after):
        return "That would end the game, which is what the ruling 'award' is for."
    # A fault that stood may have broken an invariant already, and that is not this change's doing.
    if game.invariants and (broken := sorted({*game.invariants(after)} - {*game.invariants(before)})):
        return f"That position is impossible: {broken[0]}."
    if game.deal and (cards := piles_of(after)) and not any(map(cards.surely_owns, game.to_move(before))):
        # The cards that the next move needs are still to be dealt.
        return None
    stuck = [any(not game.legal_moves(each, seat) for seat in game.to_move(each)) for each in (before, after)]
    return "That position is impossible: it leaves no legal move." if stuck == [False, True] else None
