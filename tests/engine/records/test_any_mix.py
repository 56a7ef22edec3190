"""A game in any mix of forms is the plain record's game, and no form hides a fault."""

import re
from random import Random

import pytest

from eventcore import to_record, validate
from tests.engine.records.typist import as_notes, as_sheet, plain
from tests.support import GAMES, random_game

each_game = pytest.mark.parametrize("game", GAMES)
each_seed = pytest.mark.parametrize("seed", range(9))


def lines_of(match):
    body = to_record(match).partition("\n\n")[2]
    return [re.sub(r"^\s*(\d+\. )?", "", line).split(" ", 1) for line in body.splitlines()]


def essence(report):
    entries = [(each.seat, each.move, each.events, each.assumed) for each in report.whole.entries()]
    return report.verdict, entries, [(each.entry, each.rule) for each in report.findings]


def both(game, match, lines, rng):
    texts = plain(game, match.players, lines), as_notes(game, match.players, lines, rng)
    return [essence(validate(text.encode())) for text in texts]


@each_game
@each_seed
def test_notes_in_any_mix_of_forms_give_the_plain_records_game(game, seed):
    match = random_game(game, 2 + seed % 3, str(seed), moves=80)
    clean, typed = both(game, match, lines_of(match), Random(seed))
    assert clean[0] == "valid"
    assert typed == clean


@each_game
@each_seed
def test_no_form_makes_an_illegal_game_legal(game, seed):
    rng, match = Random(seed), random_game(game, 3 + seed % 2, str(seed), moves=25)
    for _ in range(20):
        lines = lines_of(match)
        one, other = rng.sample([each for each in lines if not each[1].startswith(("draws", "reveals"))], 2)
        one[seed % 2] = other[seed % 2]
        clean, typed = both(game, match, lines, rng)
        if clean[0] == "illegal":
            assert typed == clean
            return
    pytest.fail("No change made the game illegal.")


@each_game
@pytest.mark.parametrize("seed", range(4))
def test_gaps_are_filled_alike_in_any_form(game, seed):
    rng, match = Random(seed), random_game(game, 3, str(seed), moves=20)
    lines = lines_of(match)
    for line in rng.sample([each for each in lines if not each[1].startswith(("draws", "reveals"))], 2):
        line[1] = "?"
    clean, typed = both(game, match, lines, rng)
    assert clean[0] == "consistent"
    assert typed == clean


@each_game
@pytest.mark.parametrize("seed", range(6))
def test_a_sheet_with_a_row_a_round_gives_the_moves_in_the_rules_order(game, seed):
    match = random_game(game, 2 + seed % 3, str(seed), moves=70)
    while not match.over and not (game == "peng" or "RoundEnded" in repr(match.entry(match.version).events)):
        match = match.at(match.version - 1)
    report = validate(as_sheet(match, Random(seed)).encode())
    assert report.findings == ()
    read, played = (
        [(each.seat, each.move) for each in whole.entries() if each.move != match.game.pass_move]
        for whole in (report.whole, match)
    )
    assert read == played
