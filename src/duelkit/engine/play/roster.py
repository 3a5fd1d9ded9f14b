"""From a set-up to the fighters on the field."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.notes import NO_COMMONS, Commons, Notes, Piles
from duelkit.engine.base.numbers import clamp
from duelkit.engine.base.requests import Arrival, TraitInstance
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.mechanics.derived_stats import BaseStats
from duelkit.engine.mechanics.pools import fill_pools
from duelkit.engine.mechanics.refreshing import rebuild_sheets, refresh_live
from duelkit.engine.mechanics.state import ACTIVE, BENCH, SUPPORT, Fighter, FighterSpec
from duelkit.engine.turn_orders import TURN_ORDERS

if TYPE_CHECKING:
    from duelkit.engine.compiler.features import Features
    from duelkit.engine.compiler.rules import CompiledRules
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.definitions.scenarios import Scenario, Side
    from duelkit.engine.mechanics.legality import CachedOptions
    from duelkit.engine.play.battle import Battle


def _baseline_of(
    rules: CompiledRules, member: Member, side_level: int | None, pinned: dict[str, float] | None
) -> BaseStats:
    assert member.unit is not None
    level = member.level or side_level or rules.book.units[member.unit].level or rules.ruleset.default_level
    if pinned:
        return BaseStats(rules, member, level, pinned)
    key = (member.unit, member.name, level, member.actions, member.stats)
    return rules.baselines.get(key) or rules.baselines.put(key, BaseStats(rules, member, level, {}))


def _roll_call(side: Side, first_slot: int) -> Iterator[tuple[Member, int, str, int, int | None]]:
    """Each member with its seat, zone, slot and home, in the order of the battle's fighters."""
    for position, member in enumerate(side.team):
        slot = first_slot + position if position < side.slot_count else -1
        home = slot if member.partners and slot >= 0 else None
        yield member, member.seat, ACTIVE if slot >= 0 else BENCH, slot, home
        for partner in member.partners:
            yield partner, member.seat, BENCH, -1, home
    for member in side.support:
        yield member, member.seat, SUPPORT, -1, None


def _held(rule: TraitRule, member: Member) -> TraitInstance:
    """Within the trait's bounds, which may have changed since a save."""
    trait = rule.definition
    stacks = clamp(member.stacks.get(rule.id, 1), trait.min_stacks, trait.max_stacks)
    return TraitInstance(rule, stacks or 1, member.durations.get(rule.id, 0))


def _piles(deck: dict[str, int]) -> Piles | None:
    return Piles(tuple(sorted([card for card, copies in deck.items() for _ in range(copies)]))) if deck else None


def _starting_pools(rules: CompiledRules, side: Side) -> dict[str, float]:
    pools = rules.pools
    starts = {name: pool.start for name, pool in rules.book.pools.items() if pool.owner == "side" and pool.start}
    return {name: pools[name].bounded(count) for name, count in (starts | side.pools).items()}


