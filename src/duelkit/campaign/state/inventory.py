"""What a party carries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from duelkit.campaign.world import World
from duelkit.engine.base.errors import BadValue, unknown
from duelkit.engine.base.numbers import clamp, exact
from duelkit.engine.definitions.content import Trait


def checked_whole(what: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise BadValue(f"{what} must be a whole number from {low} to {high}, not {value!r}")
    return value


class Inventory:
    """Items, money, relics and spare gear, counted by id."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._counts: dict[str, Any] = {}  # whole, unless a battle left a pool at a fraction

    def __getitem__(self, thing: str) -> int:
        count: int = self._counts.get(thing, 0)
        return count

    def __setitem__(self, thing: str, count: int) -> None:
        self.keep(thing, checked_whole(f"the number of {thing}", count, 0, 10**15 - 1))

    def keep(self, thing: str, count: float) -> None:
        """As much of it as can be held."""
        known = self.world.carried
        if thing not in known:
            raise BadValue(unknown("item or gear", thing, known))
        self._counts[thing] = exact(self._bounded(thing, count))

    def add(self, thing: str, count: float) -> float:
        """Gives the change really made."""
        before = self[thing]
        self.keep(thing, before + count)
        return self[thing] - before

    def has_room_for(self, thing: str) -> bool:
        return self._bounded(thing, self[thing] + 1) == self[thing] + 1

    def _bounded(self, thing: str, count: float) -> float:
        if thing in self.world.relics:
            return clamp(count, 0, 1)
        return max(0, count) if thing in self.world.gear else self.world.rules.pools[thing].bounded(count)

    def __iter__(self) -> Iterator[str]:
        return iter(self.counts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Inventory) and self.counts == other.counts

    def __repr__(self) -> str:
        return f"Inventory({self.counts})"

    @property
    def counts(self) -> dict[str, int]:
        """In the pack's order, so that menus do not shuffle."""
        order = self.world.carried
        return {thing: self._counts[thing] for thing in order if self._counts.get(thing)}

    @property
    def gear(self) -> list[Trait]:
        return [self.world.gear[thing] for thing in self.counts if thing in self.world.gear]

    @property
    def relics(self) -> list[Trait]:
        return [relic for name, relic in self.world.relics.items() if self[name]]

    @property
    def pools(self) -> dict[str, int]:
        pools = self.world.rules.book.pools.values()
        emptied = {pool.id: 0 for pool in pools if pool.start and pool.owner == "side"}  # or a battle would refill them
        gear, relics = self.world.gear, self.world.relics
        return emptied | {thing: n for thing, n in self.counts.items() if thing not in gear and thing not in relics}
