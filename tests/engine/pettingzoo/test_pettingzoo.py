import copy
import pickle
import subprocess
import sys
import warnings
from importlib.metadata import version

import numpy as np
import pytest
from msgspec.structs import replace
from pettingzoo.test import api_test, render_test, seed_test

from eventcore import IllegalMove, Match, SetupError, UsageError, validate
from eventcore.games import peng_v0, talent_show_v0
from eventcore.pettingzoo import GameEnv, wrap
from tests.games.small import pig, sealed_bids

both = pytest.mark.parametrize("module", [peng_v0, talent_show_v0], ids=["peng", "talent-show"])


def run(env, seed, moves=5_000):
    """Plays at random, and gives each agent's last reward, termination and truncation."""
    env.reset(seed=seed)
    rng, ends = np.random.default_rng(seed), {}
    for agent in env.agent_iter(moves):
        observation, *end, _ = env.last()
        ends[agent] = tuple(end)
        env.step(None if end[1] or end[2] else rng.choice(np.flatnonzero(observation["action_mask"])))
    return ends


def observed(env, agent):
    return dict(zip(env.feature_names, env.observe(agent)["observation"].tolist(), strict=True))


@both
@pytest.mark.parametrize("players", [2, 3, 4])
def test_pettingzoos_own_tests_pass(module, players):
    env = module.env(players=players)
    for seat, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seat)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        # The mask is empty once the game is over.
        warnings.filterwarnings("ignore", "Action mask numpy array is all zeros")
        if version("pettingzoo").startswith("1.25."):
            # It warns of an observation with a mask in any game but those on a list of its own.
            warnings.filterwarnings("ignore", "Observation (space for each agent|is not a NumPy array)")
        api_test(env, num_cycles=200)
        seed_test(lambda: module.env(players=players), num_cycles=40)


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(
    "game",
    [sealed_bids.GAME, replace(pig.GAME, all_moves=lambda table: [pig.Throw(), pig.Hold()]), "peng"],
    ids=["sealed-bids", "pig", "peng"],
)
def test_any_game_that_lists_its_moves_is_an_environment(game):
    api_test(wrap(GameEnv(game, players=3)), num_cycles=100)
    seed_test(lambda: wrap(GameEnv(game, players=3)), num_cycles=30)


def test_a_game_without_features_of_its_own_shows_its_numbers_but_not_a_sealed_bid():
    env = GameEnv(sealed_bids.GAME)
    env.reset(seed=0)
    env.step(env.moves.index(sealed_bids.Bid(5)))
    own, other = observed(env, "player_0"), observed(env, "player_1")
    assert (own["+0 bid"], own["+0 bid is known"]) == (pytest.approx(5 / 15), 1)
    assert (other["+1 bid"], other["+1 bid is known"], other["+1 has_bid"]) == (0, 0, 1)


@pytest.mark.parametrize(
    ("module", "name", "actions", "features"),
    [(peng_v0, "peng_v0", 353, 172), (talent_show_v0, "talent_show_v0", 36, 351)],
)
def test_a_version_keeps_its_name_and_shapes(module, name, actions, features):
    env = module.env()
    assert (str(env), len(env.moves), len(env.feature_names)) == (name, actions, features)


@both
def test_an_episode_is_a_valid_log_whose_winners_were_rewarded(module, tmp_path):
    env = module.env(players=3)
    ends = run(env, seed=1)
    env.match.save(tmp_path / "episode.jsonl")
    report = validate(tmp_path / "episode.jsonl")
    assert (report.verdict, len(report.match.winners)) == ("valid", 1)
    assert ends == {agent: (1 if agent in report.match.winners else -1, True, False) for agent in ends}


def test_all_lose_to_a_seat_that_the_game_plays():
    env = talent_show_v0.env()
    ends = next(ends for seed in range(50) if (ends := run(env, seed)) and env.match.winners == ("Olaf",))
    assert ends == {"player_0": (-1, True, False), "player_1": (-1, True, False)}


@both
def test_an_episode_is_truncated_at_the_move_limit(module):
    env = module.env(max_moves=5)
    assert set(run(env, seed=0).values()) == {(0, False, True)}
    assert (env.match.version, env.agents) == (5, [])


