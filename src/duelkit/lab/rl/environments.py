"""Battles for reinforcement learning: PettingZoo for every seat, and Gymnasium for one."""

import secrets
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from duelkit.agents import decide, seat_agents, seat_names
from duelkit.agents.registry import may_read_events
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.errors import DuelkitError, IllegalChoice
from duelkit.engine.base.requests import Option
from duelkit.engine.play.battle import Battle
from duelkit.lab.rl.encoding import Encoding
from duelkit.packs import Pack

Seen = dict[str, Any]


class BattleEnv(AECEnv):  # type: ignore[misc]
    """The one reward is 1 for a win and -1 for a loss. An illegal action raises, and changes nothing."""

    metadata: dict[str, Any] = {"name": "duelkit_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012
    battle: Battle
    events = False  # whether battles build them, for an opponent who reads them

    def __init__(self, pack: Pack, scenario: str | None = None, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise DuelkitError(f"the only render mode is 'ansi', not {render_mode!r}")
        self.pack, self.scenario, self.render_mode = pack, pack.scenario(scenario), render_mode
        self.encoding = encoding = Encoding(pack, self.scenario.id)
        self.possible_agents = [f"seat_{seat}" for seat in range(len(self.scenario.agents))]
        self.action_spaces = {agent: spaces.Discrete(len(encoding.options)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (len(encoding.features),), np.float32),
                action_mask=spaces.Box(0, 1, (len(encoding.options),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._next_seed = secrets.randbelow(10**9)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With no seed, the next one follows from the last."""
        seed = self._next_seed if seed is None else int(seed)
        self.battle, self._next_seed = self.pack.battle(self.scenario.id, seed, self.events), derive_seed(seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, Seen] = {agent: {} for agent in self.agents}
        self._take_stock()

    def observe(self, agent: str) -> Seen:
        seat, encoding = self.possible_agents.index(agent), self.encoding
        return {"observation": encoding.observation(self.battle, seat), "action_mask": encoding.mask(self.battle, seat)}

    def option(self, action: Any) -> Option:
        """What an action's number means."""
        if action is None or not 0 <= int(action) < len(self.encoding.options):
            raise IllegalChoice(f"actions go from 0 to {len(self.encoding.options) - 1}, not {action}")
        return self.encoding.options[int(action)]

    def step(self, action: Any) -> None:
        if self.battle.outcome is not None:
            self._was_dead_step(action)
        else:
            self.choose(self.option(action))

    def choose(self, option: Option) -> None:
        self.battle.choose(option)
        self._take_stock()

    def _take_stock(self) -> None:
        outcome, request = self.battle.outcome, self.battle.request
        winner, capped = outcome and outcome.winner, outcome is not None and outcome.reason == "round_cap"
        sides = zip(self.agents, self.battle.roster.seat_sides, strict=True)
        self.rewards = {agent: 0.0 if winner is None else 1.0 if side == winner else -1.0 for agent, side in sides}
        self.terminations = dict.fromkeys(self.agents, outcome is not None and not capped)
        self.truncations = dict.fromkeys(self.agents, capped)
        self.agent_selection = self.agents[request.seat if request else 0]
        self._accumulate_rewards()

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        rows = (f"side {f.side}: {f.name} {f.hp:.4g}/{f.max_hp:.4g} ({f.zone})" for f in self.battle.fighters)
        return "\n".join([f"Round {self.battle.round}", *rows])

    def close(self) -> None:
        pass


class SoloEnv(gymnasium.Env[Any, Any]):
    """The mask is in `info["action_mask"]` and `action_masks()`. A masked action ends the episode with -1."""

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, battles: BattleEnv, opponent: str | None = None, seat: int = 0) -> None:
        sides = [index for index, side in enumerate(battles.scenario.sides) for _ in side.agents]
        if not 0 <= seat < len(sides):
            raise DuelkitError(f"this battle has seats 0 to {len(sides) - 1}, not {seat}")
        foes = [opponent or "" if side != sides[seat] else "" for side in sides]
        self.names = seat_names(battles.scenario.agents, foes, unattended=True)
        self.players, battles.events = seat_agents(self.names, 0), may_read_events(self.names)
        self.battles, self.seat, self.agent = battles, seat, battles.possible_agents[seat]
        self.render_mode = battles.render_mode
        self.action_space = battles.action_space(self.agent)
        self.observation_space = battles.observation_space(self.agent)["observation"]

    def action_masks(self) -> Any:
        return self.battles.encoding.mask(self.battles.battle, self.seat).astype(bool)

    def _let_others_play(self) -> tuple[Any, Seen]:
        battles = self.battles
        while (request := battles.battle.request) is not None and request.seat != self.seat:
            battles.choose(decide(battles.battle, self.players))
        seen = battles.observe(self.agent)
        return seen["observation"], {"action_mask": seen["action_mask"]}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Seen]:
        super().reset(seed=seed)
        self.battles.reset(int(self.np_random.integers(10**12)))
        self.players = seat_agents(self.names, self.battles.battle.seed)
        return self._let_others_play()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Seen]:
        battles, agent = self.battles, self.agent
        try:
            if battles.battle.outcome is None:  # it may have ended before this seat's first turn
                battles.step(action)
        except IllegalChoice as error:
            observation, info = self._let_others_play()
            return observation, -1.0, True, False, {**info, "illegal": str(error)}
        observation, info = self._let_others_play()
        return observation, battles.rewards[agent], battles.terminations[agent], battles.truncations[agent], info

    def render(self) -> Any:
        return self.battles.render()
