"""Name plates, and the rest of what is written over a battlefield."""

from duelkit.engine.base import events
from duelkit.engine.mechanics.state import BENCH
from duelkit.packs.assets.pictures import picture_file
from duelkit.support.language import tr
from duelkit.ui.draw.canvas import INK, SOFT, WARNING, WHITE, Canvas, ease, mix, span
from duelkit.ui.draw.field import Field
from duelkit.ui.draw.shapes import Box, Dot, Polygon, Rect
from duelkit.ui.narration.board import Board, health_text, signs_of

MARGIN, SPAN, RIGHT_SIDE = 20, 560, 700
_ACROSS = 3
_MORE_FOR_TOUCH = 8  # on the height of each line


def _health(field: Field, index: int) -> tuple[float, float]:
    """The health to show as the bar drains, and where its trail ends."""
    now = field.board.fighters[index].hp
    has_just_come = any(isinstance(event, events.Joined) and event.target == index for event in field.happenings)
    if field.beat is None or not field.landed or has_just_come:
        return now, now
    was = field.beat.before.fighters[index].hp
    return was + (now - was) * ease(span(field.after, 0, 0.6)), was + (now - was) * span(field.after, 0.55, 1)


def _pips(canvas: Canvas, board: Board, side: int, right: float, y: float) -> None:
    """One for each of the team: full if it stands, hollow if not."""
    for place, fighter in enumerate(reversed(board.team(side)[:8])):
        color, width = (canvas.look.accent, 0) if fighter.hp > 0 else (SOFT, 2)
        canvas.add(Dot(right - 7 - 18 * place, y, 6.5, color, width))


def _emblem(canvas: Canvas, field: Field, index: int, plate: Rect) -> None:
    """Its sign, if the pack has drawn it; and on a foe, whether the sign of the one who is choosing wins or loses."""
    board, actor = field.board, canvas.screen.actor
    signs = signs_of(board.pack, (fighter := board.fighters[index]).unit)
    if not (signs and fighter.hp > 0 and picture_file(canvas.source, signs[0])):
        return
    x, y = plate.x + 30, plate.bottom - 4
    canvas.sprite(signs[0], x, y + 8, 72, "idle0", optional=True)
    ours = signs_of(board.pack, board.fighters[actor].unit) if actor is not None and canvas.screen.menu else []
    factor = (
        board.pack.rules.book.chart[ours[0]].get(signs[0], 1)
        if ours and board.fighters[actor or 0].side != fighter.side
        else 1
    )
    if factor != 1:
        tip, color = (-11, "#55dd88") if factor > 1 else (11, "#ff6b5e")
        canvas.add(Polygon(((x + 37, y - 12 + tip), (x + 25, y - 12 - tip), (x + 49, y - 12 - tip)), color))


def _plate(canvas: Canvas, field: Field, index: int, rect: Rect, alone: bool) -> Rect:
    """Gives all that it covers."""
    board, fighter = field.board, field.board.fighters[index]
    hp, trail = _health(field, index)
    canvas.panel(rect, 14)
    if canvas.screen.actor == index and not alone:
        canvas.add(Box(rect, canvas.look.panel, 14, canvas.look.accent, 3))
    inner, color = rect.inset(16 if alone else 11, 7), WHITE if hp > 0 else mix(SOFT, canvas.look.panel, 0.4)
    more = _MORE_FOR_TOUCH if canvas.finger else 0
    top = inner.strip(0, (34 if alone else 26) + more // 2)
    taken = (
        canvas.text(tr("Lv {level}", level=fighter.level), top, 19, SOFT, align="right") + 10
        if canvas.look.show_levels
        else 0
    )
    canvas.text(board.name(index), top._replace(w=top.w - taken), 27 if alone else 20, color)
    canvas.bar(inner.strip(top.h + 2, 18 if alone else 12), hp / fighter.max_hp, trail / fighter.max_hp)
    below = inner.strip(top.h + (23 if alone else 16), (24 if alone else 20) + more)
    canvas.text(health_text(hp, fighter.max_hp).replace("/", " / "), below, 19 if alone else 16, SOFT, align="right")
    if alone and len(board.team(fighter.side)) > 1:
        _pips(canvas, board, fighter.side, below.x + 18 * min(8, len(board.team(fighter.side))) - 4, below.centre[1])
    elif not alone and (
        waiting := sum(f.zone == BENCH and f.hp > 0 and f.side == fighter.side for f in board.fighters)
    ):
        canvas.text(f"+{waiting}" if board.on_field(fighter.side)[-1] == index else "", below, 14, SOFT)
    _emblem(canvas, field, index, rect)
    under = Rect(rect.x, rect.bottom + 5, rect.w, 75)
    used = canvas.badges(board.badges(index), under, (24 if alone else 20) + more) if hp > 0 else 0
    action, victim = board.intent_parts(index)
    if action:
        note, words = under.strip(used, 44 + 2 * more), tr("Next: {move}", move=action)
        if alone:  # no wider than its words, and away from the middle, where a tall fighter's head is
            width = min(note.w, 20 + max(canvas.measure(text, 20 + more, True) for text in (words, victim)))
            note = note._replace(x=note.right - width if fighter.side else note.x, w=width)
        canvas.add(Box(note, "#4a1420", 10, WARNING, 1))
        line = note.inset(8, 2).strip(0, 23 + more if victim else note.h - 4)
        canvas.text(words, line, 20 if alone else 17)
        canvas.text(victim, note.inset(8, 2).strip(22 + more, 18 + more), 15, WARNING)
        used += note.h
    return rect._replace(h=rect.h + 5 + used)


def draw_plates(canvas: Canvas, field: Field) -> None:
    healths = [_health(field, index) for index in range(len(field.board.fighters))]
    field.draw_words(list(canvas.kept(lambda: _plates(canvas, field), id(field.board), healths)))


def _plates(canvas: Canvas, field: Field) -> list[Rect]:
    board, covered, more = field.board, [], 12 if canvas.finger else 0
    for side in (0, 1):
        fielded = board.on_field(side)
        if len(fielded) == 1:
            covered.append(_plate(canvas, field, fielded[0], Rect(870 if side else 26, 20, 384, 98 + more), alone=True))
            continue
        across = min(_ACROSS, len(fielded) or 1) if len(fielded) != 4 else 4
        width = (SPAN - 8 * (across - 1)) // across
        for position, index in enumerate(fielded[: 3 * across]):
            row, column = divmod(position, across)
            rect = Rect(
                (RIGHT_SIDE if side else MARGIN) + column * (width + 8), 16 + row * (108 + 2 * more), width, 76 + more
            )
            covered.append(_plate(canvas, field, index, rect, alone=False))
    lines = [board.round_text().upper(), *board.purse(0)]
    for row, line in enumerate(lines[:4]):
        color = canvas.look.accent if row else WHITE
        canvas.text(line, Rect(582, 22 + 30 * row, 116, 30), 22 if row == 0 else 20, color, align="centre", outline=INK)
    return covered
