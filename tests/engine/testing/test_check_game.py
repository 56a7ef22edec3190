import itertools
import subprocess
import sys
from collections import defaultdict

import pytest
from msgspec.structs import force_setattr, replace

from eventcore import Match, UsageError
from eventcore.game import Between, Event, HoldsOnly, Move, Notation, Piles, Reducers, Rule
from eventcore.games import peng, talent_show
from eventcore.testing import CheckFailed, check_game, registered
from tests.games.small import pig
from tests.games.small import sealed_bids as bids

PIG, BIDS, PENG = pig.GAME, bids.GAME, peng.GAME
UNLISTED = Rule("pig/unlisted", "the game does not list this rule.")


@pytest.mark.parametrize("game", [PENG, talent_show.GAME, PIG, BIDS], ids=lambda game: game.id)
@pytest.mark.slow
def test_a_sound_game_passes(game):
    checked = check_game(game, games=6)
    assert checked.games == checked.finished == 6
    assert checked.moves > 50
    only_after_a_fault = {"round_reopened", "spent_early"}
    assert len({*checked.unused} - only_after_a_fault) <= len(game.events) // 5


def with_reducer(game, event, reducer):
    return replace(game, evolve=Reducers(game.evolve.table | {event: reducer}))


class Uncited(Event, frozen=True, tag="uncited"):
    pass


def own_dice(table, seat, move, dice=itertools.cycle((2, 3, 4))):  # noqa: B008
    yield pig.Rolled(seat, next(dice))


def rolling(pips):
    def decide(table, seat, move):
        yield pig.Rolled(seat, pips)

    return decide


def roll_in_place(table, event):
    force_setattr(table, "pot", table.pot + event.pips)
    return table


def check_in_place(table, seat, move):
    force_setattr(table, "score", tuple(points + 1 for points in table.score))
    return pig.check(table, seat, move)


def lose_the_gift(table, event):
    table = bids.gave(table, event)
    kept = {pile: table.cards[pile] for pile in table.cards} | {bids.DECK: ()}
    return replace(table, cards=Piles.of(kept, kinds=table.cards.kinds))


def pay_for_a_sealed_bid(table, event):
    table = bids.bid(table, event)
    return replace(table, coins=tuple(coins + (event.amount or 0) for coins in table.coins))


def peeking():
    evolve = Reducers(BIDS.evolve.table)
    evolve.on(bids.Dealt)(lambda table, event: replace(table, round=-table.cards.size(bids.DECK)))
    return replace(BIDS, evolve=evolve)


def naming(wording):
    def check(table, seat, move):
        refusal = bids.check(table, seat, move)
        return refusal and refusal.rule.refuse("Not with {secret}.", secret=wording(table, seat, move))

    return check


def crash_on_a_fault(table, seat, move):
    assert PENG.check(table, seat, move) is None
    return PENG.decide(table, seat, move)


def read_as(move):
    return Notation(lambda move, terms: "go", lambda table, seat, typed, terms: [move])


def shifting_picture(table, names, calls=defaultdict(itertools.count)):  # noqa: B006
    return str(next(calls[names]))


HASHES = Notation(
    lambda move, terms: "roll" if move == pig.Throw() else "#hold",
    lambda table, seat, typed, terms: [pig.Throw() if typed == ("roll",) else pig.Hold()],
)


class OpenBid(Move, frozen=True, tag="bid"):
    amount: int


def bidding_in_the_open():
    def hidden(move):
        return bids.Bid(move.amount) if isinstance(move, OpenBid) else move

    return replace(
        BIDS,
        moves=(OpenBid, bids.Give),
        all_moves=None,
        legal_moves=lambda *a: [
            OpenBid(m.amount) if type(m) is bids.Bid else m for m in bids.legal_moves(*a)
        ],
        check=lambda table, seat, move: bids.check(table, seat, hidden(move)),
    )


def offering(low=0, more=0):
    def legal_moves(table, seat):
        is_bid = table.giver is None
        return [bids.Bid(Between(low, table.coins[seat] + more))] if is_bid else bids.legal_moves(table, seat)

    return replace(BIDS, legal_moves=legal_moves, all_moves=None)


