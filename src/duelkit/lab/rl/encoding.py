"""A scenario's observations and options as arrays of a fixed size, for learning agents."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from duelkit.engine.base.requests import Option
from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.effects.adjust import Adjust
from duelkit.engine.effects.effect import Effect, walk_effects
from duelkit.engine.mechanics.state import ACTIVE, SUPPORT, Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, known_battle_of
from duelkit.lab.rl.features import SparseColumns, for_each_fighter, is_hidden_from, prefixed, squash
from duelkit.lab.rl.mechanics import MechanicFeatures
from duelkit.lab.rl.timers import TimerFeatures
from duelkit.packs import Pack

_SIDES = (0, 1)
_TYPICAL_POOL = 10
_TYPICAL_ROUND = 20


class Encoding:
    """The layout of one scenario's observations and actions.

    `features[n]` names the nth number of an observation. `options[n]` is what action number n means, and
    `action_numbers` maps each option back to its number.
    """

    def __init__(self, pack: Pack, scenario: str) -> None:
        definition = pack.scenario(scenario)
        battle = pack.battle(scenario, events=False)
        rules = pack.rules
        self._max_fighters = len(battle.roster.origin.fighters)
        if rules.features.has_summons:
            self._max_fighters += len(_SIDES) * rules.ruleset.max_summons

        if _can_bring_in_anything(pack, definition, battle):
            self._units = list(pack.units)
            actions = list(rules.actions)
        else:
            self._units = list(dict.fromkeys(fighter.unit for fighter in battle.fighters))
            actions = _usable_actions(pack, definition, battle)
        self.options = list(_possible_options(pack, actions, self._max_fighters))
        self.action_numbers = {option: number for number, option in enumerate(self.options)}

        self._trait_columns = SparseColumns(pack.traits)
        self._fighter_pools = [name for name, pool in rules.pools.items() if pool.owner == "fighter"]
        self._side_pools = [name for name, pool in rules.pools.items() if pool.owner == "side"]
        self._plannable_actions = actions if any(side.telegraph for side in definition.sides) else []
        self._stat_scales = _greatest_stats(battle)
        self._mechanics = MechanicFeatures(battle, actions)
        self._timers = TimerFeatures(battle, actions, self._max_fighters)

        fighter_features = self._fighter_features(pack)
        self._blank_fighter = [0.0] * len(fighter_features)
        self.features = for_each_fighter(fighter_features, self._max_fighters)
        for side in _SIDES:
            self.features += [f"side_{side}.{pool}" for pool in self._side_pools]
        # Trained agents depend on the positions, so any new group of features belongs at the end.
        self.features += ["round", *self._mechanics.battle_features(), *self._timers.features]

    def observation(self, battle: Battle, seat: int) -> NDArray[np.float32]:
        """What a seat can know of a battle, as the numbers that `features` names."""
        observation = battle.observe(seat)
        values = []
        for fighter in known_battle_of(observation).fighters:
            values += self._encode_fighter(observation, fighter)
        values += self._blank_fighter * (self._max_fighters - len(battle.fighters))
        for side_pools in observation.pools:
            values += [squash(side_pools.get(pool, 0), _TYPICAL_POOL) for pool in self._side_pools]
        values.append(squash(observation.round, _TYPICAL_ROUND))
        values += self._mechanics.encode_battle(observation)
        values += self._timers.encode(observation)
        return np.array(values, dtype=np.float32)

    def mask(self, battle: Battle, seat: int) -> NDArray[np.int8]:
        """1 for each action number that a seat may choose now, and 0 for the rest."""
        mask = np.zeros(len(self.options), dtype=np.int8)
        if battle.request is not None and battle.request.seat == seat:
            legal_numbers = [self.action_numbers[option] for option in battle.request.options]
            mask[legal_numbers] = 1
        return mask

    def _fighter_features(self, pack: Pack) -> list[str]:
        """The names of the numbers that `_encode_fighter` gives."""
        return [
            "health",
            "standing",
            "active",
            "support",
            "ours",
            "acting",
            *pack.rules.stat_names,
            *prefixed("is", self._units),
            *prefixed("has", pack.traits),
            *prefixed("pool", self._fighter_pools),
            *prefixed("plans", self._plannable_actions),
            *self._mechanics.fighter_features(),
        ]

    def _encode_fighter(self, observation: Observation, fighter: Fighter) -> list[float]:
        """One fighter's block. A foe that has not been seen shows only whether it stands, and seems unhurt if so."""
        if is_hidden_from(observation, fighter):
            known = [float(fighter.standing), float(fighter.standing)]  # as its health and its standing
            return known + self._blank_fighter[len(known) :]
        is_acting = observation.request is not None and observation.request.actor == fighter.index
        planned_action = None if fighter.plan is None else fighter.plan.action
        stacks = {trait: squash(count) for trait, count in fighter.derived.traits.items()}
        return [
            fighter.hp / fighter.max_hp,
            fighter.standing,
            fighter.zone == ACTIVE,
            fighter.zone == SUPPORT,
            fighter.side == observation.side,
            is_acting,
            *map(squash, fighter.derived.stats, self._stat_scales),
            *(unit == fighter.unit for unit in self._units),
            *self._trait_columns.encode(stacks),
            *(squash(fighter.own_pools.get(pool, 0), _TYPICAL_POOL) for pool in self._fighter_pools),
            *(action == planned_action for action in self._plannable_actions),
            *self._mechanics.encode_fighter(observation, fighter),
        ]


