"""What is written over a chase: rings, meters, cards, signposts and tips."""

import math

from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.solver import HAZARDS
from duelkit.support.language import later, tr
from duelkit.ui.draw.buttons import control
from duelkit.ui.draw.canvas import INK, SOFT, WHITE, Canvas, span
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Box, Polygon, Rect, Sprite
from duelkit.ui.shell.commands import Key, Typed
from duelkit.ui.shell.controls import DEFAULT_KEYS

_TIPS = {
    "^": later("Spikes! Press Up to jump."),
    "=": later("A barrier! Press Down to slide."),
    "#": later("A boulder! Left or Right."),
    "*": later("A bomb! Left or Right."),
    "b": later("A robot! Press Up to jump on it."),
    "f": later("A flyer! Up to jump, and Up again to home in."),
}
_TOUCH_TIPS = {
    "^": later("Spikes! Swipe up to jump."),
    "=": later("A barrier! Swipe down to slide."),
    "#": later("A boulder! Swipe aside."),
    "*": later("A bomb! Swipe aside."),
    "b": later("A robot! Swipe up to jump on it."),
    "f": later("A flyer! Swipe up, and up again to home in."),
}
_GOOD, _URGENT = "#1f7a48", "#b3261e"


def _key(canvas: Canvas, key: Key) -> str:
    return canvas.snapshot.settings.keys.get(key, DEFAULT_KEYS[key]).replace("return", "enter").title()


def _meter(canvas: Canvas, rect: Rect, share: float, color: str) -> None:
    canvas.add(Box(rect, INK))
    if share > 0:
        canvas.add(Box(rect._replace(w=rect.w * share), color))


def gap_metres(chase: Chase) -> int:
    return 5 * math.ceil(chase.pursuit.gap * chase.running.row_metres / 5) if chase.pursuit else 0


def section_advice(chase: Chase, row: int) -> tuple[str, bool]:
    """What the signpost says, and whether the leader can pass."""
    section = chase.catalogue.sections[chase.row(row).section]
    kind = chase.catalogue.pack.rules.book.types[section.needs].name
    if section.needs in chase.leader.derived.types:
        return tr("{name} ahead: {other} can pass", name=section.name, other=chase.leader.name), True
    able = (
        f for f in chase.battle.fighters if f.side == 0 and f.zone != "support" and section.needs in f.derived.types
    )
    who = next((tr("switch to {name}", name=fighter.name) for fighter in able), tr("only a Dash will do"))
    return tr("{name} ahead needs {kind}: {who}!", name=section.name, kind=kind, who=who), False


def _cards(canvas: Canvas, chase: Chase) -> None:
    types = chase.catalogue.pack.rules.book.types
    pitch, more = max(70, canvas.finger), 8 if canvas.finger else 0
    for card in range(chase.cards):
        fighter, rect, leads = chase.fighter(card), Rect(16, 150 + pitch * card, 206, pitch - 8), card == chase.lead
        canvas.controls.append((rect.inset(0, -4), tr("Lead with {name}", name=fighter.name), Typed(str(card + 1))))
        canvas.add(Box(rect, canvas.look.panel, 12, canvas.look.accent if leads else "#3a4a78", 3 if leads else 2))
        canvas.add(Sprite(canvas.source, fighter.derived.art, rect.x + 32, rect.bottom - 5, 72, "idle0"))
        words = Rect(rect.x + 64, rect.y + 4, rect.w - 72, 24 + more)
        canvas.text(fighter.name if canvas.finger else f"{card + 1} {fighter.name}", words, 18)
        kinds = " + ".join(types[kind].name for kind in fighter.derived.types) or tr("No type")
        canvas.text(
            tr("{kinds}, leads", kinds=kinds) if leads else kinds,
            words.strip(22 + more, 20 + more),
            15,
            SOFT,
            bold=False,
        )
        ready = 1 if leads else chase.readiness(card)
        _meter(canvas, words.strip(45 + 2.5 * more, 6), ready, "#55dd88" if ready >= 1 else "#ffc233")


def _key_hints(canvas: Canvas, chase: Chase) -> None:
    hints = [tr("{key}: next card", key=_key(canvas, Key.SWITCH))] if chase.cards > 1 else []
    if partner := chase.partner():
        hints.append(tr("{key}: swap to {name}", key=_key(canvas, Key.SWAP), name=partner.name))
    if (form := chase.transformation()) and not form[1]:
        hints.append(f"{_key(canvas, Key.SPECIAL)}: {form[0].definition.name}")
    for row, hint in enumerate(hints):
        canvas.text(hint, Rect(16, 152 + 70 * chase.cards + 26 * row, 250, 26), 18, outline=INK)


def _arrows(canvas: Canvas, size: int, low: int, right: int) -> None:
    for label, key, x, y, turn in (
        (tr("Left"), Key.LEFT, 8, low, -1),
        (tr("Right"), Key.RIGHT, 8 + size, low, 1),
        (tr("Jump"), Key.UP, right, low - size, -1j),
        (tr("Slide"), Key.DOWN, right, low, 1j),
    ):
        place = Rect(x, y, size, size)
        canvas.controls.append((place, label, key))
        canvas.add(Box(place.inset(6), canvas.look.panel, 26, WHITE, 2, alpha=0.6))
        corners = (complex(*place.centre) + turn * corner for corner in (26, -18 + 26j, -18 - 26j))
        canvas.add(Polygon(tuple((corner.real, corner.imag) for corner in corners), WHITE))


