"""From a set-up to the fighters on the field. A roster is shared by every battle that starts from it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from duelkit.engine.base.memo import Memo
from duelkit.engine.base.requests import Held
from duelkit.engine.definitions.scenarios import ORDERS_BY_SPEED
from duelkit.engine.mechanics.changes import pool_limit
from duelkit.engine.mechanics.sheets import Baseline, look_up_sheet, refresh_all
from duelkit.engine.mechanics.state import ACTIVE, BENCH, SUPPORT, Fighter, Place
from duelkit.engine.play.turn_order import slot_sequences

if TYPE_CHECKING:
    from duelkit.engine.compiler.rules import CompiledRules, TraitRule
    from duelkit.engine.definitions.scenarios import Member, Scenario, Side
    from duelkit.engine.mechanics.legality import Offer
    from duelkit.engine.play.battle import Battle


def _baseline_of(
    rules: CompiledRules, member: Member, side_level: int | None, pinned: dict[str, float] | None
) -> Baseline:
    assert member.unit is not None
    level = member.level or side_level or rules.book.units[member.unit].level or rules.ruleset.default_level
    if pinned:
        return Baseline(rules, member, level, pinned)
    key = (member.unit, member.name, level, member.actions, member.stats)
    return rules.baselines.get(key) or rules.baselines.keep(key, Baseline(rules, member, level, {}))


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


class Roster:
    """`scenario` must be checked, and hold no random members. `pinned` fixes stats, by fighter."""

    def __init__(
        self, rules: CompiledRules, scenario: Scenario, pinned: dict[int, dict[str, float]] | None = None
    ) -> None:
        self.rules, self.scenario = rules, scenario
        self.agents = scenario.agents
        self.turn_order = scenario.turn_order or rules.ruleset.turn_order
        self.first = scenario.first or rules.ruleset.first
        self.draws_first = self.first == "random" and self.turn_order not in ORDERS_BY_SPEED
        self.last_round = min(scenario.round_limit or rules.ruleset.round_cap, rules.ruleset.round_cap)
        self.members: list[Member] = []
        self.fighters: list[Fighter] = []
        self.own_traits: list[frozenset[TraitRule]] = []
        self.slot_sides: list[int] = []
        self.seat_sides: list[int] = []
        for index, side in enumerate(scenario.sides):
            for member, seat, zone, slot, home in _roll_call(side, len(self.slot_sides)):
                baseline = _baseline_of(rules, member, side.level, (pinned or {}).get(len(self.fighters)))
                self._enlist(
                    member, Place(baseline, index, len(self.seat_sides) + seat, member.vital, home), zone, slot
                )
            self.slot_sides += [index] * side.slot_count
            self.seat_sides += [index] * len(side.agents)
        self.field = tuple(fighter.index for fighter in self.fighters if fighter.zone == ACTIVE)
        self.sequences = slot_sequences(self)
        pools = rules.book.pools
        starts = {name: pool.start for name, pool in pools.items() if pool.owner == "side" and pool.start}
        self.pools = (starts | scenario.sides[0].pools, starts | scenario.sides[1].pools)
        self.items = [
            tuple(
                rules.actions[name] for name in pools if name in rules.actions and rules.actions[name].definition.item
            )
            for pools in self.pools
        ]
        self.aims = [rules.linker.stat(side.aim) if side.aim else None for side in scenario.sides]
        self.telegraphs = [side.telegraph for side in scenario.sides]
        self.offers: Memo[Offer] = Memo(8_000)
        self.dressed = False

    def _enlist(self, member: Member, place: Place, zone: str, slot: int) -> None:
        unit, traits = place.baseline.unit, self.rules.traits
        own = (*(unit.traits if member.passives else ()), *(unit.gear if member.gear is None else member.gear))
        fighter = Fighter()
        fighter.index, fighter.side, fighter.place = len(self.fighters), place.side, place
        fighter.zone, fighter.slot, fighter.entered = zone, slot, 0
        fighter.traits = tuple(Held(traits[name]) for name in dict.fromkeys((*own, *member.traits)))
        fighter.hp, fighter.standing = place.baseline.base[0], member.hp != 0
        fighter.pools, fighter.spent, fighter.ready, fighter.plan = {}, dict(member.spent), {}, None
        fighter.drained = bool(member.spent)
        self.members.append(member)
        self.fighters.append(fighter)
        self.own_traits.append(frozenset(traits[name] for name in own))

    def dress(self, battle: Battle) -> None:
        """Work out the starting sheets, health and pools, which needs a battle for formulas to read."""
        for fighter in battle.fighters:
            look_up_sheet(battle, fighter)
        for _ in range(2):  # greatest health may hang on auras, and other stats on health
            refresh_all(battle)
            for fighter, member in zip(battle.fighters, self.members, strict=True):
                fighter.hp = fighter.max_hp if member.hp is None else min(member.hp, fighter.max_hp)
        own_pools = [pool for pool in self.rules.book.pools.values() if pool.owner == "fighter"]
        for fighter in battle.fighters:
            fighter.pools = {
                pool.id: pool_limit(battle, fighter, pool.id) if pool.start is None and pool.max else pool.start or 0
                for pool in own_pools
            }
        self.dressed = True

    def __reduce__(self) -> tuple[Any, ...]:
        return Roster, (self.rules, self.scenario)
