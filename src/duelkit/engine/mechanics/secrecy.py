"""What the other side has seen of a fighter, where a pack keeps secrets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.mechanics.state import BENCH, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.play.battle import Battle


def is_unseen(battle: Battle, fighter: Fighter) -> bool:
    return fighter.zone == BENCH and not fighter.notes.seen and "bench" in battle.roster.secrets


def can_be_hidden(battle: Battle, gear: TraitRule) -> bool:
    """Gear that changes a name, a picture or the length of a bar is plain to see."""
    bars = [0, *battle.rules.stat_caps.values()]
    stats = [battle.rules.index.stat_indexes[modifier.of] for modifier in gear.modifiers if modifier.is_stat]
    return gear.definition.form is None and not any([stat in bars for stat in stats])


def secret_gear(battle: Battle, fighter: Fighter) -> list[TraitRule]:
    if "gear" not in battle.roster.secrets:
        return []
    return [rule for rule in fighter.spec.gear if rule.id not in fighter.notes.exposed and can_be_hidden(battle, rule)]


def expose(battle: Battle, fighter: Fighter, trait: TraitRule) -> None:
    if trait in secret_gear(battle, fighter):
        fighter.notes = fighter.notes._replace(exposed=(*fighter.notes.exposed, trait.id))
        if battle.log is not None:
            battle.log.append(events.Exposed(fighter.index, trait.id))


def show(fighter: Fighter, action: ActionRule) -> None:
    if action.id not in fighter.notes.shown:
        fighter.notes = fighter.notes._replace(shown=(*fighter.notes.shown, action.id))
