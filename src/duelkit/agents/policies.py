"""Choices that look no further than this turn. The simple agents play by them, and so do search's rollouts."""

from typing import Final

from duelkit.engine.base.dice import Dice
from duelkit.engine.base.requests import Option
from duelkit.engine.compiler.rules import GIVE_UP
from duelkit.engine.mechanics.state import ACTIVE, Fighter
from duelkit.engine.play.observation import Observation

KNOCKOUT_BONUS: Final = 0.5  # a score of 1 is all of a foe's remaining health
SHIELD_WORTH: Final = 0.7  # of the same damage to health, as a shield may run out by itself
LOW_HEALTH: Final = 0.35
URGENCY: Final = 2.0
COST: Final = 1e-4  # enough to prefer the free action of two that are equal
PATIENCE: Final = 2  # rounds on the field before it may switch out, so two computers cannot switch for ever


def _foes(observation: Observation, fighter: Fighter) -> list[Fighter]:
    return [other for other in observation.fighters if other.zone == ACTIVE and other.side != fighter.side and other.hp]


def _best_blow(observation: Observation, attacker: Fighter, victim: Fighter) -> float:
    """The most health that one of the attacker's free actions takes from the victim, on average."""
    best = 0.0
    for action in attacker.sheet.actions:
        spent = action.uses is not None and attacker.spent.get(action.id, 0) >= action.uses
        if action.finder.hostile and not action.cost and not spent:
            blow, option = 0.0, Option(action.id, victim.index if action.finder.chosen else None)
            for change in observation.forecast(attacker.index, option).changes:
                if change.fighter == victim.index:
                    blow += change.odds * min(change.damage, victim.hp)
            best = max(best, blow)
    return best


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


def has_just_come_in(observation: Observation, fighter: Fighter) -> bool:
    return observation.round - fighter.entered < PATIENCE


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
        return COST * (1 + matchup) if matchup and not has_just_come_in(observation, actor) and not action.quick else -1
    total = -COST * len(action.cost) - (COST if action.quick else 0)
    for change in observation.forecast(actor.index, option).changes:
        fighter, damage, healing = observation.fighters[change.fighter], change.damage, change.healing
        worth = 0.0
        if damage > 0 and fighter.hp:
            friendly = fighter.side == actor.side
            worth = (
                1 + KNOCKOUT_BONUS if damage >= fighter.hp else damage / (fighter.max_hp if friendly else fighter.hp)
            )
            worth *= -0.5 if friendly else 1
        if change.absorbed and fighter.side != actor.side:
            worth += SHIELD_WORTH * change.absorbed / (fighter.hp + change.absorbed)
        if healing and fighter.side == actor.side:
            worth += _healing_worth(observation, fighter, healing)
        total += change.odds * worth
    return total + observation.evaluate(action.appeal, actor.index, option) if action.appeal else total


def best_option(observation: Observation) -> Option:
    request = observation.request
    assert request is not None
    if len(request.options) == 1:
        return request.options[0]
    actor, actions = observation.fighters[request.actor], observation.rules.actions
    best, best_score = request.options[0], float("-inf")
    for switching in (False, True):  # switches are weighed only if nothing else is worth doing
        if best_score > 10 * COST and actor.standing:
            break
        for option in request.options:
            if actions[option.action].finder.reserve == switching:
                value = score(observation, actor, option)
                if value > best_score:
                    best, best_score = option, value
    return best


def chance_option(observation: Observation, dice: Dice, by_habit: bool) -> Option:
    request = observation.request
    assert request is not None
    by_action: dict[str, list[Option]] = {}
    for option in request.options:
        by_action.setdefault(option.action, []).append(option)
    groups = list(by_action.values())
    habits = observation.rules.habits[observation.fighters[request.actor].unit]
    weights: list[float] = []
    for options in groups:
        habit = habits.get(options[0].action) if by_habit else None
        weights.append(1.0 if habit is None else max(0.0, observation.evaluate(habit, request.actor, options[0])))
    return dice.pick("target", groups[dice.weighted("action", weights)])
