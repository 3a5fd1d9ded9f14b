"""Draws the layers of a battle in order, from the ground up to the numbers that float over the fighters."""

from duelkit.ui.draw.battle.animation import BattleFrame
from duelkit.ui.draw.battle.feedback import draw_event_effects, draw_floating_texts
from duelkit.ui.draw.battle.placement import Actor, Platform
from duelkit.ui.draw.battle.plates import draw_plates
from duelkit.ui.draw.battle.surroundings import draw_surroundings
from duelkit.ui.draw.canvas import INK, RED, Canvas
from duelkit.ui.draw.shapes import Oval, Rect
from duelkit.ui.draw.widgets import draw_arrow
from duelkit.ui.narration.badges import NEUTRAL_COLOR
from duelkit.ui.narration.board import Board

_PLATFORM_SIDE_COLOR = "#5a4148"
_PLATFORM_RIM_COLOR = "#dcbf8f"
_PLATFORM_TOP_COLOR = "#ecd5a8"
_MAX_RINGS = 3
_MIN_VISIBLE_ZOOM = 0.05


def draw_battlefield(canvas: Canvas, frame: BattleFrame) -> None:
    """Animate a frame of a battle, and draw all of it that lies between the backdrop and the bottom bar."""
    frame.animate()
    _draw_fighters(canvas, frame)
    floating_texts = draw_event_effects(canvas, frame)
    _draw_pointer(canvas, frame)
    draw_surroundings(canvas, frame.board)
    plate_areas = draw_plates(canvas, frame)
    draw_floating_texts(canvas, floating_texts, obstacles=plate_areas, progress=frame.since_impact)


def _draw_fighters(canvas: Canvas, frame: BattleFrame) -> None:
    """Draw all the platforms, and then the fighters from far to near. An attacker goes in front of everyone."""
    shake = frame.screen_shake()
    actors = sorted(frame.actors.values(), key=lambda actor: (actor.pose == "attack", actor.platform.y))
    for actor in actors:
        _draw_platform(canvas, actor.platform, _ring_colors(frame.board, actor.side), shake)
    for actor in actors:
        if actor.alpha > 0 and actor.zoom > _MIN_VISIBLE_ZOOM:
            _draw_actor(canvas, actor, shake)


def _ring_colors(board: Board, side: int) -> list[str]:
    """Return the colours of a side's own traits, which are shown as rings round its fighters' platforms."""
    traits = [board.pack.traits[state.trait] for state in board.conditions if state.side == side]
    return [trait.color or NEUTRAL_COLOR for trait in traits[:_MAX_RINGS]]


def _draw_platform(canvas: Canvas, platform: Platform, ring_colors: list[str], shake: float) -> None:
    """Draw a patch of ground inside coloured rings, the first of which is the innermost."""
    x, y, size = platform
    top = Rect(x - size * 0.44 + shake, y - size * 0.085, size * 0.88, size * 0.17)
    for ring in reversed(range(len(ring_colors))):
        spread = size * 0.05 * (ring + 1)
        oval = top.inset(-spread, -spread * 0.4)
        canvas.add(Oval(oval._replace(y=oval.y + 4), ring_colors[ring], alpha=0.8))
    canvas.add(Oval(top._replace(y=top.y + size * 0.028), _PLATFORM_SIDE_COLOR, alpha=0.9))
    canvas.add(Oval(top, _PLATFORM_RIM_COLOR))
    canvas.add(Oval(top.inset(size * 0.06, size * 0.018), _PLATFORM_TOP_COLOR))


def _draw_actor(canvas: Canvas, actor: Actor, shake: float) -> None:
    """Draw a fighter over its shadow, which stays on the ground when the fighter jumps."""
    x = actor.platform.x + actor.dx + shake
    size = actor.size
    shadow_y = actor.platform.y + max(0, actor.dy) * 0.2
    shadow = Rect(x - size * 0.24, shadow_y - size * 0.036, size * 0.48, size * 0.08)
    canvas.add(Oval(shadow, INK, alpha=round(0.22 * actor.alpha * actor.zoom, 1)))
    canvas.draw_sprite(
        actor.art,
        x,
        actor.platform.y + actor.dy + 4,
        size,
        actor.pose,
        flip=actor.facing < 0,
        alpha=actor.alpha,
        flash=0 if canvas.reduced_motion else actor.flash,
        zoom=actor.zoom,
        preload_poses=True,
    )


def _draw_pointer(canvas: Canvas, frame: BattleFrame) -> None:
    """Draw an arrow over the fighter that the selected menu item stands for, or else over the one who is choosing."""
    screen = canvas.screen
    is_obvious = len(frame.actors) <= 2 and not screen.speaker  # in a duel with one player, nobody needs telling
    if screen.menu is None or is_obvious:
        return
    index = screen.menu.items[canvas.cursor].fighter
    color = RED
    if index is None:
        index = screen.actor
        color = canvas.look.accent
    if index is not None and index in frame.actors:
        actor = frame.actors[index]
        y = actor.head_top - 6 + canvas.oscillate(amplitude=6, speed=6)
        draw_arrow(canvas, actor.platform.x, y, 24, color, down=True)
