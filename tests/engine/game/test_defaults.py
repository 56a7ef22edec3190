from typing import Literal

import pytest
from msgspec import Struct
from msgspec.structs import asdict, replace

from eventcore import GameError, Match, UnreadableMove, find_game
from eventcore.game import Card, Event, Game, Move, Reducers, Seat
from tests.games.small import pig
from tests.games.small import sealed_bids as bids


class Trade(Move, frozen=True, tag="trade"):
    partner: Seat | None
    suit: Literal["Hearts", "Clubs"]
    openly: bool
    cards: tuple[Card, ...]


def table():
    return Match.new(replace(bids.GAME, moves=(*bids.GAME.moves, Trade)), ["Red", "Deep Blue"], seed="test")


@pytest.mark.parametrize(
    ("move", "text"),
    [
        (bids.Bid(-2), "bid -2"),
        (bids.Bid(None), "bid ?"),
        (bids.Give("3", 1), "give 3 Deep Blue"),
        (Trade(0, "Hearts", True, ("1", "5")), "trade Red Hearts yes 1 5"),
        (Trade(1, "Clubs", False, ("2",)), "trade @2 Clubs no 2"),
        (Trade(None, "Clubs", False, ()), "trade none Clubs no none"),
    ],
)
def test_a_move_is_written_as_its_tag_and_fields_and_reads_back(move, text):
    view = table().view("Red")
    assert view.format_move(move) == text
    assert view.parse_move("Red", text.upper()) == move


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bidd 3", "Did you mean 'bid'"),
        ("give 3", "written 'give CARD TO'"),
        ("bid three", "'three' will not do for AMOUNT"),
        ("give 9 Red", "no card '9'"),
        ("trade Red harts yes 1", "Did you mean 'Hearts'"),
        ("trade Red hearts maybe 1", "'maybe' will not do for OPENLY"),
    ],
)
def test_what_is_no_move_is_unreadable_with_its_cause(text, message):
    with pytest.raises(UnreadableMove, match=message):
        table().parse_move("Red", text)


def test_the_standings_are_a_seats_piles_and_its_item_of_each_tuple():
    facts = table().play("Red", "bid 2").view(None).standings()["Red"]
    assert facts == {"coins": 5, "has_bid": True, "bid": None, "pips": None, "hand": [None] * 3}


def test_a_tuple_that_is_as_long_as_the_table_by_chance_is_no_fact():
    class Table(Struct, frozen=True):
        score: tuple[int, ...]
        coins: tuple[int, ...]
        order: tuple[int, ...]
        roles: tuple[str, ...]
        dice: tuple[int, ...] = (6, 6, 6)
        team: tuple[int, ...] = ()
        turn: int = 0

    def initial(setup):
        seats = range(setup.players)
        roles = tuple("guard" if seat else "spy" for seat in seats)
        return Table((0,) * len(seats), tuple(3 + seat for seat in seats), tuple(reversed(seats)), roles)

    game = replace(
        pig.GAME,
        initial=initial,
        decide=lambda table, seat, move: (event for event in [pig.Banked(seat, 0)]),
        legal_moves=lambda table, seat: [pig.Throw()],
        evolve=Reducers({pig.Banked: lambda table, event: replace(table, team=(2, 0, 1))}),
    )
    match = Match.new(game, ["Red", "Blue", "Green"]).play("Red", "roll")
    assert match.standings()["Red"] == {"score": 0, "coins": 3}


def test_an_item_that_becomes_a_tuple_is_no_fact_even_while_it_is_none():
    class Table(Struct, frozen=True):
        score: tuple[int, ...] = (0, 0)
        fleet: tuple[tuple[int, ...] | None, ...] = (None, None)

    game = replace(pig.GAME, players=range(2, 3), initial=lambda setup: Table(), to_move=lambda table: (0,))
    assert Match.new(game, ["Red", "Blue"]).standings()["Red"] == {"score": 0}


def test_a_field_whose_name_no_log_can_hold_is_refused():
    class Bet(Move, frozen=True, tag="bet"):
        größe: int

    with pytest.raises(GameError, match="ASCII names for the fields of Bet"):
        Game(**asdict(find_game("peng")) | {"moves": (Bet,)})


def test_a_game_without_events_is_refused():
    with pytest.raises(GameError, match="needs a move, and an event"):
        Game(**asdict(find_game("peng")) | {"evolve": Reducers()})


def test_an_event_without_a_reducer_is_named():
    class Sighed(Event, frozen=True, tag="sighed"): ...

    def decide(table, seat, move):
        yield Sighed()

    match = Match.new(replace(pig.GAME, decide=decide), ["Red", "Blue"])
    with pytest.raises(GameError, match="Sighed has no reducer"):
        match.play("Red", match.legal_moves()[0])
