"""Replay, validation and self-play, against the fastest peers and against bare decoding, in one run."""

import json
import random
from functools import reduce
from itertools import count
from operator import or_
from statistics import median
from time import process_time

import msgspec
import pytest

from eventcore import Entry, Match, validate
from tests.benchmarks.peers import tables
from tests.support import COLOURS, GAMES, random_game

NOT_INSTALLED = "the peer is not installed"


def self_play(game, seed, rng):
    match = Match.new(game, COLOURS, seed=seed)
    while not match.over:
        match = match.play(match.turn, rng.choice(match.legal_moves()))
    return match.dumps(), match.version


def cpu_seconds(work, items):
    start = process_time()
    for item in items:
        work(item)
    return process_time() - start


def time_play(play, games):
    """Seconds a move, and the logs."""
    played = []
    seconds = cpu_seconds(lambda _: played.append(play()), range(games))
    logs, moves = zip(*played, strict=True)
    return seconds / sum(moves), logs, sum(moves)


def our_round(game, games, seeds, rng):
    """Seconds a move for each task on fresh games, and those games."""
    play, logs, moves = time_play(lambda: self_play(game, f"fresh {next(seeds)}", rng), games)
    rules = Match.loads(logs[0]).game
    decoder = msgspec.json.Decoder(Entry[reduce(or_, rules.moves), reduce(or_, rules.events)])
    bodies = [log.partition(b"\n")[2] for log in logs]
    times = {
        "self-play": play,
        "decoding": cpu_seconds(decoder.decode_lines, bodies) / moves,
        "replay": cpu_seconds(lambda log: Match.loads(log, verify=False), logs) / moves,
        "validation": cpu_seconds(validate, logs) / moves,
    }
    return times, logs, moves


def run_rounds(benchmark, one_round):
    rounds = []
    benchmark.pedantic(lambda: rounds.append(one_round(50 if benchmark.enabled else 2)), rounds=25)
    return rounds


def ratio(rounds, peer, ours):
    return round(median(times[peer] / times[ours] for times in rounds), 2)


def microseconds(rounds):
    return {
        f"{task}, us a move": round(median(times[task] for times in rounds) * 1e6, 2) for task in rounds[0]
    }


def test_peng_against_its_peers(benchmark):
    open_spiel = pytest.importorskip("tests.benchmarks.peers.open_spiel_peng", reason=NOT_INSTALLED)
    sourcing = pytest.importorskip("tests.benchmarks.peers.eventsourcing_peng", reason=NOT_INSTALLED)
    sampled = pytest.importorskip("tests.benchmarks.peers.open_spiel_sampled", reason=NOT_INSTALLED)
    seeds, rng = count(), random.Random(0)

    def one_round(games):
        times, logs, moves = our_round("peng", games, seeds, rng)
        actions = [tables.actions_of(Match.loads(log, verify=False)) for log in logs]
        texts = [json.dumps(each) for each in actions]
        times["explicit OpenSpiel replay"] = cpu_seconds(open_spiel.replay, texts) / moves
        times["explicit OpenSpiel validation"] = cpu_seconds(open_spiel.validate, texts) / moves
        times["explicit OpenSpiel self-play"] = time_play(lambda: open_spiel.self_play(rng), games)[0]
        # Its draws are not ours, so it is timed on random games of its own.
        times["sampled OpenSpiel self-play"], own, own_moves = time_play(
            lambda: sampled.self_play(rng), games
        )
        times["sampled OpenSpiel replay"] = cpu_seconds(sampled.replay, own) / own_moves
        times["sampled OpenSpiel validation"] = cpu_seconds(sampled.validate, own) / own_moves
        application = sourcing.new_application()
        ids = [sourcing.store(application, each) for each in actions]
        times["eventsourcing replay"] = cpu_seconds(lambda id: sourcing.replay(application, id), ids) / moves
        assert {validate(log).verdict for log in logs} == {"valid"}
        return times

    rounds = run_rounds(benchmark, one_round)
    for peer in ("sampled OpenSpiel", "explicit OpenSpiel"):
        for task in ("replay", "validation", "self-play"):
            benchmark.extra_info[f"{task}, times {peer}'s speed"] = ratio(rounds, f"{peer} {task}", task)
    benchmark.extra_info["replay, times eventsourcing's speed"] = ratio(
        rounds, "eventsourcing replay", "replay"
    )
    benchmark.extra_info["replay, times bare decoding's speed"] = ratio(rounds, "decoding", "replay")
    benchmark.extra_info.update(microseconds(rounds))


