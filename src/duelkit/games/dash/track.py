"""Seeded tracks, put together from tiles."""

from collections import Counter
from collections.abc import Collection, Sequence

from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import Stage, Tile
from duelkit.games.dash.solver import CLEAR, LEAD_IN, RED, RING_VALUES, Route, Row

RUN_UP, RUN_OUT = 6, 4


def lay_track(catalogue: Catalogue, tiles: Sequence[Tile], needs: Collection[str], length: int, seed: int) -> list[Row]:
    """At least `length` rows, and long enough to hold a section of each type needed."""
    dice, rows, gap = Dice(seed), [Row()] * RUN_UP, catalogue.section_gap
    sections = [name for name, section in catalogue.sections.items() if section.needs in needs]
    due, last_section, last_tile = dice.shuffled("section", sections), 0, None
    while len(rows) < length or due:
        if sections and len(rows) - last_section >= gap:
            rows += [Row(), Row(section=due.pop() if due else dice.pick("section", sections)), *[Row()] * LEAD_IN]
            last_section = len(rows) - LEAD_IN
            continue
        last_tile = tile = dice.pick("tile", [tile for tile in tiles if tile is not last_tile] or tiles)
        step = -1 if dice.chance("mirror", 50) else 1
        rows += [*(Row(cells[::step]) for cells in tile.rows), *[Row()] * LEAD_IN]
    return rows + [Row()] * RUN_OUT


def _with_cell(row: Row, lane: int, cell: str) -> Row:
    return row._replace(cells=row.cells[:lane] + cell + row.cells[lane + 1 :])


def _place_red_rings(rows: list[Row], count: int, taken: Collection[int]) -> None:
    """Each goes on the best route, so it can always be reached, in place of an ordinary ring."""
    route, lane, landing, spots = Route(list(rows)), 1, False, []
    for index, row in enumerate(rows):
        lane, move = route.step(index, lane, landing)
        landing = move is not None
        if row.cells[lane] in RING_VALUES:
            spots.append((index, lane))
    for number in range(1, min(count, len(spots)) + 1):
        index, lane = spots[len(spots) * number // (count + 1)]
        if number not in taken:
            rows[index] = _with_cell(rows[index], lane, RED)._replace(red_ring=number)


def _halve_rings(rows: list[Row]) -> None:
    seen: Counter[str] = Counter()
    for index, row in enumerate(rows):
        for lane, cell in enumerate(row.cells):
            seen[cell] += 1
            if cell in RING_VALUES and seen[cell] % 2:
                rows[index] = _with_cell(rows[index], lane, CLEAR)


def stage_track(
    catalogue: Catalogue,
    stage: Stage,
    chase: int = 0,
    taken: Collection[int] = (),
    tiles: dict[str, Tile] | None = None,
) -> list[Row]:
    """A stage's first chase is always the same. A repeat has half the rings and no red ones."""
    known = catalogue.tiles | (tiles or {})
    chosen = [known[name] for name in stage.tiles] or [t for t in known.values() if t.difficulty <= stage.difficulty]
    rows = lay_track(catalogue, chosen, stage.needs, stage.rows, derive_seed(stage.seed, stage.id, chase))
    if chase:
        _halve_rings(rows)
    else:
        _place_red_rings(rows, stage.red_rings, taken)
    return rows


def endless_leg(catalogue: Catalogue, needs: Collection[str], leg: int, seed: int) -> list[Row]:
    easiest = min(tile.difficulty for tile in catalogue.tiles.values())
    tiles = [tile for tile in catalogue.tiles.values() if tile.difficulty <= max(easiest, leg + 1)]
    return [
        *lay_track(catalogue, tiles, needs, catalogue.running.leg_rows, derive_seed(seed, leg)),
        Row(checkpoint=True),
    ]
