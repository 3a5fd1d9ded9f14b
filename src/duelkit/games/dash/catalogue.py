"""A pack's Dash tables with their types, their checks, and the Fan stages in the player's folder."""

import math
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from duelkit.engine.base.errors import Problem, unknown
from duelkit.engine.base.schema import Definition
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.definitions.scenarios import check_members
from duelkit.games.dash.definitions import (
    RED_RINGS,
    RINGS,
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
    StageRank,
    Tile,
    Upgrade,
    Zone,
)
from duelkit.games.dash.running import solver
from duelkit.games.dash.stage_stats import StageStats, showing_scope
from duelkit.packs import Pack
from duelkit.packs.presentation import PACK_FORMAT, Manifest
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.sources import Folder
from duelkit.packs.read.tables import TableReader
from duelkit.storage.files import home
from duelkit.support.language import tr

TABLES: dict[str, type[Definition]] = {
    "running": Running,
    "sections": Section,
    "tiles": Tile,
    "zones": Zone,
    "cards": Card,
    "goods": Good,
    "stages": Stage,
    "upgrades": Upgrade,
    "edges": Edge,
    "ranks": StageRank,
    "missions": Mission,
    "gardening": Gardening,
    "eggs": Egg,
    "companions": Companion,
    "foods": Food,
    "habitats": Habitat,
    "animals": Animal,
}
# What each table's keys name: a kind of the battle's, or another of these tables.
_REFERENCES = {
    "sections": {"needs": "type"},
    "zones": {"walker": "unit", "flyer": "unit"},
    "cards": {"units": "unit"},
    "goods": {"trait": "trait", "pools": "pool"},
    "upgrades": {"trait": "trait"},
    "edges": {"ours": "trait", "theirs": "trait"},
    "gardening": {"even_diet": "companions", "devoted": "trait"},
    "eggs": {"hatches": "companions"},
    "companions": {"trait": "trait"},
    "foods": {"grows_into": "companions"},
    "habitats": {"trait": "trait"},
    "animals": {"habitat": "habitats", "robots": "unit", "zones": "zones"},
}
RUNNER_STATS = ("speed", "boost", "length", "ring_multiplier", "cooldown", "shields", "magnet", "head_start")


