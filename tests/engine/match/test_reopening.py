"""Whoever was handed a finished game's log learns nothing from it about play after a rewind."""

import json
import pickle

import pytest

from eventcore import Match, anonymous_copy, open_store, renamed_copy, validate
from tests.support import as_bytes, lines_of, play_on, random_game, rehashed

FINISHED = random_game()


def reopened(match=FINISHED, moves=10):
    return play_on(match.with_ruling("rewind", 3, by="Judge"), moves)


def test_the_same_rewind_and_moves_give_other_cards_each_time():
    draws = {reopened().dumps(after=FINISHED.version + 1).count(b'"pop"') for _ in range(20)}
    assert len(draws) > 1


def test_a_rewind_of_a_running_game_keeps_its_seed():
    running = FINISHED.at(10)
    assert reopened(running) == reopened(running)


def test_the_old_seed_does_not_open_the_new_hashes():
    lines = lines_of(reopened())
    guessed = [
        {key: value for key, value in line.items() if key != "seed" or "format" in line} for line in lines
    ]
    assert json.loads(rehashed(guessed).splitlines()[-1])["hash"] != lines[-1]["hash"]
    assert rehashed(lines) == as_bytes(lines)


def test_no_view_holds_the_fresh_seed():
    match = reopened()
    seed = match.entry(FINISHED.version + 1).seed
    assert len(seed) == 64
    assert seed.encode() not in match.view("Red").dumps() + anonymous_copy(match).dumps()
    assert validate(match, against=match.view("Red")).verdict == "valid"


def test_a_game_that_was_reopened_twice_is_whole_in_every_form():
    match = reopened(reopened(moves=2_000), moves=100)
    with open_store("memory://") as store:
        store.create("game", match)
        copies = [
            store.load("game"),
            pickle.loads(pickle.dumps(match)),
            FINISHED.extend(match.dumps(after=FINISHED.version)),
        ]
    for copy in (*copies, Match.loads(match.dumps(), verify=False)):
        assert play_on(copy.at(match.version - 5), 5, seed=1) == play_on(
            match.at(match.version - 5), 5, seed=1
        )
    assert play_on(match.at(3), 5) == play_on(FINISHED.at(3), 5)
    assert validate(renamed_copy(match, {"Red": "Rose"})).verdict == "valid"


@pytest.mark.parametrize(("n", "verdict"), [(FINISHED.version + 1, "tampered"), (2, "unreadable")])
def test_a_fresh_seed_cannot_be_changed_or_put_elsewhere(n, verdict):
    lines = lines_of(reopened())
    lines[n + 1]["seed"] = "chosen"
    assert validate(rehashed(lines)).verdict == verdict
