"""What a party carries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from duelkit.campaign.state.validation import checked_whole_number
from duelkit.campaign.world import World
from duelkit.engine.base.errors import BadValue, unknown_name_message
from duelkit.engine.base.numbers import clamp, int_if_whole
from duelkit.engine.definitions.content import Trait

_MAX_COUNT = 10**15 - 1


class Inventory:
    """Items, money, relics and spare gear, counted by id: `inventory["potion"] = 3`.

    Counts are whole, unless a battle has left a pool at a fraction. Iterating gives the ids of what is carried.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self._counts: dict[str, float] = {}

    def __getitem__(self, thing: str) -> int:
        return cast(int, self._counts.get(thing, 0))

    def __setitem__(self, thing: str, count: int) -> None:
        self.set_within_limits(thing, checked_whole_number(f"the number of {thing}", count, low=0, high=_MAX_COUNT))

    def set_within_limits(self, thing: str, count: float) -> None:
        """Set the count of a thing, or come as near to it as the thing's limits allow."""
        if thing not in self.world.inventory_things:
            raise BadValue(unknown_name_message("item or gear", thing, self.world.inventory_things))
        self._counts[thing] = int_if_whole(self._within_limits(thing, count))

    def add(self, thing: str, count: float) -> float:
        """Add to a count, or with a negative number take from it. Return the change that its limits allowed."""
        before = self[thing]
        self.set_within_limits(thing, before + count)
        return self[thing] - before

    def has_room_for(self, thing: str) -> bool:
        """Whether one more of a thing can be carried."""
        one_more = self[thing] + 1
        return self._within_limits(thing, one_more) == one_more

    def _within_limits(self, thing: str, count: float) -> float:
        """Return the nearest count of a thing that can be carried."""
        if thing in self.world.relics:
            return clamp(count, 0, 1)
        if thing in self.world.gear:
            return max(0, count)
        return self.world.rules.pools[thing].clamp_amount(count)

    def __iter__(self) -> Iterator[str]:
        return iter(self.counts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Inventory) and self.counts == other.counts

    def __repr__(self) -> str:
        return f"Inventory({self.counts})"

    @property
    def counts(self) -> dict[str, int]:
        """The counts that are not 0. They are in the pack's order, so that menus do not shuffle."""
        return {thing: self[thing] for thing in self.world.inventory_things if self._counts.get(thing)}

    @property
    def gear(self) -> list[Trait]:
        """Each kind of spare gear that is carried."""
        return [self.world.gear[thing] for thing in self.counts if thing in self.world.gear]

    @property
    def relics(self) -> list[Trait]:
        """The relics that are carried."""
        return [relic for name, relic in self.world.relics.items() if self[name]]

    @property
    def pools(self) -> dict[str, int]:
        """The items and other side pools, as a battle should begin with them."""
        world = self.world
        # A battle gives any pool that is left out its `start`, so one that has been used up must be listed as 0.
        pools = dict.fromkeys(world.rules.book.starting_side_pools(), 0)
        for thing, count in self.counts.items():
            if thing not in world.gear and thing not in world.relics:
                pools[thing] = count
        return pools
