"""Runs selectors, which say whom an action, an effect or an aura reaches."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base.needs import Need
from duelkit.engine.base.reads import READS_ANYTHING
from duelkit.engine.base.selectors import HOLDER_WORDS, Selector
from duelkit.engine.mechanics.state import ACTIVE, BENCH, NO_SLOT, SUPPORT, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext

# The zones that each value of a selector's `zone` covers.
_ZONES_COVERED: Final = {
    "active": (ACTIVE,),
    "bench": (BENCH,),
    "reserve": (BENCH,),
    "party": (ACTIVE, BENCH),
    "support": (SUPPORT,),
}


class CompiledSelector:
    """A selector with its words turned into flags and its condition compiled.

    It may name the field or a side, as the holder of a field condition, only where the caller allows that.
    """

    def __init__(self, selector: Selector, compiler: CompileContext, allow_field_or_side: bool = False) -> None:
        # "field", "own_side" or "enemy_side", if it names one. Its effects then run once, with the user as target.
        self.condition_holder = selector.who if selector.who in HOLDER_WORDS else ""
        if self.condition_holder and not allow_field_or_side:
            compiler.report("this needs fighters, and not the field or a side")
        self.who = "self" if self.condition_holder else selector.who
        self.pick = selector.pick

        # An indirect selector names one fighter, who may be neither the user nor the target.
        self.is_indirect = self.who in ("actor", "giver", "attacker")
        if self.is_indirect:
            compiler.record_reads(READS_ANYTHING)
        if self.who == "giver":
            compiler.needs.add(Need.GIVERS)
        elif self.who == "attacker":
            compiler.needs.add(Need.MEMORY)

        self.is_fixed = self.who in ("self", "other") or self.is_indirect  # it names one fighter outright
        self.is_chosen = self.pick == "chosen" and not self.is_fixed  # the player picks among the candidates
        self.is_hostile = self.who == "enemy"
        self.can_be_taunted = self.is_hostile and self.pick != "all"

        self.includes_allies = self.who != "enemy"
        self.includes_enemies = self.who in ("enemy", "anyone")
        self.excludes_user = self.who == "teammate"
        self.includes_standing = selector.state != "fallen"
        self.includes_fallen = selector.state != "standing"
        zones = _ZONES_COVERED[selector.zone]
        self.includes_active = ACTIVE in zones
        self.includes_bench = BENCH in zones
        self.includes_support = SUPPORT in zones
        self.reserves_only = selector.zone == "reserve"  # only those on the bench who could take the user's slot

        self.tags = frozenset(compiler.check_names("tag", selector.tags, "tags"))
        self.where = compiler.condition(selector.where, "where", forbid_dice=True)
        self.row = selector.row
        # Whether its candidates depend on more than who is standing in which zone.
        self.is_filtered = bool(self.tags or self.where or self.row or self.is_indirect)

        self.weight_stat = compiler.check_stat(selector.weight, "weight") if selector.weight else None
        if selector.weight and self.pick != "random":
            compiler.report('a weight needs pick = "random"', "weight")

    def select(self, context: Context) -> list[Fighter]:
        """The fighters that it reaches when no player chooses: all the candidates, or one of them at random."""
        candidates = self.candidates(context)
        if self.pick == "all" or len(candidates) <= 1:
            return candidates
        return [pick_at_random(context, candidates, self.weight_stat)]

    def candidates(self, context: Context) -> list[Fighter]:
        """Every fighter that may be picked, with taunts counted. It rolls no dice."""
        if self.is_fixed:
            named = self._named_fighter(context)
            if named is not None and self._passes_filters(context, named):
                return [named]
            return []
        allowed = [fighter for fighter in context.battle.fighters if self.allows(context, fighter)]
        if self.can_be_taunted and context.battle.rules.has_taunts:
            taunting = [fighter for fighter in allowed if fighter.derived.taunts]
            return taunting or allowed
        return allowed

    def _named_fighter(self, context: Context) -> Fighter | None:
        """The one fighter that a fixed selector means. The user's attacker counts only while it stands on the field."""
        if not self.is_indirect:
            return context.user if self.who == "self" else context.other
        if self.who == "actor":
            return context.actor
        if self.who == "giver":
            return context.giver
        attacker = context.battle.attacker_of(context.user)
        if attacker is not context.user and attacker.standing and attacker.slot != NO_SLOT:
            return attacker
        return None

    def allows(self, context: Context, fighter: Fighter) -> bool:
        """Whether a selector that is not fixed may reach this fighter, leaving taunts aside."""
        user = context.user
        is_on_right_side = self.includes_allies if fighter.side == user.side else self.includes_enemies
        if not is_on_right_side or not self._includes_state_and_zone_of(fighter):
            return False
        if self.excludes_user and fighter is user:
            return False
        if self.reserves_only and not can_replace(fighter, user):
            return False
        return not self.is_filtered or self._passes_filters(context, fighter)

    def _includes_state_and_zone_of(self, fighter: Fighter) -> bool:
        """Whether the selector allows for this fighter's being standing or fallen, and for where it is."""
        if fighter.standing:
            if not self.includes_standing:
                return False
        elif not self.includes_fallen or fighter.extras.exit:  # one that has left the battle is never reached
            return False
        if fighter.slot != NO_SLOT:
            return self.includes_active
        return self.includes_bench if fighter.zone == BENCH else self.includes_support

    def _passes_filters(self, context: Context, fighter: Fighter) -> bool:
        """Whether the fighter fits the selector's `tags`, `row` and `where`."""
        if self.tags and self.tags.isdisjoint(fighter.derived.tags):
            return False
        if self.row is not None and self.row != fighter.row:
            return False
        if self.where is None:
            return True
        original_target = context.target
        context.target = fighter  # the condition calls the candidate `target`
        passes = bool(self.where(context))
        context.target = original_target
        return passes


def pick_at_random(context: Context, fighters: list[Fighter], weight_stat: int | None) -> Fighter:
    """Draw one of the fighters: evenly or, given the index of a stat, in proportion to that stat."""
    dice = context.battle.dice
    if weight_stat is None or len(fighters) == 1:
        return dice.pick("target", fighters)
    weights = [max(0, fighter.derived.stats[weight_stat]) for fighter in fighters]
    return fighters[dice.weighted("target", weights)]


def can_replace(reserve: Fighter, fighter: Fighter) -> bool:
    """Whether a reserve may take a fighter's slot: they have the same player, and are partners if either has any."""
    return reserve.spec.home_slot == fighter.spec.home_slot and reserve.spec.seat == fighter.spec.seat
