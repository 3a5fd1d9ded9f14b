"""The mutable parts of a battle: fighters, and the context of what is being done."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from duelkit.engine.base.notes import NO_NOTES, Notes
from duelkit.engine.base.numbers import exact
from duelkit.engine.base.requests import NO_CUE, Option, TraitInstance, TriggerCause

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.definitions.content import Action
    from duelkit.engine.mechanics.derived_stats import BaseStats, DerivedStats
    from duelkit.engine.play.battle import Battle

ACTIVE: Final = "active"
BENCH: Final = "bench"
SUPPORT: Final = "support"
GONE: Final = "gone"  # only as it is shown: in the battle, one that has left lies in its slot like the fallen


class FighterSpec:
    """What never changes about a fighter. One that shares a slot has that slot as its `home`.

    `own_traits` are its unit's and its gear, which it keeps when it falls.
    """

    def __init__(
        self, baseline: BaseStats, side: int, seat: int, vital: bool, home: int | None, own_traits: list[TraitRule]
    ) -> None:
        self.baseline, self.side, self.seat, self.vital, self.home = baseline, side, seat, vital, home
        self.own_traits = own_traits
        self.gear: list[TraitRule] = []
        self.summoned, self.fights_on = False, True


class Fighter:
    """One unit in a battle. Its tuples and dicts are replaced, never changed, so copies share them.

    A new field goes here, in `fresh`, in `copy`, and in the stored form in `snapshot.py`; a test checks each.
    """

    index: int
    side: int
    spec: FighterSpec
    derived: DerivedStats
    hp: float
    scarred: bool  # its health no longer follows a rising maximum, even when it is full
    standing: bool
    zone: str
    slot: int  # -1 unless active
    entered: int  # the round in which it took the field
    acted: int  # the round of its last turn, or of that of the fighter whose place it took
    traits: tuple[TraitInstance, ...]
    own_pools: dict[str, float]
    spent: dict[str, int]  # uses, by action
    drained: bool  # False only if no action has run out of uses
    ready: dict[str, int]  # the round in which each cooldown is over
    plan: Option | None
    notes: Notes

    @staticmethod
    def fresh(index: int, place: FighterSpec, sheet: DerivedStats, zone: str, slot: int) -> Fighter:
        fighter = Fighter()
        fighter.index, fighter.side, fighter.spec, fighter.derived = index, place.side, place, sheet
        fighter.hp, fighter.scarred, fighter.standing = sheet.stats[0], False, True
        fighter.zone, fighter.slot, fighter.entered, fighter.acted = zone, slot, 0, 0
        fighter.traits, fighter.own_pools = (), {}
        fighter.spent, fighter.drained, fighter.ready, fighter.plan = {}, False, {}, None
        fighter.notes = NO_NOTES
        return fighter

    def copy(self) -> Fighter:
        twin = Fighter()
        twin.index = self.index
        twin.side = self.side
        twin.spec = self.spec
        twin.derived = self.derived
        twin.hp = self.hp
        twin.scarred = self.scarred
        twin.standing = self.standing
        twin.zone = self.zone
        twin.slot = self.slot
        twin.entered = self.entered
        twin.acted = self.acted
        twin.traits = self.traits
        twin.own_pools = self.own_pools
        twin.spent = self.spent
        twin.drained = self.drained
        twin.ready = self.ready
        twin.plan = self.plan
        twin.notes = self.notes
        return twin

    @property
    def pools(self) -> dict[str, float]:
        """For callers outside the engine, who may write to it: no copy of the battle shares this one."""
        self.own_pools = dict(self.own_pools)
        return self.own_pools

    @property
    def name(self) -> str:
        return self.derived.name

    @property
    def unit(self) -> str:
        return self.spec.baseline.unit.id

    @property
    def level(self) -> int:
        return self.spec.baseline.level

    @property
    def seat(self) -> int:
        return self.spec.seat

    @property
    def row(self) -> str:
        return "back" if self.notes.back else "front"

    @property
    def max_hp(self) -> float:
        return self.derived.stats[0]

    @property
    def stats(self) -> dict[str, int | float]:
        """Final values by id, with `max_hp` for the greatest health."""
        return dict(zip(self.spec.baseline.stat_names, map(exact, self.derived.stats), strict=True))

    @property
    def actions(self) -> tuple[Action, ...]:
        """What it knows now, whether or not it can use it."""
        return tuple([action.definition for action in self.derived.actions])

    def stacks(self, trait: str) -> float:
        return self.derived.traits.get(trait, 0)

    def __repr__(self) -> str:
        return f"<Fighter {self.index}: {self.name}, {self.hp:g}/{self.max_hp:g}, {self.zone}>"


class Context:
    """Who is doing what to whom: the one argument of every formula and effect."""

    accuracy: float  # set by an attack, like power
    power: float

    def __init__(
        self, battle: Battle, user: Fighter, target: Fighter, action: ActionRule, held: TraitInstance | None = None
    ) -> None:
        self.battle = battle
        self.user = user
        self.target = self.other = target
        self.action = action
        self.held = held
        self.amount: float = 0.0
        self.roll: float = 0.0
        self.natural: float = 0.0
        self.effectiveness: float = 1.0
        self.critical = self.cancelled = self.reaction = False
        self.repeats = self.depth = 0
        self.cue: TriggerCause = NO_CUE
        self.rolled: dict[str, float] | None = None  # by `once`
        self.diverted: Fighter | None = None  # by `redirect`
        self.damage_type = ""

    # Formulas are not compiled to machine code, and pay for each dot. These save them some.
    @property
    def user_stats(self) -> list[float]:
        return self.user.derived.stats

    @property
    def target_stats(self) -> list[float]:
        return self.target.derived.stats

    @property
    def user_sheet(self) -> DerivedStats:
        return self.user.derived

    @property
    def target_sheet(self) -> DerivedStats:
        return self.target.derived

    @property
    def turn_order(self) -> str:
        return self.battle.roster.turn_order

    @property
    def is_direct(self) -> bool:
        """Whether an action is doing this, and not a trigger."""
        return not self.cue.moment

    @property
    def actor(self) -> Fighter:
        return self.user if self.cue.actor < 0 else self.battle.fighters[self.cue.actor]

    @property
    def giver(self) -> Fighter:
        """Of the trait at work; if nobody gave it, the user."""
        ties = None if self.held is None else self.held.ties
        return self.user if ties is None or ties.giver < 0 else self.battle.fighters[ties.giver]

    @property
    def its_action(self) -> ActionRule:
        ties = None if self.held is None else self.held.ties
        return self.battle.rules.wait if ties is None or not ties.action else self.battle.rules.actions[ties.action]

    def turn_to(self, target: Fighter) -> None:
        """Go on to an action's next target, with nothing left over from the last one's blow."""
        self.target = self.other = target
        self.amount = self.roll = self.natural = 0.0
        self.effectiveness, self.critical = 1.0, False


CompiledEffect = Callable[[Context], None]
"""What effects compile to: it acts on `context.target`."""
