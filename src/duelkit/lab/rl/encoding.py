"""A scenario's observations and options as arrays of a fixed size, for learning agents."""

import numpy as np
from numpy.typing import NDArray

from duelkit.engine.base.requests import Option
from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.engine.effects.adjust import Adjust
from duelkit.engine.effects.effect import every_effect
from duelkit.engine.mechanics.secrecy import is_unseen
from duelkit.engine.mechanics.state import ACTIVE, SUPPORT, Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, world_of
from duelkit.lab.rl.extras import Columns, Extras, squashed
from duelkit.lab.rl.timers import Timers
from duelkit.packs import Pack


class Encoding:
    """`options[n]` is what action number n means, and `features[n]` names the nth number of an observation."""

    def __init__(self, pack: Pack, scenario: str) -> None:
        setup, battle, rules = pack.scenario(scenario), pack.battle(scenario, events=False), pack.rules
        fighters = battle.fighters
        # Where fighters or actions may come from anywhere in the pack, all of them have a place.
        is_open = (
            setup.is_random
            or rules.features.has_summons
            or battle.features is rules.features  # secrets, random actions or code
            or battle.roster.has_cards
            or any(trait.its_action == "granted" for trait in pack.traits.values())
        )
        self.teams, self.most_summons = (
            len(battle.roster.origin.fighters),
            rules.ruleset.max_summons * rules.features.has_summons,
        )
        places = range(self.teams + 2 * self.most_summons)
        self.units = list(pack.units if is_open else dict.fromkeys(fighter.unit for fighter in fighters))
        usable = {action.id for fighter in fighters for action in fighter.derived.actions}
        usable |= {name for trait in pack.traits.values() for name in trait.grants}
        usable |= {*BUILT_IN_ACTIONS, *(name for side in setup.sides for name in (*side.pools, side.rescue or ""))}
        written = [effect for action in pack.actions.values() for effect in (*action.effects, *action.on_miss)]
        written += [effect for trait in pack.traits.values() for on in trait.triggers for effect in on.effects]
        gained = {effect.adjust for effect in every_effect(written) if isinstance(effect, Adjust)}
        usable |= rules.items.keys() & {*gained, *rules.book.pools}
        self.actions = [name for name in rules.actions if is_open or name in usable or name == rules.ruleset.fallback]
        targets = (None, *places)
        self.options = [
            Option(name, target)
            for name in self.actions
            for target in targets
            if target is None or rules.actions[name].finder.chosen or rules.actions[name].answers
        ]
        self.numbers = {option: number for number, option in enumerate(self.options)}
        self.traits, self._traits = list(pack.traits), Columns(pack.traits)
        self.own_pools = [name for name, pool in rules.pools.items() if pool.owner == "fighter"]
        self.side_pools = [name for name, pool in rules.pools.items() if pool.owner == "side"]
        self.plans = self.actions if any(side.telegraph for side in setup.sides) else []
        self.scales = [max(abs(f.derived.stats[index]) for f in fighters) for index in range(len(rules.stat_names))]
        of_fighter = ["health", "standing", "active", "support", "ours", "acting", *rules.stat_names]
        for kind, names in (("is", self.units), ("has", self.traits), ("pool", self.own_pools), ("plans", self.plans)):
            of_fighter += [f"{kind}_{name}" for name in names]
        self.extras = Extras(battle, self.actions)
        of_fighter += self.extras.of_fighter
        self.blank = [0.0] * len(of_fighter)
        self.features = [f"fighter_{index}.{name}" for index in places for name in of_fighter]
        self.features += [f"side_{side}.{name}" for side in (0, 1) for name in self.side_pools] + ["round"]
        self.timers = Timers(battle, self.actions, len(places))
        self.features += self.extras.of_battle + self.timers.features

    def _fighter(self, fighter: Fighter, seen: Observation) -> list[float]:
        if fighter.side != seen.side and is_unseen(world_of(seen), fighter):
            return [float(fighter.standing)] * 2 + self.blank[2:]
        acting = seen.request is not None and seen.request.actor == fighter.index
        held, plan = fighter.derived.traits, fighter.plan and fighter.plan.action
        return [
            fighter.hp / fighter.max_hp,
            fighter.standing,
            fighter.zone == ACTIVE,
            fighter.zone == SUPPORT,
            fighter.side == seen.side,
            acting,
            *map(squashed, fighter.derived.stats, self.scales),
            *(unit == fighter.unit for unit in self.units),
            *self._traits.of((trait, squashed(stacks, 1)) for trait, stacks in held.items()),
            *(squashed(fighter.own_pools.get(pool, 0), 10) for pool in self.own_pools),
            *(action == plan for action in self.plans),
            *self.extras.fighter(seen, fighter),
        ]

    def observation(self, battle: Battle, seat: int) -> NDArray[np.float32]:
        seen = battle.observe(seat)
        values = [value for fighter in world_of(seen).fighters for value in self._fighter(fighter, seen)]
        values += self.blank * (self.teams + 2 * self.most_summons - len(battle.fighters))
        values += [squashed(pools.get(name, 0), 10) for pools in seen.pools for name in self.side_pools]
        values += [squashed(seen.round, 20), *self.extras.battle(seen), *self.timers.values(seen)]
        return np.array(values, dtype=np.float32)

    def mask(self, battle: Battle, seat: int) -> NDArray[np.int8]:
        mask = np.zeros(len(self.options), dtype=np.int8)
        if battle.request is not None and battle.request.seat == seat:
            mask[[self.numbers[option] for option in battle.request.options]] = 1
        return mask
