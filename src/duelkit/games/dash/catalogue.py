"""Typed access to the Dash tables of a pack."""

import math
from collections.abc import Callable, Iterable, Mapping

from duelkit.engine.base.cache import BoundedCache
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
        self.sections: Mapping[str, Section] = pack.plugin_tables["sections"]
        self.tiles: Mapping[str, Tile] = pack.plugin_tables["tiles"]
        self.zones: Mapping[str, Zone] = pack.plugin_tables["zones"]
        self.cards: Mapping[str, Card] = pack.plugin_tables["cards"]
        self.goods: Mapping[str, Good] = pack.plugin_tables["goods"]
        self.stages: Mapping[str, Stage] = pack.plugin_tables["stages"]
        self.upgrades: Mapping[str, Upgrade] = pack.plugin_tables["upgrades"]
        self.edges: Mapping[str, Edge] = pack.plugin_tables["edges"]
        self.ranks: Mapping[str, StageRank] = pack.plugin_tables["ranks"]
        self.missions: Mapping[str, Mission] = pack.plugin_tables["missions"]
        self.gardening: Gardening | None = pack.plugin_tables["gardening"].get(STANDARD)
        self.eggs: Mapping[str, Egg] = pack.plugin_tables["eggs"]
        self.companions: Mapping[str, Companion] = pack.plugin_tables["companions"]
        self.foods: Mapping[str, Food] = pack.plugin_tables["foods"]
        self.habitats: Mapping[str, Habitat] = pack.plugin_tables["habitats"]
        self.animals: Mapping[str, Animal] = pack.plugin_tables["animals"]
        self.condition_scope = stage_stats_scope(self.stages)
        self._compiled_conditions: dict[str, Callable[[StageStats], object]] = {}

    @property
    def chase_rules(self) -> Running:
        """The chase's numbers. They are looked up late, so that a pack without them can still be checked."""
        rules: Running = self.pack.plugin_tables["running"][STANDARD]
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
        return self._rows_at_top_speed(self.chase_rules.signpost_seconds)

    @property
    def min_rows_between_sections(self) -> int:
        """Enough rows to read the next section's sign, and for the slowest card's cooldown to fill."""
        default_cooldown = self.pack.rules.stats["cooldown"].default
        longest_cooldown = max(unit.stats.get("cooldown", default_cooldown) for unit in self.pack.units.values())
        return max(self._rows_at_top_speed(longest_cooldown), self.signpost_rows) + _SECTION_MARGIN_ROWS

    def _rows_at_top_speed(self, seconds: float) -> int:
        """The most rows that anyone can cover in this time."""
        return math.ceil(seconds * self.chase_rules.top_speed / self.chase_rules.row_metres)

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
            compiled = self.pack.rules.checker().compile_in_scope(self.condition_scope, condition)
            self._compiled_conditions[condition] = compiled.run
        return bool(self._compiled_conditions[condition](stats))


def catalogue_of(pack: Pack) -> Catalogue:
    """The catalogue of a pack, which is shared so that its conditions are compiled only once."""
    catalogues: BoundedCache[Catalogue] = pack.world.cache("catalogue", max_size=1)
    return catalogues.get(pack) or catalogues.put(pack, Catalogue(pack))
