"""Most styles of menu, the text bar, and pages of text."""

import math

from duelkit.support.language import tr
from duelkit.ui.draw.artwork import STILL_SHARE
from duelkit.ui.draw.buttons import button, cells, control, scroll_bar, touch_grid, touch_page, visible_rows
from duelkit.ui.draw.canvas import INK, LINE_HEIGHT, SOFT, WARNING, WHITE, Canvas, mix, wrap
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Backdrop, Box, Dot, Rect, Sprite
from duelkit.ui.shell.screens import Item, Menu

_TITLE_HEIGHT = 450  # of its menu, on a touch screen


def _explanation(item: Item) -> str:
    return "\n".join(filter(None, item.detail))


def bottom_bar(canvas: Canvas) -> Rect:
    rect = Rect(0, canvas.bar_top, WIDTH, HEIGHT - canvas.bar_top)
    canvas.add(Box(rect, canvas.look.panel))
    canvas.add(Box(rect.strip(0, 3), mix(canvas.look.panel, canvas.look.accent, 0.5)))
    return rect


def _portrait(canvas: Canvas, frame: Rect) -> None:
    canvas.add(Box(frame, mix(canvas.look.panel, canvas.look.button, 0.6), 14, canvas.look.accent, 3))
    canvas.sprite(
        canvas.screen.portrait, frame.centre[0], frame.bottom - 4, (frame.h - 8) / STILL_SHARE, "idle0", optional=True
    )


def text_bar(canvas: Canvas) -> None:
    screen, snapshot, look = canvas.screen, canvas.snapshot, canvas.look
    menu = screen.menu if screen.menu and screen.menu.style == "panel" else None
    bar, indent = bottom_bar(canvas), 196 if screen.portrait else 0
    if screen.portrait:
        _portrait(canvas, Rect(22, HEIGHT - 200, 186, 186))
    if screen.speaker:
        tab = Rect(28 + indent, bar.y - 34, min(420, round(canvas.measure(screen.speaker, 22, True)) + 44), 42)
        canvas.add(Box(tab, look.accent, 12))
        canvas.text(screen.speaker, tab.inset(10, 0), 22, INK, align="centre")
    if screen.hint and not (screen.board and screen.board.place_badges(1)):
        advice = tr("Hold a button to read about it") if canvas.finger else screen.hint
        canvas.text(advice, Rect(500, bar.y - 34, 760, 30), 19, align="right", outline=INK)
    box = Rect(34 + indent, bar.y + 16, (572 if menu or screen.entry else 1180) - indent, bar.h - 26)
    item = menu.items[snapshot.cursor] if menu else None
    refusal = screen.menu.items[snapshot.cursor].refusal if screen.menu else ""
    detail = "\n".join(filter(None, (screen.detail, _explanation(item) if item else "")))
    if screen.beat and snapshot.progress < 0.5:
        detail = ""
    size = (28 if canvas.finger else 25) if menu or screen.entry else 31
    room = box.h if not (detail or refusal or screen.detail) else 72 if menu else 82
    used = canvas.paragraph(screen.text, box._replace(h=room), size, WHITE, True, letters=snapshot.letters) + 5
    if refusal:
        line = max(24, canvas.legible * 1.2)
        canvas.text(refusal, box.strip(used, line), 19, WARNING)
        used += line
    if snapshot.letters >= len(screen.text):
        canvas.paragraph(
            detail, box.strip(used, box.h - used), 19 if menu else 23, SOFT if menu else "#ffcf9e", not menu
        )
    if menu:
        _panel_menu(canvas, menu, bar)
    elif screen.entry:
        _entry(canvas, bar)
    elif not (screen.brief or screen.menu) and snapshot.letters >= len(screen.text):
        canvas.arrow(WIDTH - 40, HEIGHT - 22 + 4 * math.sin(canvas.clock * 5), 15, look.accent, down=True)


def _panel_menu(canvas: Canvas, menu: Menu, bar: Rect) -> None:
    if canvas.finger:
        tall = canvas.finger * (1 if len(menu.items) <= 2 else 2)
        touch_grid(canvas, menu, Rect(612, bar.centre[1] - tall / 2 + 1, 660, tall), 2 if len(menu.items) <= 4 else 3)
        return
    area = Rect(628, bar.y + 14, 632, bar.h - 24)
    rows = visible_rows(canvas, menu.rows, 3, area.right + 6, area)
    across = len(menu.rows[0]) if len(menu.items) > 1 else 2
    width, height = (area.w - 10 * (across - 1)) // across, min(62, (area.h + 7) // len(rows) - 7)
    top = area.y + (area.h - len(rows) * (height + 7) + 7) // 2
    for row, members in enumerate(rows):
        for column, index in enumerate(members):
            button(
                canvas,
                menu.items[index],
                index,
                Rect(area.x + column * (width + 10), top + row * (height + 7), width, height),
            )


