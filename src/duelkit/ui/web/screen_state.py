"""Describes a screen without its picture: as controls for the page to build, and as words for a screen reader."""

from duelkit.ui.draw.canvas import Canvas
from duelkit.ui.draw.menus.common import needs_two_taps
from duelkit.ui.draw.shapes import Rect
from duelkit.ui.narration.screen_reader import board_in_words, join_sentences, party_in_words
from duelkit.ui.shell.commands import Key
from duelkit.ui.shell.map_text import map_in_words
from duelkit.ui.shell.screens import Screen, Snapshot
from duelkit.ui.shell.tunes import volume_to_gain
from duelkit.ui.web.messages import Area, MenuItem, ScreenKind, ScreenState, TextInput


def describe_screen(snapshot: Snapshot, canvas: Canvas) -> ScreenState:
    """Describe a snapshot for the page. `canvas` is its drawn frame, which says where each control is."""
    screen = snapshot.screen
    settings = snapshot.settings
    return {
        "screenNumber": snapshot.screen_number,
        "kind": _kind_of(screen),
        "prompt": screen.text or screen.title,
        "items": _menu_items(canvas),
        "cursor": snapshot.cursor,
        "extraButtons": [{"label": label, "area": _area(rect)} for rect, label, _command in canvas.controls],
        "textInput": _text_input(canvas),
        "sceneDescription": _scene_in_words(screen),
        "offersHint": Key.HINT in screen.answer_keys and settings.hints,
        "game": screen.pack.id if screen.pack else None,
        "seed": None if screen.seed is None else str(screen.seed),  # it may be too large for a JavaScript number
        "tune": screen.tune,
        "volumes": {"music": volume_to_gain(settings.music_volume), "effects": volume_to_gain(settings.effects_volume)},
    }


def announcements_for(screen: Screen, previous: Screen) -> list[str]:
    """Return the lines for a screen reader to say as a screen appears. Headings that have not changed are left out."""
    headings = zip(_headings(screen), _headings(previous), strict=True)
    lines = [heading for heading, previous_heading in headings if heading != previous_heading]
    if not screen.job_step:  # such a screen only says that the computer is thinking
        lines.append(f"{screen.speaker}: {screen.text}" if screen.speaker else screen.text)
        lines.append(screen.detail)
    if screen.page != previous.page:
        lines.extend(screen.page)
    return [line for line in lines if line]


def _headings(screen: Screen) -> list[str]:
    return [screen.title, screen.subtitle, screen.banner, screen.status, party_in_words(screen.party)]


def _kind_of(screen: Screen) -> ScreenKind:
    """Return the kind of a screen, from which the page knows what input to expect."""
    if screen.live:
        return "live"
    if screen.page:
        return "page"
    if screen.menu or screen.entry:
        return "asking"
    return "message"


def _area(rect: Rect) -> Area:
    return {"x": rect.x, "y": rect.y, "width": rect.w, "height": rect.h}


def _menu_items(canvas: Canvas) -> list[MenuItem]:
    """Describe every item of the menu. One that is on another page of it has no area."""
    menu = canvas.screen.menu
    if menu is None:
        return []
    areas = {target.item_index: _area(target.rect) for target in canvas.targets}
    items: list[MenuItem] = []
    for index, item in enumerate(menu.items):
        badge_texts = [badge.text for badge in item.badges]
        items.append(
            {
                "label": item.label,
                "description": join_sentences([item.note, *badge_texts, item.explanation]),
                "isRefused": bool(item.refusal),
                "area": areas.get(index),
                "needsTwoTaps": needs_two_taps(menu, item),
            }
        )
    return items


def _text_input(canvas: Canvas) -> TextInput | None:
    """Describe the screen's text field, if it has one."""
    entry = canvas.screen.entry
    if entry is None:
        return None
    return {"area": _area(canvas.text_field) if canvas.text_field else None, "maxLength": entry.max_length}


def _scene_in_words(screen: Screen) -> list[str]:
    """Describe the battle that a menu asks about, or the map, for a player who cannot see it."""
    if screen.board and screen.menu:
        return board_in_words(screen.board)
    if screen.map_view:
        return map_in_words(screen.map_view)
    return []
