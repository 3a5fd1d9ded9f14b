"""Chooses and draws the one line of advice at the top of a chase: a signpost, a tip or a piece of news."""

from typing import NamedTuple

from duelkit.games.dash.draw.controls import key_name
from duelkit.games.dash.running import cells
from duelkit.games.dash.running.advice import read_signpost
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.events import ChaseEventKind
from duelkit.support.language import tr, tr_noop
from duelkit.ui.draw.canvas import WHITE, Canvas
from duelkit.ui.draw.shapes import Box, Rect
from duelkit.ui.shell.commands import Key

_KEYBOARD_TIPS = {
    cells.SPIKES: tr_noop("Spikes! Press Up to jump."),
    cells.BARRIER: tr_noop("A barrier! Press Down to slide."),
    cells.BOULDER: tr_noop("A boulder! Left or Right."),
    cells.BOMB: tr_noop("A bomb! Left or Right."),
    cells.WALKER: tr_noop("A robot! Press Up to jump on it."),
    cells.FLYER: tr_noop("A flyer! Up to jump, and Up again to home in."),
}
_TOUCH_TIPS = {
    cells.SPIKES: tr_noop("Spikes! Swipe up to jump."),
    cells.BARRIER: tr_noop("A barrier! Swipe down to slide."),
    cells.BOULDER: tr_noop("A boulder! Swipe aside."),
    cells.BOMB: tr_noop("A bomb! Swipe aside."),
    cells.WALKER: tr_noop("A robot! Swipe up to jump on it."),
    cells.FLYER: tr_noop("A flyer! Swipe up, and up again to home in."),
}
_NOTICE_BOX = Rect(300, 20, 640, 56)
_GOOD_COLOR = "#1f7a48"
_URGENT_COLOR = "#b3261e"
_CHECKPOINT_NOTICE_SECONDS = 1.5
_WARNING_ROWS = 4  # how far ahead hazards and set pieces are announced
_STEERING_TIP_ROWS = 12  # how far into a track the tip about steering lasts


class _Notice(NamedTuple):
    """A line of advice, and the colour behind it."""

    text: str
    color: str


def draw_notice(canvas: Canvas, chase: Chase, *, shows_tips: bool) -> None:
    """Draw whichever notice matters most just now, if there is any."""
    if notice := _choose_notice(canvas, chase, shows_tips=shows_tips):
        canvas.add(Box(_NOTICE_BOX, notice.color, radius=14, edge=WHITE, edge_width=3))
        canvas.draw_text(notice.text, _NOTICE_BOX.inset(16, 0), size=28, align="centre")


def _choose_notice(canvas: Canvas, chase: Chase, *, shows_tips: bool) -> _Notice | None:
    """The first notice that applies, in order of importance."""
    if _has_just_passed_checkpoint(chase):
        return _Notice(tr("Checkpoint! Your rings are banked."), _GOOD_COLOR)
    signpost = read_signpost(chase)
    if signpost and not signpost.can_leader_pass:
        return _Notice(signpost.text, _URGENT_COLOR)
    if shows_tips and (hazard := _next_hazard_in_lane(chase)):
        tips = _TOUCH_TIPS if canvas.min_control_size else _KEYBOARD_TIPS
        return _Notice(tr(tips[hazard]), _URGENT_COLOR)
    if set_piece := chase.row(chase.next_row + _WARNING_ROWS).set_piece:
        return _Notice(set_piece.description or set_piece.name, canvas.look.button)
    if signpost:
        return _Notice(signpost.text, _GOOD_COLOR)
    if shows_tips and (tip := _general_tip(canvas, chase)):
        return _Notice(tip, canvas.look.panel)
    return None


def _has_just_passed_checkpoint(chase: Chase) -> bool:
    checkpoints = [event for event in chase.events.recent if event.kind is ChaseEventKind.CHECKPOINT]
    return any(chase.time - event.time < _CHECKPOINT_NOTICE_SECONDS for event in checkpoints)


def _next_hazard_in_lane(chase: Chase) -> str | None:
    """The nearest hazard that the runner will soon meet unless it changes lane."""
    for number in range(chase.next_row, chase.next_row + _WARNING_ROWS):
        cell = chase.row(number).cells[chase.lane]
        if cell in cells.HAZARDS:
            return cell
    return None


def _general_tip(canvas: Canvas, chase: Chase) -> str:
    """How to Dash once the meter is full, or how to steer at the start of the track; otherwise empty."""
    if chase.can_dash:
        how = (
            tr("Tap Dash!")
            if canvas.min_control_size
            else tr("Press {key} to Dash!", key=key_name(canvas, Key.CONFIRM))
        )
        return tr("The meter is full. {how}", how=how)
    if chase.position < _STEERING_TIP_ROWS:
        how = tr("Swipe to change lane.") if canvas.min_control_size else tr("Left and Right change lane.")
        return tr("{how} Grab the rings!", how=how)
    return ""
