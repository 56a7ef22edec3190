"""Open moves: one item of `legal_moves` that stands for many."""

from itertools import islice
from random import Random

import pytest
from jsonschema import Draft202012Validator
from msgspec import Struct
from msgspec.structs import replace

from eventcore import (
    GameError,
    IllegalMove,
    Match,
    SetupError,
    UnreadableMove,
    explain,
    position_schema,
    validate,
)
from eventcore.game import (
    Between,
    Choose,
    Event,
    Game,
    Move,
    Notation,
    Reducers,
    Rule,
    Seat,
    each_move,
    fits,
    is_open,
    pick_move,
)
from eventcore.pettingzoo import GameEnv
from eventcore.testing import registered

BID = Rule("auction/bid", "a bid is above the last, and within the purse.")
TEAM = Rule("auction/team", "a team is two different players.")


class Bundle(Struct, frozen=True):
    wood: int
    cards: tuple[str, ...]


class Offer(Move, frozen=True, tag="offer"):
    give: Bundle
    to: Seat


class Bid(Move, frozen=True, tag="bid"):
    coins: int


class Propose(Move, frozen=True, tag="propose"):
    team: tuple[Seat, ...]


class Made(Event, frozen=True, tag="made"):
    rule = BID
    seat: Seat
    coins: int | None


class Table(Struct, frozen=True):
    purse: int
    high: int = 0
    turn: int | None = 0


def check(table, seat, move):
    if isinstance(move, Propose):
        return None if len(move.team) == len(set(move.team)) == 2 else TEAM.refuse("A team is two players.")
    return None if table.high < move.coins <= table.purse else BID.refuse("{player} cannot bid that.")


def legal_moves(table, seat):
    bids = [Bid(Between(table.high + 1, table.purse))] if table.high < table.purse else []
    return [*bids, Propose(Choose(2, range(3)))]


def decide(table, seat, move):
    yield Made(seat, getattr(move, "coins", None))


def made(table, event):
    if event.coins is None:
        return replace(table, turn=None)
    return replace(table, high=event.coins, turn=(event.seat + 1) % 3)


def auction(purse=10**12, **more):
    """The players bid in turn, until one proposes a team."""
    return Game(
        id="auction",
        title="Auction",
        players=range(3, 4),
        rules=(BID, TEAM),
        moves=(Bid, Propose),
        initial=lambda setup: Table(purse),
        to_move=lambda table: () if table.turn is None else (table.turn,),
        legal_moves=legal_moves,
        check=check,
        decide=decide,
        evolve=Reducers({Made: made}),
        winners=lambda table: (),
        **more,
    )


def start(purse=10**12, **more):
    return Match.new(auction(purse, **more), ["Red", "Blue", "Green"], seed="open")


OFFER = Offer(Bundle(Between(1, 2), Choose(2, ["a", "b", "a"])), to=1)


def test_an_open_move_stands_for_each_way_to_fill_it_in_once():
    bundles = [Bundle(wood, cards) for wood in (1, 2) for cards in (("a", "a"), ("a", "b"))]
    assert list(each_move([Bid(7), OFFER])) == [Bid(7), *(Offer(each, 1) for each in bundles)]
    assert is_open(OFFER)
    assert not any(map(is_open, each_move([Bid(7), OFFER])))


def test_going_through_a_huge_open_move_lists_nothing():
    huge = Offer(Bundle(Between(5, 10**15), Choose(40, range(80))), to=Between(0, 10**15))
    assert [move.to for move in islice(each_move([huge]), 3)] == [0, 1, 2]


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (Offer(Bundle(2, ("b", "a")), 1), True),
        (Offer(Bundle(1, ("a", "a")), 1), True),
        (Offer(Bundle(3, ("a", "b")), 1), False),
        (Offer(Bundle(1, ("b", "b")), 1), False),
        (Offer(Bundle(1, ("a",)), 1), False),
        (Offer(Bundle(1, ("a", "b")), 2), False),
        (Bid(1), False),
    ],
)
def test_a_move_fits_if_each_part_does(move, expected):
    assert fits(move, OFFER) is expected


