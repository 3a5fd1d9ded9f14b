"""Shows what a beat's events do: projectiles, bursts and their sounds, and the words that float over the fighters."""

from typing import NamedTuple

from duelkit.engine.base import events
from duelkit.packs.assets.media import find_sound
from duelkit.support.language import tr
from duelkit.ui.draw import effects
from duelkit.ui.draw.battle.animation import BLOW_LANDS, WIND_UP_ENDS, BattleFrame
from duelkit.ui.draw.battle.placement import Actor
from duelkit.ui.draw.canvas import INK, WHITE, Canvas, ease_out, progress_between
from duelkit.ui.draw.shapes import WIDTH, Dot, Rect
from duelkit.ui.narration.narrator import display_amount

_DAMAGE_COLOR = "#ffe066"
_CRITICAL_COLOR = "#ff9c6b"
_HEALING_COLOR = "#8cf5b4"
_REMARK_COLOR = "#cfe3ff"
_FLOAT_HEIGHT = 26  # how far a text rises between the impact and the end of the beat
_ARRIVAL_RING_ENDS = 0.7  # as a share of the time from the impact to the end of the beat


class FloatingText(NamedTuple):
    """A word or a number that rises over a fighter, such as "Miss" or "-12"."""

    actor: Actor
    text: str
    color: str = _REMARK_COLOR
    size: int = 30


def draw_event_effects(canvas: Canvas, frame: BattleFrame) -> list[FloatingText]:
    """Draw the particles of a beat's events, and play their sounds.

    The floating texts are returned instead of drawn, because they go on top of the name plates, which come later.
    """
    floating_texts = []
    for event in frame.events:
        if isinstance(event, events.Used | events.Resumed):
            _show_action(canvas, frame, event)
        target = frame.actors.get(event.entering) if isinstance(event, events.Switched) else frame.target_of(event)
        if target and frame.is_past_impact:
            floating_texts += _show_result(canvas, frame, event, target)
    return floating_texts


def _show_action(canvas: Canvas, frame: BattleFrame, event: events.Used | events.Resumed) -> None:
    """Once the user has wound up, play the action's sound, and send a ranged action's projectile to each enemy."""
    user = frame.actors.get(event.actor)
    if user is None or frame.progress <= WIND_UP_ENDS:
        return
    has_own_sound = find_sound(canvas.source, "sounds", event.action) is not None
    canvas.play_sound(event.action if has_own_sound else "swing")

    if effects.STYLES[frame.style_name].is_ranged and not frame.is_past_impact:
        chest_x, chest_y = user.chest
        mouth = (chest_x + user.facing * user.size * 0.28, chest_y - user.size * 0.08)
        flight_progress = progress_between(frame.progress, WIND_UP_ENDS, BLOW_LANDS)
        for enemy in frame.enemies_targeted_by(event.actor):
            effects.draw_projectile(canvas, frame.style_name, mouth, enemy.chest, flight_progress)


def _show_result(canvas: Canvas, frame: BattleFrame, event: events.Event, target: Actor) -> list[FloatingText]:
    """Draw and sound what one event does to its target, and return the texts that are to float over it."""
    match event:
        case events.Damaged():
            return _show_damage(canvas, frame, event, target)
        case events.Checked(hit=False):
            canvas.play_sound("miss")
            return [FloatingText(target, tr("Miss"), size=40)]
        case events.Redirected() if event.target == event.actor:
            return [FloatingText(target, tr("Reflected"))]
        case events.Redirected():
            return [FloatingText(target, tr("Covers!"))]
        case events.Delayed() if event.amount > 0:
            return [FloatingText(target, tr("Delayed"))]
        case events.Delayed() | events.TurnGranted():
            return [FloatingText(target, tr("Hurried"))]
        case events.Unaffected():
            canvas.play_sound("miss")
            return [FloatingText(target, _unaffected_text(event))]
        case events.Healed() if event.amount:
            return _show_healing(canvas, frame, event.amount, target)
        case events.Revived():
            return _show_healing(canvas, frame, event.hp, target)
        case events.TraitChanged(removed=False):
            _show_trait_change(canvas, frame, event, target)
        case events.Switched() | events.Joined() if frame.since_impact < _ARRIVAL_RING_ENDS:
            _draw_arrival_ring(canvas, target, frame.since_impact)
    return []


