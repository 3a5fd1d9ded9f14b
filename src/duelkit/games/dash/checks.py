"""Finds the mistakes in a pack's Dash tables that the types of their fields cannot rule out."""

from collections.abc import Collection, Iterable, Mapping

from duelkit.engine.base.errors import unknown_name_message
from duelkit.engine.base.schema import Definition
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.definitions.scenarios import check_members
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import CURRENCIES, STANDARD, TABLES, Stage, Tile
from duelkit.games.dash.running.solver import find_tile_fault
from duelkit.games.dash.running.track import ordinary_tiles

_STATS_THAT_A_CHASE_READS = (
    "speed",
    "boost",
    "length",
    "ring_multiplier",
    "cooldown",
    "shields",
    "magnet",
    "head_start",
)
# For each table, the keys that hold ids and what those ids name: another Dash table, or one of the engine's kinds.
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
_MONEY_KEYS = ("price", "pays")


def check_catalogue(catalogue: Catalogue, checker: Checker) -> None:
    """Report every mistake in a pack's Dash tables to the checker."""
    _check_essentials(catalogue, checker)
    for table in TABLES:
        for entry_id, entry in catalogue.pack.plugin_tables[table].items():
            with checker.at(table, entry_id):
                _check_references(catalogue, checker, table, entry)
                _check_currencies(checker, entry)
                _check_condition(catalogue, checker, entry)
    check_tracks(catalogue, checker, catalogue.tiles, catalogue.stages)


def check_tracks(
    catalogue: Catalogue, checker: Checker, tiles: Mapping[str, Tile], stages: Mapping[str, Stage]
) -> None:
    """Report the mistakes in some tiles and stages, which need not be the pack's own."""
    for tile_id, tile in tiles.items():
        if fault := find_tile_fault(tile.rows):
            checker.report(fault, "tiles", tile_id, "rows")
    known_tiles = {**catalogue.tiles, **tiles}
    for stage_id, stage in stages.items():
        with checker.at("stages", stage_id):
            _check_stage(catalogue, checker, stage, known_tiles)


def _check_essentials(catalogue: Catalogue, checker: Checker) -> None:
    """Check that the pack has everything that the game's code refers to by name."""
    for stat in _STATS_THAT_A_CHASE_READS:
        checker.check_name("stat", stat, "pack", "plugin")
    for currency in CURRENCIES:
        checker.check_name("pool", currency, "pack", "plugin")
    if STANDARD in catalogue.pack.plugin_tables["running"]:
        checker.check_name("action", catalogue.chase_rules.rescue, "running", STANDARD, "rescue")
        checker.check_stat(catalogue.chase_rules.aim, "running", STANDARD, "aim")
    else:
        checker.report("the runner needs [running.standard]", "running")
    if not catalogue.starting_cards or not catalogue.zones:
        checker.report("the game needs a card with no price to start with, and a zone", "cards")
    if catalogue.eggs and not catalogue.gardening:
        checker.report("eggs need [gardening.standard]", "eggs")


def _check_references(catalogue: Catalogue, checker: Checker, table: str, entry: Definition) -> None:
    """Check that each id in an entry names something that exists."""
    for key, target in _REFERENCES.get(table, {}).items():
        valid_ids = catalogue.pack.plugin_tables[target] if target in TABLES else checker.names[target]
        _check_ids(checker, entry, key, kind=target.removesuffix("s"), valid_ids=valid_ids)


def _check_currencies(checker: Checker, entry: Definition) -> None:
    """Check that any price or reward in an entry is in rings or red rings."""
    for key in _MONEY_KEYS:
        for currency in getattr(entry, key, {}):
            if currency not in CURRENCIES:
                checker.report(unknown_name_message("currency", currency, CURRENCIES), key, currency)


def _check_condition(catalogue: Catalogue, checker: Checker, entry: Definition) -> None:
    """Check that an entry's `if` formula, if it has one, compiles."""
    if condition := getattr(entry, "when", None):
        checker.compile_in_scope(catalogue.condition_scope, condition, "if")


def _check_stage(catalogue: Catalogue, checker: Checker, stage: Stage, tiles: Mapping[str, Tile]) -> None:
    """Check a stage's enemies and ids, and that some of these tiles can make its track."""
    check_members(stage.enemies, checker, "enemies")
    section_types = [section.needs for section in catalogue.sections.values()]
    _check_ids(checker, stage, "zone", kind="zone", valid_ids=catalogue.zones)
    _check_ids(checker, stage, "tiles", kind="tile", valid_ids=tiles)
    _check_ids(checker, stage, "set_piece", kind="tile", valid_ids=tiles)
    _check_ids(checker, stage, "egg", kind="egg", valid_ids=catalogue.eggs)
    _check_ids(checker, stage, "needs", kind="type with a section", valid_ids=section_types)
    _check_ids(checker, stage, "reference", kind="card", valid_ids=catalogue.cards)
    _check_ids(checker, stage, "reference_support", kind="card", valid_ids=catalogue.cards)
    if not stage.tiles and not ordinary_tiles(tiles.values(), stage.difficulty):
        checker.report("no tile is this easy", "difficulty")


def _check_ids(checker: Checker, entry: Definition, key: str, *, kind: str, valid_ids: Collection[str]) -> None:
    """Report each id under an entry's key that is not valid. `kind` is what the message calls such a thing."""
    for named_id in _as_ids(getattr(entry, key)):
        if named_id not in valid_ids:
            checker.report_unknown(kind, named_id, valid_ids, key)


def _as_ids(value: str | Iterable[str] | None) -> Iterable[str]:
    """The ids in a field that may hold none, one or several."""
    if not value:
        return ()
    return [value] if isinstance(value, str) else value
