"""Selectors, ready to run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base.reads import ANYTHING
from duelkit.engine.base.selectors import PLACES, Selector
from duelkit.engine.mechanics.state import ACTIVE, BENCH, SUPPORT, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext

_ZONES: Final = {
    "active": (ACTIVE,),
    "bench": (BENCH,),
    "reserve": (BENCH,),
    "party": (ACTIVE, BENCH),
    "support": (SUPPORT,),
}


class CompiledSelector:
    def __init__(self, selector: Selector, link: CompileContext, may_be_a_place: bool = False) -> None:
        self.place = selector.who if selector.who in PLACES else ""
        if self.place and not may_be_a_place:
            link.report("this needs fighters, and not the field or a side")
        self.who = "self" if self.place else selector.who
        self.is_linked = self.who in ("actor", "giver", "attacker")
        if self.is_linked:
            link.needs.add({"giver": "givers", "attacker": "memory"}.get(self.who, ""))
            link.read(ANYTHING)
        self.pick = selector.pick
        self.fixed = self.who in ("self", "other") or self.is_linked
        self.chosen = self.pick == "chosen" and not self.fixed
        self.allies, self.enemies = self.who != "enemy", self.who in ("enemy", "anyone")
        self.hostile = self.who == "enemy"
        self.can_be_taunted = self.hostile and self.pick != "all"
        zones = _ZONES[selector.zone]
        self.active, self.bench, self.support = ACTIVE in zones, BENCH in zones, SUPPORT in zones
        self.not_self = self.who == "teammate"
        self.reserve = selector.zone == "reserve"
        self.standing, self.fallen = selector.state != "fallen", selector.state != "standing"
        self.tags = frozenset(link.checked("tag", selector.tags, "tags"))
        self.where = link.condition(selector.where, "where", looking=True)
        self.row = selector.row
        self.filtered = bool(self.tags or self.where or self.row or self.is_linked)
        self.weight = link.stat(selector.weight, "weight") if selector.weight else None
        if selector.weight and self.pick != "random":
            link.report('a weight needs pick = "random"', "weight")

    def candidates(self, context: Context) -> list[Fighter]:
        """Everyone who may be picked. Draws nothing."""
        if self.fixed:
            one = self._linked(context) if self.is_linked else context.user if self.who == "self" else context.other
            return [one] if one is not None and self._qualifies(context, one) else []
        found = [fighter for fighter in context.battle.fighters if self.allows(context, fighter)]
        if self.can_be_taunted and context.battle.rules.has_taunts:
            return [fighter for fighter in found if fighter.derived.taunts] or found
        return found

    def _linked(self, context: Context) -> Fighter | None:
        if self.who != "attacker":
            return context.actor if self.who == "actor" else context.giver
        one = context.battle.attacker_of(context.user)
        return one if one is not context.user and one.standing and one.slot >= 0 else None

    def allows(self, context: Context, fighter: Fighter) -> bool:
        user = context.user
        return (
            (self.allies if fighter.side == user.side else self.enemies)
            and (self.standing if fighter.standing else self.fallen and not fighter.notes.exit)
            and (self.active if fighter.slot >= 0 else self.bench if fighter.zone == BENCH else self.support)
            and not (self.not_self and fighter is user)
            and (not self.reserve or can_replace(fighter, user))
            and (not self.filtered or self._qualifies(context, fighter))
        )

    def _qualifies(self, context: Context, fighter: Fighter) -> bool:
        if self.tags and self.tags.isdisjoint(fighter.derived.tags):
            return False
        if self.row is not None and self.row != fighter.row:
            return False
        if self.where is None:
            return True
        target, context.target = context.target, fighter
        allowed = bool(self.where(context))
        context.target = target
        return allowed

    def select(self, context: Context) -> list[Fighter]:
        """Those reached when nobody chooses."""
        found = self.candidates(context)
        return found if self.pick == "all" or len(found) < 2 else [draw(context, found, self.weight)]


def draw(context: Context, fighters: list[Fighter], weight: int | None) -> Fighter:
    """One fighter at random, in proportion to the stat with index `weight` if there is one."""
    dice = context.battle.dice
    if weight is None or len(fighters) == 1:
        return dice.pick("target", fighters)
    return fighters[dice.weighted("target", [max(0, fighter.derived.stats[weight]) for fighter in fighters])]


def can_replace(reserve: Fighter, fighter: Fighter) -> bool:
    return reserve.spec.home == fighter.spec.home and reserve.spec.seat == fighter.spec.seat
