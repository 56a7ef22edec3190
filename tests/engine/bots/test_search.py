from collections import Counter
from random import Random
from typing import Annotated

import pytest
from msgspec import Struct
from msgspec.structs import replace

from eventcore import Match, UsageError
from eventcore.bots import play_out, random_bot, search_bot
from eventcore.bots._worlds import worlds_of
from eventcore.game import Chance, Draw, Event, Piles, Reducers, Roll, Secret
from tests.games.small import pig, sealed_bids
from tests.support import COLOURS, GAMES, play_on, random_game


def wins(game, players, games, playouts):
    won = 0
    for number in range(games):
        seat, bots = number % players, [random_bot] * players
        bots[seat] = search_bot(playouts=playouts)
        match = Match.new(game, COLOURS[:players], seed=f"search {number}")
        won += COLOURS[seat] in play_out(match, bots, seed=str(number), max_moves=2_000).winners
    return won


@pytest.mark.parametrize(
    ("game", "players", "games", "playouts", "at_least"),
    [("peng", 2, 30, 30, 22), ("talent-show", 3, 6, 12, 5), (sealed_bids.GAME, 3, 40, 100, 28)],
    ids=["peng", "talent-show", "sealed-bids"],
)
def test_the_search_bot_beats_random_players(game, players, games, playouts, at_least):
    assert wins(game, players, games, playouts) >= at_least


@pytest.mark.parametrize(("pot", "best"), [(20, pig.Hold()), (2, pig.Throw())])
def test_in_a_dice_game_it_banks_a_win_and_rolls_on_when_holding_would_lose(pot, best):
    game = replace(pig.GAME, initial=lambda setup: pig.Table((80, 99), pot=pot))
    view = Match.new(game, COLOURS[:2], seed="dice").view("Red")
    assert search_bot(playouts=600)(view, Random(0)) == best


@pytest.mark.parametrize("game", [*GAMES, sealed_bids.GAME], ids=str)
def test_the_choice_is_the_same_whatever_is_hidden(game):
    """Handed the full log by mistake, the bot still reads only the mover's view of it."""
    for moves in range(6):
        match, bot = random_game(game, moves=moves), search_bot(playouts=8)
        assert bot(match, Random(moves)) == bot(match.view(match.turn), Random(moves))


@pytest.mark.parametrize("playouts", [1, 2, 5, 6, 7, 50])
def test_the_budget_is_never_passed_and_mostly_used(playouts):
    ends = []
    game = replace(sealed_bids.GAME, winners=lambda table: ends.append(table) or sealed_bids.winners(table))
    view = Match.new(game, COLOURS[:2], seed="budget").view("Red")
    assert search_bot(playouts=playouts)(view, Random(0)) in view.legal_moves()
    assert playouts // 2 <= len(ends) <= playouts


@pytest.mark.parametrize("game", [*GAMES, sealed_bids.GAME], ids=str)
@pytest.mark.parametrize("moves", [0, 5, 11, 45])
def test_a_world_keeps_every_seen_card_in_its_place_and_deals_the_rest(game, moves):
    match = random_game(game, players=4, moves=moves)
    view, true = match.view("Blue"), match.state.cards
    world, seen = worlds_of(view, Random(0)), view.state.cards
    deals = [world().cards for _ in range(10)]
    for cards in deals:
        assert sorted(c for pile in cards for c in cards[pile]) == sorted(c for p in true for c in true[p])
        for pile in cards:
            assert cards.size(pile) == true.size(pile)
            assert Counter(filter(None, seen[pile])) <= Counter(cards[pile])
    assert len(set(map(repr, deals))) > 1


def test_a_sealed_bid_is_guessed_among_the_legal_ones_and_the_own_is_kept():
    match = Match.new(sealed_bids.GAME, COLOURS[:3], seed="bids")
    for name, move in [("Red", "bid 3"), ("Blue", "bid 0"), ("Green", "bid 1")]:
        match = match.play(name, move)
    match = play_on(match, 1).play("Red", "bid 1").play("Blue", "bid 4")
    world = worlds_of(match.view("Blue"), Random(0))
    assert {world().bid for _ in range(50)} == {(0, 4, None), (1, 4, None), (2, 4, None)}


def test_a_bid_that_was_taken_back_is_not_guessed():
    match = Match.new(sealed_bids.GAME, COLOURS[:3], seed="bids").play("Red", "bid 3")
    match = match.with_ruling("rewind", 0, by="Judge").play("Green", "bid 1")
    assert worlds_of(match.view("Blue"), Random(0))().has_bid == (False, False, True)


def test_a_die_under_another_players_cup_is_guessed():
    class Cups(Struct, frozen=True):
        dice: tuple[int | None, ...] = ()

    class Shook(Chance, frozen=True, tag="shook"):
        rule = pig.ROLL
        pips: Annotated[int | None, Secret("seat")]

    def deal(cups):
        for seat in range(2):
            yield Roll(Shook, seat, 6)

    evolve = Reducers({Shook: lambda cups, event: Cups((*cups.dice, event.pips))})
    game = replace(pig.GAME, initial=lambda setup: Cups(), deal=deal, evolve=evolve, to_move=lambda _: (0,))
    match = Match.new(game, COLOURS[:2], seed="cups")
    world = worlds_of(match.view("Red"), Random(0))
    assert {world().dice for _ in range(80)} == {(match.state.dice[0], pips) for pips in range(1, 7)}


def test_a_card_that_a_reducer_copies_from_a_pile_is_guessed_in_both_places():
    class Table(Struct, frozen=True):
        cards: Piles
        copy: tuple[str | None, ...] = ()

    class Copied(Event, frozen=True, tag="copied"): ...

    hand, evolve = sealed_bids.HANDS[1], Reducers()
    evolve.transfers(sealed_bids.Dealt)(sealed_bids.dealt)
    evolve.on(Copied)(lambda table, event: replace(table, copy=table.cards[hand]))
    game = replace(
        sealed_bids.GAME,
        initial=lambda setup: Table(sealed_bids.initial(setup).cards),
        deal=lambda table: (step for step in (Draw(sealed_bids.Dealt, 1, sealed_bids.DECK), Copied())),
        evolve=evolve,
        to_move=lambda table: (0,),
    )
    world = worlds_of(Match.new(game, COLOURS[:2]).view("Red"), Random(0))()
    assert world.copy == world.cards[hand] != (None,)


def test_where_several_may_move_the_bot_moves_for_its_viewer():
    match = Match.new(sealed_bids.GAME, COLOURS[:2], seed="bids").play("Red", "bid 5").play("Blue", "bid 0")
    match = play_on(match, 1)
    assert list(match.legal_moves("Red")) == [sealed_bids.Bid(0)]
    for bot in (random_bot, search_bot(playouts=3)):
        assert len({bot(match.view("Blue"), Random(seed)) for seed in range(12)}) > 1


def test_a_bot_that_has_no_move_says_so():
    with pytest.raises(UsageError, match="Blue has no move to make now"):
        search_bot()(random_game(moves=0).view("Blue"), Random(0))


def test_a_rule_of_thumb_sees_only_its_seats_view_and_is_followed():
    match, seen = Match.new("peng", COLOURS[:2], seed="thumb"), []
    last = match.legal_moves()[-1]
    game = replace(match.game, rule_of_thumb=lambda state, seat: seen.append((state, seat)) or last)
    match = Match.new(game, COLOURS[:2], seed="thumb")
    assert {search_bot(playouts=1)(match, Random(seed)) for seed in range(9)} == {last}
    assert seen[0] == (match.view(COLOURS[0]).state, 0)
