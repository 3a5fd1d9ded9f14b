"""Draws the heads-up display over a chase: rings, the Dash meter, the cards, the gap and the banners."""

from duelkit.games.dash.draw.controls import draw_key_hints, draw_touch_buttons, key_name
from duelkit.games.dash.draw.notices import draw_notice
from duelkit.games.dash.draw.road import STILL_POSE
from duelkit.games.dash.draw.view import ChaseView
from duelkit.games.dash.running.advice import describe_gap
from duelkit.games.dash.running.chase import Chase
from duelkit.support.language import tr
from duelkit.ui.draw.canvas import INK, MUTED, Canvas, progress_between
from duelkit.ui.draw.shapes import Box, Rect, Sprite
from duelkit.ui.shell.commands import Key, Typed

_PANEL_RADIUS = 14
_RINGS_PANEL = Rect(16, 16, 206, 124)
_RING_COUNT_BOX = Rect(64, 26, 76, 44)
_RED_RING_COUNT_BOX = Rect(182, 26, 36, 44)
_DASH_LABEL_BOX = Rect(30, 78, 180, 26)
_DASH_METER_BOX = Rect(30, 108, 178, 18)
_MAGNET_METER_BOX = Rect(234, 74, 48, 8)
_PROGRESS_PANEL = Rect(1010, 16, 254, 70)
_BANNER_BOX = Rect(340, 100, 600, 120)
_ICON_FEET_Y = 66

_CARDS_TOP = 150  # they are stacked below the rings, and are as wide
_MIN_CARD_PITCH = 70  # from the top of one card to the top of the next
_CARD_GAP = 8

_FILLING_METER_COLOR = "#4fb8ff"
_GAP_COLOR = "#ff7d6b"
_MAGNET_COLOR = "#ff7d6b"
_READY_COLOR = "#55dd88"
_COOLING_COLOR = "#ffc233"
_CARD_EDGE_COLOR = "#3a4a78"

_GO_SECONDS = 0.4
_DISTANCE_STEP_METRES = 10


def draw_hud(canvas: Canvas, chase: Chase, view: ChaseView) -> None:
    """Draw everything that lies flat over the scene."""
    canvas.draw_panel(_RINGS_PANEL, _PANEL_RADIUS)
    _draw_count(canvas, "ring", chase.rings, _RING_COUNT_BOX)
    _draw_count(canvas, "red_ring", chase.red_rings, _RED_RING_COUNT_BOX)
    _draw_dash_meter(canvas, chase)
    _draw_cards(canvas, chase)
    if canvas.min_control_size:
        draw_touch_buttons(canvas, chase)
    else:
        below_cards = _CARDS_TOP + _MIN_CARD_PITCH * chase.card_count + 2
        draw_key_hints(canvas, chase, left=_RINGS_PANEL.x, top=below_cards)
    _draw_progress(canvas, chase)
    _draw_magnet_timer(canvas, chase)
    draw_notice(canvas, chase, shows_tips=view.shows_tips)
    if banner := _banner_text(chase, view):
        canvas.draw_text(banner, _BANNER_BOX, size=84, color=canvas.look.accent, align="centre", outline=INK)


def _draw_meter(canvas: Canvas, box: Rect, share: float, color: str) -> None:
    """Draw a bar that is filled from the left, by a share from 0 to 1."""
    canvas.add(Box(box, INK))
    if share > 0:
        canvas.add(Box(box._replace(w=box.w * share), color))


def _draw_icon(canvas: Canvas, art: str, x: float, size: int) -> None:
    """Draw a small picture in the top row of the display."""
    canvas.add(Sprite(canvas.source, art, x, _ICON_FEET_Y, size, STILL_POSE, optional=True))


def _draw_count(canvas: Canvas, art: str, count: int, box: Rect) -> None:
    """Write a number in a box, with an icon to the left of it."""
    _draw_icon(canvas, art, x=box.x - 22, size=64)
    canvas.draw_text(str(count), box, size=30)


def _draw_dash_meter(canvas: Canvas, chase: Chase) -> None:
    """Draw the Dash meter and its label, which light up when a Dash can start."""
    accent = canvas.look.accent
    label_color = accent if chase.can_dash else MUTED
    meter_color = accent if chase.can_dash or chase.is_dashing else _FILLING_METER_COLOR
    canvas.draw_text(_dash_label(canvas, chase), _DASH_LABEL_BOX, size=18, color=label_color)
    _draw_meter(canvas, _DASH_METER_BOX, chase.dash_meter, meter_color)


def _dash_label(canvas: Canvas, chase: Chase) -> str:
    """The words over the Dash meter. Once it is full, they name the key, if there is a keyboard."""
    if chase.is_dashing:
        return tr("DASHING")
    if not chase.can_dash:
        return tr("DASH")
    if canvas.min_control_size:
        return tr("DASH!")
    return tr("DASH: {key}!", key=key_name(canvas, Key.CONFIRM))


