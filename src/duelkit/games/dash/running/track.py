"""Seeded tracks, put together from tiles."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import Stage, Tile
from duelkit.games.dash.running.solver import CLEAR, EGG, LEAD_IN, RED, RING_VALUES, Route, Row

RUN_UP, RUN_OUT = 6, 4
SET_PIECE_AT = 0.15  # of the track


class TrackPlan(NamedTuple):
    """What a track has beside its tiles and sections: see `Stage` and `Zone`."""

    set_piece: Tile | None = None
    bombs: int = 0
    winding: float = 0


def _rows_of(tile: Tile, dice: Dice, curves: Dice, winding: float) -> list[Row]:
    step = -1 if dice.chance("mirror", 50) else 1
    bend, hill = (
        given if given is not None else curves.pick("curve", (-1, 1)) * curves.chance("curve", winding)
        for given in (tile.bend, tile.hill)
    )
    plain = Row(tile=tile, bend=bend * step, hill=hill)
    return [*(plain._replace(cells=cells[::step]) for cells in tile.rows), *[plain] * LEAD_IN]


def lay_track(
    catalogue: Catalogue,
    tiles: Sequence[Tile],
    needs: Collection[str],
    length: int,
    seed: int,
    plan: TrackPlan | None = None,
) -> list[Row]:
    """At least `length` rows, and long enough to hold a section of each type needed."""
    dice, curves, rows, gap = Dice(seed), Dice(derive_seed(seed, "curves")), [Row()] * RUN_UP, catalogue.section_gap
    set_piece, bombs, winding = plan or TrackPlan()
    sections = [name for name, section in catalogue.sections.items() if section.needs in needs]
    due, last_section, last_bomb, last_tile = dice.shuffled("section", sections), 0, RUN_UP, None
    while len(rows) < length or due or set_piece:
        if sections and len(rows) - last_section >= gap:
            rows += [Row(), Row(section=due.pop() if due else dice.pick("section", sections)), *[Row()] * LEAD_IN]
            last_section = len(rows) - LEAD_IN
        elif set_piece and len(rows) >= SET_PIECE_AT * length:
            rows, set_piece = rows + _rows_of(set_piece, dice, curves, winding), None
        elif bombs and last_tile and len(rows) - last_bomb >= bombs and not rows[-1 - LEAD_IN].section:
            rows += [Row(volley=True), *[Row()] * LEAD_IN]  # with clear rows on both sides, any lane can be left
            last_bomb, last_tile = len(rows), None
        else:
            last_tile = dice.pick("tile", [tile for tile in tiles if tile is not last_tile] or tiles)
            rows += _rows_of(last_tile, dice, curves, winding)
    return rows + [Row()] * RUN_OUT


def _place_keepsakes(rows: list[Row], within: int, red_rings: int, taken: Collection[int], has_egg: bool) -> None:
    """Each goes on the best route, so it can always be reached, in place of an ordinary ring."""
    route, lane, landing, spots = Route(list(rows)), 1, False, list[tuple[int, int]]()
    for index, row in enumerate(rows):
        lane, move = route.step(index, lane, landing)
        landing = move is not None
        if row.cells[lane] in RING_VALUES and (index < within or len(spots) <= red_rings + 1):
            spots.append((index, lane))
    if has_egg and spots:
        index, lane = spots.pop()
        rows[index] = rows[index].with_cell(lane, EGG)
    for number in range(1, min(red_rings, len(spots)) + 1):
        index, lane = spots[len(spots) * number // (red_rings + 1)]
        if number not in taken:
            rows[index] = rows[index].with_cell(lane, RED)._replace(red_ring=number)


def _halve_rings(rows: list[Row]) -> None:
    seen: Counter[str] = Counter()
    for index, row in enumerate(rows):
        for lane, cell in enumerate(row.cells):
            seen[cell] += 1
            if cell in RING_VALUES and seen[cell] % 2:
                rows[index] = rows[index].with_cell(lane, CLEAR)


def ordinary_tiles(tiles: Iterable[Tile], difficulty: int) -> list[Tile]:
    return [tile for tile in tiles if tile.difficulty <= difficulty and not tile.landmark]


def stage_track(
    catalogue: Catalogue,
    stage: Stage,
    chase: int = 0,
    taken: Collection[int] = (),
    tiles: dict[str, Tile] | None = None,
    has_egg: bool = False,
) -> list[Row]:
    """A stage's first chase is always the same. A repeat has half the rings, no red ones, and no set piece."""
    known = catalogue.tiles | (tiles or {})
    chosen = [known[name] for name in stage.tiles] or ordinary_tiles(known.values(), stage.difficulty)
    set_piece = known[stage.set_piece] if stage.set_piece and not chase else None
    plan = TrackPlan(set_piece, stage.bombs, catalogue.zones[stage.zone].winding)
    rows = lay_track(catalogue, chosen, stage.needs, stage.rows, derive_seed(stage.seed, stage.id, chase), plan)
    if chase:
        _halve_rings(rows)
    else:
        _place_keepsakes(rows, int(len(rows) * catalogue.running.earliest_catch), stage.red_rings, taken, has_egg)
    return rows


def endless_leg(catalogue: Catalogue, needs: Collection[str], leg: int, seed: int, winding: float = 0) -> list[Row]:
    easiest = min(tile.difficulty for tile in catalogue.tiles.values() if not tile.landmark)
    tiles, length = ordinary_tiles(catalogue.tiles.values(), max(easiest, leg + 1)), catalogue.running.leg_rows
    return [
        *lay_track(catalogue, tiles, needs, length, derive_seed(seed, leg), TrackPlan(winding=winding)),
        Row(checkpoint=True),
    ]
