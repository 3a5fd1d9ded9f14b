"""Agents that take whatever does the most good right now."""

from collections.abc import Iterator

from duelkit.agents.base import Agent
from duelkit.agents.chance import RandomAgent
from duelkit.engine.forecast import Change
from duelkit.engine.observation import Observation
from duelkit.engine.records import Option
from duelkit.engine.rules import GIVE_UP
from duelkit.engine.state import ACTIVE, Fighter

KNOCKOUT_BONUS = 0.5  # a score of 1 is all of a foe's remaining health
LOW_HEALTH = 0.35
URGENCY = 2.0
COST = 1e-4  # enough to prefer the free action of two that are equal
PATIENCE = 2  # rounds on the field before it may switch out, so two computers cannot switch for ever
LAPSE_PERCENT = 35


def _foes(observation: Observation, fighter: Fighter) -> list[Fighter]:
    return [other for other in observation.fighters if other.zone == ACTIVE and other.side != fighter.side and other.hp]


def _blows(observation: Observation, attacker: Fighter, victim: Fighter) -> Iterator[list[Change]]:
    """For each of the attacker's actions against foes, how it may hurt the victim."""
    for action in attacker.sheet.actions:
        if action.finder.hostile and not action.cost:
            if action.uses is not None and attacker.spent.get(action.id, 0) >= action.uses:
                continue
            option = Option(action.id, victim.index if action.finder.chosen else None)
            yield [c for c in observation.forecast(attacker.index, option).changes if c.fighter == victim.index]


def _best_blow(observation: Observation, attacker: Fighter, victim: Fighter) -> float:
    blows = _blows(observation, attacker, victim)
    return max((sum(c.odds * min(c.damage, victim.hp) for c in blow) for blow in blows), default=0)


def _healing_worth(observation: Observation, patient: Fighter, offered: float) -> float:
    restored = min(offered, patient.max_hp - patient.hp)
    if not patient.standing:
        return restored / patient.max_hp
    if restored <= 0 or patient.zone != ACTIVE:
        return 0
    foes = _foes(observation, patient)
    threat = max((_best_blow(observation, foe, patient) for foe in foes), default=0)
    in_danger = patient.hp <= max(LOW_HEALTH * patient.max_hp, threat)
    return URGENCY * restored / patient.max_hp if in_danger and restored > threat else 0


def _matchup(observation: Observation, reserve: Fighter) -> float:
    return sum(_best_blow(observation, reserve, foe) / foe.hp for foe in _foes(observation, reserve))


def score(observation: Observation, actor: Fighter, option: Option) -> float:
    """The good that an option does at once, as a share of the health at stake."""
    action = observation.rules.actions[option.action]
    if action.id == GIVE_UP:
        return -1e9
    if action.finder.reserve and option.target is not None:
        matchup = _matchup(observation, observation.fighters[option.target])
        if not actor.standing:
            return matchup
        # Only just above doing nothing: it switches when it can do no harm and the reserve can.
        return (
            COST * (1 + matchup)
            if matchup and observation.round - actor.entered >= PATIENCE and not action.quick
            else -1
        )
    total = -COST * len(action.cost) - (COST if action.quick else 0)
    for odds, index, damage, healing in observation.forecast(actor.index, option).changes:
        fighter = observation.fighters[index]
        worth = 0.0
        if damage > 0 and fighter.hp:
            friendly = fighter.side == actor.side
            worth = (
                1 + KNOCKOUT_BONUS if damage >= fighter.hp else damage / (fighter.max_hp if friendly else fighter.hp)
            )
            worth *= -0.5 if friendly else 1
        if healing and fighter.side == actor.side:
            worth += _healing_worth(observation, fighter, healing)
        total += odds * worth
    return total + observation.evaluate(action.appeal, actor.index, option) if action.appeal else total


class GreedyAgent(Agent):
    """Deals the most damage, heals when in danger, and follows each action's `appeal`. It never plans ahead."""

    def choose(self, observation: Observation) -> Option:
        request = observation.request
        assert request is not None
        if len(request.options) == 1:
            return request.options[0]
        actor, actions = observation.fighters[request.actor], observation.rules.actions
        best, best_score = request.options[0], float("-inf")
        # Switches come last, and are weighed only if nothing else is worth doing.
        for option in sorted(request.options, key=lambda option: actions[option.action].finder.reserve):
            if best_score > 10 * COST and actor.standing and actions[option.action].finder.reserve:
                break
            if (value := score(observation, actor, option)) > best_score:
                best, best_score = option, value
        return best


class ErraticAgent(GreedyAgent):
    """Greedy, with a lapse into chance now and then."""

    def choose(self, observation: Observation) -> Option:
        if self.dice(observation).chance("lapse", LAPSE_PERCENT):
            return RandomAgent(~self.seed).choose(observation)
        return super().choose(observation)