def _draw_cards(canvas: Canvas, chase: Chase) -> None:
    """Draw the Main Grid. Its shapes are reused until the lead, a unit's state or a cooldown changes."""

    def draw_afresh() -> None:
        for card in range(chase.card_count):
            _draw_card(canvas, chase, card)

    card_states = [(chase.fighter(card).derived, chase.readiness(card)) for card in range(chase.card_count)]
    canvas.draw_cached(draw_afresh, chase.lead_card, card_states)


def _draw_card(canvas: Canvas, chase: Chase, card: int) -> None:
    """Draw a card's frame and portrait, and make it a control that gives that card the lead."""
    fighter = chase.fighter(card)
    pitch = max(_MIN_CARD_PITCH, canvas.min_control_size)
    box = Rect(_RINGS_PANEL.x, _CARDS_TOP + pitch * card, _RINGS_PANEL.w, pitch - _CARD_GAP)
    touch_area = box.inset(0, -_CARD_GAP / 2)
    canvas.controls.append((touch_area, tr("Lead with {name}", name=fighter.name), Typed(str(card + 1))))
    if card == chase.lead_card:
        canvas.add(Box(box, canvas.look.panel, radius=12, edge=canvas.look.accent, edge_width=3))
    else:
        canvas.add(Box(box, canvas.look.panel, radius=12, edge=_CARD_EDGE_COLOR, edge_width=2))
    canvas.add(Sprite(canvas.source, fighter.derived.art, box.x + 32, box.bottom - 5, size=72, pose=STILL_POSE))
    beside_portrait = Rect(box.x + 64, box.y + 4, box.w - 72, box.h)
    _draw_card_details(canvas, chase, card, beside_portrait)


def _draw_card_details(canvas: Canvas, chase: Chase, card: int, area: Rect) -> None:
    """Draw a card's name, its types and its cooldown, one below the other."""
    fighter = chase.fighter(card)
    is_leading = card == chase.lead_card
    extra_height = 8 if canvas.min_control_size else 0  # text is larger on a touch screen

    name = fighter.name if canvas.min_control_size else f"{card + 1} {fighter.name}"  # the number is its key
    canvas.draw_text(name, area.strip(0, 24 + extra_height), size=18)

    types = " + ".join(chase.catalogue.type_name(type_id) for type_id in fighter.derived.types) or tr("No type")
    subtitle = tr("{kinds}, leads", kinds=types) if is_leading else types
    canvas.draw_text(subtitle, area.strip(22 + extra_height, 20 + extra_height), size=15, color=MUTED, bold=False)

    readiness = 1 if is_leading else chase.readiness(card)
    color = _READY_COLOR if readiness >= 1 else _COOLING_COLOR
    _draw_meter(canvas, area.strip(45 + 2.5 * extra_height, 6), readiness, color)


def _draw_progress(canvas: Canvas, chase: Chase) -> None:
    """Show the gap, with one bar for how much of it is closed and one for the track; with no quarry, the distance."""
    canvas.draw_panel(_PROGRESS_PANEL, _PANEL_RADIUS)
    inside = _PROGRESS_PANEL.inset(14, 0)
    if chase.pursuit is None:
        steps = int(chase.position * chase.rules.row_metres) // _DISTANCE_STEP_METRES
        canvas.draw_text(f"{steps * _DISTANCE_STEP_METRES:,} m", inside, size=22)
        return
    gap_closed = progress_between(chase.pursuit.gap, chase.pursuit.head_start, 0)
    track_covered = progress_between(chase.position, 0, len(chase.rows))
    canvas.draw_text(describe_gap(chase), inside.strip(4, 30), size=22)
    _draw_meter(canvas, inside.strip(37, 14), gap_closed, _GAP_COLOR)
    _draw_meter(canvas, inside.strip(56, 5), track_covered, MUTED)


def _draw_magnet_timer(canvas: Canvas, chase: Chase) -> None:
    """Show a magnet, and how much longer it lasts, while one is working."""
    if chase.magnet_seconds_left > 0:
        share_left = chase.magnet_seconds_left / chase.rules.magnet_seconds
        centre_x, _ = _MAGNET_METER_BOX.centre
        _draw_icon(canvas, "magnet", x=centre_x, size=72)
        _draw_meter(canvas, _MAGNET_METER_BOX, share_left, _MAGNET_COLOR)


def _banner_text(chase: Chase, view: ChaseView) -> str:
    """The large word that marks the start or the end of a chase; empty in between."""
    if chase.is_finished:
        is_caught = chase.pursuit is not None and chase.pursuit.is_caught
        return tr("Caught!") if is_caught else tr("Cornered!")
    if view.countdown > 0:
        return tr("Ready...")
    if chase.time < _GO_SECONDS:
        return tr("GO!")
    return ""
