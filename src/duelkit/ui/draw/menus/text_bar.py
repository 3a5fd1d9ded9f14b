"""The text bar at the bottom of the screen: a message, and beside it a `panel` menu or a field to type in."""

from duelkit.support.language import tr
from duelkit.ui.draw.artwork import STILL_SHARE
from duelkit.ui.draw.buttons import draw_button, draw_touch_grid, scroll_to_cursor
from duelkit.ui.draw.canvas import DETAIL, INK, MUTED, WARNING, WHITE, Canvas, mix_colors
from duelkit.ui.draw.menus.common import join_lines
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Box, Rect
from duelkit.ui.draw.widgets import draw_arrow, draw_bottom_bar
from duelkit.ui.shell.screens import Menu, Screen

_PORTRAIT = Rect(22, HEIGHT - 200, 186, 186)
_INDENT_BESIDE_PORTRAIT = 196
_COLUMN_GAP = 10
_ROW_GAP = 7


def draw_text_bar(canvas: Canvas) -> None:
    """Draw the bar with the screen's message, its speaker, and whatever the player answers with."""
    screen = canvas.screen
    panel_menu = _panel_menu_of(screen)
    bar = draw_bottom_bar(canvas)
    indent = 0
    if screen.portrait:
        _draw_portrait(canvas)
        indent = _INDENT_BESIDE_PORTRAIT
    if screen.speaker:
        _draw_speaker_tab(canvas, x=28 + indent, y=bar.y - 34)
    _draw_hint(canvas, bar)

    width = 572 if panel_menu or screen.entry else 1180
    _draw_message(canvas, Rect(34 + indent, bar.y + 16, width - indent, bar.h - 26))

    waits_for_enter = not (screen.auto_advances or screen.menu)
    if panel_menu and canvas.is_touch:
        _draw_touch_menu(canvas, panel_menu, bar)
    elif panel_menu:
        _draw_keyboard_menu(canvas, panel_menu, bar)
    elif screen.entry:
        _draw_text_field(canvas, bar)
    elif waits_for_enter and _has_text_scrolled_in(canvas):
        y = HEIGHT - 22 + canvas.oscillate(amplitude=4, speed=5)
        draw_arrow(canvas, WIDTH - 40, y, 15, canvas.look.accent, down=True)


def _panel_menu_of(screen: Screen) -> Menu | None:
    """Return the screen's menu if it belongs inside the bar. A scene's answers, for one, are drawn above it."""
    if screen.menu and screen.menu.style == "panel":
        return screen.menu
    return None


def _has_text_scrolled_in(canvas: Canvas) -> bool:
    return canvas.snapshot.letters_shown >= len(canvas.screen.text)


def _draw_portrait(canvas: Canvas) -> None:
    """Draw the speaker's face in a frame at the left of the bar."""
    look = canvas.look
    canvas.add(Box(_PORTRAIT, mix_colors(look.panel, look.button, 0.6), radius=14, edge=look.accent, edge_width=3))
    size = (_PORTRAIT.h - 8) / STILL_SHARE  # so that the picture itself, and not its sprite's square, fills the frame
    canvas.draw_icon(canvas.screen.portrait, _PORTRAIT.centre_x, _PORTRAIT.bottom - 4, size)


def _draw_speaker_tab(canvas: Canvas, x: float, y: float) -> None:
    """Draw the speaker's name on a tab, whose top left corner is at `x`, `y`."""
    speaker = canvas.screen.speaker
    width = min(420, round(canvas.text_width(speaker, 22)) + 44)
    tab = Rect(x, y, width, 42)
    canvas.add(Box(tab, canvas.look.accent, radius=12))
    canvas.draw_text(speaker, tab.inset(10, 0), 22, INK, align="centre")


def _draw_hint(canvas: Canvas, bar: Rect) -> None:
    """Draw the screen's hint above the right of the bar, unless the badges of the second side are in that spot."""
    screen = canvas.screen
    if not screen.hint:
        return
    if screen.board and screen.board.condition_badges(1):
        return
    hint = tr("Hold a button to read about it") if canvas.is_touch else screen.hint
    canvas.draw_text(hint, Rect(500, bar.y - 34, 760, 30), 19, align="right", outline=INK)


