"""The name plates above a battlefield, each with a fighter's health, badges and next move, and the round counter."""

from typing import NamedTuple

from duelkit.engine.base import events
from duelkit.engine.mechanics.state import BENCH
from duelkit.packs.assets.pictures import find_picture
from duelkit.support.language import tr
from duelkit.ui.draw.battle.animation import BattleFrame
from duelkit.ui.draw.canvas import (
    GREEN,
    INK,
    MUTED,
    RED,
    WARNING,
    WHITE,
    Canvas,
    ease_out,
    interpolate,
    mix_colors,
    progress_between,
)
from duelkit.ui.draw.shapes import Box, Dot, Polygon, Rect
from duelkit.ui.draw.widgets import draw_badges, draw_health_bar
from duelkit.ui.narration.badges import charted_fields
from duelkit.ui.narration.board import Board, health_text

_SIDE_WIDTH = 560
_PLATE_GAP = 8
_MAX_PLATE_ROWS = 3
_MAX_TEAM_DOTS = 8
_TEAM_DOT_SPACING = 18
_MAX_COUNTER_LINES = 4
_INTENT_COLOR = "#4a1420"


class _PlateStyle(NamedTuple):
    """The measurements of a name plate. From the top, it has a name line, a health bar and a health line."""

    padding: int  # at the left and right
    name_height: int
    name_size: int
    bar_height: int
    health_line_top: int  # from the bottom of the name line
    line_height: int  # of the health line, and of a badge
    health_size: int


# A fighter who is alone on its side of the field has a large plate.
_LARGE_PLATE = _PlateStyle(
    padding=16, name_height=34, name_size=27, bar_height=18, health_line_top=23, line_height=24, health_size=19
)
_SMALL_PLATE = _PlateStyle(
    padding=11, name_height=26, name_size=20, bar_height=12, health_line_top=16, line_height=20, health_size=16
)


class _ShownHealth(NamedTuple):
    """A fighter's health as its bar shows it, part of the way through a change."""

    hp: float
    trail: float  # where the pale stretch of lost health ends; it follows `hp` after a delay


def draw_plates(canvas: Canvas, frame: BattleFrame) -> list[Rect]:
    """Draw every plate and the round counter, and return the areas that the plates cover."""
    healths = [_shown_health(frame, index) for index in range(len(frame.board.fighters))]

    def draw() -> list[Rect]:
        covered = _draw_side(canvas, frame.board, 0, healths) + _draw_side(canvas, frame.board, 1, healths)
        _draw_round_counter(canvas, frame.board)
        return covered

    # Plates are much of the work of a frame, and they change only with the board or while a bar is moving.
    return canvas.draw_cached(draw, id(frame.board), healths)


def _shown_health(frame: BattleFrame, index: int) -> _ShownHealth:
    """Return the health to show for a fighter, as its bar drains or fills after the beat's impact."""
    hp = frame.board.fighters[index].hp
    has_just_joined = any(isinstance(event, events.Joined) and event.target == index for event in frame.events)
    if frame.beat is None or not frame.is_past_impact or has_just_joined:
        return _ShownHealth(hp, trail=hp)
    hp_before = frame.beat.before.fighters[index].hp
    return _ShownHealth(
        hp=interpolate(hp_before, hp, ease_out(progress_between(frame.since_impact, 0, 0.6))),
        trail=interpolate(hp_before, hp, progress_between(frame.since_impact, 0.55, 1)),
    )


def _draw_round_counter(canvas: Canvas, board: Board) -> None:
    """Write the round's number between the two sides' plates, and under it the first side's pools."""
    lines = [board.round_text().upper(), *board.pool_texts(0)]
    for row, line in enumerate(lines[:_MAX_COUNTER_LINES]):
        box = Rect(582, 22 + 30 * row, 116, 30)
        if row == 0:
            canvas.draw_text(line, box, 22, WHITE, align="centre", outline=INK)
        else:
            canvas.draw_text(line, box, 20, canvas.look.accent, align="centre", outline=INK)