def _touch_buttons(canvas: Canvas, chase: Chase) -> None:
    """Steering under the left thumb, and all else under the right."""
    size = max(110, canvas.finger)
    low, right = HEIGHT - 8 - size, WIDTH - 8 - size
    canvas.kept(lambda: _arrows(canvas, size, low, right))
    if chase.meter >= 1 and not chase.dashing:
        control(canvas, tr("Dash"), Key.CONFIRM, Rect(right - 150, low, 150, size), "#b8860b")
    extras = [(tr("Swap: {name}", name=partner.name), Key.SWAP)] if (partner := chase.partner()) else []
    if (form := chase.transformation()) and not form[1]:
        extras.append((form[0].definition.name, Key.SPECIAL))
    for row, (label, key) in enumerate(extras):
        control(canvas, label, key, Rect(WIDTH - 268, 90 + row * canvas.finger, 260, canvas.finger))


def _notice(canvas: Canvas, chase: Chase, tips: bool) -> tuple[str, str]:
    if any(past.kind == "checkpoint" and chase.time - past.time < 1.5 for past in chase.happenings):
        return tr("Checkpoint! Your rings are banked."), _GOOD
    sign = chase.signposted()
    advice, can_pass = section_advice(chase, sign) if sign is not None else ("", True)
    coming = (chase.row(chase.next_row + ahead).cells[chase.lane] for ahead in range(4))
    if tips and can_pass and (hazard := next((cell for cell in coming if cell in HAZARDS), None)):
        return tr((_TOUCH_TIPS if canvas.finger else _TIPS)[hazard]), _URGENT
    if (tile := chase.row(chase.next_row + 4).tile) and tile.landmark and can_pass:
        return tile.description or tile.name, canvas.look.button
    if advice or not tips:
        return advice, _GOOD if can_pass else _URGENT
    if chase.meter >= 1 and not chase.dashing:
        how = tr("Tap Dash!") if canvas.finger else tr("Press {key} to Dash!", key=_key(canvas, Key.CONFIRM))
        return tr("The meter is full. {how}", how=how), canvas.look.panel
    how = tr("Swipe to change lane.") if canvas.finger else tr("Left and Right change lane.")
    return tr("{how} Grab the rings!", how=how) if chase.position < 12 else "", canvas.look.panel


def _goal(canvas: Canvas, chase: Chase) -> None:
    """The gap, which the upper bar shows closing; the lower is the track that is left."""
    goal, pursuit = Rect(1010, 16, 254, 70), chase.pursuit
    canvas.panel(goal, 14)
    inner = goal.inset(14, 0)
    if pursuit is None:
        canvas.text(f"{int(chase.position * chase.running.row_metres) // 10 * 10:,} m", inner, 22)
        return
    canvas.text(tr("Gap {metres} m", metres=gap_metres(chase)), inner.strip(4, 30), 22)
    _meter(canvas, inner.strip(37, 14), span(pursuit.gap, pursuit.head_start, 0), "#ff7d6b")
    _meter(canvas, inner.strip(56, 5), span(chase.position, 0, len(chase.rows)), SOFT)


def draw_hud(canvas: Canvas, chase: Chase, countdown: float, tips: bool) -> None:
    purse = Rect(16, 16, 206, 124)
    canvas.panel(purse, 14)
    for art, count, x in (("ring", chase.rings, 24), ("red_ring", chase.red_rings, 142)):
        canvas.add(Sprite(canvas.source, art, x + 18, 66, 64, "idle0", optional=True))
        canvas.text(str(count), Rect(x + 40, 26, 76 if art == "ring" else 36, 44), 30, WHITE)
    ready = chase.meter >= 1 and not chase.dashing
    label = (
        (tr("DASH!") if canvas.finger else tr("DASH: {key}!", key=_key(canvas, Key.CONFIRM)))
        if ready
        else tr("DASHING")
        if chase.dashing
        else tr("DASH")
    )
    canvas.text(label, Rect(30, 78, 180, 26), 18, canvas.look.accent if ready else SOFT)
    _meter(canvas, Rect(30, 108, 178, 18), chase.meter, canvas.look.accent if ready or chase.dashing else "#4fb8ff")
    cards = [(chase.fighter(card).derived, chase.readiness(card)) for card in range(chase.cards)]
    canvas.kept(lambda: _cards(canvas, chase), chase.lead, cards)
    (_touch_buttons if canvas.finger else _key_hints)(canvas, chase)
    _goal(canvas, chase)
    if (left := chase.magnet_until - chase.time) > 0:
        canvas.add(Sprite(canvas.source, "magnet", 258, 66, 72, "idle0", optional=True))
        _meter(canvas, Rect(234, 74, 48, 8), left / chase.running.magnet_seconds, "#ff7d6b")
    words, color = _notice(canvas, chase, tips)
    if words:
        sign = Rect(300, 20, 640, 56)
        canvas.add(Box(sign, color, 14, WHITE, 3))
        canvas.text(words, sign.inset(16, 0), 28, align="centre")
    if countdown > 0 or chase.time < 0.4 or chase.finished:
        is_caught = chase.pursuit and chase.pursuit.is_caught
        canvas.text(
            tr("Caught!")
            if is_caught
            else tr("Cornered!")
            if chase.finished
            else tr("Ready...")
            if countdown > 0
            else tr("GO!"),
            Rect(340, 100, 600, 120),
            84,
            canvas.look.accent,
            align="centre",
            outline=INK,
        )
