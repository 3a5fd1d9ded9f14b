"""What a simulated player thinks a member, a piece of gear or an action is worth."""

from collections.abc import Iterable
from typing import NamedTuple

from duelkit.campaign.state.character import Character
from duelkit.campaign.systems.gear_comparison import gear_with, matchup
from duelkit.engine.base.numbers import sum_in_order
from duelkit.engine.definitions.content import Action, Trait
from duelkit.engine.definitions.scenarios import Member

# These are factors of a member's advantage. The first and the second lie just either side of 1, to allow for rounding.
MIN_USEFUL_GAIN = 1.0001
_MIN_HARMLESS_GAIN = 0.999
_UNMEASURED_GAIN = 1.01
_TINY_ADVANTAGE = 1e-9  # stands in for 0 as a divisor
_SAME_TYPE_BONUS = 1.5
_ASSUMED_ACCURACY = 100  # where an action has none, or has a formula


class Lesson(NamedTuple):
    """What learning an action would do for a member."""

    gain: float  # in the worth of its set of actions
    forgotten: str  # the action that it had best give up, or an empty string if it has room


def advantage(member: Character, foes: list[Member], gear: tuple[Trait, ...] | None = None) -> float:
    """Return a member's average advantage over some foes, in `gear` or else in its own."""
    return sum_in_order(matchup(member, foe, gear).advantage for foe in foes) / max(1, len(foes))


def readiness(member: Character, foes: list[Member]) -> float:
    """Return a member's advantage over some foes, scaled down by its wounds."""
    return advantage(member, foes) * member.hp / member.max_hp


def gain_from_gear(member: Character, piece: Trait, foes: list[Member]) -> float:
    """Return the factor by which wearing a piece would raise a member's advantage over some foes.

    What a piece does by a trigger, an action or an immunity shows in no matchup. Such a piece counts as a small gain
    if it fills an empty slot and does no harm.
    """
    gain = advantage(member, foes, gear_with(member, piece)) / (advantage(member, foes) or _TINY_ADVANTAGE)
    has_unmeasured_use = bool(piece.triggers or piece.grants or piece.immune)
    if has_unmeasured_use and not member.worn(piece.slot) and gain > _MIN_HARMLESS_GAIN:
        return max(gain, _UNMEASURED_GAIN)
    return gain


def best_lesson(member: Character, action_id: str) -> Lesson:
    """Work out what a member would gain by learning an action, and which action it should forget for it."""
    rules = member.world.rules
    new_action = rules.book.actions[action_id]
    max_actions = rules.ruleset.max_actions
    is_full = max_actions is not None and len(member.actions) >= max_actions

    def worth_without(forgotten: str) -> float:
        kept = [action for action in member.actions if action.id != forgotten]
        return _worth_of_actions(member, [new_action, *kept])

    candidates = member.action_ids if is_full else ("",)
    best_worth, forgotten = max((worth_without(candidate), candidate) for candidate in candidates)
    return Lesson(best_worth - _worth_of_actions(member, member.actions), forgotten)


def _worth_of_actions(member: Character, actions: Iterable[Action]) -> float:
    """Rate a set of actions. Only the best attack of each type counts, and each for half as much as the one before."""
    best_by_type: dict[str | None, float] = {}
    for action in actions:
        best_by_type[action.type] = max(best_by_type.get(action.type, 0), _worth_of_attack(member, action))
    ranked = sorted(best_by_type.values(), reverse=True)
    return sum_in_order(worth / 2**rank for rank, worth in enumerate(ranked))


def _worth_of_attack(member: Character, action: Action) -> float:
    """Rate an action as its power times its accuracy in percent. One whose power is no plain number rates 0."""
    power = action.power if isinstance(action.power, int | float) else 0
    accuracy = action.accuracy if isinstance(action.accuracy, int | float) else _ASSUMED_ACCURACY
    type_bonus = _SAME_TYPE_BONUS if action.type in member.unit.types else 1
    return power * accuracy * type_bonus