def _draw_side(canvas: Canvas, board: Board, side: int, healths: list[_ShownHealth]) -> list[Rect]:
    """Draw one large plate or a grid of small ones for a side's fighters, and return the areas that they cover."""
    on_field = board.on_field(side)
    extra_height = 12 if canvas.is_touch else 0
    if len(on_field) == 1:
        index = on_field[0]
        plate = Rect(870 if side else 26, 20, 384, 98 + extra_height)
        return [_draw_plate(canvas, board, index, healths[index], plate, is_large=True)]

    columns = max(1, len(on_field)) if len(on_field) <= 4 else 3
    width = (_SIDE_WIDTH - _PLATE_GAP * (columns - 1)) // columns
    left = 700 if side else 20
    covered = []
    for position, index in enumerate(on_field[: _MAX_PLATE_ROWS * columns]):
        row, column = divmod(position, columns)
        top = 16 + row * (108 + 2 * extra_height)
        plate = Rect(left + column * (width + _PLATE_GAP), top, width, 76 + extra_height)
        covered.append(_draw_plate(canvas, board, index, healths[index], plate, is_large=False))
    return covered


def _extra_line_height(canvas: Canvas) -> int:
    """Return how much taller a line of a plate is on a touch screen, where the text is larger."""
    return 8 if canvas.is_touch else 0


def _draw_plate(canvas: Canvas, board: Board, index: int, health: _ShownHealth, plate: Rect, *, is_large: bool) -> Rect:
    """Draw a fighter's plate, with its badges and its next move below. Return the whole area that they cover."""
    fighter = board.fighters[index]
    style = _LARGE_PLATE if is_large else _SMALL_PLATE
    name_height = style.name_height + _extra_line_height(canvas) // 2
    line_height = style.line_height + _extra_line_height(canvas)
    inner = plate.inset(style.padding, 7)

    canvas.draw_panel(plate, radius=14)
    if canvas.screen.actor == index and not is_large:
        canvas.add(Box(plate, canvas.look.panel, radius=14, edge=canvas.look.accent, edge_width=3))
    _draw_name_line(canvas, board, index, inner.strip(0, name_height), style.name_size, is_down=health.hp <= 0)

    bar = inner.strip(name_height + 2, style.bar_height)
    draw_health_bar(canvas, bar, health.hp / fighter.max_hp, trail=health.trail / fighter.max_hp)
    health_line = inner.strip(name_height + style.health_line_top, line_height)
    numbers = health_text(health.hp, fighter.max_hp).replace("/", " / ")
    canvas.draw_text(numbers, health_line, style.health_size, MUTED, align="right")
    if is_large:
        _draw_team_dots(canvas, board, fighter.side, health_line)
    elif index == board.on_field(fighter.side)[-1]:
        _draw_bench_count(canvas, board, fighter.side, health_line)
    _draw_emblem(canvas, board, index, plate)

    below = Rect(plate.x, plate.bottom + 5, plate.w, 75)
    height_below = draw_badges(canvas, board.badges(index), below, line_height) if health.hp > 0 else 0
    height_below += _draw_intent(canvas, board, index, below.below(height_below), is_large=is_large)
    return plate._replace(h=plate.h + 5 + height_below)


def _draw_name_line(canvas: Canvas, board: Board, index: int, line: Rect, size: int, *, is_down: bool) -> None:
    """Write a fighter's name, greyed if it is down, and its level if the game shows levels."""
    level_width = 0.0
    if canvas.look.show_levels:
        level = tr("Lv {level}", level=board.fighters[index].level)
        level_width = canvas.draw_text(level, line, 19, MUTED, align="right") + 10
    color = mix_colors(MUTED, canvas.look.panel, 0.4) if is_down else WHITE
    canvas.draw_text(board.name(index), line._replace(w=line.w - level_width), size, color)


