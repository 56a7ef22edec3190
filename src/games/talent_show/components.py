"""The cards and the bonus icons, as a components file gives them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal, NoReturn

from msgspec import Meta, Struct

from eventcore.game import MAX_CARD_VALUE, MAX_CARDS, SetupError, listing, quote, unknown

HAND_SIZE = 3
GOAL = 50
COIN_CAP = 30
STEP_COST = 5

# What the rulebook says of the cards, which it calls by their numbers.
PRINTED_STARTING = [1, 2, 3, 4, 5]
PRINTED_OLAF = [1, 6, 7, 8, 9]
PRINTED_ABILITIES = {1: "reveal", 9: "trash", 20: "trash"}
PRINTED_PERFORMERS = 29

Count = Annotated[int, Meta(ge=0, le=1_000_000)]

_RESERVED = ("score", "remove", "recruit", "step", "pass", "draws", "reveals", "shows", "none")


class CardKind(Struct, frozen=True, forbid_unknown_fields=True):
    """With copies and a cost, it is a performer, on sale in the market."""

    value: int
    ability: Literal["reveal", "trash"] | None = None
    copies: Count | None = None
    cost: Count | None = None


class Icon(Struct, frozen=True, forbid_unknown_fields=True):
    coins: Count = 0
    remove: bool = False


class Components(Struct, frozen=True, forbid_unknown_fields=True):
    starting: tuple[str, ...]
    olaf: tuple[str, ...]
    cards: dict[str, CardKind]
    bonuses: dict[str, Icon] = {}

    def performers(self) -> dict[str, CardKind]:
        """The cards in the market, lowest first."""
        by_value = sorted(self.cards.items(), key=lambda card: card[1].value)
        return {name: kind for name, kind in by_value if kind.copies}

    def number(self, card: str) -> int:
        """The number that a card's name begins with, as in `9` or `1+`, or else its value."""
        digits = re.match(r"[0-9]+", card)
        return int(digits[0]) if digits else self.cards[card].value


def check_components(components: Components, seats: int) -> None:
    cards = components.cards
    total = seats * len(components.starting) + sum(kind.copies or 0 for kind in cards.values())
    if max(total, len(cards)) > MAX_CARDS:
        _refuse("cards", f"{max(total, len(cards)):,} cards are past the limit of {MAX_CARDS:,}.")
    for name, kind in cards.items():
        _check_card(name, kind)
    if len({name.lower() for name in cards}) < len(cards):
        _refuse("cards", "two names differ only in case.")
    if not components.starting:
        _refuse("starting", "a player needs at least one card.")
    for key, names in (("starting", components.starting), ("olaf", components.olaf)):
        for name in names:
            if name not in cards:
                _refuse(key, unknown("card", name, cards))
    for name, needed in Counter(components.olaf).items():
        if (copies := cards[name].copies or 0) < needed:
            _refuse(
                "olaf", f"Olaf takes {needed} of {quote(name)} from the market, which has {copies} copies."
            )
    for space, icon in components.bonuses.items():
        if not (re.fullmatch(r"[1-9][0-9]?", space) and int(space) < GOAL):
            _refuse(f"bonuses.{space}", f"an icon lies on a space from 1 to {GOAL - 1}.")
        if bool(icon.coins) == icon.remove:
            _refuse(f"bonuses.{space}", "an icon gives either coins or a removal.")


def doubts(components: Components) -> Iterator[str]:
    """Where the components depart from the rulebook."""
    yield from _doubts_on_the_sets(components)
    yield from _doubts_on_each_card(components)
    yield from _doubts_on_the_icons(components)


def _doubts_on_the_sets(components: Components) -> Iterator[str]:
    for whose, cards, printed in (
        ("The starting cards", components.starting, PRINTED_STARTING),
        ("Olaf's performers", components.olaf, PRINTED_OLAF),
    ):
        if sorted(map(components.number, cards)) != printed:
            yield f"{whose} are {listing(cards) or 'missing'}, where the rulebook has {listing(printed)}."
    performers = components.performers()
    if (total := sum(kind.copies or 0 for kind in performers.values())) != PRINTED_PERFORMERS:
        yield f"The performers add up to {total}, where the rulebook has {PRINTED_PERFORMERS}."
    if missing := {*PRINTED_OLAF, *PRINTED_ABILITIES}.difference(map(components.number, performers)):
        yield f"The market has no {listing(sorted(missing), 'or')}, which the rulebook has as a performer."


def _doubts_on_each_card(components: Components) -> Iterator[str]:
    for name, kind in components.cards.items():
        card, number, starts = f"The card {quote(name)}", components.number(name), name in components.starting
        if kind.value != number:
            yield f"{card} has the value {kind.value}, which is not the number in its name."
        if starts and kind.copies:
            yield f"{card} is both a starting card and a performer, which the rulebook keeps apart."
        elif not starts and not kind.copies:
            yield f"{card} is not in the game, as it is no starting card and has no copies in the market."
        elif kind.ability != (printed := None if starts else PRINTED_ABILITIES.get(number)):
            here, there = (
                f"the ability {each!r}" if each else "no ability" for each in (kind.ability, printed)
            )
            yield f"{card} has {here}, where the rulebook gives it {there}."


def _doubts_on_the_icons(components: Components) -> Iterator[str]:
    icons = components.bonuses.values()
    has = {"coin": any(icon.coins for icon in icons), "removal": any(icon.remove for icon in icons)}
    if missing := [kind for kind, is_there in has.items() if not is_there]:
        yield f"Snoopy's side has no {listing(missing, 'or')} icon, where the rulebook has both kinds."


def _check_card(name: str, kind: CardKind) -> None:
    key = f"cards.{name}"
    if not re.fullmatch(r"[A-Za-z0-9][\w+*!.-]{0,63}", name) or name.lower() in _RESERVED:
        _refuse(
            key, "a card's name is one word of letters, digits and + * ! . - _, and no word of the notation."
        )
    if not 1 <= kind.value <= MAX_CARD_VALUE:
        _refuse(f"{key}.value", f"the value of a card is within the limit of 1 to {MAX_CARD_VALUE}.")
    if (kind.copies is None) != (kind.cost is None):
        _refuse(key, "a performer needs both copies and a cost.")


def _refuse(key: str, cause: str) -> NoReturn:
    raise SetupError(f"Components, at {quote(key)}: {cause}")