@both
def test_the_mask_is_exactly_the_legal_moves(module):
    env = module.raw_env(players=4)
    for moves in range(0, 30, 3):
        run(env, seed=2, moves=moves)
        for agent in env.agents:
            masked = {env.moves[action] for action in np.flatnonzero(env.observe(agent)["action_mask"])}
            assert masked == set(env.match.legal_moves(agent))


@both
def test_an_observation_tells_the_own_hand_and_nothing_of_anothers(module):
    env, by_hand, others = module.raw_env(), {}, {}
    for seed in range(150):
        env.reset(seed=seed)
        own, other = (tuple(env.match.standings()[agent]["hand"]) for agent in env.agents)
        by_hand.setdefault(own, set()).add(env.observe("player_0")["observation"].tobytes())
        others.setdefault(own, set()).add(other)
    assert max(map(len, others.values())) > 1
    assert {len(observations) for observations in by_hand.values()} == {1}
    assert len(set.union(*by_hand.values())) == len(by_hand)


def test_each_agent_finds_itself_first():
    env = peng_v0.raw_env(players=3)
    run(env, seed=3, moves=8)
    spaces = [facts["space"] for facts in env.match.standings().values()]
    assert len(set(spaces)) > 1
    for seat, agent in enumerate(env.agents):
        seen = observed(env, agent)
        assert seen[f"seat {seat}"] == 1
        assert all(seen[f"+{place} space {spaces[(seat + place) % 3]}"] == 1 for place in range(3))


def test_unseen_cards_are_spread_over_the_piles_that_may_hold_them():
    env = peng_v0.raw_env()
    env.reset(seed=0)
    seen = observed(env, "player_0")
    assert seen["+1 hand has pop"] == 0
    assert seen["+1 hand may have pop"] == pytest.approx((1 - seen["+0 hand has pop"]) * 3 / 37)


@both
def test_one_seed_decides_a_series_of_different_episodes(module):
    def series(env):
        env.reset(seed=np.int64(7))
        first = env.match
        env.reset()
        return first, env.match

    first, second = series(module.env())
    assert first != second
    assert series(module.env()) == (first, second)


def test_options_and_components_last_through_a_reset():
    components = Match.new("peng", ["Red", "Blue"]).components
    components["board"] = {"paths": [["a", "b", "c"]], "stations": ["a"]}
    env = peng_v0.env(options={"refill": "moves"}, components=components)
    run(env, seed=0)
    assert (env.match.options["refill"], env.match.components) == ("moves", components)


def test_an_illegal_action_raises_in_the_raw_environment_and_loses_in_the_wrapped():
    raw, wrapped = peng_v0.raw_env(), peng_v0.env()
    raw.reset(seed=0)
    wrapped.reset(seed=0)
    illegal = np.flatnonzero(raw.observe("player_0")["action_mask"] == 0)[0]
    with pytest.raises(IllegalMove):
        raw.step(illegal)
    for nonsense in (-1, len(raw.moves), None, "3", 1.5):
        with pytest.raises(UsageError, match="An action is a number from 0 to"):
            raw.step(nonsense)
    assert raw.match.version == 0
    wrapped.step(illegal)
    assert wrapped.rewards == {"player_0": -1, "player_1": 0}


@both
def test_rendering_shows_no_hand(module, capsys):
    render_test(module.env)
    env = module.env(render_mode="ansi")
    env.reset(seed=0)
    assert env.render().count("hand ? ? ?") == 2
    capsys.readouterr()
    module.env(render_mode="human").reset(seed=0)
    assert env.render() in capsys.readouterr().out


@both
def test_a_copy_carries_on_where_the_episode_stands(module):
    env = module.raw_env()
    run(env, seed=0, moves=6)
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert (twin.match, observed(twin, "player_1")) == (env.match, observed(env, "player_1"))


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("peng", {"players": 5}, "2 to 4 players"),
        ("peng", {"render_mode": "rgb_array"}, "render mode"),
        ("peng", {"max_moves": 0}, "max_moves"),
        ("peng", {"options": {"refill": "never"}}, "refill"),
        (replace(pig.GAME, all_moves=None), {}, "all_moves"),
    ],
)
def test_settings_that_make_no_sense_are_refused(game, settings, message):
    with pytest.raises(SetupError, match=message):
        GameEnv(game, **settings)


def test_without_the_extra_the_import_says_how_to_install_it():
    code = "import sys; sys.modules['pettingzoo'] = None; from eventcore.games import peng_v0"
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "MissingExtra" in error
    assert "pip install '.[pettingzoo]'" in error
