"""From a snapshot to the whole frame."""

import math

from duelkit.support.wording import undressed
from duelkit.ui.draw import effects, menus, places
from duelkit.ui.draw.album import album
from duelkit.ui.draw.canvas import INK, WARNING, WHITE, Canvas, Ruler, ease, span
from duelkit.ui.draw.field import Field
from duelkit.ui.draw.hand import hand_menu
from duelkit.ui.draw.pen import pen
from duelkit.ui.draw.plates import draw_plates
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Backdrop, Box, Dot, Oval, Rect, Sound, Sprite
from duelkit.ui.draw.surroundings import draw_surroundings
from duelkit.ui.narration.board import health_text
from duelkit.ui.shell.screens import Snapshot

_HAPPY_JINGLES = ("win", "level")
_BESIDE_A_WIDE_MENU = 0.74  # the share that is left of the room on each side
_MENUS = {"title": menus.title_menu, "cards": menus.cards_menu, "list": menus.list_menu, "hand": hand_menu}
_MENUS |= {"answers": places.answers, "town": places.town, "map": places.atlas_menu, "album": album, "pen": pen}


def _figures(canvas: Canvas, style: str) -> None:
    figures, menu = canvas.screen.figures, canvas.screen.menu
    ground = 640 if style == "title" else canvas.bar_top - 25
    size = min(430 if style == "title" or not canvas.screen.title else 380, 1650 / (len(figures) + 1))
    if menu and style == "answers":  # they stand back, so that their faces show
        size = min(size, max(200, (ground - places.below_answers(canvas, menu)) / 0.78))
    if menu and style == "title" and menus.title_columns(canvas, menu) > 1:
        size *= _BESIDE_A_WIDE_MENU
        figures = tuple(one._replace(x=round(one.x) + (one.x - round(one.x)) * _BESIDE_A_WIDE_MENU) for one in figures)
    is_lineup = len({figure.pose for figure in figures} - {"faint"}) == 1 and figures[0].pose == "cheer"
    for figure in figures:
        x, height = figure.x * WIDTH, size * figure.size
        if figure.pose == "prize":
            y = 330 + 8 * math.sin(canvas.clock * 3)
            canvas.add(Dot(x, y, 128, canvas.look.accent))
            canvas.add(Dot(x, y, 120, canvas.look.panel))
            canvas.sprite(figure.art, x, y + 88, 300, optional=True)
            effects.shower(canvas, effects.STYLES["shine"], (x, y + 200), 400, canvas.snapshot.age % 1.2 / 1.2)
            continue
        if figure.other:  # two forms take turns, faster and faster
            age = canvas.snapshot.age * canvas.motion
            art = figure.other if int(age * min(age, 2.5) * 2) % 2 else figure.art
            canvas.sprite(art, x, ground, height, "idle0", flash=min(0.9, age))
            effects.shower(canvas, effects.STYLES["shine"], (x, ground), height, age % 1.2 / 1.2)
            continue
        hop = 16 * abs(math.sin(canvas.clock * 4.7 + figure.x * 9)) if figure.pose == "cheer" else 0
        canvas.add(Oval(Rect(x - height * 0.25, ground - height * 0.04, height * 0.5, height * 0.08), INK, 0.25))
        canvas.sprite(figure.art, x, ground - hop, height, figure.pose, flip=figure.x > 0.55 and not is_lineup)


