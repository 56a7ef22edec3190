"""The shortcut for plain moves gives the very log and findings that `step` gives without it."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from eventcore import Match, to_format, validate, validate_all
from eventcore._engine import audit
from tests.support import COLOURS, REPLAYS, lines_of, play_on, rehashed

GAMES = ("peng", "talent-show", "bridge")


def played(game, seed):
    return play_on(Match.new(game, COLOURS[:4], seed=str(seed)), 80, seed)


def forged(match, rng):
    """Its log, with one member of one entry taken from another, and hashed afresh."""
    lines = lines_of(match)
    ours, theirs = rng.sample(lines[2:], 2)
    member = rng.choice(["seat", "move", "events"])
    ours[member] = theirs[member]
    return rehashed(lines)


def answers(sources):
    reports = (report for source in sources for report in validate_all(source))
    return [(each.verdict, each.findings, each.whole.dumps(), each.whole.state) for each in reports]


@pytest.mark.parametrize("game", GAMES)
def test_logs_and_own_formats_are_judged_alike(game, monkeypatch):
    matches, rng = [played(game, seed) for seed in range(8)], random.Random(game)
    sources = [matches[0].dumps(), *(forged(match, rng) for match in matches)]
    if game == "bridge":
        sources += [to_format(matches[0], ".pbn"), REPLAYS / "disputes/club-night.pbn"]
    quick = answers(sources)
    monkeypatch.setattr(audit, "after_simple_moves", lambda log, members: log)
    assert answers(sources) == quick
    assert {"valid", "illegal"} <= {verdict for verdict, *_ in quick}


@pytest.mark.parametrize("game", GAMES)
def test_a_move_that_was_just_offered_is_played_as_its_notation_is(game):
    offered = typed = Match.new(game, COLOURS[:4], seed="offered")
    rng = random.Random(game)
    while not offered.over and offered.version < 80:
        move = rng.choice(offered.legal_moves())
        offered, typed = offered.play(offered.turn, move), typed.play(typed.turn, typed.format_move(move))
    assert (offered.dumps(), offered.state) == (typed.dumps(), typed.state)
    assert validate(offered).ok


def test_threads_that_hash_the_same_new_entries_agree():
    def unhashed():
        return play_on(Match.new("peng", COLOURS[:2], seed="threads"), 12)

    expected, interval = unhashed().dumps(), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            for match in [unhashed() for _ in range(200)]:
                assert set(pool.map(Match.dumps, [match] * 4)) == {expected}
    finally:
        sys.setswitchinterval(interval)