def _unaffected_text(event: events.Unaffected) -> str:
    """Return the words that say why an action did nothing to its target."""
    if event.reason == "blocked":
        return tr("Blocked")
    if event.reason == "broke_free":
        return tr("Broke free")
    return tr("No effect")


def _show_damage(canvas: Canvas, frame: BattleFrame, event: events.Damaged, target: Actor) -> list[FloatingText]:
    """Draw and sound a hit in the action's style. Damage from a trait, such as poison, always looks toxic."""
    style_name = "toxic" if event.by_trait else frame.style_name
    if frame.since_impact < 1:
        is_strong = event.critical or event.effectiveness > 1
        effects.draw_burst(canvas, style_name, target.chest, frame.since_impact, is_big=is_strong)
    amount = f"-{display_amount(event.amount)}"
    if event.critical:
        canvas.play_sound("critical")
        return [
            FloatingText(target, amount, _DAMAGE_COLOR, size=62),
            FloatingText(target, tr("Critical!"), _CRITICAL_COLOR),
        ]
    canvas.play_sound(effects.STYLES[style_name].sound)
    return [FloatingText(target, amount, _DAMAGE_COLOR, size=52)]


def _show_healing(canvas: Canvas, frame: BattleFrame, amount: float, target: Actor) -> list[FloatingText]:
    """Draw and sound the return of some health, and return the amount as a floating text."""
    effects.draw_shower(canvas, effects.HEALING_STYLE, target.feet, target.size * 0.7, frame.since_impact)
    canvas.play_sound("heal")
    return [FloatingText(target, f"+{display_amount(amount)}", _HEALING_COLOR, size=46)]


def _show_trait_change(canvas: Canvas, frame: BattleFrame, event: events.TraitChanged, target: Actor) -> None:
    """Draw particles that rise, in the trait's colour, if its stacks went up, and that fall if they went down."""
    is_gain = event.change > 0
    trait_color = frame.board.pack.traits[event.trait].color
    if not is_gain:
        style = effects.WEAKENING_STYLE
    elif trait_color:
        style = effects.EffectStyle(effects.Palette(rim=INK, body=trait_color, core=WHITE), "star")
    else:
        style = effects.HEALING_STYLE
    effects.draw_shower(canvas, style, target.feet, target.size * 0.7, frame.since_impact, rising=is_gain)
    canvas.play_sound("rise" if is_gain else "fall")


def _draw_arrival_ring(canvas: Canvas, actor: Actor, since_impact: float) -> None:
    """Draw a ring that spreads and thins round a fighter who has just come on."""
    x, y = actor.chest
    radius = 40 + actor.size * 0.6 * since_impact
    thickness = 14 * (1 - since_impact / _ARRIVAL_RING_ENDS) + 1
    canvas.add(Dot(x, y, radius, WHITE, ring_width=thickness))


def draw_floating_texts(canvas: Canvas, texts: list[FloatingText], obstacles: list[Rect], progress: float) -> None:
    """Draw each text over its fighter, moved down until it is clear of the obstacles and of the texts before it."""
    # A text rises after it is placed, so it must start that much further below an obstacle.
    occupied = [rect._replace(h=rect.h + _FLOAT_HEIGHT) for rect in obstacles]
    risen = _FLOAT_HEIGHT * ease_out(progress)
    for floating in texts:
        box = _preferred_box(canvas, floating)
        padding = floating.size * 0.15  # the empty part of the box, above and below the letters
        while (blocker := _first_overlap(box.inset(0, padding), occupied)) is not None:
            box = box._replace(y=blocker.bottom)
        occupied.append(box.inset(0, padding))
        risen_box = box._replace(y=box.y - risen)
        canvas.draw_text(floating.text, risen_box, floating.size, floating.color, align="centre", outline=INK)


def _preferred_box(canvas: Canvas, floating: FloatingText) -> Rect:
    """Return where a text goes if nothing is in its way: in front of its fighter's head, and on the screen."""
    actor = floating.actor
    in_front = actor.platform.x + actor.facing * actor.size * 0.3
    centre_x = min(max(in_front, 130), WIDTH - 130)
    width = min(250, canvas.text_width(floating.text, floating.size) + floating.size / 4 + 6)
    return Rect(centre_x - width / 2, max(150, actor.head_top - 20), width, floating.size * 1.3)


def _first_overlap(rect: Rect, others: list[Rect]) -> Rect | None:
    return next((other for other in others if other.overlaps(rect)), None)
