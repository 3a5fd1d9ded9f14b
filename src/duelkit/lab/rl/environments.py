"""Battles as environments for reinforcement learning: PettingZoo's for every seat, and Gymnasium's for one."""

import secrets
from typing import Any, SupportsInt, TypedDict

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from duelkit.agents import decide, seat_agents, seat_names
from duelkit.agents.registry import may_read_events
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.errors import DuelkitError, IllegalChoice
from duelkit.engine.base.requests import Option
from duelkit.engine.play.battle import Battle
from duelkit.lab.rl.encoding import Encoding
from duelkit.packs import Pack

Features = NDArray[np.float32]
Info = dict[str, Any]

_WIN_REWARD = 1.0
_LOSS_REWARD = -1.0
_FIRST_SEED_LIMIT = 10**9  # for an environment that is given no seed
_EPISODE_SEED_LIMIT = 10**12


class MaskedObservation(TypedDict):
    """What an agent sees, and which of its actions are legal."""

    observation: Features
    action_mask: NDArray[np.int8]


class BattleEnv(AECEnv):  # type: ignore[misc]
    """A PettingZoo AEC environment for one scenario, with the agents `seat_0`, `seat_1` and so on.

    The only reward comes at the end: 1 for a win and -1 for a loss. The round cap truncates an episode. An illegal
    action raises `IllegalChoice`, and changes nothing.
    """

    metadata: dict[str, Any] = {"name": "duelkit_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012
    battle: Battle  # that of the current episode

    def __init__(self, pack: Pack, scenario: str | None = None, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise DuelkitError(f"the only render mode is 'ansi', not {render_mode!r}")
        self.pack = pack
        self.scenario = pack.scenario(scenario)
        self.render_mode = render_mode
        self.builds_events = False  # only an opponent who reads them needs them
        self.encoding = Encoding(pack, self.scenario.id)
        self.possible_agents = [f"seat_{seat}" for seat in range(len(self.scenario.agents))]

        action_count = len(self.encoding.options)
        feature_count = len(self.encoding.features)
        self.action_spaces = {agent: spaces.Discrete(action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (feature_count,), np.float32),
                action_mask=spaces.Box(0, 1, (action_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._next_seed = secrets.randbelow(_FIRST_SEED_LIMIT)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a new battle. If no seed is given, it follows from that of the last battle."""
        seed = self._next_seed if seed is None else int(seed)
        self.battle = self.pack.battle(self.scenario.id, seed, events=self.builds_events)
        self._next_seed = derive_seed(seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, Info] = {agent: {} for agent in self.agents}
        self._update_from_battle()

    def observe(self, agent: str) -> MaskedObservation:
        """What an agent's seat can know of the battle. Its mask is all zeros unless it is the one to choose."""
        seat = self.possible_agents.index(agent)
        return MaskedObservation(
            observation=self.encoding.observation(self.battle, seat),
            action_mask=self.encoding.mask(self.battle, seat),
        )

    def option(self, action: SupportsInt | None) -> Option:
        """The option that an action's number stands for."""
        options = self.encoding.options
        if action is None or not 0 <= int(action) < len(options):
            raise IllegalChoice(f"actions go from 0 to {len(options) - 1}, not {action}")
        return options[int(action)]

    def step(self, action: SupportsInt | None) -> None:
        """Take the selected agent's action. Once the battle is over, each agent steps with None to leave."""
        if self.battle.outcome is not None:
            self._was_dead_step(action)
        else:
            self.choose(self.option(action))

    def choose(self, option: Option) -> None:
        """Take a step with an option, in place of its number."""
        self.battle.choose(option)
        self._update_from_battle()

    def _update_from_battle(self) -> None:
        """Set the attributes that PettingZoo reads: the rewards, whether the episode has ended, and who is next."""
        outcome = self.battle.outcome
        request = self.battle.request
        is_truncated = outcome is not None and outcome.reason == "round_cap"
        is_terminated = outcome is not None and not is_truncated
        agent_sides = zip(self.agents, self.battle.roster.seat_sides, strict=True)
        self.rewards = {agent: self._reward_for(side) for agent, side in agent_sides}
        self.terminations = dict.fromkeys(self.agents, is_terminated)
        self.truncations = dict.fromkeys(self.agents, is_truncated)
        self.agent_selection = self.agents[0 if request is None else request.seat]
        self._accumulate_rewards()

    def _reward_for(self, side: int) -> float:
        outcome = self.battle.outcome
        if outcome is None or outcome.winner is None:
            return 0.0
        return _WIN_REWARD if outcome.winner == side else _LOSS_REWARD

    def render(self) -> str | None:
        """The round and each fighter's health as text, or None if there is no render mode."""
        if self.render_mode is None:
            return None
        lines = [f"Round {self.battle.round}"]
        for fighter in self.battle.fighters:
            lines.append(f"side {fighter.side}: {fighter.name} {fighter.hp:.4g}/{fighter.max_hp:.4g} ({fighter.zone})")
        return "\n".join(lines)

    def close(self) -> None:
        """Do nothing, as a battle holds no resources."""


class SoloEnv(gymnasium.Env[Any, Any]):
    """A Gymnasium environment for one seat of a battle, in which agents play all the others.

    The mask of legal actions is in `info["action_mask"]` and `action_masks()`. A masked action ends the episode with a
    reward of -1.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, battle_env: BattleEnv, opponent: str | None = None, seat: int = 0) -> None:
        seat_sides = []
        for index, side in enumerate(battle_env.scenario.sides):
            seat_sides += [index] * len(side.agents)
        if not 0 <= seat < len(seat_sides):
            raise DuelkitError(f"this battle has seats 0 to {len(seat_sides) - 1}, not {seat}")
        # An empty name leaves a seat to the scenario's own agent.
        replacements = [opponent if opponent and side != seat_sides[seat] else "" for side in seat_sides]
        self._agent_names = seat_names(battle_env.scenario.agents, replacements, unattended=True)
        self._players = seat_agents(self._agent_names, 0)  # made now, so that a wrong name is reported at once
        battle_env.builds_events = may_read_events(self._agent_names)

        self.battle_env = battle_env
        self.seat = seat
        self.agent = battle_env.possible_agents[seat]
        self.render_mode = battle_env.render_mode
        self.action_space = battle_env.action_space(self.agent)
        self.observation_space = battle_env.observation_space(self.agent)["observation"]

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal now."""
        return self.battle_env.encoding.mask(self.battle_env.battle, self.seat).astype(bool)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Features, Info]:
        """Start a new battle, and play it up to this seat's first choice."""
        super().reset(seed=seed)
        self.battle_env.reset(int(self.np_random.integers(_EPISODE_SEED_LIMIT)))
        self._players = seat_agents(self._agent_names, self.battle_env.battle.seed)
        self._play_other_seats()
        return self._observe()

    def step(self, action: SupportsInt) -> tuple[Features, float, bool, bool, Info]:
        """Take an action, and play on to this seat's next choice or to the end of the battle."""
        env = self.battle_env
        refusal = None
        if env.battle.outcome is None:  # it may have ended before this seat's first turn
            try:
                env.step(action)
            except IllegalChoice as error:
                refusal = str(error)
        self._play_other_seats()
        features, info = self._observe()
        if refusal is not None:
            return features, _LOSS_REWARD, True, False, {**info, "illegal": refusal}
        return features, env.rewards[self.agent], env.terminations[self.agent], env.truncations[self.agent], info

    def render(self) -> Any:
        return self.battle_env.render()

    def _play_other_seats(self) -> None:
        battle = self.battle_env.battle
        while battle.request is not None and battle.request.seat != self.seat:
            self.battle_env.choose(decide(battle, self._players))

    def _observe(self) -> tuple[Features, Info]:
        masked = self.battle_env.observe(self.agent)
        return masked["observation"], {"action_mask": masked["action_mask"]}