BROKEN = {
    "a move that shows the bid": ("secrets", "and so knows `Sealed.amount`", bidding_in_the_open()),
    "an open move that goes too far": ("legal moves", "lists Bid(amount=6) for", offering(more=1)),
    "an open move that stops short": ("legal moves", "`check` accepts Bid(amount=0)", offering(low=1)),
    "chance of its own": ("determinism", "`events[0].pips` is", replace(PIG, decide=own_dice)),
    "a reducer that mutates": ("purity", "reducer of Rolled", with_reducer(PIG, pig.Rolled, roll_in_place)),
    "a check that mutates": ("purity", "changes the state", replace(PIG, check=check_in_place)),
    "a legal move left out": (
        "legal moves",
        "`check` accepts Hold()",
        replace(PIG, legal_moves=lambda table, seat: [pig.Throw()]),
    ),
    "an illegal move listed": (
        "legal moves",
        "lists Hold() for Red; `check` refuses",
        replace(PIG, legal_moves=lambda table, seat: [pig.Throw(), pig.Hold()]),
    ),
    "a move listed twice": (
        "legal moves",
        "twice",
        replace(PIG, legal_moves=lambda table, seat: [pig.Throw()] * 2),
    ),
    "a dead end": (
        "legal moves",
        "has no legal move",
        replace(PIG, legal_moves=lambda table, seat: [] if table.pot else [pig.Throw()]),
    ),
    "an unchecked number": (
        "legal moves",
        "accepts Bid(amount=-1)",
        replace(BIDS, check=lambda *a: None if a[2] == bids.Bid(-1) else bids.check(*a)),
    ),
    "too few actions": ("all moves", "Hold() is legal", replace(PIG, all_moves=lambda table: [pig.Throw()])),
    "an event without a rule": ("rules", "Uncited names no rule", with_reducer(PIG, Uncited, None)),
    "a rule listed twice": ("rules", "pig/roll needs an id", replace(PIG, rules=PIG.rules * 2)),
    "a refusal by an unlisted rule": (
        "rules",
        "pig/unlisted",
        replace(PIG, check=lambda *a: pig.check(*a) and UNLISTED.refuse()),
    ),
    "a refusal that is only text": (
        "rules",
        "neither None nor a refusal",
        replace(PIG, check=lambda *a: pig.check(*a) and "no"),
    ),
    "a fault that cannot stand after all": (
        "rules",
        "can stand, yet",
        replace(PENG, decide=crash_on_a_fault),
    ),
    "a refusal that lacks a fact": (
        "wording",
        "KeyError: 'pot'",
        replace(PIG, check=lambda *a: pig.check(*a) and pig.HOLD.refuse("{pot}")),
    ),
    "a phrase that lacks a field": ("wording", "'eyes'", replace(PIG, phrases={pig.Rolled: "rolls {eyes}"})),
    "two moves written alike": ("notation", "reads as Throw()", replace(PIG, notation=read_as(pig.Throw()))),
    "a float in an event": ("crashes", "Rolled cannot go into a log", replace(PIG, decide=rolling(2.5))),
    "a boolean for a number": ("logs", "events[0].pips", replace(PIG, decide=rolling(True))),
    "a move that reads as a comment": ("records", "typed record", replace(PIG, notation=HASHES)),
    "a reducer that reads cards in transfer": ("transfers", "Dealt has a transfer", peeking()),
    "a lost card": ("cards", "cards were lost", with_reducer(BIDS, bids.Gave, lose_the_gift)),
    "public state made of a secret": (
        "views",
        "`standings()['Red']['coins']` is 5, where the game has",
        with_reducer(BIDS, bids.Sealed, pay_for_a_sealed_bid),
    ),
    "a reducer that needs a secret": (
        "views",
        "folding a spectator's view",
        with_reducer(BIDS, bids.Dealt, lambda table, event: event.card.upper() and bids.evolve(table, event)),
    ),
    "a refusal that shows the hand": (
        "secrets",
        "tells a secret",
        replace(BIDS, check=naming(lambda table, seat, move: table.cards[bids.HANDS[seat]])),
    ),
    "a refusal that shows the bid": (
        "secrets",
        "tells a secret",
        replace(BIDS, check=naming(lambda table, seat, move: getattr(move, "amount", 0))),
    ),
    "workings that show the hand": (
        "secrets",
        "workings",
        replace(BIDS, workings=lambda table, seat, move, names: [str(table.cards[bids.HANDS[seat]])]),
    ),
    "a picture drawn from elsewhere": ("secrets", "picture", replace(PIG, picture=shifting_picture)),
    "a false disclosure": (
        "secrets",
        "Red's hand is false",
        replace(BIDS, discloses=lambda table, seat, move: [HoldsOnly(bids.HANDS[seat], (), bids.GIFT)]),
    ),
    "a broken invariant": (
        "invariants",
        "the pot is too full",
        replace(PIG, invariants=lambda table: ["the pot is too full"] * (table.pot > 8)),
    ),
    "a seat that nobody has": (
        "turn",
        "(9,)",
        replace(PIG, to_move=lambda table: (9,) if table.pot else (0,)),
    ),
    "facts that come and go": (
        "standings",
        "facts were",
        replace(PIG, standings=lambda table, seat: {"pot": table.pot} if table.pot else {}),
    ),
    "progress in percent": ("standings", "progress", replace(PIG, progress=lambda t, seat: t.score[seat])),
    "a crash": ("crashes", "ZeroDivisionError", with_reducer(PIG, pig.Banked, lambda table, event: 1 / 0)),
    "a dropped revision": ("revisions", "each revision before 2", replace(PIG, revision=2)),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_game_is_caught_and_its_fault_named(name):
    check, words, game = BROKEN[name]
    with pytest.raises(CheckFailed) as caught:
        check_game(game, games=4, max_moves=30)
    assert caught.value.check == check
    assert str(caught.value).startswith(f"{game.id} fails the check of {check}: ")
    assert words in str(caught.value)


def test_the_failure_is_the_shortest_and_its_log_reproduces_it():
    game = BROKEN["a broken invariant"][2]

    def failing_match(games):
        with pytest.raises(AssertionError) as caught:
            check_game(game, games=games)
        with registered(game):
            return Match.loads(caught.value.log)

    shortest = failing_match(games=60)
    assert shortest.version == 2 < failing_match(games=1).version
    assert shortest.state.pot > 8 >= shortest.at(1).state.pot


def test_a_failed_round_trip_is_cut_to_its_first_bad_entry():
    with pytest.raises(CheckFailed) as caught:
        check_game(BROKEN["a move that reads as a comment"][2], games=1, max_moves=30)
    assert [b'"hold"' in line for line in caught.value.log.splitlines()].index(True) + 1 == len(
        caught.value.log.splitlines()
    )


def test_every_player_count_and_option_value_is_played():
    seen = set()

    def initial(setup):
        seen.update({setup.players, *setup.options.items()})
        return PENG.initial(setup)

    check_game(replace(PENG, initial=initial), games=3, max_moves=0)
    assert seen == {2, 3, 4, *((option.name, value) for option in PENG.options for value in option.values)}


def test_a_game_may_be_given_by_id_and_with_components_of_ones_own():
    short = {"cards": {"1": 13}, "board": {"paths": [["a", "b"]], "stations": ["a"]}}
    checked = check_game("peng", games=3, components=short)
    assert checked.moves == 3
    assert "popped" in checked.unused


def test_an_open_move_is_checked_and_played_by_bots_without_being_listed():
    rich = replace(
        offering(), initial=lambda setup: replace(bids.initial(setup), coins=(10**12,) * setup.players)
    )
    assert check_game(rich, games=3).finished == 3


def test_checking_no_games_is_no_pass():
    with pytest.raises(UsageError):
        check_game(PIG, games=0)


def test_the_kit_imports_without_pytest():
    code = "import sys; sys.modules['pytest'] = None; from eventcore.testing import check_game, given"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
