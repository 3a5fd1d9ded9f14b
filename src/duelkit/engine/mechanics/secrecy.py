"""Tracks what the other side has seen of a fighter.

A pack can keep four kinds of secret: who is on the "bench", a fighter's "actions", its "gear", and its "hand" of
cards. This module records what has been revealed; `play/observation.py` and the screens hide the rest.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.mechanics.state import BENCH, MAX_HP_INDEX, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.play.battle import Battle


def is_unseen(battle: Battle, fighter: Fighter) -> bool:
    """Whether the fighter is on a secret bench and has never been on the field."""
    return fighter.zone == BENCH and not fighter.extras.seen and "bench" in battle.roster.secrets


def can_be_hidden(battle: Battle, gear: TraitRule) -> bool:
    """Whether a piece of gear can be secret. One that changes a name, a picture or the length of a bar cannot."""
    if gear.definition.form is not None:
        return False
    stats_with_bars = [MAX_HP_INDEX, *battle.rules.stat_caps.values()]
    for modifier in gear.modifiers:
        if modifier.is_stat and battle.rules.index.stat_indexes[modifier.of] in stats_with_bars:
            return False
    return True


def secret_gear(battle: Battle, fighter: Fighter) -> list[TraitRule]:
    """The fighter's gear that the other side has not yet seen."""
    if "gear" not in battle.roster.secrets:
        return []
    return [gear for gear in fighter.spec.gear if _is_still_hidden(battle, fighter, gear)]


def _is_still_hidden(battle: Battle, fighter: Fighter, gear: TraitRule) -> bool:
    return gear.id not in fighter.extras.exposed and can_be_hidden(battle, gear)


def reveal_gear(battle: Battle, fighter: Fighter, trait: TraitRule) -> None:
    """Show a trait to the other side, if it is a secret piece of the fighter's gear."""
    if trait not in secret_gear(battle, fighter):
        return
    fighter.extras = fighter.extras._replace(exposed=(*fighter.extras.exposed, trait.id))
    if battle.log is not None:
        battle.log.append(events.Exposed(fighter.index, trait.id))


def reveal_action(fighter: Fighter, action: ActionRule) -> None:
    """Record that the other side has seen that the fighter knows this action."""
    if action.id not in fighter.extras.shown:
        fighter.extras = fighter.extras._replace(shown=(*fighter.extras.shown, action.id))