def test_random_picks_reach_every_move_and_no_other():
    rng = Random(1)
    assert {pick_move(OFFER, rng) for _ in range(100)} == set(each_move([OFFER]))


@pytest.mark.parametrize("make", [lambda: Between(3, 2), lambda: Choose(3, [1, 2])])
def test_an_open_move_that_stands_for_nothing_is_the_games_mistake(make):
    with pytest.raises(GameError, match="Leave such a move out"):
        make()


def test_a_match_offers_open_moves_and_plays_what_fits_them():
    match = start().play("Red", "bid 500")
    assert [match.format_move(move) for move in match.legal_moves()] == [
        "bid <501 to 1000000000000>",
        "propose <2 of Red, Blue, Green>",
    ]
    assert match.play("Blue", Propose((2, 0))).over


def test_an_open_move_cannot_be_played_as_it_is():
    match = start()
    for move in (*match.legal_moves(), Bid(Between(1, 2))):
        with pytest.raises(UnreadableMove, match="stands for many moves"):
            match.play("Red", move)


def test_a_refusal_suggests_the_open_moves():
    with pytest.raises(IllegalMove) as caught:
        start(purse=900).play("Red", "bid 901")
    assert caught.value.refusal.allowed == ("bid <1 to 900>", "propose <2 of Red, Blue, Green>")


def test_a_games_own_notation_is_shown_by_an_example():
    match = start(900, notation=Notation(lambda move, terms: f"{move.coins:d} coins", lambda *_: []))
    assert match.format_move(match.legal_moves()[0]) == "bid <1 to 900>, such as 1 coins"


def test_a_client_gets_the_bounds_of_an_open_move():
    assert [each["move"] for each in start(900).to_json()["legal_moves"]] == [
        {"type": "bid", "coins": {"open": "between", "low": 1, "high": 900}},
        {"type": "propose", "team": {"open": "choose", "count": 2, "items": [0, 1, 2]}},
    ]


def test_the_schema_of_a_position_allows_open_moves():
    validator, position = Draft202012Validator(position_schema(auction())), start().to_json()
    validator.validate(position)
    del position["legal_moves"][0]["move"]["coins"]["high"]
    assert not validator.is_valid(position)


def test_explain_gives_the_open_moves_as_alternatives():
    match = start(900).play("Red", "bid 5")
    with registered(match.game):
        explained = explain(match, 1)
    assert explained.alternatives == ("bid <1 to 900>", "propose <2 of Red, Blue, Green>")


def judged(purse, *moves):
    with registered(auction(purse)):
        return validate("\n".join(["game: auction", "players: Red, Blue, Green", *moves]).encode())


def test_a_gap_is_filled_with_the_one_value_that_the_rest_allows():
    report = judged(50, "Red bid 48", "Blue bid ?", "Green bid 50")
    assert (report.verdict, report.match.entry(2).move) == ("consistent", Bid(49))


def test_a_fault_that_no_value_of_a_gap_avoids_is_illegal():
    report = judged(50, "Red bid 40", "Blue bid ?", "Green bid 41")
    assert (report.verdict, [each.line for each in report.findings]) == ("illegal", [5])


def test_a_gap_with_too_many_values_to_try_is_undecided():
    report = judged(10**12, "Red bid 40", "Blue bid ?", "Green bid 41")
    assert (report.verdict, report.findings[0].depends_on) == ("undecided", ("gaps",))


def test_a_partly_noted_choice_may_be_in_any_order_and_other_open_moves_cost_nothing():
    report = judged(10**12, "Red propose Green ?")
    assert (report.verdict, report.match.entry(1).move) == ("consistent", Propose((2, 0)))


def test_an_agent_may_choose_the_actions_that_fit_an_open_move():
    actions = [Bid(10), Bid(100), Bid(1000), Propose((1, 0)), Propose((1, 1))]
    env = GameEnv(auction(500, all_moves=lambda table: actions))
    env.reset()
    env.step(0)
    assert list(env.observe("player_1")["action_mask"]) == [0, 1, 0, 1, 0]


def test_an_open_move_is_no_action():
    with pytest.raises(SetupError, match="open move in `all_moves`"):
        GameEnv(auction(all_moves=lambda table: [Bid(Between(1, 9))]))
