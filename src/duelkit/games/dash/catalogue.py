"""Typed access to the Dash tables of a pack."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from duelkit.games.dash.definitions import (
    STANDARD,
    Animal,
    Card,
    Companion,
    Edge,
    Egg,
    Food,
    Gardening,
    Good,
    Habitat,
    Mission,
    Running,
    Section,
    Stage,
    StageGroup,
    StageRank,
    Tile,
    Upgrade,
    Zone,
)
from duelkit.games.dash.stage_stats import StageStats, stage_stats_scope
from duelkit.packs import Pack

_SECTION_MARGIN_ROWS = 2


class Catalogue:
    """A pack's Dash definitions by id, and the figures that follow from them. `catalogue_of` gives a shared one."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.sections: Mapping[str, Section] = pack.tables["sections"]
        self.tiles: Mapping[str, Tile] = pack.tables["tiles"]
        self.zones: Mapping[str, Zone] = pack.tables["zones"]
        self.cards: Mapping[str, Card] = pack.tables["cards"]
        self.goods: Mapping[str, Good] = pack.tables["goods"]
        self.stages: Mapping[str, Stage] = pack.tables["stages"]
        self.upgrades: Mapping[str, Upgrade] = pack.tables["upgrades"]
        self.edges: Mapping[str, Edge] = pack.tables["edges"]
        self.ranks: Mapping[str, StageRank] = pack.tables["ranks"]
        self.missions: Mapping[str, Mission] = pack.tables["missions"]
        self.gardening: Gardening | None = pack.tables["gardening"].get(STANDARD)
        self.eggs: Mapping[str, Egg] = pack.tables["eggs"]
        self.companions: Mapping[str, Companion] = pack.tables["companions"]
        self.foods: Mapping[str, Food] = pack.tables["foods"]
        self.habitats: Mapping[str, Habitat] = pack.tables["habitats"]
        self.animals: Mapping[str, Animal] = pack.tables["animals"]
        self.condition_scope = stage_stats_scope(self.stages)
        self._compiled_conditions: dict[str, Callable[[StageStats], object]] = {}

    @property
    def running(self) -> Running:
        """The chase's numbers. They are looked up late, so that a pack without them can still be checked."""
        rules: Running = self.pack.tables["running"][STANDARD]
        return rules

    @property
    def main_grid_size(self) -> int:
        """How many cards of a team play."""
        return self.pack.rules.ruleset.max_team

    @property
    def support_grid_size(self) -> int:
        """How many cards the Secondary Grid holds. These never act, and only give their passives."""
        return self.pack.rules.ruleset.max_support

    @property
    def starting_cards(self) -> list[str]:
        """The cards that a new player owns: those with no price, as far as the Main Grid has room."""
        free_cards = [card_id for card_id, card in self.cards.items() if not card.price]
        return free_cards[: self.main_grid_size]

    @property
    def signpost_rows(self) -> int:
        """How many rows ahead of a section its sign goes up."""
        return self._rows_at_top_speed(self.running.signpost_seconds)

    @property
    def min_rows_between_sections(self) -> int:
        """Enough rows to read the next section's sign, and for the slowest card's cooldown to fill."""
        default_cooldown = self.pack.rules.stats["cooldown"].default
        longest_cooldown = max(unit.stats.get("cooldown", default_cooldown) for unit in self.pack.units.values())
        return max(self._rows_at_top_speed(longest_cooldown), self.signpost_rows) + _SECTION_MARGIN_ROWS

    def _rows_at_top_speed(self, seconds: float) -> int:
        """The most rows that anyone can cover in this time."""
        return math.ceil(seconds * self.running.top_speed / self.running.row_metres)

    def stages_in(self, group: StageGroup) -> list[Stage]:
        """The stages of one group, in the pack's order."""
        return [stage for stage in self.stages.values() if stage.group == group]

    def types_of(self, card_ids: Iterable[str]) -> set[str]:
        """Every type that some unit on these cards has."""
        types: set[str] = set()
        for card_id in card_ids:
            for unit_id in self.cards[card_id].units:
                types.update(self.pack.units[unit_id].types)
        return types

    def type_name(self, type_id: str) -> str:
        """What the player sees a type called, such as "Fly"."""
        return self.pack.rules.book.types[type_id].name

    def condition_holds(self, condition: str | None, stats: StageStats) -> bool:
        """Whether a definition's `if` formula is true of these stats. A missing condition always holds."""
        if condition is None:
            return True
        if condition not in self._compiled_conditions:
            compiled = self.pack.rules.checker().compiled(self.condition_scope, condition)
            self._compiled_conditions[condition] = compiled.run
        return bool(self._compiled_conditions[condition](stats))


@lru_cache(maxsize=4)
def catalogue_of(pack: Pack) -> Catalogue:
    """The catalogue of a pack, which is shared so that its conditions are compiled only once."""
    return Catalogue(pack)
