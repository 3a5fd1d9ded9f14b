"""Builds the whole frame for a snapshot, layer by layer: the backdrop, the scene or battle, the menu, the sounds."""

from collections.abc import Callable
from typing import Literal

from duelkit.support.wording import split_art_and_gear
from duelkit.ui.draw import effects
from duelkit.ui.draw.battle.animation import BattleFrame
from duelkit.ui.draw.battle.battlefield import draw_battlefield
from duelkit.ui.draw.canvas import INK, Canvas
from duelkit.ui.draw.figures import draw_figures
from duelkit.ui.draw.headings import draw_banner, draw_battle_title, draw_heading, draw_logo
from duelkit.ui.draw.menus.album import draw_album
from duelkit.ui.draw.menus.answers import draw_answers
from duelkit.ui.draw.menus.cards import draw_cards_menu
from duelkit.ui.draw.menus.hand import draw_hand
from duelkit.ui.draw.menus.item_list import draw_list_menu
from duelkit.ui.draw.menus.pen import draw_pen
from duelkit.ui.draw.menus.text_bar import draw_text_bar
from duelkit.ui.draw.menus.title import draw_title_menu
from duelkit.ui.draw.menus.town import draw_town
from duelkit.ui.draw.menus.world_map import draw_map
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Backdrop, Box, Rect, Sound, Sprite
from duelkit.ui.draw.text_fitting import TextMeasurer
from duelkit.ui.draw.text_page import draw_text_page
from duelkit.ui.shell.screens import Menu, MenuStyle, Screen, Snapshot

_Layout = MenuStyle | Literal["page"]

_FULL_SCREEN_LAYOUTS = ("cards", "list", "page", "album")  # these hide any battle, and dim the backdrop
_PLACE_LAYOUTS = ("town", "map", "pen")  # in these, the menu's own items make up the scene
_BOTTOM_BAR_LAYOUTS = ("panel", "hand", "answers", *_PLACE_LAYOUTS)
_CONFETTI_JINGLES = ("win", "level")
_DRAW_MENU: dict[_Layout, Callable[[Canvas, Menu], None]] = {
    "title": draw_title_menu,
    "cards": draw_cards_menu,
    "list": draw_list_menu,
    "hand": draw_hand,
    "answers": draw_answers,
    "town": draw_town,
    "map": draw_map,
    "album": draw_album,
    "pen": draw_pen,
}


def compose(snapshot: Snapshot, measure: TextMeasurer) -> Canvas:
    """Draw one frame, and return the canvas that holds its draw list, its sounds and its controls."""
    canvas = Canvas(snapshot, measure)
    screen = snapshot.screen
    if screen.live:
        screen.live.draw(canvas)
        return canvas

    layout = _layout_of(screen)
    if layout in _FULL_SCREEN_LAYOUTS or layout in _PLACE_LAYOUTS:
        _draw_backdrop(canvas, layout)
        draw_heading(canvas, screen.title or screen.text)
    elif screen.board:
        frame = BattleFrame(canvas, screen.board)
        _draw_backdrop(canvas, layout, shake=frame.screen_shake())
        draw_battlefield(canvas, frame)
        if layout == "title":
            draw_battle_title(canvas)
    else:
        _draw_backdrop(canvas, layout)
        _draw_scene(canvas, layout)

    _draw_foreground(canvas, layout)
    _undo_forbidden_mirroring(canvas)
    _add_sounds(canvas)
    return canvas


def _layout_of(screen: Screen) -> _Layout:
    """Return how a screen is laid out. A plain message has the same text bar as a `panel` menu."""
    if screen.page:
        return "page"
    if screen.menu:
        return screen.menu.style
    return "panel"


def _draw_backdrop(canvas: Canvas, layout: _Layout, shake: float = 0) -> None:
    """Draw the picture behind everything else, moved sideways by `shake`."""
    screen = canvas.screen
    if shake:  # the backdrop then leaves a strip bare at one side
        canvas.add(Box(Rect(0, 0, WIDTH, HEIGHT), INK))
    is_behind_a_games_menu = layout in _FULL_SCREEN_LAYOUTS and screen.pack is not None
    backdrop = Backdrop(
        canvas.source,
        screen.backdrop,
        Rect(round(shake), 0, WIDTH, HEIGHT),
        dim=is_behind_a_games_menu or screen.jingle == "lose",
        visible_share=(canvas.bar_top + 2) / HEIGHT if layout in _BOTTOM_BAR_LAYOUTS else 1,
    )
    canvas.add(backdrop)


def _draw_scene(canvas: Canvas, layout: _Layout) -> None:
    """Draw a screen outside battle: its characters, and the words above them."""
    screen = canvas.screen
    draw_figures(canvas)
    if screen.jingle in _CONFETTI_JINGLES:
        effects.draw_confetti(canvas)
    if layout == "answers":
        draw_heading(canvas, "")
    elif screen.banner:
        draw_banner(canvas)
    elif screen.title:
        draw_logo(canvas)


def _draw_foreground(canvas: Canvas, layout: _Layout) -> None:
    """Draw what the player reads or chooses from: a page of text, the text bar, or a menu of another style."""
    if layout == "page":
        draw_text_page(canvas)
    elif layout == "panel":
        draw_text_bar(canvas)
    elif canvas.screen.menu:
        _DRAW_MENU[layout](canvas, canvas.screen.menu)


def _undo_forbidden_mirroring(canvas: Canvas) -> None:
    """Turn back the sprites that the pack lists as `unmirrored`, whichever way their characters face."""
    unmirrored = canvas.look.unmirrored
    if not unmirrored:
        return
    for position, shape in enumerate(canvas.shapes):
        if isinstance(shape, Sprite):
            name, _gear = split_art_and_gear(shape.art)
            if "all" in unmirrored or name in unmirrored:
                canvas.shapes[position] = shape._replace(flip=False)


def _add_sounds(canvas: Canvas) -> None:
    """Add the screen's own jingle and sound, and the sounds of the player's latest moves in the menu."""
    for name in (canvas.screen.jingle, canvas.screen.sound):
        if name:
            canvas.play_sound(name)
    for number, name in canvas.snapshot.sounds:
        canvas.sounds.append(Sound(key=number, name=name))
