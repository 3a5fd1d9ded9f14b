"""What belongs to no one fighter: weather, the sides' traits, and the order of the turns to come."""

import math

from duelkit.ui.draw import effects
from duelkit.ui.draw.canvas import INK, WHITE, Canvas, mix
from duelkit.ui.draw.shapes import WIDTH, Box, Rect
from duelkit.ui.narration.board import NEUTRAL, Board

_SIDE_COLORS = ("#3d7fd9", "#d9534a")
_PARTICLES, _TILE = 22, 52


def _weather(canvas: Canvas, board: Board) -> None:
    for place in [place for place in board.places if place.side is None][-2:]:
        trait, height = board.pack.traits[place.trait], canvas.bar_top
        canvas.add(Box(Rect(0, 0, WIDTH, height), trait.color or NEUTRAL, alpha=0.16))
        for index in range(_PARTICLES if trait.style and not canvas.calm else 0):
            fall = (canvas.clock * (0.35 + index % 4 * 0.08) + index * 0.618) % 1
            x = (index * 397 + 90 * fall) % WIDTH + 12 * math.sin(canvas.clock + index)
            effects.particle(canvas, effects.STYLES[trait.style or ""], x, fall * height, 7 + index % 3 * 2, index)


def _turn_bar(canvas: Canvas, board: Board) -> None:
    """Under a menu, as the item at the cursor would leave it; the turns that it moves stand higher."""
    menu = canvas.screen.menu
    queue = (menu and menu.items[canvas.snapshot.cursor].queue) or board.queue
    queue = tuple(index for index in queue if index < len(board.fighters) and board.fighters[index].hp > 0)
    left, top = (WIDTH - len(queue) * _TILE) / 2, canvas.bar_top - _TILE - 4
    canvas.add(Box(Rect(left - 6, top - 4, len(queue) * _TILE + 10, _TILE + 14), canvas.look.panel, 12, alpha=0.85))
    for position, index in enumerate(queue):
        fighter = board.fighters[index]
        is_moved = bool(menu) and board.queue[position : position + 1] != (index,)
        tile = Rect(left + position * _TILE, top - 9 * is_moved, _TILE - 4, _TILE - 4)
        edge = canvas.look.accent if position == 0 else WHITE if is_moved else ""
        canvas.add(Box(tile, mix(_SIDE_COLORS[fighter.side], INK, 0.25), 9, edge, 3 if edge else 0))
        canvas.sprite(fighter.art, tile.centre[0], tile.bottom - 3, _TILE + 4, "idle0", flip=bool(fighter.side))
        if (name := board.name(index)) != fighter.name:
            canvas.text(name[-1], Rect(tile.right - 22, tile.bottom - 22, 22, 22), 16, outline=INK, grows=False)


def draw_surroundings(canvas: Canvas, board: Board) -> None:
    if board.places:
        _weather(canvas, board)
        height = 34 if canvas.finger else 28
        low = canvas.bar_top - height - 6
        canvas.badges(board.place_badges(0), Rect(150 if canvas.screen.speaker else 16, low, 280, height), height)
        canvas.badges(board.place_badges(1), Rect(870, low, 400, height), height, centred=True)
        canvas.badges(
            board.place_badges(None),
            Rect(440, low - (_TILE + 16) * bool(board.queue), 400, height),
            height,
            centred=True,
        )
    if board.queue:
        _turn_bar(canvas, board)
