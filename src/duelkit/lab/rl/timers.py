"""The features that say when things can happen: cooldowns, uses left, durations and the state of the round."""

from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, known_battle_of
from duelkit.lab.rl.features import SparseColumns, for_each_fighter, is_hidden_from, prefixed, squash

_TYPICAL_ROUNDS = 2  # of a cooldown or a duration


class TimerFeatures:
    """Names and encodes the features about timing: a block for each fighter, and then one number for the battle."""

    def __init__(self, battle: Battle, usable_actions: list[str], max_fighters: int) -> None:
        rules = [battle.rules.actions[action] for action in usable_actions]
        self._max_fighters = max_fighters
        self._actions_with_cooldown = [rule.id for rule in rules if rule.cooldown]
        self._max_uses = {rule.id: rule.uses for rule in rules if rule.uses}
        self._actions_with_recharge = [rule.id for rule in rules if rule.recharge]
        self._action_columns = SparseColumns(usable_actions)
        self._trait_columns = SparseColumns(battle.rules.traits)

        fighter_features = [
            *prefixed("cooldown", self._actions_with_cooldown),
            *prefixed("uses", self._max_uses),
            *prefixed("recharging", self._actions_with_recharge),
            *prefixed("knows", usable_actions),
            *prefixed("rounds", battle.rules.traits),
            *prefixed("aims_at", range(max_fighters)),
            "has_acted",
            "has_chosen",
            "stays_for",
        ]
        self._blank_fighter = [0.0] * len(fighter_features)
        self.features = [*for_each_fighter(fighter_features, max_fighters), "quick_actions"]

    def encode(self, observation: Observation) -> list[float]:
        """The numbers that `features` names."""
        battle = known_battle_of(observation)
        values = []
        for fighter in battle.fighters:
            values += self._encode_fighter(observation, fighter)
        values += self._blank_fighter * (self._max_fighters - len(battle.fighters))
        values.append(squash(battle.quick_actions))
        return values

    def _encode_fighter(self, observation: Observation, fighter: Fighter) -> list[float]:
        """One fighter's block, in the order of its features."""
        if is_hidden_from(observation, fighter):
            return self._blank_fighter
        view = observation.fighters[fighter.index]
        known_actions = {action.id for action in view.actions}
        plan = fighter.plan

        values = []
        for action in self._actions_with_cooldown:
            rounds_to_wait = max(0, view.ready.get(action, 0) - observation.round)
            values.append(squash(rounds_to_wait, _TYPICAL_ROUNDS))
        for action, max_uses in self._max_uses.items():
            share_left = max(0, 1 - view.spent.get(action, 0) / max_uses)
            values.append(share_left if action in known_actions else 0)
        values += [action in fighter.extras.recharging for action in self._actions_with_recharge]
        values += self._action_columns.encode(dict.fromkeys(known_actions, 1))
        durations = {trait: squash(rounds, _TYPICAL_ROUNDS) for trait, rounds in view.durations.items()}
        values += self._trait_columns.encode(durations)
        values += [plan is not None and plan.target == index for index in range(self._max_fighters)]
        values.append(fighter.last_turn_round == observation.round)
        values.append(plan is not None or fighter.index in observation.sealed)
        values.append(squash(_rounds_until_leaving(fighter, observation.round), _TYPICAL_ROUNDS))
        return values


def _rounds_until_leaving(fighter: Fighter, current_round: int) -> int:
    """The rounds that a summon with a time limit has left, counting this one. It is 0 for any other fighter."""
    last_round = fighter.extras.last_round
    return last_round + 1 - current_round if last_round and fighter.standing else 0
