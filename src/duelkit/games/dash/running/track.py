"""Lays tracks: seeded sequences of tiles, with sections, bombs, red rings and eggs among them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import Stage, Tile
from duelkit.games.dash.running.cells import (
    CLEAR,
    CLEAR_ROWS_BETWEEN_TILES,
    EGG,
    EMPTY_ROW,
    MIDDLE_LANE,
    RED_RING,
    RING_VALUES,
    Row,
)
from duelkit.games.dash.running.solver import Route

_RUN_UP_ROWS = 6  # clear rows at the start of a track
_RUN_OUT_ROWS = 4  # and at its end
_SET_PIECE_SHARE = 0.15  # how far along the track a set piece comes
_MIRROR_PERCENT = 50  # the chance that a tile is laid with left and right swapped


class TrackPlan(NamedTuple):
    """What a track is to be laid from."""

    tiles: Sequence[Tile]
    section_types: Collection[str]  # each section that needs one of these types appears at least once
    min_rows: int
    set_piece: Tile | None = None
    rows_between_bombs: int = 0  # at least; 0 for no bombs
    winding: float = 0  # the percent of tiles that bend, and of those that rise or fall


class _Spot(NamedTuple):
    """The place of one cell on a track."""

    row: int
    lane: int


def stage_track(
    catalogue: Catalogue,
    stage: Stage,
    *,
    earlier_chases: int = 0,
    red_rings_taken: Collection[int] = (),
    own_tiles: Mapping[str, Tile] | None = None,
    has_egg: bool = False,
) -> list[Row]:
    """The track for one chase of a stage.

    The first chase always has the same track. A repeat has half the rings, and no red rings, egg or set piece.
    """
    is_first_chase = earlier_chases == 0
    known_tiles = {**catalogue.tiles, **(own_tiles or {})}
    named_tiles = [known_tiles[tile_id] for tile_id in stage.tiles]
    plan = TrackPlan(
        tiles=named_tiles or ordinary_tiles(known_tiles.values(), stage.difficulty),
        section_types=stage.needs,
        min_rows=stage.rows,
        set_piece=known_tiles[stage.set_piece] if stage.set_piece and is_first_chase else None,
        rows_between_bombs=stage.bombs,
        winding=catalogue.zones[stage.zone].winding,
    )
    rows = lay_track(catalogue, plan, derive_seed(stage.seed, stage.id, earlier_chases))
    if not is_first_chase:
        _remove_half_the_rings(rows)
        return rows

    # Red rings and the egg take the place of rings on the best route, so that they can always be reached.
    earliest_catch_row = int(len(rows) * catalogue.chase_rules.earliest_catch)
    spots_needed = stage.red_rings + 2  # one more to space them out, and one for the egg
    spots = _rings_on_best_route(rows, before_row=earliest_catch_row, min_count=spots_needed)
    if has_egg and spots:
        egg_spot = spots.pop()
        rows[egg_spot.row] = rows[egg_spot.row].with_cell(egg_spot.lane, EGG)
    _place_red_rings(rows, spots, stage.red_rings, red_rings_taken)
    return rows


def endless_leg(catalogue: Catalogue, section_types: Collection[str], leg: int, seed: int, winding: float) -> list[Row]:
    """One leg of the endless run, counted from 0, ending in a checkpoint. Each leg admits harder tiles."""
    easiest = min(tile.difficulty for tile in catalogue.tiles.values() if not tile.landmark)
    tiles = ordinary_tiles(catalogue.tiles.values(), max_difficulty=max(easiest, leg + 1))
    plan = TrackPlan(tiles, section_types, min_rows=catalogue.chase_rules.leg_rows, winding=winding)
    return [*lay_track(catalogue, plan, derive_seed(seed, leg)), Row(is_checkpoint=True)]


def ordinary_tiles(tiles: Iterable[Tile], max_difficulty: int) -> list[Tile]:
    """Those of the tiles that may be picked at random: all that are easy enough, except set pieces."""
    return [tile for tile in tiles if tile.difficulty <= max_difficulty and not tile.landmark]


def lay_track(catalogue: Catalogue, plan: TrackPlan, seed: int) -> list[Row]:
    """A track to this plan. It runs past `min_rows` if that is needed to fit in every section and the set piece."""
    return _TrackBuilder(catalogue, plan, seed).build()


class _TrackBuilder:
    """Lays one track from start to end. Each piece ends in clear rows, so passable pieces make a passable track."""

    def __init__(self, catalogue: Catalogue, plan: TrackPlan, seed: int) -> None:
        self._plan = plan
        self._dice = Dice(seed)
        self._curve_dice = Dice(derive_seed(seed, "curves"))  # apart, so that a zone's winding never changes the play
        self._rows = [EMPTY_ROW] * _RUN_UP_ROWS

        sections = catalogue.sections.values()
        self._section_ids = [section.id for section in sections if section.needs in plan.section_types]
        self._sections_to_lay = self._dice.shuffled("section", self._section_ids)
        self._rows_between_sections = catalogue.min_rows_between_sections
        self._row_after_section = 0

        self._set_piece_to_lay = plan.set_piece
        self._row_after_bomb = _RUN_UP_ROWS
        self._last_tile: Tile | None = None  # the latest ordinary tile since the last bomb

    def build(self) -> list[Row]:
        """Add whichever piece is due, until the plan is met."""
        while len(self._rows) < self._plan.min_rows or self._sections_to_lay or self._set_piece_to_lay:
            if self._is_section_due():
                self._add_section()
            elif self._set_piece_to_lay and len(self._rows) >= _SET_PIECE_SHARE * self._plan.min_rows:
                self._add_tile(self._set_piece_to_lay)
                self._set_piece_to_lay = None
            elif self._is_bomb_due():
                self._add_bomb_row()
            else:
                self._add_random_tile()
        return self._rows + [EMPTY_ROW] * _RUN_OUT_ROWS

    def _is_section_due(self) -> bool:
        """Whether the track has sections, and the last one is far enough behind for another."""
        rows_since_section = len(self._rows) - self._row_after_section
        return bool(self._section_ids) and rows_since_section >= self._rows_between_sections

    def _add_section(self) -> None:
        """Add a section that has not appeared yet or, once they all have, any of them."""
        if self._sections_to_lay:
            section_id = self._sections_to_lay.pop()
        else:
            section_id = self._dice.pick("section", self._section_ids)
        self._rows += [EMPTY_ROW, Row(section=section_id)]
        self._row_after_section = len(self._rows)
        self._rows += [EMPTY_ROW] * CLEAR_ROWS_BETWEEN_TILES

    def _is_bomb_due(self) -> bool:
        """Whether to lay a bomb next. Bombs are spaced out, have a tile between them, and never follow a section."""
        if not self._plan.rows_between_bombs or self._last_tile is None:
            return False
        rows_since_bomb = len(self._rows) - self._row_after_bomb
        last_row_of_tile = self._rows[-1 - CLEAR_ROWS_BETWEEN_TILES]  # clear rows follow every tile
        follows_a_section = bool(last_row_of_tile.section)
        return rows_since_bomb >= self._plan.rows_between_bombs and not follows_a_section

    def _add_bomb_row(self) -> None:
        """Add a row for a bomb to land on. With clear rows on both sides of it, any lane can be left in time."""
        self._rows.append(Row(awaits_bomb=True))
        self._rows += [EMPTY_ROW] * CLEAR_ROWS_BETWEEN_TILES
        self._row_after_bomb = len(self._rows)
        self._last_tile = None

    def _add_random_tile(self) -> None:
        """Add one of the plan's tiles, and not the same one twice running unless there is no other."""
        other_tiles = [tile for tile in self._plan.tiles if tile is not self._last_tile]
        self._last_tile = self._dice.pick("tile", other_tiles or self._plan.tiles)
        self._add_tile(self._last_tile)

    def _add_tile(self, tile: Tile) -> None:
        """Add a tile's rows, perhaps mirrored, and the clear rows that follow it."""
        is_mirrored = self._dice.chance("mirror", _MIRROR_PERCENT)
        bend = self._random_curve() if tile.bend is None else tile.bend
        hill = self._random_curve() if tile.hill is None else tile.hill
        clear_row = Row(tile=tile, bend=-bend if is_mirrored else bend, hill=hill)
        for cells in tile.rows:
            self._rows.append(clear_row._replace(cells=cells[::-1] if is_mirrored else cells))
        self._rows += [clear_row] * CLEAR_ROWS_BETWEEN_TILES

    def _random_curve(self) -> int:
        """-1 or 1 as often as the plan's `winding` says, and otherwise 0."""
        direction = self._curve_dice.pick("curve", (-1, 1))
        return direction if self._curve_dice.chance("curve", self._plan.winding) else 0


