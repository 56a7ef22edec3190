"""The position from which a game begins, where that is not the usual set-up: its words and its state."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import SetupError, UnreadableMove
from eventcore._base.text import Words, quote, spell, unknown, words
from eventcore._log.facts import check_facts, leading_fact, read_facts, settable, why_unplayable, with_facts
from eventcore._log.header import Stated
from eventcore._log.variant import Variant
from eventcore.game import Pile, Piles, Terms
from eventcore.game._defaults import piles_of
from eventcore.game._places import has_order, refilled
from eventcore.game._unfollowed import losing_track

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


# The state that such a position describes


def with_every_pile(variant: Variant, terms: Terms, stated: Sequence[Stated]) -> list[Stated]:
    """The position, and the piles that it leaves out but needs for its cards to be followed."""
    cards = piles_of(_arranged_state(variant, terms, stated))
    return [
        *stated,
        *(
            Stated(seat=pile.seat, fact=pile.name, value=tuple(map(str, cards[pile])))
            for pile in piles_left_out(variant, stated)
            if cards
        ),
    ]


def starting_state(variant: Variant, terms: Terms, stated: Sequence[Stated]) -> Any:
    """The state before the deal. Raises SetupError."""
    state = _arranged_state(variant, terms, stated)
    return losing_track(state, remember=False) if piles_left_out(variant, stated) else state


def piles_left_out(variant: Variant, stated: Sequence[Stated]) -> list[Pile]:
    """Those that the position would have to give for its cards to be followed."""
    game, given = variant.game, {(each.fact, each.seat) for each in stated}
    needed = game.position_piles(variant.initial) if game.position_piles else piles_of(variant.initial) or ()
    return [pile for pile in needed if (pile.name, pile.seat) not in given]


def _arranged_state(variant: Variant, terms: Terms, stated: Sequence[Stated]) -> Any:
    state, piles = variant.initial, {(pile.name, pile.seat): pile for pile in piles_of(variant.initial) or ()}
    if not stated or len({(each.fact, each.seat) for each in stated}) < len(stated):
        raise SetupError("A position gives each fact and pile once, and at least one.")
    facts: dict[int, dict[str, Any]] = {}
    contents: dict[Pile, Sequence[str]] = {}
    try:
        for each in stated:
            if isinstance(each.value, tuple) and (each.fact, each.seat) in piles:
                variant.check_name("card", each.value)
                contents[piles[each.fact, each.seat]] = each.value
            elif each.seat is None:
                raise UnreadableMove(f"There is no pile {quote(each.fact)}.")
            else:
                check_facts(variant, terms, each.seat, {each.fact: each.value})
                facts.setdefault(each.seat, {})[each.fact] = each.value
    except UnreadableMove as error:
        raise SetupError(f"The position: {error}") from None
    for seat, own in facts.items():
        state = with_facts(variant.game, state, seat, own)
    if contents:
        state = replace(state, cards=_with_contents(state.cards, contents, terms.names))
    if cause := why_unplayable(variant.game, variant.initial, state):
        raise SetupError(cause)
    return state


def _with_contents(cards: Piles, contents: Mapping[Pile, Sequence[str]], names: tuple[str, ...]) -> Piles:
    """Cards that have places keep the order in which they are given, or else the one that they had."""
    before = {pile: [*map(str, cards[pile])] for pile in cards}
    counts = {pile: Counter(held) for pile, held in contents.items()}
    moved = _with_cards_moved(Piles.of(before, kinds=cards.kinds), counts, names)
    after = {
        pile: held if sorted(held) == [*moved[pile]] else [*map(str, moved[pile])]
        for pile, held in {**before, **contents}.items()
    }
    return refilled(cards, after)


def _with_cards_moved(cards: Piles, contents: Mapping[Pile, Counter[str]], names: tuple[str, ...]) -> Piles:
    """Moves cards until the piles hold those contents, and never from one seat to another.

    A card comes from the seat's own piles if it can, and else from a common one. One that is left over goes
    to the first common pile that begins empty, such as a discard pile or the box.
    """

    def spare(pile: Pile) -> Counter[str]:
        return Counter(map(str, cards[pile])) - contents.get(pile, Counter())

    spill = next((p for p in cards if p.seat is None and not cards.size(p) and p not in contents), None)
    # The seats choose first, as they can take from fewer piles.
    for target in sorted(contents, key=lambda pile: pile.seat is None):
        near = [pile for pile in cards if target.seat in (None, pile.seat) or pile.seat is None]
        near.sort(key=lambda pile: (pile.seat != target.seat, pile not in contents))
        for card in (contents[target] - Counter(map(str, cards[target]))).elements():
            source = next((pile for pile in near if pile != target and spare(pile)[card]), None)
            if source is None:
                raise SetupError(f"The position has more copies of {quote(card)} than the game can give it.")
            cards = cards.move(card, source, target)
    for source in contents:
        for card in spare(source).elements():
            if spill is None:
                raise SetupError(
                    f"The position has no place for a {quote(card)} of {source.describe(names)}."
                )
            cards = cards.move(card, source, spill)
    return cards