def _detail_text(canvas: Canvas) -> str:
    """Return the smaller text that goes under the message: the screen's detail, and the selected item's."""
    screen = canvas.screen
    if screen.beat and canvas.snapshot.progress < 0.5:  # it would give the result away before the blow lands
        return ""
    panel_menu = _panel_menu_of(screen)
    item_detail = panel_menu.items[canvas.cursor].detail if panel_menu else ()
    return join_lines([screen.detail, *item_detail])


def _draw_message(canvas: Canvas, box: Rect) -> None:
    """Write the screen's text as it scrolls in, then why the selected item is refused, and then the details."""
    screen = canvas.screen
    has_panel_menu = _panel_menu_of(screen) is not None
    refusal = screen.menu.items[canvas.cursor].refusal if screen.menu else ""
    detail = _detail_text(canvas)

    size = 31
    if has_panel_menu or screen.entry:
        size = 28 if canvas.is_touch else 25
    # Room is kept for the screen's detail even while that is held back, so that the text does not change size.
    text_box = box
    if detail or refusal or screen.detail:
        text_box = box._replace(h=72 if has_panel_menu else 82)
    letters = canvas.snapshot.letters_shown
    top = canvas.draw_paragraph(screen.text, text_box, size, WHITE, bold=True, visible_letters=letters) + 5

    if refusal:
        line_height = max(24, canvas.legible_size * 1.2)
        canvas.draw_text(refusal, box.strip(top, line_height), 19, WARNING)
        top += line_height
    if not _has_text_scrolled_in(canvas):
        return
    if has_panel_menu:
        canvas.draw_paragraph(detail, box.below(top), 19, MUTED)
    else:
        canvas.draw_paragraph(detail, box.below(top), 23, DETAIL, bold=True)


def _draw_touch_menu(canvas: Canvas, menu: Menu, bar: Rect) -> None:
    """Draw a menu in the right half of the bar, as one or two rows of buttons for a finger."""
    rows = 1 if len(menu.items) <= 2 else 2
    columns = 2 if len(menu.items) <= 4 else 3
    height = canvas.min_control_size * rows
    draw_touch_grid(canvas, menu, Rect(612, bar.centre_y - height / 2 + 1, 660, height), columns=columns)


def _draw_keyboard_menu(canvas: Canvas, menu: Menu, bar: Rect) -> None:
    """Draw a menu in the right half of the bar, in the rows that the arrow keys move through."""
    area = Rect(628, bar.y + 14, 632, bar.h - 24)
    rows = scroll_to_cursor(canvas, menu.rows, area, max_rows=3, bar_gap=6)
    columns = len(menu.rows[0]) if len(menu.items) > 1 else 2
    width = (area.w - _COLUMN_GAP * (columns - 1)) // columns
    height = min(62, (area.h + _ROW_GAP) // len(rows) - _ROW_GAP)
    total_height = len(rows) * (height + _ROW_GAP) - _ROW_GAP
    top = area.y + (area.h - total_height) // 2
    for row, indexes in enumerate(rows):
        for column, index in enumerate(indexes):
            rect = Rect(area.x + column * (width + _COLUMN_GAP), top + row * (height + _ROW_GAP), width, height)
            draw_button(canvas, menu, index, rect)


def _draw_text_field(canvas: Canvas, bar: Rect) -> None:
    """Draw what has been typed, with a blinking caret. A browser is only told where to put an input of its own."""
    if canvas.snapshot.device.is_browser:
        height = max(64, canvas.min_control_size)
        canvas.text_field = Rect(640, bar.centre_y - height / 2, 610, height)
        return
    field = Rect(660, bar.y + 34, 580, 64)
    canvas.add(Box(field, INK, radius=12, edge=canvas.look.accent, edge_width=3))
    typed_width = canvas.draw_text(canvas.snapshot.typed, field.inset(18, 0), 30)
    is_caret_visible = canvas.clock % 1 < 0.6
    if is_caret_visible:
        canvas.add(Box(Rect(field.x + 20 + typed_width, field.y + 16, 3, 32), canvas.look.accent))
    canvas.draw_text(tr("Type, then press Enter"), field.strip(70, 28), 18, MUTED, bold=False, align="centre")