class Catalogue:
    def __init__(self, pack: Pack) -> None:
        tables: dict[str, Any] = dict(pack.tables)
        self.pack = pack
        self.sections: dict[str, Section] = tables["sections"]
        self.tiles: dict[str, Tile] = tables["tiles"]
        self.zones: dict[str, Zone] = tables["zones"]
        self.cards: dict[str, Card] = tables["cards"]
        self.goods: dict[str, Good] = tables["goods"]
        self.stages: dict[str, Stage] = tables["stages"]
        self.upgrades: dict[str, Upgrade] = tables["upgrades"]
        self.edges: dict[str, Edge] = tables["edges"]
        self.ranks: dict[str, StageRank] = tables["ranks"]
        self.missions: dict[str, Mission] = tables["missions"]
        self.gardening: Gardening | None = tables["gardening"].get("standard")
        self.eggs: dict[str, Egg] = tables["eggs"]
        self.companions: dict[str, Companion] = tables["companions"]
        self.foods: dict[str, Food] = tables["foods"]
        self.habitats: dict[str, Habitat] = tables["habitats"]
        self.animals: dict[str, Animal] = tables["animals"]
        self._scope = showing_scope(self.stages)
        self._formula = cache(lambda source: pack.rules.checker().compiled(self._scope, source).run)

    def holds(self, condition: str | None, showing: StageStats) -> bool:
        return condition is None or bool(self._formula(condition)(showing))

    @property
    def running(self) -> Running:
        running: Running = self.pack.tables["running"]["standard"]
        return running

    @property
    def first_team(self) -> list[str]:
        return [name for name, card in self.cards.items() if not card.price][: self.pack.rules.ruleset.max_team]

    def rows_in(self, seconds: float) -> int:
        """The most rows that anyone can cover in this time."""
        return math.ceil(seconds * self.running.top_speed / self.running.row_metres)

    @property
    def signpost_rows(self) -> int:
        return self.rows_in(self.running.signpost_seconds)

    @property
    def section_gap(self) -> int:
        """Enough rows for the slowest card's cooldown to fill between two sections."""
        default = self.pack.rules.stats["cooldown"].default
        longest = max(unit.stats.get("cooldown", default) for unit in self.pack.units.values())
        return max(self.rows_in(longest), self.signpost_rows) + 2

    def types_of(self, cards: list[str]) -> set[str]:
        return {kind for card in cards for unit in self.cards[card].units for kind in self.pack.units[unit].types}

    def check(self, check: Checker) -> None:
        needed = [("stat", name) for name in RUNNER_STATS] + [("pool", RINGS), ("pool", RED_RINGS)]
        for kind, name in needed:
            check.known(kind, name, "pack", "plugin")
        if "standard" in self.pack.tables["running"]:
            check.known("action", self.running.rescue, "running", "standard", "rescue")
            check.stat(self.running.aim, "running", "standard", "aim")
        else:
            check.report("the runner needs [running.standard]", "running")
        if not self.first_team or not self.zones:
            check.report("the game needs a card with no price to start with, and a zone", "cards")
        if self.eggs and not self.gardening:
            check.report("eggs need [gardening.standard]", "eggs")
        for table in TABLES:
            for name, definition in self.pack.tables[table].items():
                with check.at(table, name):
                    self._check_entry(check, table, definition)
        self.check_tracks(check, self.tiles, self.stages)

    def _check_entry(self, check: Checker, table: str, entry: Definition) -> None:
        for key, kind in _REFERENCES.get(table, {}).items():
            value, valid = getattr(entry, key) or (), self.pack.tables[kind] if kind in TABLES else check.names[kind]
            for missing in (name for name in ([value] if isinstance(value, str) else value) if name not in valid):
                check.report_unknown(kind.removesuffix("s"), missing, valid, key)
        for key in ("price", "pays"):
            for money in getattr(entry, key, {}).keys() - {RINGS, RED_RINGS}:
                check.report(unknown("currency", money, (RINGS, RED_RINGS)), key, money)
        if condition := getattr(entry, "when", None):
            check.compiled(self._scope, condition, "if")

    def check_tracks(self, check: Checker, tiles: dict[str, Tile], stages: dict[str, Stage]) -> None:
        known_tiles = self.tiles | tiles
        for name, tile in tiles.items():
            if fault := solver.tile_fault(tile.rows):
                check.report(fault, "tiles", name, "rows")
        passable = [section.needs for section in self.sections.values()]
        for name, stage in stages.items():
            with check.at("stages", name):
                check_members(stage.enemies, check, "enemies")
                wanted: list[tuple[str, str, tuple[str, ...], Any]] = [
                    ("zone", "zone", (stage.zone,), self.zones),
                    ("tile", "tiles", stage.tiles, known_tiles),
                    ("tile", "set_piece", (stage.set_piece,) if stage.set_piece else (), known_tiles),
                    ("egg", "egg", (stage.egg,) if stage.egg else (), self.eggs),
                    ("type with a section", "needs", stage.needs, passable),
                    ("card", "reference", stage.reference, self.cards),
                    ("card", "reference_support", stage.reference_support, self.cards),
                ]
                for kind, key, names, valid in wanted:
                    for missing in (name for name in names if name not in valid):
                        check.report_unknown(kind, missing, valid, key)
                if not stage.tiles and all(t.difficulty > stage.difficulty or t.landmark for t in known_tiles.values()):
                    check.report("no tile is this easy", "difficulty")


@lru_cache(maxsize=4)
def catalogue_of(pack: Pack) -> Catalogue:
    return Catalogue(pack)


def fan_folder() -> Path:
    return home() / "stages"


def read_fan_file(catalogue: Catalogue, path: Path) -> tuple[list[Stage], dict[str, Tile], list[Problem]]:
    """A file's stages and its own tiles; or, with none, its mistakes."""
    documents, check = Documents(Folder(path.parent), path.stem), catalogue.pack.rules.checker()
    documents.read([path.name])
    reader = TableReader(documents.tables, documents.problems)
    manifest, tiles, stages = reader.one("pack", Manifest), reader.many("tiles", Tile), reader.many("stages", Stage)
    catalogue.check_tracks(check, tiles, stages)
    problems = documents.problems + check.problems
    problems += [
        Problem((t,), unknown("table", t, reader.read_names)) for t in documents.tables if t not in reader.read_names
    ]
    if getattr(manifest, "format", 0) > PACK_FORMAT:
        problems.append(Problem(("pack", "format"), "this stage is from a newer duelkit"))
    if not stages and not problems:
        problems.append(Problem(("stages",), "there is no [stages.some_id] in this file"))
    if problems:
        return [], {}, [documents.located(problem, path.name) for problem in problems]
    if documents.doubts:  # it is played all the same, with a word of why its names may look wrong
        note = tr("Its file is not UTF-8, so some letters may be wrong.")
        stages = {
            name: stage.replace(description=f"{stage.description} {note}".strip()) for name, stage in stages.items()
        }
    # A file that anyone can write holds no red rings or eggs, and cannot pass for a bundled stage.
    return (
        [stage.replace(id=f"fan_file_{name}", group="fan", red_rings=0, egg=None) for name, stage in stages.items()],
        tiles,
        [],
    )
