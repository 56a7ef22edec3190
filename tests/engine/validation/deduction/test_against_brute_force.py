from collections import Counter
from functools import reduce
from itertools import product
from operator import and_
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from eventcore import find_game, validate
from eventcore._log.registry import registered
from eventcore._match import log_of
from eventcore._validation.deduction import Possible, play, possible_cards
from eventcore.game import Pile
from eventcore.game._places import flat_of
from tests.engine.validation.deduction.brute_force import (
    judge,
    small_peng,
    small_pry,
    small_sealed_bids,
    small_talent_show,
    small_tricks,
    tables,
)
from tests.games import pry, tricks
from tests.games.small import sealed_bids

MAKERS = {"peng": small_peng, "talent-show": small_talent_show}


def every_choice(game):
    options = find_game(game).options
    names = [option.name for option in options]
    return [
        dict(zip(names, values, strict=True)) for values in product(*(option.values for option in options))
    ]


def compare(table):
    """Asserts that both find the same faults and hands, and says whether counting missed a fault."""
    faults, worlds = judge(table)
    record = bytes(table).decode()
    # These games fit into one window, so each is also judged with one that has to roll and widen.
    with patch.multiple(play, _AHEAD=4, _BEHIND=1):
        rolled = validate(bytes(table))
    for report in (rolled, validate(bytes(table))):
        assert [(finding.line, finding.rule) for finding in report.findings] == faults, record
        assert not any("not complete" in note for note in report.notes)
        in_force = [
            f for f in report.findings if not any(a <= f.entry <= b for a, b in report.whole.taken_back)
        ]
        assert (report.verdict == "illegal") == bool(in_force), record
    if worlds:
        hands = [Counter(world.cards[Pile("hand", 0)]) for world in worlds]
        possible = Possible(tuple(sorted(reduce(and_, hands).elements())), tuple(sorted(set().union(*hands))))
        found = possible_cards(log_of(report.whole), Pile("hand", 0))
        assert (found.must, found.may) == (possible.must, possible.may), record
        if found.by_place:
            places = zip(*(world.cards[Pile("hand", 0)] for world in worlds), strict=True)
            assert found.by_place == tuple(tuple(sorted(set(cards))) for cards in places), record
        if not faults:
            narrowed = flat_of(report.whole.state.cards)
            for world, pile in product(worlds, narrowed):
                assert set(flat_of(world.cards)[pile]) <= set(narrowed.candidates(pile)), record
    return any(each.proved_at or "however the unseen cards fell" in each.message for each in report.findings)


@pytest.mark.parametrize(("game", "count"), [("peng", 3), ("talent-show", 1)])
def test_every_fault_is_where_brute_force_finds_it_under_every_choice_of_options(game, count):
    deduced = [
        compare(table)
        for options in every_choice(game)
        for table in tables(MAKERS[game], options, count, cheating=0.3)
    ]
    assert sum(deduced) >= 5


def test_cards_passed_unseen_between_hands_agree_with_brute_force():
    with registered(sealed_bids.GAME):
        deduced = [compare(table) for table in tables(small_sealed_bids, {}, 60, cheating=0.5)]
    assert any(deduced)


def cheats_and_honest_players(make, count, cheating):
    assert sum(compare(table) for table in tables(make, {}, count, cheating=cheating)) >= 2
    for table in tables(make, {}, count // 3, cheating=0):
        assert not compare(table)
        assert validate(bytes(table)).ok


def test_places_tops_and_peeks_agree_with_brute_force():
    with registered(pry.GAME):
        cheats_and_honest_players(small_pry, 15, cheating=0.3)


def test_spread_hands_and_revokes_agree_with_brute_force():
    few_cards = patch.multiple(tricks, CARDS=["c1", "c2", "c3", "h1", "h2", "h3"], HAND_SIZE=3)
    with few_cards, registered(replace(tricks.GAME)):
        cheats_and_honest_players(small_tricks, 30, cheating=0.9)


@pytest.mark.parametrize("game", MAKERS)
def test_an_honest_small_game_is_never_illegal(game):
    for options in every_choice(game):
        for table in tables(MAKERS[game], options, 1, cheating=0):
            report = validate(bytes(table))
            assert not report.findings, bytes(table).decode()
            assert "deduction" in report.checked
