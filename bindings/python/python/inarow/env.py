"""A PettingZoo environment for any size, k and rule. It needs the extra `pettingzoo`."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

import numpy as np
from gymnasium import logger, spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from ._engine import Engine
from ._errors import error
from ._native import Game

PLAYERS = ["player_0", "player_1"]


class Observation(TypedDict):
    observation: NDArray[np.int8]
    """Rows by columns by 2: the agent's own stones, then the other's."""
    action_mask: NDArray[np.int8]


class _Opponent:
    """The engine as a player. Its move depends only on the game and the seed, so a copy can start a
    new engine.
    """

    def __init__(self, level: int | str, nodes: int | None) -> None:
        self._settings = level, nodes
        self._engine = Engine(level=level, hash=4)

    def __reduce__(self) -> tuple[type[_Opponent], tuple[int | str, int | None]]:
        return _Opponent, self._settings

    def choose(self, game: Game, seed: int) -> int:
        self._engine.set(seed=seed)
        self._engine._start_at(game)
        cell = self._engine.go(nodes=self._settings[1]).bestmove
        assert cell, "a Game passes by itself, and has no opening rule"
        return cell.row * game.shape[1] + cell.col


class InARowEnv(AECEnv[str, Observation, int]):
    """An action is `row * cols + col`, and `player_0` is black. A win gives 1, and a loss -1.

    With an `opponent`, which is a level, the engine plays white, or black if `opponent_starts`, and
    only the other side is an agent. `nodes` limits its searches.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "inarow_v0",
        "render_modes": ["ansi", "human"],
        "render_fps": 1,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rows: int = 15,
        cols: int = 15,
        k: int = 5,
        rule: str = "freestyle",
        *,
        opponent: int | str | None = None,
        opponent_starts: bool = False,
        nodes: int | None = None,
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise error("bad-option", f"render_mode is ansi or human, not {render_mode!r}")
        self.render_mode = render_mode
        self._start = Game(f"{rows:d} {cols:d} {k:d} {rule}")
        self._game = self._start.clone()
        self._opponent = None if opponent is None else _Opponent(opponent, nodes)
        self._seeds = np.random.default_rng()
        self.possible_agents = list(PLAYERS) if opponent is None else [PLAYERS[opponent_starts]]
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(rows * cols) for agent in self.possible_agents
        }
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (rows, cols, 2), np.int8),
                action_mask=spaces.Box(0, 1, (rows * cols,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self._game = self._start.clone()
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._advance()

    def step(self, action: int) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._game.apply_action(action)
        self._cumulative_rewards[self.agent_selection] = 0
        self._advance()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        player = PLAYERS.index(agent)
        stones = np.frombuffer(self._game.cells(), np.int8).reshape(self._game.shape) * (
            1 - 2 * player
        )
        mask = np.zeros(stones.size, np.int8)
        if player == self._game.current_player():
            mask[self._game.legal_actions()] = 1
        return {
            "observation": np.stack([stones > 0, stones < 0], axis=2).astype(np.int8),
            "action_mask": mask,
        }

    def render(self) -> str | None:
        if self.render_mode is None:
            logger.warn("render does nothing without a render_mode")
        cells = np.frombuffer(self._game.cells(), np.int8).reshape(self._game.shape)
        text = "\n".join(" ".join(".XO"[stone] for stone in row) for row in cells)
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass

    def _advance(self) -> None:
        """Plays the opponent's moves, if any, and updates the rewards and the turn."""
        game = self._game
        while (
            self._opponent
            and not game.is_terminal()
            and PLAYERS[game.current_player()] not in self.agents
        ):
            game.apply_action(self._opponent.choose(game, int(self._seeds.integers(2**63))))
        self.rewards = {agent: game.returns()[PLAYERS.index(agent)] for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, game.is_terminal())
        self.agent_selection = self.agents[0] if self._opponent else PLAYERS[game.current_player()]
        self._accumulate_rewards()


def env(*game: Any, **options: Any) -> AECEnv[str, Observation, int]:
    """`InARowEnv` in the wrappers of PettingZoo's own board games: an illegal move loses."""
    checked = wrappers.TerminateIllegalWrapper(InARowEnv(*game, **options), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(checked))


raw_env = InARowEnv
