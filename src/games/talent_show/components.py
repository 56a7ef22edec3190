"""The cards and the bonus icons, as a components file gives them."""

import re
from collections import Counter
from typing import Annotated, Literal, NoReturn

from msgspec import Meta, Struct

from eventcore.game import MAX_CARD_VALUE, MAX_CARDS, SetupError, quote, unknown

HAND_SIZE = 3
GOAL = 50
COIN_CAP = 30
STEP_COST = 5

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