def _can_bring_in_anything(pack: Pack, scenario: Scenario, battle: Battle) -> bool:
    """Whether fighters or actions may come from anywhere in the pack, so that all of them need a place."""
    uses_every_feature = battle.features is pack.rules.features  # as it does with secrets, random actions or code
    return (
        scenario.is_random
        or uses_every_feature
        or pack.rules.features.has_summons
        or battle.roster.has_cards
        or any(trait.its_action == "granted" for trait in pack.traits.values())
    )


def _usable_actions(pack: Pack, scenario: Scenario, battle: Battle) -> list[str]:
    """The actions that could ever be offered in a battle whose fighters are all known, in the pack's order."""
    rules = pack.rules
    usable = {*BUILT_IN_ACTIONS, rules.ruleset.fallback}
    for fighter in battle.fighters:
        usable.update(action.id for action in fighter.derived.actions)
    for trait in pack.traits.values():
        usable.update(trait.grants)
    for side in scenario.sides:
        usable.update(side.pools)  # an item has a pool of the same id
        usable.add(side.rescue)
    obtainable = {*_adjusted_pools(pack), *rules.book.pools}
    usable.update(item for item in rules.items if item in obtainable)
    return [action for action in rules.actions if action in usable]


def _adjusted_pools(pack: Pack) -> set[str]:
    """The pools that some action or trigger of a pack can change."""
    effects: list[Effect] = []
    for action in pack.actions.values():
        effects += [*action.effects, *action.on_miss]
    for trait in pack.traits.values():
        for trigger in trait.triggers:
            effects += trigger.effects
    return {effect.adjust for effect in walk_effects(effects) if isinstance(effect, Adjust)}


def _possible_options(pack: Pack, actions: list[str], max_fighters: int) -> Iterator[Option]:
    """Each action with no target and, if it can have one, aimed at each fighter."""
    for action in actions:
        rule = pack.rules.actions[action]
        yield Option(action, None)
        if rule.selector.is_chosen or rule.answers:
            for target in range(max_fighters):
                yield Option(action, target)


def _greatest_stats(battle: Battle) -> list[float]:
    """The greatest size of each stat among a battle's fighters, which sets the scale of its feature."""
    stat_count = len(battle.rules.stat_names)
    return [max(abs(fighter.derived.stats[index]) for fighter in battle.fighters) for index in range(stat_count)]