def _draw_team_dots(canvas: Canvas, board: Board, side: int, line: Rect) -> None:
    """Draw a dot for each member of a team of several: filled if it can still fight, and hollow if not."""
    team = board.team(side)[:_MAX_TEAM_DOTS]
    if len(team) <= 1:
        return
    for position in reversed(range(len(team))):
        x = line.x + 7 + _TEAM_DOT_SPACING * position
        if team[position].hp > 0:
            canvas.add(Dot(x, line.centre_y, 6.5, canvas.look.accent))
        else:
            canvas.add(Dot(x, line.centre_y, 6.5, MUTED, ring_width=2))


def _draw_bench_count(canvas: Canvas, board: Board, side: int, line: Rect) -> None:
    """Write how many of a side's fighters are waiting to come on, if any are."""
    bench = [fighter for fighter in board.fighters if fighter.side == side and fighter.zone == BENCH]
    waiting = sum(1 for fighter in bench if fighter.hp > 0)
    if waiting:
        canvas.draw_text(f"+{waiting}", line, 14, MUTED)


def _matchup_factor(canvas: Canvas, board: Board, index: int, sign: str) -> float:
    """Return the chart's factor for the fighter who is choosing against a foe with this sign; 1 if there is none."""
    screen = canvas.screen
    if screen.actor is None or not screen.menu:
        return 1
    chooser = board.fighters[screen.actor]
    chooser_signs = charted_fields(board.pack, chooser.unit)
    if not chooser_signs or chooser.side == board.fighters[index].side:
        return 1
    return board.pack.rules.book.chart[chooser_signs[0]].get(sign, 1)


def _draw_emblem(canvas: Canvas, board: Board, index: int, plate: Rect) -> None:
    """Draw a fighter's sign in the matchup chart, if the pack has a picture of it.

    On a foe, a triangle beside it points up if the fighter who is choosing has the advantage, and down if the foe has.
    """
    fighter = board.fighters[index]
    signs = charted_fields(board.pack, fighter.unit)
    if not signs or fighter.hp <= 0 or not find_picture(canvas.source, signs[0]):
        return
    canvas.draw_icon(signs[0], plate.x + 30, plate.bottom + 4, 72)

    factor = _matchup_factor(canvas, board, index, signs[0])
    if factor == 1:
        return
    x = plate.x + 67
    y = plate.bottom - 16
    tip_offset = -11 if factor > 1 else 11
    corners = ((x, y + tip_offset), (x - 12, y - tip_offset), (x + 12, y - tip_offset))
    canvas.add(Polygon(corners, GREEN if factor > 1 else RED))


def _draw_intent(canvas: Canvas, board: Board, index: int, area: Rect, *, is_large: bool) -> float:
    """Draw the move that a fighter has announced, if any, at the top of `area`. Return the height that it takes."""
    move, second_line = board.intent_parts(index)
    if not move:
        return 0
    extra_height = _extra_line_height(canvas)
    first_line = tr("Next: {move}", move=move)
    box = area.strip(0, 44 + 2 * extra_height)
    if is_large:  # no wider than its words, and away from the middle, where a tall fighter's head is
        text_width = max(canvas.text_width(text, 20 + extra_height) for text in (first_line, second_line))
        width = min(box.w, 20 + text_width)
        is_on_the_right = board.fighters[index].side == 1
        box = box._replace(x=box.right - width if is_on_the_right else box.x, w=width)

    canvas.add(Box(box, _INTENT_COLOR, radius=10, edge=WARNING, edge_width=1))
    inner = box.inset(8, 2)
    first_line_box = inner.strip(0, 23 + extra_height) if second_line else inner
    canvas.draw_text(first_line, first_line_box, 20 if is_large else 17)
    canvas.draw_text(second_line, inner.strip(22 + extra_height, 18 + extra_height), 15, WARNING)
    return box.h
