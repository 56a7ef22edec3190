"""Replay, validation and self-play of Peng!, against boardgame.io and a tuned OpenSpiel game, in one run."""

import json
import random
from itertools import count, islice
from statistics import median
from time import process_time

import pytest

from eventcore import Match, validate
from tests.benchmarks.peers import boardgame_io, tables
from tests.support import COLOURS

TASKS = ("replay", "validation", "self-play")


@pytest.fixture(scope="module")
def open_spiel():
    return pytest.importorskip("tests.benchmarks.peers.open_spiel_peng", reason="OpenSpiel is not installed")


@pytest.fixture(scope="module")
def node():
    with boardgame_io.started() as call:
        yield call


def cpu_seconds(work, items):
    start = process_time()
    for item in items:
        work(item)
    return process_time() - start


def seconds_a_move(self_play, replay, check, seeds):
    """`self_play` gives a seed's log and its number of moves."""
    games = []
    playing = cpu_seconds(lambda seed: games.append(self_play(seed)), seeds)
    logs, moves = zip(*games, strict=True)
    seconds = {
        "replay": cpu_seconds(replay, logs),
        "validation": cpu_seconds(check, logs),
        "self-play": playing,
    }
    return {task: seconds[task] / sum(moves) for task in TASKS}


def our_round(game, seeds, rng):
    def self_play(seed):
        match = Match.new(game, COLOURS, seed=f"fresh {seed}")
        while not match.over:
            match = match.play(match.turn, rng.choice(match.legal_moves()))
        return match.dumps(), match.version

    def check(log):
        assert validate(log).verdict == "valid"

    return seconds_a_move(self_play, lambda log: Match.loads(log, verify=False), check, seeds)


def run_rounds(benchmark, one_round):
    rounds, seeds, games = [], count(), 50 if benchmark.enabled else 2
    benchmark.pedantic(lambda: rounds.append(one_round([*islice(seeds, games)])), rounds=25)
    return rounds


def microseconds(name, rounds):
    return {
        f"{name}, {task}, us a move": round(median(times[task] for times in rounds) * 1e6, 1)
        for task in TASKS
    }


def test_peng_against_its_peers(benchmark, open_spiel, node):
    """The libraries shuffle differently, so each is timed on random games of its own."""
    rng = random.Random(0)

    def one_round(seeds):
        ours = our_round("peng", seeds, rng)
        tuned = seconds_a_move(
            lambda seed: open_spiel.self_play(seed, rng), open_spiel.replay, open_spiel.validate, seeds
        )
        return ours, node("time", seeds), tuned

    ours, *peers = zip(*run_rounds(benchmark, one_round), strict=True)
    benchmark.extra_info.update(microseconds("eventcore, peng", ours))
    for name, theirs in zip(("boardgame.io", "OpenSpiel"), peers, strict=True):
        benchmark.extra_info.update(microseconds(name, theirs))
        for task in TASKS:
            speed = median(they[task] / we[task] for we, they in zip(ours, theirs, strict=True))
            benchmark.extra_info[f"our speed against {name}, {task}"] = round(speed, 2)


def test_the_talent_show(benchmark):
    rng = random.Random(0)
    rounds = run_rounds(benchmark, lambda seeds: our_round("talent-show", seeds, rng))
    benchmark.extra_info.update(microseconds("eventcore, talent-show", rounds))


def dealt(hands):
    """Our match, with a peer's first hands."""
    cards = [" ".join(tables.CARDS[card] for card in hand) for hand in hands]
    deal = [f"{name} draws {hand}" for name, hand in zip(COLOURS, cards, strict=True)]
    return Match.loads("\n".join(["game: peng", f"players: {', '.join(COLOURS)}", *deal]))


def legal_moves(match):
    return {tables.action_of(move): move for move in match.legal_moves()}


def follow(match, action, hedgehogs, hands):
    """Our match after a peer's action and draw, which must lead to the peer's hedgehogs and hands."""
    hand = hands[match.version % tables.PLAYERS]
    drawn = [] if tables.WON in hedgehogs else [tables.CARDS[hand[-1]]]
    match = match.play(match.turn, legal_moves(match)[action], outcomes=drawn)
    standings = match.standings().values()
    assert hedgehogs == [2 * tables.SPACES.index(facts["space"]) + facts["balloon"] for facts in standings]
    assert [*map(sorted, hands)] == [sorted(map(tables.CARDS.index, facts["hand"])) for facts in standings]
    return match


@pytest.mark.parametrize("seed", range(10))
def test_the_open_spiel_game_plays_by_our_rules(open_spiel, seed):
    log, _ = open_spiel.self_play(seed, random.Random(seed))
    theirs = open_spiel.GAME.new_initial_state(seed)
    ours = dealt(theirs.hands)
    for action in json.loads(log)[1]:
        assert theirs.legal_actions() == sorted(legal_moves(ours))
        theirs.apply_action(action)
        ours = follow(ours, action, theirs.hedgehogs, theirs.hands)
    assert ours.over
    assert open_spiel.validate(log).returns() == [float(name in ours.winners) for name in ours.players]


@pytest.mark.parametrize("seed", range(5))
def test_the_boardgame_io_game_plays_by_our_rules(node, seed):
    theirs = node("trace", seed)
    ours = dealt(theirs["states"][0]["hands"])
    for n, action in enumerate(theirs["actions"]):
        assert sorted(theirs["legal"][n]) == sorted(legal_moves(ours))
        assert n % 10 or theirs["acceptedAtEveryTenth"][n // 10] == sorted(legal_moves(ours))
        state = theirs["states"][n + 1]
        ours = follow(ours, action, state["hedgehogs"], state["hands"])
    assert (ours.winners, ours.version) == ((COLOURS[theirs["winner"]],), theirs["turns"])
