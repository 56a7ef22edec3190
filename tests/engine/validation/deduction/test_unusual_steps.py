"""Deduction in a game whose moves do with cards what those of no other game do."""

from typing import Annotated

import pytest
from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import (
    Card,
    Chance,
    Disclosed,
    Draw,
    Event,
    Game,
    Move,
    Pile,
    Piles,
    Reducers,
    Roll,
    Rule,
    Secret,
    SecretCard,
)
from eventcore.testing import registered
from tests.games import pry
from tests.stand_ins import validate

CLAIM, DRAW, TURN = "core/claim", "core/draw", "core/turn-order"
RULE = Rule("aces/any", "a player with a card may fetch the ace from the deck.")
DECK, TABLE, HANDS = Pile("deck"), Pile("table"), Pile.each("hand")


class Table(Struct, frozen=True):
    cards: Piles


class Do(Move, frozen=True, tag="do"):
    what: str


class Dealt(Chance, frozen=True, tag="dealt"):
    rule = RULE
    card: SecretCard


class Turned(Chance, frozen=True, tag="turned"):
    rule = RULE
    card: Card


class Named(Event, frozen=True, tag="named"):
    rule = RULE
    card: Annotated[Card, Disclosed()]


class Fetched(Event, frozen=True, tag="fetched"):
    rule = RULE
    card: Card


class Thrown(Chance, frozen=True, tag="thrown"):
    rule = RULE
    pips: Annotated[int | None, Secret("seat")]


evolve = Reducers[Table]()
evolve.transfers(Dealt)(lambda event: (event.card, DECK, HANDS[event.seat]))
evolve.transfers(Turned, Fetched)(lambda event: (event.card, DECK, TABLE))
evolve.on(Named)(lambda table, event: table)


def deal(table):
    yield Draw(Dealt, 0, DECK)
    yield Draw(Dealt, 1, DECK)


def check(table, seat, move):
    has_a_card = any(table.cards.may_hold(HANDS[seat], card) for card in ("joker", "ace", "king"))
    return None if has_a_card else RULE.refuse()


def decide(table, seat, move):
    fetch = Fetched("ace")
    script = {
        "fetch": [fetch],
        "name": [Named(None), fetch],
        "turn": [Draw(Turned, seat, DECK), fetch],
        "boast": [fetch, Named(None)],
        "draw": [Draw(Dealt, seat, DECK)],
    }
    for step in script[move.what]:  # noqa: UP028
        yield step


GAME = Game(
    id="aces",
    title="Aces",
    players=range(2, 3),
    rules=(RULE,),
    moves=(Do,),
    initial=lambda setup: Table(
        Piles.of({DECK: {"ace": 1, "king": 3}, TABLE: [], HANDS[0]: [], HANDS[1]: []}, kinds=["joker"])
    ),
    deal=deal,
    to_move=lambda table: (0,),
    legal_moves=lambda table, seat: [Do("fetch")],
    check=check,
    decide=decide,
    evolve=evolve,
    winners=lambda table: (),
    out_of_turn_can_stand=True,
)


@pytest.fixture(autouse=True)
def known():
    with registered(GAME), registered(pry.GAME):
        yield


def found(*lines, game="aces"):
    """These are the lines from 3 on."""
    data = "\n".join([f"game: {game}", "players: Red, Blue", *lines]).encode()
    return [(each.line, each.rule, each.player) for each in validate(data).findings]


def test_a_card_that_no_rule_of_the_game_asks_for_is_a_false_draw_by_the_mover():
    assert found("check Red hand ace", "Red do fetch") == [(4, DRAW, "Red")]


def test_a_move_out_of_turn_has_that_fault_too():
    assert found("check Red hand ace", "Blue do fetch") == [(4, TURN, None), (4, DRAW, "Blue")]


@pytest.mark.parametrize("what", ["name", "turn"])
def test_what_follows_from_a_reveal_is_at_its_line(what):
    assert found("check Red hand ace", f"Red do {what}", "Red reveals king") == [(5, DRAW, None)]


def test_a_move_that_lacks_its_reveal_is_not_deduced_after_a_misdraw():
    assert (4, DRAW, "Red") in found("check Red hand ace", "Red do boast")
    faults = found("check Red hand ace", "Red do draw", "Red draws ? ?", "Red do boast")
    assert faults == [(5, DRAW, "Red"), (6, "file/unreadable", None)]


def test_a_card_that_a_legal_move_asks_for_in_vain_is_no_fault():
    assert found("Red do fetch", "Red shows ace") == [(4, CLAIM, None)]


def test_no_place_of_a_false_check_binds():
    lines = ("Blue draws ten jack", "check Red hand queen ten", "Red do play 1", "Red reveals ace")
    assert found(*lines, game="pry") == [(4, CLAIM, None)]


def test_a_game_without_piles_has_nothing_to_deduce():
    def throw(table, seat, move):
        yield Roll(Thrown, seat, sides=6)

    dice = Reducers[int]()
    dice.on(Thrown)(lambda table, event: table)
    game = replace(
        GAME,
        id="dice",
        initial=lambda setup: 0,
        check=lambda *_: None,
        decide=throw,
        evolve=dice,
        deal=None,
    )
    with registered(game):
        assert found("Red do throw", game="dice") == []
