"""The environment: each episode is a `Match`, and an agent observes its own view of it."""

import operator
from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from msgspec import Struct
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from eventcore._base.errors import SetupError, UsageError
from eventcore._base.text import quote, spell, unknown, visible
from eventcore._log.registry import find_game
from eventcore._match import Match, log_of
from eventcore.game import Game, Move, fits, is_open
from eventcore.pettingzoo._features import default_features, features

_RENDER_MODES = ("ansi", "human")


class GameEnv(AECEnv):  # type: ignore[misc]
    """A game for the agents `player_0`, `player_1` and so on. Raises SetupError.

    Action `i` is `moves[i]`, and item `i` of an observation is `feature_names[i]`. Winners get 1 and the
    others -1; all get 0 if nobody wins, or if the episode is truncated at `max_moves`. In a game that is
    played for a score, the reward is that score as a share of its limit. `match` is the episode so far, with
    all its secrets: `match.save(path)` writes an ordinary log.

    In the names of features, `+0` is the observing agent and `+1` the next player. `PILE size` is a pile's
    share of all cards. `PILE has CARD` is the share of that card's copies that were seen there, and `PILE may
    have CARD` the share to expect among its unseen cards. By default a number `x` of the state or the
    standings is scaled to `x / (|x| + 10)`.
    """

    match: Match
    moves: tuple[Move, ...]
    feature_names: tuple[str, ...]

    def __init__(
        self,
        game: str | Game[Any],
        *,
        players: int | None = None,
        options: Mapping[str, str] | None = None,
        components: Mapping[str, Any] | Struct | None = None,
        max_moves: int = 2_000,
        render_mode: str | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        game = find_game(game) if isinstance(game, str) else game
        players = game.players[0] if players is None else players
        if game.all_moves is None:
            raise SetupError(f"{game.title} has no `all_moves`, which an environment takes as its actions.")
        if players not in game.players:
            fewest, most = game.players[0], game.players[-1]
            raise SetupError(f"{game.title} is for {fewest} to {most} players, not {quote(players)}.")
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise SetupError(unknown("render mode", render_mode, _RENDER_MODES))
        if max_moves < 1:
            raise SetupError(f"An episode takes 1 move or more, so max_moves cannot be {max_moves}.")
        name = name or f"{game.id.replace('-', '_')}_v{game.revision - 1}"
        self.metadata = {"name": name, "render_modes": list(_RENDER_MODES), "is_parallelizable": False}
        self.render_mode = render_mode
        self.max_moves = max_moves
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.match = Match.new(game, self.possible_agents, options=options, components=components)
        self.moves = tuple(game.all_moves(log_of(self.match).context.variant.initial))
        if any(map(is_open, self.moves)):
            raise SetupError(
                f"{game.title} has an open move in `all_moves`, and an action is one move. "
                "List those that an agent may choose from, such as a few sizes of bet."
            )
        self.feature_names = tuple(dict(features(self.match.view("player_0"), self.seat_features)))
        self.action_spaces = {agent: spaces.Discrete(len(self.moves)) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self._actions = {move: action for action, move in enumerate(self.moves)}
        self._seeds = Random()

    def seat_features(self, view: Match, seat: int) -> Mapping[str, float]:
        """Numbers from -1 to 1 about a seat, under names that never change. The cards are counted apart.

        A subclass may choose its own. By default they come from the standings and the state's numbers.
        """
        return default_features(view, seat)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":  # Generic from Gymnasium 1.2.2
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals a new episode. A seed decides it and all that follow; `options` is not used."""
        if seed is not None:
            self._seeds.seed(operator.index(seed))
        last = self.match
        self.match = Match.new(
            last.game,
            last.players,
            seed=self._seeds.randbytes(32).hex(),
            options=last.options,
            components=last.components,
            meta={"environment": self.metadata["name"]},
        )
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._settle()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        view = self.match.view(agent)
        values = [value for _, value in features(view, self.seat_features)]
        mask = np.zeros(len(self.moves), np.int8)
        for offered in view.legal_moves(agent):
            if is_open(offered):
                mask[[fits(move, offered) for move in self.moves]] = 1
            else:
                mask[self._actions[offered]] = 1
        return {"observation": np.array(values, np.float32).clip(-1, 1), "action_mask": mask}

    def step(self, action: int | None) -> None:
        """Raises IllegalMove for an action that the mask rules out, and UsageError for what is no action."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None or not self.action_spaces[agent].contains(action):
            raise UsageError(f"An action is a number from 0 to {len(self.moves) - 1}, not {quote(action)}.")
        self.match = self.match.play(agent, self.moves[action])
        self._settle()

    def render(self) -> str | None:
        """The last move and the position as a spectator sees them: given for "ansi", printed for "human"."""
        if self.render_mode is None:
            return None
        view = self.match.view(None)
        standings = (
            f"{name}: {', '.join(f'{fact} {spell(value)}' for fact, value in facts.items())}"
            for name, facts in view.standings().items()
        )
        text = "\n".join(map(visible, (view.narrate(), *view.picture().split("\n"), *standings)))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _settle(self) -> None:
        """Brings what PettingZoo reads up to date with the match."""
        match = self.match
        self.rewards = {agent: _reward(match, agent) for agent in self.agents}
        if scores := match.scores:
            self.infos = {agent: {"score": scores[agent]} for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, match.over)
        self.truncations = dict.fromkeys(self.agents, not match.over and match.version >= self.max_moves)
        self.agent_selection = match.turn or self.agent_selection
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def _new_observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(-1, 1, (len(self.feature_names),), np.float32),
            action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
        )


def _reward(match: Match, agent: str) -> float:
    if scoring := match.game.scoring:
        return match.scores.get(agent, 0) / scoring.limit
    return 1.0 if agent in match.winners else -1.0 if match.winners else 0.0


def wrap(env: GameEnv) -> AECEnv:
    """The environment in the wrappers of PettingZoo's board games: an illegal action loses at once."""
    guarded = wrappers.AssertOutOfBoundsWrapper(wrappers.TerminateIllegalWrapper(env, illegal_reward=-1))
    return wrappers.OrderEnforcingWrapper(guarded)