def _rings_on_best_route(rows: Sequence[Row], before_row: int, min_count: int) -> list[_Spot]:
    """The rings that the solver collects before a row, and later ones too if that gives fewer than `min_count`."""
    route = Route(rows)
    lane = MIDDLE_LANE
    is_landing = False
    spots: list[_Spot] = []
    for index, row in enumerate(rows):
        lane, move = route.step(index, lane, is_landing)
        is_landing = move is not None
        is_wanted = index < before_row or len(spots) < min_count
        if is_wanted and row.cells[lane] in RING_VALUES:
            spots.append(_Spot(index, lane))
    return spots


def _place_red_rings(rows: list[Row], spots: Sequence[_Spot], count: int, taken: Collection[int]) -> None:
    """Spread red rings, numbered from 1, evenly over the spots. One that has been taken leaves its spot as it is."""
    for number in range(1, min(count, len(spots)) + 1):
        spot = spots[len(spots) * number // (count + 1)]
        if number not in taken:
            rows[spot.row] = rows[spot.row].with_cell(spot.lane, RED_RING)._replace(red_ring=number)


def _remove_half_the_rings(rows: list[Row]) -> None:
    """Clear the first, third, fifth and so on of each size of ring."""
    seen: Counter[str] = Counter()
    for index, row in enumerate(rows):
        for lane, cell in enumerate(row.cells):
            seen[cell] += 1
            if cell in RING_VALUES and seen[cell] % 2 == 1:
                rows[index] = rows[index].with_cell(lane, CLEAR)