def _entry(canvas: Canvas, bar: Rect) -> None:
    if canvas.snapshot.device.browser:
        canvas.text_field = Rect(640, bar.centre[1] - max(64, canvas.finger) / 2, 610, max(64, canvas.finger))
        return
    field, typed = Rect(660, bar.y + 34, 580, 64), canvas.snapshot.typed
    canvas.add(Box(field, INK, 12, canvas.look.accent, 3))
    width = canvas.text(typed, field.inset(18, 0), 30)
    if canvas.clock % 1 < 0.6:
        canvas.add(Box(Rect(field.x + 20 + width, field.y + 16, 3, 32), canvas.look.accent))
    canvas.text(tr("Type, then press Enter"), field.strip(70, 28), 18, SOFT, bold=False, align="centre")


def title_columns(canvas: Canvas, menu: Menu) -> int:
    return 2 if canvas.finger and len(menu.items) > _TITLE_HEIGHT // canvas.finger else 1


def title_menu(canvas: Canvas, menu: Menu) -> None:
    if canvas.finger:
        room, count, across = _TITLE_HEIGHT // canvas.finger, len(menu.items), title_columns(canvas, menu)
        height = canvas.finger * min(room, math.ceil(count / across))
        area = Rect(WIDTH / 2 - (170 if across == 1 else 280), 478 - height / 2, 340 if across == 1 else 560, height)
        canvas.add(Box(area.inset(-9, -8), canvas.look.panel, 20, alpha=0.85))
        touch_grid(canvas, menu, area, across, centred=True)
        return
    area = Rect(480, 272, 320, 420)
    rows = visible_rows(canvas, menu.rows, 9, area.right + 22, area)
    pitch = min(58, 428 // len(rows))
    top = area.y + max(0, (360 - pitch * len(rows)) // 2) - (12 if pitch < 58 else 0)
    canvas.add(Box(Rect(area.x - 16, top - 16, area.w + 32, pitch * len(rows) + 24), canvas.look.panel, 20, alpha=0.85))
    for row, (index, *_) in enumerate(rows):
        button(
            canvas,
            menu.items[index],
            index,
            Rect(area.x, top + pitch * row, area.w, pitch - pitch // 6 - 1),
            centred=True,
        )


def _facts(canvas: Canvas, facts: tuple[tuple[str, str], ...], box: Rect, size: int, across: int = 1) -> None:
    size = max(size, min(canvas.legible, 24))
    height, width = size * (1.25 if canvas.finger else 1.5), (box.w - 26 * (across - 1)) / across
    for index, (label, value) in enumerate(facts[: int(box.h // height) * across]):
        cell = Rect(box.x + index % across * (width + 26), box.y + index // across * height, width, height)
        if across > 1:  # or a value would be nearer to the next label than to its own
            needed = canvas.measure(label, size, False) + canvas.measure(value, size, True) + 14
            cell = cell._replace(w=min(width, needed))
        room = min(cell.w, width * 0.55)
        taken = canvas.text(value, cell._replace(x=cell.right - room, w=room), size, canvas.look.accent, align="right")
        canvas.text(label, cell._replace(w=cell.w - taken - 6), size, SOFT, bold=False)


def _card(canvas: Canvas, item: Item, index: int, rect: Rect, roomy: bool) -> None:
    chosen, look = index == canvas.snapshot.cursor, canvas.look
    canvas.targets.append((rect, index))
    rect = rect._replace(y=rect.y - 6) if chosen else rect
    color = mix(look.panel, WHITE, 0.14 if chosen else 0.05)
    canvas.add(Box(rect, color, 18, look.accent if chosen else mix(color, WHITE, 0.2), 4 if chosen else 2))
    source = item.theme.source if item.theme else canvas.source
    window = rect.inset(9).strip(0, (160 if canvas.finger else 206) if roomy else 122)
    if item.backdrop:
        canvas.add(Backdrop(source, item.backdrop, window, radius=11))
    else:
        canvas.add(Box(window, mix(item.badges[0].color if item.badges else look.button, look.panel, 0.42), 11))
    pose = "faint" if item.gauge == 0 else canvas.posed("idle") if chosen else "idle0"
    size = round(min(window.h * 1.16, window.w * 1.1))
    canvas.add(
        Sprite(source, item.art, window.centre[0], window.bottom - 12, size, pose, alpha=0.45 if item.refusal else 1)
    )
    if item.note:
        canvas.text(item.note, window.inset(6, 3).strip(0, 30), 18, align="right", outline=INK)
    if chosen:
        canvas.arrow(rect.centre[0], rect.y + 8, 17, look.accent, down=True)
    body = Rect(rect.x + 14, window.bottom + 4, rect.w - 28, rect.bottom - window.bottom - 14)
    pill = 30 if canvas.finger else 22
    used: float = 36 if roomy else 30
    canvas.text(item.label, body.strip(0, used), 24 if roomy else 21, align="centre")
    if item.gauge is not None:
        canvas.bar(body.strip(used, 12), item.gauge)
        used += 19
    used += canvas.badges(item.badges, body.strip(used, 2 * pill + 3 if roomy else pill), pill, centred=True) + 4
    if roomy:
        canvas.paragraph(_explanation(item), body.strip(used, body.h - used), 19, align="centre")


def _cards_for_touch(canvas: Canvas, menu: Menu) -> Rect:
    """One row of cards, and the buttons at the bottom. Gives the place left for the foot."""
    shown, buttons = range(menu.cards), range(menu.cards, len(menu.items))
    turning = touch_page(canvas, menu.cards, 4) if menu.cards > 5 else None
    count = len(buttons) + (1 if turning else 0)
    bottom = HEIGHT - 4 - (canvas.finger if count else 10)
    has_foot = (canvas.screen.title and canvas.screen.text) or any(
        item.facts or item.refusal or item.aside for item in menu.items
    )
    foot = Rect(40, bottom - 100, 1200, 96 if has_foot else 0)
    span = min(1240, 270 * count)
    places = list(cells(Rect((WIDTH - span) // 2, bottom, span, canvas.finger), count, canvas.finger)) if count else []
    if turning:
        shown = turning[0]
        control(canvas, turning[1], turning[2], places.pop(0))
    width = min(300, 1240 // max(1, len(shown)))
    for column, index in enumerate(shown):
        rect = Rect(
            (WIDTH - len(shown) * width) // 2 + column * width + 7,
            98,
            width - 14,
            (foot.y if has_foot else bottom) - 108,
        )
        _card(canvas, menu.items[index], index, rect, roomy=True)
    for index, place in zip(buttons, places, strict=True):
        button(canvas, menu.items[index], index, place, centred=True)
    return foot


def cards_menu(canvas: Canvas, menu: Menu) -> None:
    if not canvas.finger:
        _foot(canvas, menu, Rect(40, 610, 1200, 94), roomy=_cards_in_rows(canvas, menu))
    elif (foot := _cards_for_touch(canvas, menu)).h:
        _foot(canvas, menu, foot, roomy=True)


def _cards_in_rows(canvas: Canvas, menu: Menu) -> bool:
    """Gives whether each card had room for its own words."""
    area = Rect(40, 104, 1200, 424)
    card_rows = [row for row in menu.rows if row.start < menu.cards]
    rows = visible_rows(canvas, card_rows, 2, area.right + 14, area)
    across, roomy = len(card_rows[0]) if card_rows else 1, len(card_rows) == 1
    width, height = min(290, (area.w - 18 * (across - 1)) // across), area.h if roomy else area.h // 2 - 8
    for row, members in enumerate(rows):
        left = (WIDTH - across * (width + 18) + 18) // 2
        for column, index in enumerate(members):
            _card(
                canvas,
                menu.items[index],
                index,
                Rect(left + column * (width + 18), area.y + row * (height + 16), width, height),
                roomy,
            )
    buttons = range(menu.cards, len(menu.items))
    for column, index in enumerate(buttons):
        rect = Rect((WIDTH - len(buttons) * 232 + 12) // 2 + column * 232, 546, 220, 46)
        button(canvas, menu.items[index], index, rect, centred=True)
    return roomy


def _foot(canvas: Canvas, menu: Menu, foot: Rect, roomy: bool) -> None:
    item = menu.items[cursor := canvas.snapshot.cursor]
    prompt = canvas.screen.text if canvas.screen.title else ""
    words = "\n".join(
        filter(None, (item.refusal, prompt, "" if roomy and cursor < menu.cards else _explanation(item), item.aside))
    )
    if words or item.facts:
        canvas.panel(foot)
        inner = foot.inset(22, 12)
        speaker = f"{canvas.screen.speaker}: " if canvas.screen.speaker and prompt else ""
        canvas.paragraph(
            speaker + words, inner._replace(w=600 if item.facts else inner.w), 22, WARNING if item.refusal else WHITE
        )
        columns = inner._replace(x=inner.right - 540, w=540) if words else inner.inset(120 if canvas.finger else 240, 0)
        _facts(canvas, item.facts, columns.inset(0, 4), 18, min(3, max(2, len(item.facts))))


def needs_a_look(menu: Menu, item: Item) -> bool:
    """Whether a first touch only shows the item: in a list or on a map, what it is is told beside it."""
    if menu.style == "album":
        return bool(item.art)
    return item.stop is not None or (menu.style == "list" and item.value is not None and not item.adjustable)


def list_menu(canvas: Canvas, menu: Menu) -> None:
    area, side = Rect(60, 112, 620, 572), Rect(716, 112, 504, 572)
    if canvas.finger:
        side = Rect(660, 100, 596, 604)
        touch_grid(canvas, menu, Rect(20, 94, 626, 622), across=1)
    else:
        for row, members in enumerate(visible_rows(canvas, menu.rows, 10, area.right + 12, area)):
            button(canvas, menu.items[members.start], members.start, Rect(area.x, area.y + 58 * row, area.w, 50))
    side = (
        side
        if canvas.finger or any(entry.art for entry in menu.items)
        else side._replace(h=max(282, min(side.h, 58 * len(menu.items) - 8)))
    )
    item, inner = menu.items[canvas.snapshot.cursor], side.inset(28, 20)
    canvas.panel(side, 20)
    used = 0.0
    if canvas.finger and needs_a_look(menu, item) and not item.refusal:
        canvas.text(tr("Tap it again to choose"), inner.strip(inner.h - 28, 32), 22, canvas.look.accent, align="centre")
        inner = inner._replace(h=inner.h - 32)
    if item.art:
        canvas.add(Dot(inner.centre[0], inner.y + 88, 86, mix(canvas.look.panel, canvas.look.button, 0.6)))
        canvas.sprite(item.art, inner.centre[0], inner.y + 152, 200, optional=True)
        used = 186
    canvas.text(item.label, inner.strip(used, 44), 30, canvas.look.accent)
    used += 50
    used += canvas.paragraph(_explanation(item), inner.strip(used, 112 if item.facts else 190), 21, WHITE) + 8
    facts = item.facts[:4]
    _facts(canvas, facts, inner.strip(used, 4 * 32), 21)
    used += 32 * len(facts) + 4
    used += canvas.paragraph(item.refusal, inner.strip(used, min(54, inner.h - used)), 20, WARNING, True)
    canvas.paragraph(canvas.screen.text, inner.strip(used + 20, inner.h - used - 20), 20)


def page(canvas: Canvas) -> None:
    screen, scrolled, size = canvas.screen, canvas.snapshot.cursor, max(22, canvas.legible)
    sheet = Rect(90, 104, 1100, 560)
    canvas.panel(sheet, 20)
    inner, height = sheet.inset(34, 22), size * LINE_HEIGHT * 1.15
    room = int(inner.h // height)
    end = len(screen.page) - scrolled
    entries = screen.page[max(0, end - room) : end] if screen.from_end else screen.page[scrolled : scrolled + room]
    lines = [
        (line, entry[0] == " ")
        for entry in entries
        if entry
        for line in wrap(canvas.measure, entry, size, False, inner.w)
    ]
    for row, (line, is_aside) in enumerate(lines[-room:] if screen.from_end else lines[:room]):
        canvas.text(
            line, inner.strip(row * height, height), 18 if is_aside else size, "#ffcf9e" if is_aside else WHITE, False
        )
    if len(lines) > room or len(entries) < len(screen.page):
        first = max(0, end - room) if screen.from_end else scrolled
        scroll_bar(
            canvas,
            Rect(sheet.right - 18, inner.y, 6, inner.h),
            first / len(screen.page),
            min(1, room / len(screen.page)),
        )
    advice = tr("Swipe to scroll · Tap to close") if canvas.finger else tr("Up and Down scroll · Enter closes")
    canvas.text(advice, Rect(90, 672, 1100, 32), 19, SOFT, align="centre", outline=INK)
