"""Tries an action on copies of the battle, to see whether it would do anything.

That is how a potion is refused at full health, without any effect having to say when it is useless.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.explorer import ExploringDice, TooManyOutcomes
from duelkit.engine.mechanics.acting import perform_action, resolve_targets
from duelkit.engine.mechanics.cache_keys import approximate_key, exact_key
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle

_MAX_BRANCHES: Final = 60  # if the dice can fall more ways than this, the action is assumed to do something
_INFORMATIVE_EVENT_KINDS: Final = frozenset(["said", "unaffected", "checked", "saved", "exposed"])


def could_have_effect(battle: Battle, actor: Fighter, action: ActionRule, chosen: int | None) -> bool:
    """Whether the action might change anything besides its own cost. It is true whenever that cannot be ruled out.

    `chosen` is the index of the target, if the action takes one.
    """
    if not action.can_dry_run:
        return True
    target = _known_target(battle, actor, action, chosen)
    key: object = None
    if target is not None:
        # Up to the first change, all that health decides is whether there is anything to heal.
        key = exact_key(battle, action, actor, target, is_target_hurt=target.hp < target.max_hp)

    if key is not None:
        result = battle.rules.dry_run_cache.get(key)
        if result is None:
            result = battle.rules.dry_run_cache.put(key, _any_branch_changes(battle, actor, action, chosen))
        return result

    rollout_cache = battle.rollout_cache
    if rollout_cache is None:
        return _any_branch_changes(battle, actor, action, chosen)
    key = ("changes", approximate_key(action, actor, target or actor), actor.hp < actor.max_hp)
    if key not in rollout_cache:
        rollout_cache[key] = _any_branch_changes(battle, actor, action, chosen)
    return bool(rollout_cache[key])


def _known_target(battle: Battle, actor: Fighter, action: ActionRule, chosen: int | None) -> Fighter | None:
    """The action's one target, if that is certain before it is used."""
    if action.selector.is_fixed and not action.selector.is_filtered:
        return actor
    return None if chosen is None else battle.fighters[chosen]


def _any_branch_changes(battle: Battle, actor: Fighter, action: ActionRule, chosen: int | None) -> bool:
    """Run the action once for each way that the dice can fall, until one of them changes something."""
    explorer = ExploringDice(approximate=False)
    for _ in range(_MAX_BRANCHES):
        log: list[events.Event] = []
        trial = battle.copy()
        trial.dice = explorer
        trial.log = log
        user = trial.fighters[actor.index]
        context = Context(trial, user, user, action)
        try:
            targets = resolve_targets(context, None) if chosen is None else [trial.fighters[chosen]]
            perform_action(context, targets)
        except (TooManyOutcomes, RuleError):  # a broken rule is left for real play to report
            return True
        if _logs_a_change(log) or _has_unlogged_change(before=battle, after=trial):
            return True
        if not explorer.next_path():
            return False
    return True


def _logs_a_change(log: list[events.Event]) -> bool:
    """Whether any event shows that something changed, and does not only inform the player."""
    for event in log:
        if isinstance(event, (events.Healed, events.Damaged)):
            if event.amount != 0:
                return True
        elif event.kind not in _INFORMATIVE_EVENT_KINDS:
            return True
    return False


def _has_unlogged_change(*, before: Battle, after: Battle) -> bool:
    """Whether one of the changes that have no event was made: a card to choose, an escape, or restored uses."""
    if after.extras.card_prompts != before.extras.card_prompts or after.fled is not None:
        return True
    return [fighter.spent for fighter in after.fighters] != [fighter.spent for fighter in before.fighters]
