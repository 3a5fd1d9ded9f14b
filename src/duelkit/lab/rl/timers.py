"""Cooldowns, uses, durations and the like. They come last, so that older numbers keep their places."""

from collections.abc import Iterable

from duelkit.engine.mechanics.secrecy import is_unseen
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, world_of
from duelkit.lab.rl.extras import Columns, squashed


class Timers:
    def __init__(self, battle: Battle, actions: list[str], places: int) -> None:
        rules, self.places = [battle.rules.actions[name] for name in actions], places
        self.cooling = [action.id for action in rules if action.cooldown]
        self.limited = {action.id: action.uses for action in rules if action.uses}
        self.recharging = [action.id for action in rules if action.recharge]
        self.known, self.traits = Columns(actions), Columns(battle.rules.traits)
        groups: dict[str, Iterable[str]] = {
            "cooldown": self.cooling,
            "uses": self.limited,
            "recharging": self.recharging,
        }
        groups |= {"knows": actions, "rounds": battle.rules.traits, "aims_at": [str(place) for place in range(places)]}
        of_fighter = [f"{kind}_{name}" for kind, names in groups.items() for name in names]
        of_fighter += ["has_acted", "has_chosen", "stays_for"]
        self.blank = [0.0] * len(of_fighter)
        self.features = [f"fighter_{index}.{name}" for index in range(places) for name in of_fighter] + [
            "quick_actions"
        ]

    def _fighter(self, seen: Observation, fighter: Fighter) -> list[float]:
        if fighter.side != seen.side and is_unseen(world_of(seen), fighter):
            return self.blank
        shown = seen.fighters[fighter.index]
        known, last_round = {action.id for action in shown.actions}, fighter.notes.last_round
        return [
            *(squashed(max(0, shown.ready.get(name, 0) - seen.round), 2) for name in self.cooling),
            *(
                max(0, 1 - shown.spent.get(name, 0) / uses) if name in known else 0
                for name, uses in self.limited.items()
            ),
            *(name in fighter.notes.recharging for name in self.recharging),
            *self.known.of((name, 1) for name in known),
            *self.traits.of((name, squashed(left, 2)) for name, left in shown.durations.items()),
            *(fighter.plan is not None and fighter.plan.target == place for place in range(self.places)),
            fighter.acted == seen.round,
            fighter.plan is not None or fighter.index in seen.sealed,
            squashed(last_round + 1 - seen.round, 2) if last_round and fighter.standing else 0,
        ]

    def values(self, seen: Observation) -> list[float]:
        world = world_of(seen)
        values = [value for fighter in world.fighters for value in self._fighter(seen, fighter)]
        return [*values, *self.blank * (self.places - len(world.fighters)), squashed(world.quick_actions, 1)]
