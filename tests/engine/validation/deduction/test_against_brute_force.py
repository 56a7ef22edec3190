"""Small games with a cheat at the table have the faults that brute force finds, and the same hands."""

from collections import Counter
from collections.abc import Callable
from functools import reduce
from itertools import islice, product
from operator import and_
from typing import NamedTuple
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from eventcore import find_game, validate
from eventcore._infer.deduction import Possible, play, possible_cards
from eventcore._match import log_of
from eventcore.game import OrderedPiles, Pile
from eventcore.game._places import flat_of
from eventcore.testing import registered
from tests.engine.validation.deduction import small_games
from tests.engine.validation.deduction.brute_force import Fault, judge
from tests.games import pry, tricks
from tests.games.small import sealed_bids

HAND = Pile("hand", 0)
SIX_CARD_TRICKS = replace(tricks.GAME)


@pytest.fixture(autouse=True)
def known():
    six_cards = patch.multiple(tricks, CARDS=["c1", "c2", "c3", "h1", "h2", "h3"], HAND_SIZE=3)
    with six_cards, registered(SIX_CARD_TRICKS), registered(pry.GAME), registered(sealed_bids.GAME):
        yield


class Case(NamedTuple):
    make: Callable
    options: dict
    number: int
    cheating: float

    def table(self):
        return small_games.table_of(*self)


def cases(make, count, cheating, options=({},)):
    return [Case(make, each, number, cheating) for each in options for number in range(count)]


def numbered(by_game):
    """The first cases of each game are for `make test`."""
    return [
        pytest.param(case, id=f"{game}-{n}", marks=[pytest.mark.slow] if n >= 8 else [])
        for game in by_game
        for n, case in enumerate(by_game[game])
    ]


def every_choice(game):
    options = find_game(game).options
    names = [option.name for option in options]
    return [
        dict(zip(names, values, strict=True)) for values in product(*(option.values for option in options))
    ]


CHEATS = {
    "peng": cases(small_games.small_peng, 3, 0.3, every_choice("peng")),
    "peng-idle-pops": cases(small_games.small_peng, 12, 0.3, [{"idle_pop": "last_resort"}]),
    "talent-show": cases(small_games.small_talent_show, 1, 0.3, every_choice("talent-show")),
    "sealed-bids": cases(small_games.small_sealed_bids, 60, 0.5),
    "pry": cases(small_games.small_pry, 15, 0.3),
    "tricks": cases(small_games.small_tricks, 30, 0.9),
}
HONEST = {
    "honest-pry": cases(small_games.small_pry, 5, 0),
    "honest-tricks": cases(small_games.small_tricks, 10, 0),
}
HONEST_UNDER_EVERY_OPTION = {
    "peng": cases(small_games.small_peng, 1, 0, every_choice("peng")),
    "talent-show": cases(small_games.small_talent_show, 1, 0, every_choice("talent-show")),
}


def by_brute_force(case):
    """The record, its faults and, if any world is left, Red's hand and the cards that each pile may hold."""
    table = case.table()
    faults, worlds = judge(table)
    if not worlds:
        return bytes(table), faults, None, {}
    hands = [world.cards[HAND] for world in worlds]
    places = zip(*hands, strict=True) if isinstance(worlds[0].cards, OrderedPiles) else ()
    hand = Possible(
        must=tuple(sorted(reduce(and_, map(Counter, hands)).elements())),
        may=tuple(sorted(set().union(*hands))),
        by_place=tuple(tuple(sorted(set(cards))) for cards in places),
    )
    flats = [flat_of(world.cards) for world in worlds]
    return bytes(table), faults, hand, {pile: {c for flat in flats for c in flat[pile]} for pile in flats[0]}


@pytest.mark.parametrize("case", numbered(CHEATS | HONEST))
def test_a_small_game_has_the_faults_and_the_hand_that_brute_force_finds(case):
    data, faults, hand, held = by_brute_force(case)
    record = data.decode()
    # These games fit into one window, so each is also judged with one that has to roll and widen.
    with patch.multiple(play, _AHEAD=4, _BEHIND=1):
        rolled = validate(data)
    for report in (rolled, validate(data)):
        assert [Fault(f.line, f.rule, f.player, f.suspects) for f in report.findings] == faults, record
        assert not any("budget" in note for note in report.notes)
        in_force = [
            f for f in report.findings if not any(a <= f.entry <= b for a, b in report.whole.taken_back)
        ]
        assert (report.verdict == "illegal") == bool(in_force), record
    assert case.cheating or (report.ok and not faults), record
    if hand:
        assert possible_cards(log_of(report.whole), HAND) == hand, record
    if not faults:
        narrowed = flat_of(report.whole.state.cards)
        assert all(cards <= set(narrowed.candidates(pile)) for pile, cards in held.items()), record


@pytest.mark.parametrize(
    ("game", "count"), [("peng", 5), ("talent-show", 5), ("sealed-bids", 1), ("pry", 2), ("tricks", 2)]
)
def test_some_of_the_cheats_are_caught_only_by_deduction(game, count):
    def needs_deduction(case):
        findings = validate(bytes(case.table())).findings
        return any(each.proved_at or "however the unseen cards fell" in each.message for each in findings)

    assert len(list(islice(filter(needs_deduction, CHEATS[game]), count))) == count


@pytest.mark.parametrize("case", numbered(HONEST_UNDER_EVERY_OPTION))
def test_an_honest_small_game_is_never_illegal(case):
    data = bytes(case.table())
    report = validate(data)
    assert not report.findings, data.decode()
    assert "deduction" in report.checked