class Roster:
    """Who is in a battle, as each of them begins. It is shared by every battle that starts from it.

    When a fighter joins, its battle moves on to a longer roster; `origin` is the one with no `arrivals`.
    `scenario` must be checked, and hold no random members. `pinned` fixes stats, by fighter.
    If `is_closed`, nothing comes into the battle from outside, so it needs only the features that its fighters bring.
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
        self.rules, self.scenario, self.pinned, self.arrivals = rules, scenario, pinned, arrivals
        self._origin = origin
        self.agents = scenario.agents
        self.story: dict[str, Any] = rules.index.story | scenario.story if scenario.story else rules.index.story
        self.turn_order = scenario.turn_order or rules.ruleset.turn_order
        order = TURN_ORDERS[self.turn_order]
        self.first = scenario.first or rules.ruleset.first
        self.draws_first = self.first == "random" and order.has_first_side
        self.last_round = min(scenario.round_limit or rules.ruleset.round_cap, rules.ruleset.round_cap)
        self.has_passives = rules.ruleset.passives if scenario.passives is None else scenario.passives
        self.members: list[Member] = []
        self.fighters: list[Fighter] = []
        self.slot_sides: list[int] = []
        self.seat_sides: list[int] = []
        for index, side in enumerate(scenario.sides):
            first_seat = len(self.seat_sides)
            self.seat_sides += [index] * len(side.agents)
            for member, seat, zone, slot, home in _roll_call(side, len(self.slot_sides)):
                self._enlist(member, side.level, first_seat + seat, zone, slot, home)
            self.slot_sides += [index] * side.slot_count
        for arrival in arrivals:
            member = Member.model_construct(unit=arrival.unit, level=arrival.level)
            self._enlist(member, None, arrival.seat, ACTIVE, len(self.slot_sides), len(self.slot_sides))
            self.fighters[-1].spec.summoned, self.fighters[-1].spec.fights_on = True, arrival.fights_on
            self.slot_sides.append(self.seat_sides[arrival.seat])
        self.field = tuple([fighter.index for fighter in self.fighters if fighter.zone == ACTIVE])
        self.pools = (_starting_pools(rules, scenario.sides[0]), _starting_pools(rules, scenario.sides[1]))
        self.aims = [rules.index.stat_indexes[side.aim] if side.aim else None for side in scenario.sides]
        self.telegraphs = [side.telegraph for side in scenario.sides]
        first, second = _piles(scenario.sides[0].deck), _piles(scenario.sides[1].deck)
        self.commons = Commons((first, second)) if first or second else NO_COMMONS
        self.secrets: tuple[str, ...] = (*rules.ruleset.secrets, *scenario.secrets)
        self.has_secrets = len(self.secrets) > 0
        self.is_closed = is_closed and not self.has_secrets  # a guess may bring anything
        self.features: Features = rules.needs.of(self._owners()) if self.is_closed else rules.features
        self.features = self.features if origin is None else origin.features
        self.has_gauges = order.has_gauges
        self.has_cards = bool(first or second or any([fighter.notes.piles for fighter in self.fighters]))
        self.has_rows = self.features.has_rows or any([fighter.notes.back for fighter in self.fighters])
        self.has_opening_places = bool(scenario.field or scenario.sides[0].traits or scenario.sides[1].traits)
        self.has_round_moments = self.features.has_round_moments or self.has_opening_places or bool(first or second)
        self.keeps_notes = (
            self.has_gauges or self.has_cards or self.has_rows or self.features.remembers or self.has_secrets
        )
        self.keeps_notes = self.keeps_notes or self.features.has_recharge
        self.sequences = [order.round(self, first_side) for first_side in (0, 1)]
        self.offers: BoundedCache[CachedOptions] = BoundedCache(8_000)
        self.guesses: BoundedCache[Roster] = BoundedCache(50)
        self._longer: BoundedCache[Roster] = BoundedCache(
            200
        )  # only the origin's is used, so that together they stay bounded
        self.dressed = False

    @property
    def origin(self) -> Roster:
        return self if self._origin is None else self._origin

    def _owners(self) -> set[str]:
        """Every definition that is in the battle from its start."""
        sides = self.scenario.sides
        traits = [*self.scenario.field, *sides[0].traits, *sides[1].traits]
        actions = [*self.rules.own_pool_ids, *self.pools[0], *self.pools[1], *sides[0].deck, *sides[1].deck]
        actions += [side.rescue for side in sides if side.rescue]
        for fighter in self.fighters:
            traits += [held.rule.id for held in fighter.traits]
            actions += [action.id for action in fighter.spec.baseline.actions]
            actions += fighter.notes.piles.draw if fighter.notes.piles else ()
        habits = {f"habits {fighter.unit}" for fighter in self.fighters}
        return habits | {f"trait {name}" for name in traits} | {f"action {name}" for name in actions}

    def joined_by(self, arrival: Arrival, index: int) -> Roster:
        """The arrival has this index: the next, or that of an earlier one."""
        origin, at = self.origin, index - len(self.origin.fighters)
        arrivals = (*self.arrivals[:at], arrival, *self.arrivals[at + 1 :])
        known = origin._longer.get(arrivals)
        return known or origin._longer.put(arrivals, Roster(self.rules, self.scenario, self.pinned, arrivals, origin))

    def _enlist(self, member: Member, level: int | None, seat: int, zone: str, slot: int, home: int | None) -> None:
        index, traits = len(self.fighters), self.rules.traits
        baseline = _baseline_of(self.rules, member, level, self.pinned.get(index) if self.pinned else None)
        unit = baseline.unit
        gear = unit.gear if member.gear is None else member.gear
        own = (*(unit.traits if member.passives and self.has_passives else ()), *gear)
        place = FighterSpec(baseline, self.seat_sides[seat], seat, member.vital, home, [traits[name] for name in own])
        place.gear = [traits[name] for name in gear]
        fighter = Fighter.fresh(index, place, baseline.bare, zone, slot)
        back, deck = (member.row or unit.row) == "back", unit.deck if member.deck is None else member.deck
        if back or deck:
            fighter.notes = Notes(back=back, piles=_piles(deck))
        fighter.traits = tuple([_held(traits[name], member) for name in dict.fromkeys((*own, *member.traits))])
        fighter.spent, fighter.drained = dict(member.spent), bool(member.spent)
        fighter.standing, fighter.scarred = member.hp != 0, member.hp is not None
        self.members.append(member)
        self.fighters.append(fighter)

    def dress(self, battle: Battle) -> None:
        """Work out the starting sheets, health and pools, which needs a battle for formulas to read."""
        for _ in range(3 if self.features.has_live_stats else 1):  # other stats may hang on health and pools
            rebuild_sheets(battle)
            for fighter, member in zip(battle.fighters, self.members, strict=True):
                fighter.hp = fighter.max_hp if member.hp is None else min(member.hp, fighter.max_hp)
                fill_pools(battle, fighter, member.pools)
        refresh_live(battle)
        self.dressed = True

    def __reduce__(self) -> tuple[Any, ...]:
        return Roster, (self.rules, self.scenario, None, (), None, self.origin.is_closed)
