"""The mutable parts of a battle: its fighters, and the context in which a formula or an effect runs."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from duelkit.engine.base.extra_state import NO_FIGHTER_EXTRAS, FighterExtras
from duelkit.engine.base.numbers import int_if_whole
from duelkit.engine.base.requests import NO_CAUSE, Option, TraitInstance, TriggerCause

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.definitions.content import Action
    from duelkit.engine.mechanics.derived_stats import BaseStats, DerivedStats
    from duelkit.engine.play.battle import Battle

# The zones that a fighter can be in.
ACTIVE: Final = "active"  # on the field, in a numbered slot
BENCH: Final = "bench"  # waiting to be switched in
SUPPORT: Final = "support"  # beside the field: its traits work, but it takes no turns
GONE: Final = "gone"  # for display only: in the battle itself, one that has left stays in its slot like the fallen

NOBODY: Final = -1  # in place of a fighter's index
NO_SLOT: Final = -1  # the slot of a fighter that is not on the field
NO_TARGET: Final = -1  # asks `ActionRule.option` for the option that names no target
MAX_HP_INDEX: Final = 0  # maximum health comes first in every list of stats


class FighterSpec:
    """The facts about a fighter that never change during a battle."""

    def __init__(
        self,
        base_stats: BaseStats,
        *,
        side: int,
        seat: int,
        vital: bool,
        home_slot: int | None,
        own_traits: list[TraitRule],
        gear: list[TraitRule],
    ) -> None:
        self.base_stats = base_stats
        self.side = side
        self.seat = seat  # the player, human or computer, who chooses for it
        self.vital = vital  # whether its side is beaten as soon as it falls
        self.home_slot = home_slot  # the only slot that it can take, if it is a summon or shares one with partners
        self.own_traits = own_traits  # its unit's traits and its gear, which it keeps when it falls
        self.gear = gear
        self.summoned = False
        self.fights_on = True  # whether its side stays in the battle for as long as it is standing


class Fighter:
    """One unit in a battle.

    Its tuples and dicts are replaced instead of being changed in place, so that copies can share them.

    A new field goes here, in `create`, in `copy`, and in the stored form in `snapshot.py`; a test checks each.
    """

    index: int  # its position in `Battle.fighters`
    side: int
    spec: FighterSpec
    derived: DerivedStats
    hp: float
    counts_as_hurt: bool  # if set, its health does not follow a rising maximum, even when it is full
    standing: bool  # stays true at 0 health until the faint has been settled
    zone: str
    slot: int  # `NO_SLOT` unless it is active
    entry_round: int  # the round in which it took the field
    last_turn_round: int  # the round of its last turn, or of the last turn of the fighter that it replaced
    traits: tuple[TraitInstance, ...]
    own_pools: dict[str, float]
    spent: dict[str, int]  # how many uses it has spent, by action id
    may_be_out_of_uses: bool  # false only if none of its actions has run out of uses
    ready: dict[str, int]  # the round in which each cooldown is over, by action id
    plan: Option | None  # what it has chosen ahead of its turn
    extras: FighterExtras

    @staticmethod
    def create(index: int, spec: FighterSpec, zone: str, slot: int) -> Fighter:
        """Make an unhurt fighter that has no traits or pools yet."""
        fighter = Fighter()
        fighter.index = index
        fighter.side = spec.side
        fighter.spec = spec
        fighter.derived = spec.base_stats.without_traits
        fighter.hp = fighter.max_hp
        fighter.counts_as_hurt = False
        fighter.standing = True
        fighter.zone = zone
        fighter.slot = slot
        fighter.entry_round = 0
        fighter.last_turn_round = 0
        fighter.traits = ()
        fighter.own_pools = {}
        fighter.spent = {}
        fighter.may_be_out_of_uses = False
        fighter.ready = {}
        fighter.plan = None
        fighter.extras = NO_FIGHTER_EXTRAS
        return fighter

    def copy(self) -> Fighter:
        """Make an independent copy. The fields are written out because a loop over names is many times slower."""
        clone = Fighter()
        clone.index = self.index
        clone.side = self.side
        clone.spec = self.spec
        clone.derived = self.derived
        clone.hp = self.hp
        clone.counts_as_hurt = self.counts_as_hurt
        clone.standing = self.standing
        clone.zone = self.zone
        clone.slot = self.slot
        clone.entry_round = self.entry_round
        clone.last_turn_round = self.last_turn_round
        clone.traits = self.traits
        clone.own_pools = self.own_pools
        clone.spent = self.spent
        clone.may_be_out_of_uses = self.may_be_out_of_uses
        clone.ready = self.ready
        clone.plan = self.plan
        clone.extras = self.extras
        return clone

    @property
    def pools(self) -> dict[str, float]:
        """The values of its own pools by id, for callers outside the engine.

        They may write to the result, so the fighter is first given a dict that no copy of the battle shares.
        """
        self.own_pools = dict(self.own_pools)
        return self.own_pools

    @property
    def name(self) -> str:
        """The name that it is shown by, which a trait's `form` may have changed."""
        return self.derived.name

    @property
    def unit(self) -> str:
        """The id of the unit that it was made from."""
        return self.spec.base_stats.unit.id

    @property
    def level(self) -> int:
        """The level that its base stats were worked out for."""
        return self.spec.base_stats.level

    @property
    def seat(self) -> int:
        """The index of the player who chooses for it."""
        return self.spec.seat

    @property
    def row(self) -> str:
        """The row that it stands in: "front" or "back"."""
        return "back" if self.extras.back else "front"

    @property
    def max_hp(self) -> float:
        """Its maximum health, with its traits counted."""
        return self.derived.stats[MAX_HP_INDEX]

    @property
    def stats(self) -> dict[str, int | float]:
        """The final value of each stat by id, with maximum health under `max_hp`."""
        values = map(int_if_whole, self.derived.stats)
        return dict(zip(self.spec.base_stats.stat_names, values, strict=True))

    @property
    def actions(self) -> tuple[Action, ...]:
        """The actions that it knows now, whether or not it can use them."""
        return tuple([action.definition for action in self.derived.actions])

    def stacks(self, trait: str) -> float:
        """How many stacks it has of the trait with this id; 0 if it lacks the trait."""
        return self.derived.traits.get(trait, 0)

    def __repr__(self) -> str:
        return f"<Fighter {self.index}: {self.name}, {self.hp:g}/{self.max_hp:g}, {self.zone}>"