@pytest.mark.parametrize("game", GAMES[1:])
def test_other_games(benchmark, game):
    seeds, rng = count(), random.Random(0)

    def one_round(games):
        times, logs, _ = our_round(game, games // 2, seeds, rng)
        assert validate(logs[-1]).verdict == "valid"
        return times

    rounds = run_rounds(benchmark, one_round)
    benchmark.extra_info["replay, times bare decoding's speed"] = ratio(rounds, "decoding", "replay")
    benchmark.extra_info.update(microseconds(rounds))


def position_of(match):
    standings = match.standings().values()
    hedgehogs = [2 * tables.SPACES.index(facts["space"]) + facts["balloon"] for facts in standings]
    return hedgehogs, [sorted(map(tables.CARDS.index, facts["hand"])) for facts in standings]


@pytest.mark.parametrize("seed", range(10))
def test_the_peers_play_by_our_rules(seed):
    open_spiel = pytest.importorskip("tests.benchmarks.peers.open_spiel_peng", reason=NOT_INSTALLED)
    sourcing = pytest.importorskip("tests.benchmarks.peers.eventsourcing_peng", reason=NOT_INSTALLED)
    match = random_game("peng", 4, seed=f"peers {seed}")
    for n in range(match.version + 1):
        ours = match.at(n)
        theirs = open_spiel.validate(json.dumps(tables.actions_of(ours)))
        assert theirs.legal_actions() == sorted(map(tables.action_of, ours.legal_moves()))
        assert (theirs.hedgehogs, list(map(sorted, theirs.hands))) == position_of(ours)
    assert theirs.returns() == [float(name in match.winners) for name in match.players]
    application = sourcing.new_application()
    stored = sourcing.replay(application, sourcing.store(application, tables.actions_of(match)))
    assert (stored.hedgehogs, list(map(sorted, stored.hands))) == position_of(match)


@pytest.mark.parametrize("seed", range(10))
def test_the_peer_that_shuffles_plays_by_our_rules(seed):
    sampled = pytest.importorskip("tests.benchmarks.peers.open_spiel_sampled", reason=NOT_INSTALLED)
    log, _ = sampled.self_play(random.Random(seed))
    shuffle, actions = json.loads(log)
    theirs = sampled.GAME.new_initial_state(shuffle)
    hands = [" ".join(tables.CARDS[card] for card in hand) for hand in theirs.hands]
    deal = [f"{name} draws {hand}" for name, hand in zip(COLOURS, hands, strict=True)]
    ours = Match.loads("\n".join(["game: peng", f"players: {', '.join(COLOURS)}", *deal]))
    for action in actions:
        moves, seat = {tables.action_of(move): move for move in ours.legal_moves()}, theirs.player
        assert theirs.legal_actions() == sorted(moves)
        theirs.apply_action(action)
        drawn = [] if theirs.is_terminal() else [tables.CARDS[theirs.hands[seat][-1]]]
        ours = ours.play(ours.turn, moves[action], outcomes=drawn)
        assert (theirs.hedgehogs, list(map(sorted, theirs.hands))) == position_of(ours)
    assert ours.over
    assert sampled.validate(log).returns() == [float(name in ours.winners) for name in ours.players]