def _party(canvas: Canvas, area: Rect) -> None:
    party = canvas.screen.party[:6]
    width = min(190, area.w // len(party))
    for column, member in enumerate(party):
        plate = Rect(area.right - (len(party) - column) * width, area.y, width - 6, area.h)
        canvas.panel(plate, 12)
        inner, color = plate.inset(10, 4), WHITE if member.hp else WARNING
        canvas.text(member.name, inner.strip(0, 22), 17, color, grows=False)
        canvas.bar(inner.strip(24, 9), member.hp / member.max_hp)
        line = inner.strip(34, 22)
        taken = canvas.text(health_text(member.hp, member.max_hp), line, 18, color, align="right", grows=False)
        canvas.text(member.pools, line._replace(w=line.w - taken - 6), 16, "#9fd0ff", grows=False)


def _heading(canvas: Canvas, text: str) -> None:
    status, party = canvas.screen.status, canvas.screen.party
    width = (
        min(220 if party else 420, round(canvas.measure(status, max(20, canvas.legible), True)) + 40) if status else 0
    )
    if status:
        pill = Rect(1240 - width, 32, width, 42)
        canvas.panel(pill, 21)
        canvas.text(status, pill.inset(14, 0), 20, canvas.look.accent, align="centre")
    room = min(190 * len(party), 620)
    if party:
        _party(canvas, Rect(1234 - width - room, 20, room, 64))
    box = Rect(40, 22, 1184 - width - room if status or party else 1200, 60)
    canvas.text(text, box, 40, align="left" if status or party else "centre", outline=INK)


def _logo(canvas: Canvas) -> None:
    screen = canvas.screen
    box = Rect(60, 52 + 5 * math.sin(canvas.clock * 1.6), 1160, 130)
    canvas.text(screen.title, box._replace(y=box.y + 8), 100, INK, align="centre", outline=INK)
    canvas.text(screen.title, box, 100, canvas.look.accent, align="centre", outline=INK)
    canvas.text(screen.subtitle, Rect(100, 196, 1080, 40), 25, align="centre", outline=INK)


def _banner(canvas: Canvas) -> None:
    drop = 0 if canvas.calm else 120 * (1 - ease(span(canvas.snapshot.age, 0, 0.4)))
    canvas.text(
        canvas.screen.banner, Rect(90, 50 - drop, 1100, 120), 92, canvas.look.accent, align="centre", outline=INK
    )


def compose(snapshot: Snapshot, measure: Ruler) -> Canvas:
    canvas = Canvas(snapshot, measure)
    screen, menu = snapshot.screen, snapshot.screen.menu
    if screen.live:
        screen.live.draw(canvas)
        return canvas
    style = "page" if screen.page else menu.style if menu else "panel"
    covered = style in ("cards", "list", "page", "album")
    field = Field(canvas, screen.board) if screen.board and not covered else None
    shake = field.shake() if field else 0
    if shake:
        canvas.add(Box(Rect(0, 0, WIDTH, HEIGHT), INK))
    shown = (canvas.bar_top + 2) / HEIGHT if style in ("panel", "hand", "answers", "town", "map", "pen") else 1
    dim = (covered and screen.pack is not None) or screen.jingle == "lose"
    canvas.add(Backdrop(canvas.source, screen.backdrop, Rect(round(shake), 0, WIDTH, HEIGHT), dim, shown=shown))
    if covered or style in ("town", "map", "pen"):
        _heading(canvas, screen.title or screen.text)
    elif field:
        field.draw()
        draw_surroundings(canvas, field.board)
        draw_plates(canvas, field)
        if style == "title":
            canvas.text(screen.title, Rect(440, 170, 400, 80), 64, canvas.look.accent, align="centre", outline=INK)
    else:
        _figures(canvas, style)
        if screen.jingle in _HAPPY_JINGLES:
            effects.confetti(canvas)
        if style == "answers":
            _heading(canvas, "")
        elif screen.banner:
            _banner(canvas)
        elif screen.title:
            _logo(canvas)
    if style == "page":
        menus.page(canvas)
    elif style == "panel":
        menus.text_bar(canvas)
    elif menu:
        _MENUS[style](canvas, menu)
    for sound in filter(None, (screen.jingle, screen.sound)):
        canvas.sound(sound)
    if still := canvas.look.unmirrored:
        canvas.shapes[:] = [
            shape._replace(flip=False)
            if isinstance(shape, Sprite) and ("all" in still or undressed(shape.art)[0] in still)
            else shape
            for shape in canvas.shapes
        ]
    canvas.sounds += [Sound(number, name) for number, name in snapshot.sounds]
    return canvas
