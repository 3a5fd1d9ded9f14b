"""Turns a scenario into the fighters that a battle starts with, and works out what the battle must keep track of."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.extra_state import NO_BATTLE_EXTRAS, BattleExtras, CardPiles, FighterExtras
from duelkit.engine.base.numbers import clamp
from duelkit.engine.base.requests import Arrival, TraitInstance
from duelkit.engine.compiler.features import Features, owner_key
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.mechanics.derived_stats import BaseStats
from duelkit.engine.mechanics.pools import set_starting_pools
from duelkit.engine.mechanics.refreshing import MAX_PASSES, refresh_live_stats, update_all_derived_stats
from duelkit.engine.mechanics.state import ACTIVE, BENCH, NO_SLOT, SUPPORT, Fighter, FighterSpec
from duelkit.engine.turn_orders import TURN_ORDERS

if TYPE_CHECKING:
    from duelkit.engine.compiler.rules import CompiledRules
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.definitions.scenarios import Scenario, Side
    from duelkit.engine.mechanics.legality import CachedOptions
    from duelkit.engine.play.battle import Battle

_OPTIONS_CACHE_SIZE: Final = 8_000
_GUESSES_CACHE_SIZE: Final = 50
_ARRIVALS_CACHE_SIZE: Final = 200


class Roster:
    """Who is in a battle, as each of them begins, and the settings that follow. Every battle made from it shares it.

    `scenario` must have been checked, and must hold no random members. `pinned` fixes the final values of stats, by
    fighter index and stat id.

    If `is_closed`, nothing will be brought into the battle from outside, so mechanics that none of its own fighters
    can use are switched off.

    When a summon joins, its battle moves on to a roster with one more of `arrivals`. The `origin` is the one with none.
    """

    def __init__(
        self,
        rules: CompiledRules,
        scenario: Scenario,
        pinned: dict[int, dict[str, float]] | None = None,
        arrivals: tuple[Arrival, ...] = (),
        origin: Roster | None = None,
        is_closed: bool = False,
    ) -> None:
        self.rules = rules
        self.scenario = scenario
        self.pinned = pinned
        self.arrivals = arrivals
        self._origin = origin

        # The scenario's settings, with the pack's own for those that it leaves out.
        ruleset = rules.ruleset
        self.agents = scenario.agents
        self.story: dict[str, Any] = (
            rules.index.story_defaults | scenario.story if scenario.story else rules.index.story_defaults
        )
        self.turn_order = scenario.turn_order or ruleset.turn_order
        order = TURN_ORDERS[self.turn_order]
        self.first = scenario.first or ruleset.first  # which side goes first: "first", "second" or "random"
        self.first_side_is_random = self.first == "random" and order.has_first_side
        self.last_round = min(scenario.round_limit or ruleset.round_cap, ruleset.round_cap)
        self.has_passives = ruleset.passives if scenario.passives is None else scenario.passives
        self.secrets: tuple[str, ...] = (*ruleset.secrets, *scenario.secrets)

        # The fighters.
        self.members: list[Member] = []  # by fighter index
        self.fighters: list[Fighter] = []  # the originals, which each battle copies
        self.slot_sides: list[int] = []  # the side that each slot belongs to
        self.seat_sides: list[int] = []  # the side that each seat plays for
        for side_index, side in enumerate(scenario.sides):
            self._add_side(side_index, side)
        for arrival in arrivals:
            self._add_summon(arrival)
        self.field = tuple([fighter.index for fighter in self.fighters if fighter.zone == ACTIVE])
        self.is_initialised = False  # whether `initialise_fighters` has run

        # What each side has.
        first_side, second_side = scenario.sides
        has_side_decks = bool(first_side.deck or second_side.deck)
        self.pools = (_starting_side_pools(rules, first_side), _starting_side_pools(rules, second_side))
        self.extras = _starting_battle_extras(first_side, second_side)
        self.telegraphs = [side.telegraph for side in scenario.sides]  # whether it announces its plans
        # The index of the stat by which the dice pick its targets, or None if its players do.
        self.aim_stats = [rules.index.stat_indexes[side.aim] if side.aim else None for side in scenario.sides]

        # Flags that let the battle loop skip the mechanics that this battle does not use.
        self.has_secrets = len(self.secrets) > 0
        self.is_closed = is_closed and not self.has_secrets  # a guess at a secret may bring in anything
        self.features: Features = self._find_features()
        self.has_gauges = order.has_gauges
        self.has_cards = has_side_decks or any([fighter.extras.piles is not None for fighter in self.fighters])
        self.has_rows = self.features.has_rows or any([fighter.extras.back for fighter in self.fighters])
        self.has_opening_conditions = bool(scenario.field or first_side.traits or second_side.traits)
        self.has_round_moments = self.features.has_round_moments or self.has_opening_conditions or has_side_decks
        self.keeps_extras = self._needs_extras()

        self.round_steps = [order.round_steps(self, side) for side in range(2)]  # by the side that goes first
        self.options_cache: BoundedCache[CachedOptions] = BoundedCache(_OPTIONS_CACHE_SIZE)
        self.plainest_guesses: BoundedCache[Roster] = BoundedCache(_GUESSES_CACHE_SIZE)  # see `determinize.py`
        self._rosters_by_arrivals: BoundedCache[Roster] = BoundedCache(_ARRIVALS_CACHE_SIZE)

    @property
    def origin(self) -> Roster:
        """The roster that the battle started with, before any summon joined."""
        return self if self._origin is None else self._origin

    def with_arrival(self, arrival: Arrival, index: int) -> Roster:
        """The roster after a summon has joined with this index: the next one, or that of an earlier summon."""
        origin = self.origin
        position = index - len(origin.fighters)
        arrivals = (*self.arrivals[:position], arrival, *self.arrivals[position + 1 :])
        cache = origin._rosters_by_arrivals  # only the origin's is used, so that their total stays bounded
        roster = cache.get(arrivals)
        if roster is None:
            roster = cache.put(arrivals, Roster(self.rules, self.scenario, self.pinned, arrivals, origin))
        return roster

    def initialise_fighters(self, battle: Battle) -> None:
        """Work out the fighters' starting stats, health and pools.

        Formulas need a battle to read, so the caller passes one that holds this roster's own fighters, and not copies.
        """
        passes = MAX_PASSES if self.features.has_live_stats else 1  # live stats may depend on health and pools
        for _ in range(passes):
            update_all_derived_stats(battle)
            for fighter, member in zip(battle.fighters, self.members, strict=True):
                fighter.hp = fighter.max_hp if member.hp is None else min(member.hp, fighter.max_hp)
                set_starting_pools(battle, fighter, member.pools)
        refresh_live_stats(battle)
        self.is_initialised = True

    def _add_side(self, side_index: int, side: Side) -> None:
        """Add a side's seats, slots and fighters: its team, each followed by its partners, then its support."""
        first_seat = len(self.seat_sides)
        first_slot = len(self.slot_sides)
        self.seat_sides += [side_index] * len(side.agents)
        self.slot_sides += [side_index] * side.slot_count

        for position, member in enumerate(side.team):
            seat = first_seat + member.seat
            is_active = position < side.slot_count
            zone = ACTIVE if is_active else BENCH
            slot = first_slot + position if is_active else NO_SLOT
            home_slot = slot if is_active and member.partners else None
            self._add_fighter(member, side.level, seat=seat, zone=zone, slot=slot, home_slot=home_slot)
            for partner in member.partners:
                self._add_fighter(partner, side.level, seat=seat, zone=BENCH, slot=NO_SLOT, home_slot=home_slot)
        for member in side.support:
            seat = first_seat + member.seat
            self._add_fighter(member, side.level, seat=seat, zone=SUPPORT, slot=NO_SLOT, home_slot=None)

    def _add_summon(self, arrival: Arrival) -> None:
        """Add a summon in a new slot of its own, which nobody else can take."""
        member = Member.model_construct(unit=arrival.unit, level=arrival.level)
        slot = len(self.slot_sides)
        self.slot_sides.append(self.seat_sides[arrival.seat])
        fighter = self._add_fighter(member, side_level=None, seat=arrival.seat, zone=ACTIVE, slot=slot, home_slot=slot)
        fighter.spec.summoned = True
        fighter.spec.fights_on = arrival.fights_on

    def _add_fighter(
        self, member: Member, side_level: int | None, *, seat: int, zone: str, slot: int, home_slot: int | None
    ) -> Fighter:
        """Make a fighter from a member of the scenario, and give it the next index."""
        index = len(self.fighters)
        pinned_stats = self.pinned.get(index) if self.pinned else None
        base_stats = _base_stats_of(self.rules, member, side_level, pinned_stats)
        unit = base_stats.unit
        innate_ids = unit.traits if member.passives and self.has_passives else ()
        gear_ids = unit.gear if member.gear is None else member.gear
        gear = [self.rules.traits[trait_id] for trait_id in gear_ids]
        spec = FighterSpec(
            base_stats,
            side=self.seat_sides[seat],
            seat=seat,
            vital=member.vital,
            home_slot=home_slot,
            own_traits=[self.rules.traits[trait_id] for trait_id in innate_ids] + gear,
            gear=gear,
        )

        fighter = Fighter.create(index, spec, zone, slot)
        trait_ids = dict.fromkeys((*innate_ids, *gear_ids, *member.traits))
        fighter.traits = tuple([_starting_trait(self.rules.traits[trait_id], member) for trait_id in trait_ids])
        fighter.spent = dict(member.spent)
        fighter.may_be_out_of_uses = bool(member.spent)
        fighter.standing = member.hp != 0
        fighter.counts_as_hurt = member.hp is not None  # health is given only for a member that is hurt
        is_in_back_row = (member.row or unit.row) == "back"
        deck = unit.deck if member.deck is None else member.deck
        if is_in_back_row or deck:
            fighter.extras = FighterExtras(back=is_in_back_row, piles=_starting_piles(deck))

        self.members.append(member)
        self.fighters.append(fighter)
        return fighter

    def _find_features(self) -> Features:
        """The mechanics that the battle must keep track of: all that the pack has, unless the roster is closed."""
        if self._origin is not None:
            return self._origin.features
        if self.is_closed:
            return self.rules.feature_index.features_for(self._definitions_present())
        return self.rules.features

    def _definitions_present(self) -> set[str]:
        """A key, such as "trait burn", for every definition that is in the battle from its start."""
        trait_ids = list(self.scenario.field)
        action_ids = list(self.rules.own_pool_ids)  # pools are listed because an item's pool has the action's id
        for side_index, side in enumerate(self.scenario.sides):
            trait_ids += side.traits
            action_ids += self.pools[side_index]
            action_ids += side.deck
            if side.rescue:
                action_ids.append(side.rescue)
        for fighter in self.fighters:
            trait_ids += [instance.rule.id for instance in fighter.traits]
            action_ids += [action.id for action in fighter.spec.base_stats.actions]
            if fighter.extras.piles is not None:
                action_ids += fighter.extras.piles.draw

        habits = {owner_key("habits", fighter.unit) for fighter in self.fighters}
        traits = {owner_key("trait", trait_id) for trait_id in trait_ids}
        actions = {owner_key("action", action_id) for action_id in action_ids}
        return habits | traits | actions

    def _needs_extras(self) -> bool:
        """Whether the battle uses any of the mechanics that keep their state in `Fighter.extras`."""
        return (
            self.has_gauges
            or self.has_cards
            or self.has_rows
            or self.has_secrets
            or self.features.has_memory
            or self.features.has_recharge
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # It is pickled without pinned stats or arrivals. A battle's snapshot brings its summons back.
        return _unpickle, (self.rules, self.scenario, self.origin.is_closed)


def _unpickle(rules: CompiledRules, scenario: Scenario, is_closed: bool) -> Roster:
    return Roster(rules, scenario, is_closed=is_closed)


def _base_stats_of(
    rules: CompiledRules, member: Member, side_level: int | None, pinned: dict[str, float] | None
) -> BaseStats:
    """A member's base stats. Equal members share one object, so that they can share their derived stats too."""
    assert member.unit is not None
    level = member.level or side_level or rules.book.units[member.unit].level or rules.ruleset.default_level
    if pinned:
        return BaseStats(rules, member, level, pinned)
    key = (member.unit, member.name, level, member.actions, member.stats)
    base_stats = rules.base_stats_cache.get(key)
    if base_stats is None:
        base_stats = rules.base_stats_cache.put(key, BaseStats(rules, member, level, pinned={}))
    return base_stats


def _starting_trait(rule: TraitRule, member: Member) -> TraitInstance:
    """A trait as the member brings it. Its stacks are kept within its bounds, which may have changed since a save."""
    stacks = clamp(member.stacks.get(rule.id, 1), rule.min_stacks, rule.max_stacks)
    turns_left = member.durations.get(rule.id, 0)
    return TraitInstance(rule, stacks or 1, turns_left)


def _starting_piles(deck: dict[str, int]) -> CardPiles | None:
    """A deck, given as the number of copies of each card, with all of it in the draw pile. None if there is no deck."""
    if not deck:
        return None
    cards: list[str] = []
    for card, copies in deck.items():
        cards += [card] * copies
    return CardPiles(draw=tuple(sorted(cards)))


def _starting_battle_extras(first_side: Side, second_side: Side) -> BattleExtras:
    """The sides' decks. Without any it is `NO_BATTLE_EXTRAS` itself, which the battle loop recognises by identity."""
    if not first_side.deck and not second_side.deck:
        return NO_BATTLE_EXTRAS
    return BattleExtras(piles=(_starting_piles(first_side.deck), _starting_piles(second_side.deck)))


def _starting_side_pools(rules: CompiledRules, side: Side) -> dict[str, float]:
    """The values that a side's pools start at: as the side gives them, or else at each pool's `start`."""
    values = {**rules.book.starting_side_pools(), **side.pools}
    return {pool_id: rules.pools[pool_id].clamp_amount(value) for pool_id, value in values.items()}
