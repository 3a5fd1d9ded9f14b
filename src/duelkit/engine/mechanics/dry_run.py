"""Tries an action on a copy of the battle, to see whether it would do anything."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.explorer import Explorer, TooMany
from duelkit.engine.mechanics.acting import aim, perform
from duelkit.engine.mechanics.cache_keys import roughly, situation
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle

_MOST_WAYS: Final = 60
_MERE_WORDS: Final = frozenset(["said", "unaffected", "checked", "saved", "exposed"])


def _is_a_change(event: events.Event) -> bool:
    if isinstance(event, (events.Healed, events.Damaged)):
        return event.amount != 0
    return event.kind not in _MERE_WORDS


def could_change(battle: Battle, actor: Fighter, action: ActionRule, chosen: int | None) -> bool:
    """False only if, however the dice fall, all that the action would change is its own cost."""
    if not action.is_legible:
        return True
    target = (
        actor
        if action.finder.fixed and not action.finder.filtered
        else None
        if chosen is None
        else battle.fighters[chosen]
    )
    key: object = None
    if target is not None:
        # Up to the first change, all that health decides is whether there is anything to heal.
        key = situation(battle, action, actor, target, more=int(target.hp < target.max_hp))
    if key is None and (guesses := battle.guesswork) is not None:
        key = ("changes", roughly(action, actor, target or actor), actor.hp < actor.max_hp)
        if key not in guesses:
            guesses[key] = _try_every_way(battle, actor, action, chosen)
        return bool(guesses[key])
    if key is None:
        return _try_every_way(battle, actor, action, chosen)
    known = battle.rules.trials.get(key)
    return battle.rules.trials.put(key, _try_every_way(battle, actor, action, chosen)) if known is None else known


def _try_every_way(battle: Battle, actor: Fighter, action: ActionRule, chosen: int | None) -> bool:
    explorer = Explorer(rough=False)
    for _ in range(_MOST_WAYS):
        trial = battle.copy()
        log: list[events.Event] = []
        trial.dice, trial.log = explorer, log
        user = trial.fighters[actor.index]
        context = Context(trial, user, user, action)
        try:
            perform(context, aim(context, None) if chosen is None else [trial.fighters[chosen]])
        except (TooMany, RuleError):  # a broken rule is for play to report
            return True
        for event in log:
            if _is_a_change(event):
                return True
        if trial.commons.picks != battle.commons.picks:
            return True
        if trial.fled is not None or [f.spent for f in trial.fighters] != [f.spent for f in battle.fighters]:
            return True  # changes that have no event
        if not explorer.next_path():
            return False
    return True
