"""A pack's Dash tables with their types, their checks, and the Fan stages in the player's folder."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Any

from duelkit.engine.base.errors import Problem, unknown
from duelkit.engine.base.schema import Definition
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.definitions.scenarios import check_members
from duelkit.games.dash import solver
from duelkit.games.dash.definitions import RED_RINGS, RINGS, Card, Good, Running, Section, Stage, Tile, Zone
from duelkit.language import tr
from duelkit.packs import Pack
from duelkit.packs.documents import Documents
from duelkit.packs.presentation import PACK_FORMAT, Manifest
from duelkit.packs.sources import Folder
from duelkit.packs.tables import TableReader
from duelkit.storage.files import home

TABLES: dict[str, type[Definition]] = {
    "running": Running,
    "sections": Section,
    "tiles": Tile,
    "zones": Zone,
    "cards": Card,
    "goods": Good,
    "stages": Stage,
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
        for name, section in self.sections.items():
            check.known("type", section.needs, "sections", name, "needs")
        for name, card in self.cards.items():
            check.checked("unit", card.units, "cards", name, "units")
        for name, good in self.goods.items():
            check.checked("trait", [good.trait] if good.trait else [], "goods", name, "trait")
            check.checked("pool", good.pools, "goods", name, "pools")
        prices = [("cards", n, c.price) for n, c in self.cards.items()]
        for table, name, price in prices + [("goods", n, g.price) for n, g in self.goods.items()]:
            for money in price.keys() - {RINGS, RED_RINGS}:
                check.report(unknown("currency", money, (RINGS, RED_RINGS)), table, name, "price", money)
        self.check_tracks(check, self.tiles, self.stages)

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
                    ("type with a section", "needs", stage.needs, passable),
                    ("card", "reference", stage.reference, self.cards),
                    ("card", "reference_support", stage.reference_support, self.cards),
                ]
                for kind, key, names, valid in wanted:
                    for missing in (name for name in names if name not in valid):
                        check.report_unknown(kind, missing, valid, key)
                if not stage.tiles and all(tile.difficulty > stage.difficulty for tile in known_tiles.values()):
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
    # A file that anyone can write holds no red rings, and cannot pass for a bundled stage.
    return [stage.replace(id=f"fan_file_{name}", group="fan", red_rings=0) for name, stage in stages.items()], tiles, []
