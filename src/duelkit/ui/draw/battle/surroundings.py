"""The parts of a battle that belong to no one fighter: weather, the sides' traits, and the order of coming turns."""

import math

from duelkit.ui.draw import effects
from duelkit.ui.draw.canvas import INK, STILL_POSE, WHITE, Canvas, mix_colors
from duelkit.ui.draw.shapes import WIDTH, Box, Rect
from duelkit.ui.draw.widgets import draw_badges
from duelkit.ui.narration.badges import NEUTRAL_COLOR
from duelkit.ui.narration.board import Board

_SIDE_COLORS = ("#3d7fd9", "#d9534a")
_MAX_WEATHERS = 2
_WEATHER_PARTICLES = 22
_TILE_SPACING = 52
_TILE_SIZE = 48


def draw_surroundings(canvas: Canvas, board: Board) -> None:
    """Draw the traits of the field and of the sides, and the turn order, if the battle has them."""
    if board.conditions:
        _draw_weather(canvas, board)
        _draw_condition_badges(canvas, board)
    if board.queue:
        _draw_turn_order(canvas, board)


def _draw_weather(canvas: Canvas, board: Board) -> None:
    """Tint the scene in the colours of the field's latest traits. One that has a style also drops particles."""
    field_traits = [board.pack.traits[state.trait] for state in board.conditions if state.side is None]
    for trait in field_traits[-_MAX_WEATHERS:]:
        canvas.add(Box(Rect(0, 0, WIDTH, canvas.bar_top), trait.color or NEUTRAL_COLOR, alpha=0.16))
        if trait.style and not canvas.reduced_motion:
            _draw_falling_particles(canvas, effects.STYLES[trait.style])


def _draw_falling_particles(canvas: Canvas, style: effects.EffectStyle) -> None:
    """Draw particles that drift down the scene for ever. Each takes its speed, place and size from its index."""
    for index in range(_WEATHER_PARTICLES):
        speed = 0.35 + index % 4 * 0.08
        fallen = (canvas.clock * speed + index * 0.618) % 1
        sway = 12 * math.sin(canvas.clock + index)
        x = (index * 397 + 90 * fallen) % WIDTH + sway
        effects.draw_particle(canvas, style, x, fallen * canvas.bar_top, size=7 + index % 3 * 2, angle=index)


def _draw_condition_badges(canvas: Canvas, board: Board) -> None:
    """Name the traits of each side, and between them those of the field, just above the bottom bar."""
    height = 34 if canvas.is_touch else 28
    top = canvas.bar_top - height - 6
    left = 150 if canvas.screen.speaker else 16  # clear of the speaker's tab
    field_top = top - _TILE_SPACING - 16 if board.queue else top  # clear of the turn order
    draw_badges(canvas, board.condition_badges(0), Rect(left, top, 280, height), height)
    draw_badges(canvas, board.condition_badges(1), Rect(870, top, 400, height), height, centred=True)
    draw_badges(canvas, board.condition_badges(None), Rect(440, field_top, 400, height), height, centred=True)


def _coming_turns(canvas: Canvas, board: Board) -> list[int]:
    """Return the fighter of each coming turn. Under a menu, that is the order which the selected item would leave."""
    menu = canvas.screen.menu
    queue = board.queue
    if menu and menu.items[canvas.cursor].queue:
        queue = menu.items[canvas.cursor].queue
    return [index for index in queue if index < len(board.fighters) and board.fighters[index].hp > 0]


def _draw_turn_order(canvas: Canvas, board: Board) -> None:
    """Draw a row of tiles, one for each coming turn. Those that the selected item would move stand higher."""
    turns = _coming_turns(canvas, board)
    width = len(turns) * _TILE_SPACING
    left = (WIDTH - width) / 2
    top = canvas.bar_top - _TILE_SPACING - 4
    tray = Rect(left - 6, top - 4, width + 10, _TILE_SPACING + 14)
    canvas.add(Box(tray, canvas.look.panel, radius=12, alpha=0.85))

    for position, index in enumerate(turns):
        is_in_place = position < len(board.queue) and board.queue[position] == index
        is_moved = canvas.screen.menu is not None and not is_in_place
        if position == 0:
            edge = canvas.look.accent
        elif is_moved:
            edge = WHITE
        else:
            edge = ""
        tile = Rect(left + position * _TILE_SPACING, top - 9 if is_moved else top, _TILE_SIZE, _TILE_SIZE)
        _draw_turn_tile(canvas, board, index, tile, edge)


def _draw_turn_tile(canvas: Canvas, board: Board, index: int, tile: Rect, edge: str) -> None:
    """Draw a fighter on its side's colour, with the letter that tells it from teammates of the same name."""
    fighter = board.fighters[index]
    color = mix_colors(_SIDE_COLORS[fighter.side], INK, 0.25)
    canvas.add(Box(tile, color, radius=9, edge=edge, edge_width=3 if edge else 0))
    canvas.draw_sprite(fighter.art, tile.centre_x, tile.bottom - 3, 56, STILL_POSE, flip=fighter.side == 1)
    shown_name = board.name(index)
    if shown_name != fighter.name:
        corner = Rect(tile.right - 22, tile.bottom - 22, 22, 22)
        canvas.draw_text(shown_name[-1], corner, 16, outline=INK, may_enlarge=False)