class Context:
    """Who is doing what to whom: the one argument of every formula and effect.

    One context lasts for a whole action or trigger, and its effects pass results to each other through it. In a
    trigger, `user` is the trait's holder and `action` is the action that set the trigger off.
    """

    # Only a strike sets these two, and only the formulas of a strike can read them.
    accuracy: float
    power: float

    def __init__(
        self,
        battle: Battle,
        user: Fighter,
        target: Fighter,
        action: ActionRule,
        trait_instance: TraitInstance | None = None,
    ) -> None:
        self.battle = battle
        self.user = user
        self.target = target  # an effect's `to` changes it while that effect runs
        self.other = target  # the action's own target, or the other fighter in a trigger's moment
        self.action = action
        self.trait_instance = trait_instance  # the trait whose trigger or modifier is running, if any
        self.cause: TriggerCause = NO_CAUSE  # what set the trigger off, if one is running
        self.reaction = False  # whether this was itself set off by a trigger

        # The results of the latest strike or effect.
        self.amount: float = 0.0  # such as the damage dealt
        self.natural: float = 0.0  # what the dice showed in the hit check
        self.roll: float = 0.0  # the same, with bonuses
        self.effectiveness: float = 1.0
        self.critical = False
        self.damage_type = ""

        # What effects have asked to be done to the action that they interrupt.
        self.cancelled = False
        self.redirected_to: Fighter | None = None  # the new target, set by `redirect`

        # Counts that stop runaway rules.
        self.repeats = 0  # of effects, in this action
        self.depth = 0  # of actions that use other actions

        self.kept_rolls: dict[str, float] | None = None  # the results of `once(...)`, by the source of its argument

    # Formulas run as plain Python, where every dot costs a look-up. The next five properties are shortcuts for them.

    @property
    def user_stats(self) -> list[float]:
        """The user's final stats, by stat index."""
        return self.user.derived.stats

    @property
    def target_stats(self) -> list[float]:
        """The target's final stats, by stat index."""
        return self.target.derived.stats

    @property
    def user_derived(self) -> DerivedStats:
        """What the user's traits add up to."""
        return self.user.derived

    @property
    def target_derived(self) -> DerivedStats:
        """What the target's traits add up to."""
        return self.target.derived

    @property
    def turn_order(self) -> str:
        """The name of the battle's turn order, such as "speed"."""
        return self.battle.roster.turn_order

    @property
    def is_direct(self) -> bool:
        """Whether an action is doing this, and not a trigger."""
        return not self.cause.moment

    @property
    def actor(self) -> Fighter:
        """The fighter who set the running trigger off; outside a trigger, the user."""
        if self.cause.actor == NOBODY:
            return self.user
        return self.battle.fighters[self.cause.actor]

    @property
    def giver(self) -> Fighter:
        """The fighter who applied the running trait; if nobody did, the user."""
        source = None if self.trait_instance is None else self.trait_instance.source
        if source is None or source.giver == NOBODY:
            return self.user
        return self.battle.fighters[source.giver]

    @property
    def its_action(self) -> ActionRule:
        """The action that the running trait blocks, forces or grants; if there is none, `wait`."""
        source = None if self.trait_instance is None else self.trait_instance.source
        if source is None or not source.action:
            return self.battle.rules.wait
        return self.battle.rules.actions[source.action]

    def move_to_target(self, target: Fighter) -> None:
        """Go on to the action's next target, and clear the results of the strike on the last one."""
        self.target = target
        self.other = target
        self.amount = 0.0
        self.natural = 0.0
        self.roll = 0.0
        self.effectiveness = 1.0
        self.critical = False


def idle_context(battle: Battle, fighter: Fighter, instance: TraitInstance | None = None) -> Context:
    """A context for a formula that is about one fighter and no action, such as its speed or a trait's duration."""
    return Context(battle, fighter, fighter, battle.rules.wait, instance)


CompiledEffect = Callable[[Context], None]
"""The function that an effect compiles to. It acts on `context.target`."""
