"""Puts one frame of a chase together."""

from duelkit.games.dash.draw import props
from duelkit.games.dash.draw.feedback import draw_recent_events, draw_speed_streaks
from duelkit.games.dash.draw.ground import draw_ground, draw_pit
from duelkit.games.dash.draw.hud import draw_hud
from duelkit.games.dash.draw.road import FARTHEST_ROWS, Road
from duelkit.games.dash.draw.runner import draw_runner
from duelkit.games.dash.draw.view import ChaseView
from duelkit.games.dash.running.chase import Chase
from duelkit.ui.draw.canvas import Canvas

_ROWS_BEHIND = 4  # a pit or a loop is still in sight for a while after its row is crossed


def draw_chase(canvas: Canvas, chase: Chase, view: ChaseView) -> None:
    """Draw a chase from back to front, so that nearer things cover those behind them."""
    road = Road(canvas, chase, view)
    current_row = int(chase.position)
    far_to_near = range(current_row + FARTHEST_ROWS - 1, current_row - _ROWS_BEHIND - 1, -1)
    section_rows = [number for number in far_to_near if chase.row(number).section]

    draw_ground(road)
    for number in section_rows:
        section = chase.section_at(number)
        if section and section.gap:
            draw_pit(road, road.rows_ahead(number))
    _draw_rows_and_quarry(road, far_to_near)
    for number in section_rows:
        props.draw_held_loop(road, number)
    props.draw_homing_reticle(road)
    draw_runner(road)
    draw_recent_events(road)
    draw_speed_streaks(road)
    draw_hud(canvas, chase, view)


def _draw_rows_and_quarry(road: Road, far_to_near: range) -> None:
    """Draw what is on each row, and fit the quarry in between the two rows that it is running between."""
    quarry_ahead = props.quarry_point(road).ahead
    for number in far_to_near:
        props.draw_row(road, number)
        row_ahead = road.rows_ahead(number)
        if road.view.quarry_art and row_ahead - 1 <= quarry_ahead < row_ahead:
            props.draw_quarry(road)
