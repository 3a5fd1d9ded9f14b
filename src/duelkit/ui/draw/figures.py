"""The characters who stand in a scene, or on a title screen."""

import math

from duelkit.ui.draw import effects
from duelkit.ui.draw.canvas import INK, STILL_POSE, Canvas
from duelkit.ui.draw.menus.answers import answers_bottom
from duelkit.ui.draw.menus.title import title_menu_columns
from duelkit.ui.draw.shapes import WIDTH, Dot, Oval, Position, Rect
from duelkit.ui.shell.screens import Figure

_ROOM_BESIDE_WIDE_MENU = 0.74  # the share that a title menu of two columns leaves of the room on each side
_SPARKLE_SECONDS = 1.2


def draw_figures(canvas: Canvas) -> None:
    """Draw the screen's figures side by side, as large as their number and the menu allow."""
    figures = canvas.screen.figures
    menu = canvas.screen.menu
    is_title_screen = menu is not None and menu.style == "title"
    ground = 640 if is_title_screen else canvas.bar_top - 25
    max_size = 430 if is_title_screen or not canvas.screen.title else 380
    size = min(max_size, 1650 / (len(figures) + 1))

    if menu and menu.style == "answers":  # they stand back, so that their faces show below the answers
        headroom = ground - answers_bottom(canvas, menu)
        size = min(size, max(200, headroom / 0.78))
    if menu and is_title_screen and title_menu_columns(canvas, menu) > 1:
        size *= _ROOM_BESIDE_WIDE_MENU
        figures = tuple(_moved_towards_edge(figure) for figure in figures)

    all_face_right = _is_victory_lineup(figures)
    for figure in figures:
        if figure.pose == "prize":
            _draw_prize(canvas, figure)
        elif figure.changing_into:
            _draw_transformation(canvas, figure, ground, size * figure.size)
        else:
            faces_left = figure.x > 0.55 and not all_face_right
            _draw_character(canvas, figure, ground, size * figure.size, faces_left=faces_left)


def _moved_towards_edge(figure: Figure) -> Figure:
    """Move a figure towards the nearer side of the screen, out of the way of a wide menu."""
    nearer_edge = round(figure.x)
    return figure._replace(x=nearer_edge + (figure.x - nearer_edge) * _ROOM_BESIDE_WIDE_MENU)


def _is_victory_lineup(figures: tuple[Figure, ...]) -> bool:
    """Return whether the first figure cheers, and so do all the others who have not fainted."""
    if not figures or figures[0].pose != "cheer":
        return False
    return all(figure.pose in ("cheer", "faint") for figure in figures)


def _draw_sparkles(canvas: Canvas, feet: Position, height: float, seconds: float) -> None:
    """Draw stars that climb a figure over and over, as they are after so many seconds."""
    progress = seconds % _SPARKLE_SECONDS / _SPARKLE_SECONDS
    effects.draw_shower(canvas, effects.STYLES["shine"], feet, height, progress)


def _draw_prize(canvas: Canvas, figure: Figure) -> None:
    """Draw something that has been won, on a floating medallion."""
    x = figure.x * WIDTH
    y = 330 + canvas.oscillate(amplitude=8, speed=3)
    canvas.add(Dot(x, y, 128, canvas.look.accent))
    canvas.add(Dot(x, y, 120, canvas.look.panel))
    canvas.draw_sprite(figure.art, x, y + 88, 300, optional=True)
    _draw_sparkles(canvas, (x, y + 200), height=400, seconds=canvas.snapshot.age)


def _draw_transformation(canvas: Canvas, figure: Figure, ground: float, size: float) -> None:
    """Draw a figure that is changing into another: it whitens, and its two forms take turns, faster and faster."""
    x = figure.x * WIDTH
    seconds = canvas.snapshot.age * canvas.motion_scale
    swaps = int(seconds * min(seconds, 2.5) * 2)
    art = figure.changing_into if swaps % 2 else figure.art
    canvas.draw_sprite(art, x, ground, size, STILL_POSE, flash=min(0.9, seconds))
    _draw_sparkles(canvas, (x, ground), height=size, seconds=seconds)


def _draw_character(canvas: Canvas, figure: Figure, ground: float, size: float, *, faces_left: bool) -> None:
    """Draw a figure over its shadow. One that cheers hops, out of step with its neighbours."""
    x = figure.x * WIDTH
    hop = 16 * abs(math.sin(canvas.clock * 4.7 + figure.x * 9)) if figure.pose == "cheer" else 0
    shadow = Rect(x - size * 0.25, ground - size * 0.04, size * 0.5, size * 0.08)
    canvas.add(Oval(shadow, INK, alpha=0.25))
    canvas.draw_sprite(figure.art, x, ground - hop, size, figure.pose, flip=faces_left)
