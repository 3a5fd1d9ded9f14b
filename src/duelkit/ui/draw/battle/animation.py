"""Moves and poses the fighters, to act out the events of a beat.

Nothing is carried from one frame to the next: each frame follows from the beat's progress, which runs from 0 to 1.
Part of the way through comes the beat's *impact*, when its results appear. For an attack, that is when the blow lands.
"""

import math

from duelkit.engine.base import events
from duelkit.ui.draw import effects
from duelkit.ui.draw.battle.placement import Actor, Platform, place_actors
from duelkit.ui.draw.canvas import Canvas, ease_out, interpolate, progress_between
from duelkit.ui.narration.board import Board

# Moments in a beat, as shares of its length.
WIND_UP_ENDS = 0.22
BLOW_LANDS = 0.48
_IMPACT_BY_BEAT_KIND = {"action": BLOW_LANDS, "switch": 0.45, "faint": 0.8}
_DEFAULT_IMPACT = 0.05

_ENTRANCE_DISTANCE = 640
_ESCAPE_DISTANCE = 900


def _there_and_back(progress: float, start: float, end: float) -> float:
    """Return a curve that rises from 0 to 1 and falls back to 0 as `progress` goes from `start` to `end`."""
    return math.sin(math.pi * progress_between(progress, start, end))


class BattleFrame:
    """A battle at one instant of a beat: the board to show, and an actor for each fighter on the field.

    With no beat, as under a menu, the fighters are simply at rest.
    """

    def __init__(self, canvas: Canvas, board: Board) -> None:
        self._canvas = canvas
        self.beat = canvas.screen.beat
        self.progress = canvas.snapshot.progress
        self.board = board  # until the impact, it is the board from before the beat
        self.events: list[events.Event] = []
        self.is_past_impact = False
        self.since_impact = 1.0  # the progress from the impact to the end of the beat
        if self.beat:
            impact = _IMPACT_BY_BEAT_KIND.get(self.beat.kind, _DEFAULT_IMPACT)
            self.events = self.beat.animated_events
            self.is_past_impact = self.progress >= impact
            self.since_impact = progress_between(self.progress, impact, 1)
            if not self.is_past_impact:
                self.board = self.beat.before
        self.actors = place_actors(self.board, canvas.bar_top)

    @property
    def style_name(self) -> str:
        """The name of the effect style in which the beat's attack is drawn. There must be a beat."""
        assert self.beat is not None
        return self.beat.style

    def target_of(self, event: events.Event) -> Actor | None:
        """Return the actor of an event's target, or None if it has no target on the field."""
        return self.actors.get(getattr(event, "target", -1))

    def enemies_targeted_by(self, attacker_index: int) -> list[Actor]:
        """Return the enemies on the field that this beat's events hit, miss or change a trait of, once each."""
        attacker_side = self.board.fighters[attacker_index].side
        enemies = {}
        for event in self.events:
            if isinstance(event, events.Checked | events.Damaged | events.TraitChanged):
                target = self.actors.get(event.target)
                if target and target.side != attacker_side:
                    enemies[event.target] = target
        return list(enemies.values())

    def screen_shake(self) -> float:
        """Return how far a critical hit has shaken the scene sideways."""
        has_critical_hit = any(isinstance(event, events.Damaged) and event.critical for event in self.events)
        if self._canvas.reduced_motion or not has_critical_hit:
            return 0
        strength = max(0, 1 - 2 * self.since_impact)
        return 16 * math.sin(self.since_impact * 45) * strength

    def animate(self) -> None:
        """Move the actors from rest to where the beat has them now, and play the sounds of their movements."""
        if self.beat is None:
            return
        if self.is_past_impact and self.since_impact < 1 and not self._canvas.reduced_motion:
            self._glide_from(place_actors(self.beat.before, self._canvas.bar_top))
        for (
            index
        ) in self.beat.about_to_faint:  # they have no health, but stay up until the beat that tells of their fainting
            if index in self.actors:
                self.actors[index].pose = "hurt"
                self.actors[index].alpha = 1
        for event in self.events:
            self._animate_event(event)

    def _glide_from(self, actors_before: dict[int, Actor]) -> None:
        """Slide fighters over from their old platforms, if a newcomer or a change of rows has moved them."""
        progress = ease_out(self.since_impact)
        for index, actor in self.actors.items():
            before = actors_before.get(index)
            if before is None or before.platform == actor.platform:
                continue
            actor.platform = Platform(
                x=interpolate(before.platform.x, actor.platform.x, progress),
                y=interpolate(before.platform.y, actor.platform.y, progress),
                size=interpolate(before.platform.size, actor.platform.size, progress),
            )
            actor.zoom = interpolate(before.size / actor.size, 1, progress)

    def _animate_event(self, event: events.Event) -> None:
        """Apply the movement that an event calls for. Most kinds of event call for none."""
        target = self.target_of(event)
        match event:
            case events.Began():
                self._walk_on()
            case events.Used() | events.Resumed() if event.actor in self.actors:
                self._use_action(event.actor)
            case events.Checked(hit=False) if target and event.actor != event.target:
                self._dodge(target)
            case events.Damaged() if target and self.is_past_impact:
                self._recoil(target, is_knocked_out=event.hp <= 0)
            case events.Dropped() if event.actor in self.actors and not self._canvas.reduced_motion:
                self._shudder(self.actors[event.actor])
            case events.Fainted() if target:
                self._faint(target)
            case events.Left(how="fled") if target:
                self._run_away(target, progress_between(self.progress, 0, 0.8))
            case events.Left() if target and target.pose == "idle":
                self._vanish(target)
            case events.Redirected() if target and event.target != event.actor and event.spared in self.actors:
                self._step_in_front(target, protected=self.actors[event.spared])
            case events.Switched():
                self._switch(leaving=self.actors.get(event.leaving), entering=self.actors.get(event.entering))
            case events.Joined() if target:
                self._appear(target)
                self._canvas.play_sound("switch")
            case events.Reshaped() | events.Revived() if target and self.is_past_impact:
                target.flash = 1 - self.since_impact
            case events.Ended():
                self._end_battle(event)

    def _walk_on(self) -> None:
        """Slide every fighter in from its own edge of the screen."""
        for actor in self.actors.values():
            actor.dx = -actor.facing * _ENTRANCE_DISTANCE * (1 - ease_out(self.progress)) * self._canvas.motion_scale

    def _use_action(self, user_index: int) -> None:
        """Attack the first enemy that the action is aimed at. For an action that is aimed at none, jump and cheer."""
        user = self.actors[user_index]
        enemies = self.enemies_targeted_by(user_index)
        if enemies:
            self._attack(user, enemies[0])
        else:
            user.pose = "cheer" if 0.1 < self.progress < 0.85 else "idle"
            user.dy = -26 * _there_and_back(self.progress, 0.1, 0.55)

    def _attack(self, attacker: Actor, target: Actor) -> None:
        """Draw back, lunge, and return. A close attack goes all the way to its target, and a ranged one a short way."""
        progress = self.progress
        if progress < WIND_UP_ENDS:
            attacker.pose = "windup"
        elif progress < 0.72:
            attacker.pose = "attack"
        else:
            attacker.pose = "idle"

        if effects.STYLES[self.style_name].is_ranged or self._canvas.reduced_motion:
            lunge_x = 36.0 * attacker.facing
            lunge_y = 0.0
        else:
            lunge_x = target.platform.x - attacker.platform.x - attacker.facing * target.size * 0.5
            lunge_y = target.platform.y - attacker.platform.y

        wound_up = ease_out(progress_between(progress, 0, WIND_UP_ENDS))
        struck = progress_between(progress, WIND_UP_ENDS, BLOW_LANDS)
        returned = ease_out(progress_between(progress, 0.62, 0.95))
        lunge_share = struck**2 - returned
        drawn_back = attacker.facing * 24 * wound_up * (1 - struck)
        attacker.dx += lunge_x * lunge_share - drawn_back
        attacker.dy += lunge_y * lunge_share

    def _dodge(self, actor: Actor) -> None:
        """Step back just before the blow would land."""
        actor.dx -= actor.facing * 70 * _there_and_back(self.progress, BLOW_LANDS - 0.1, 0.9)

    def _recoil(self, actor: Actor, *, is_knocked_out: bool) -> None:
        """Flash and reel from a hit. One that is knocked out does not recover its pose."""
        actor.alpha = 1
        if self.since_impact < 0.8 or is_knocked_out:
            actor.pose = "hurt"
            actor.flash = max(0, 1 - self.since_impact * 4)
            actor.dx -= actor.facing * 30 * _there_and_back(self.since_impact, 0, 0.6)

    def _shudder(self, actor: Actor) -> None:
        """Shake on the spot, less and less, for an action that did not happen."""
        actor.dx = 8 * math.sin(self.progress * 30) * (1 - self.progress)

    def _faint(self, actor: Actor) -> None:
        """Slump, and fade to the opacity that the actor has at rest."""
        faded = progress_between(self.progress, 0.25, 0.8)
        actor.pose = "faint" if self.progress > 0.1 else "hurt"
        actor.alpha = interpolate(1, actor.alpha, faded)
        actor.dy = 14 * math.sin(math.pi * faded)
        self._canvas.play_sound("faint")

    def _run_away(self, actor: Actor, progress: float) -> None:
        """Turn round, and speed off the screen."""
        actor.facing = -actor.facing
        actor.dx = actor.facing * _ESCAPE_DISTANCE * progress**2

    def _vanish(self, actor: Actor) -> None:
        """Whiten and shrink to nothing."""
        actor.zoom = 1 - progress_between(self.progress, 0.1, 0.7)
        actor.flash = progress_between(self.progress, 0, 0.3)
        self._canvas.play_sound("switch")

    def _appear(self, actor: Actor) -> None:
        """Grow out of a white spot, from the impact on."""
        actor.zoom = ease_out(progress_between(self.since_impact, 0, 0.6))
        actor.flash = 1 - actor.zoom

    def _switch(self, leaving: Actor | None, entering: Actor | None) -> None:
        """Shrink the fighter who leaves, and grow the one who enters. The board has only one of them at a time."""
        if leaving:
            leaving.zoom = 1 - progress_between(self.progress, 0, 0.4)
            leaving.flash = 1 - leaving.zoom
        if entering:
            self._appear(entering)
        self._canvas.play_sound("switch")

    def _step_in_front(self, protector: Actor, protected: Actor) -> None:
        """Run in front of an ally in time to take the blow, and go back afterwards."""
        arrived = ease_out(progress_between(self.progress, 0.1, BLOW_LANDS))
        returned = ease_out(progress_between(self.progress, 0.75, 1))
        share = (arrived - returned) * self._canvas.motion_scale
        protector.dx += (protected.platform.x + protected.facing * 90 - protector.platform.x) * share
        protector.dy += (protected.platform.y - protector.platform.y) * share

    def _end_battle(self, event: events.Ended) -> None:
        """Make the winners jump for joy, and a side that fled run off. When time is up, it is the enemy who escapes."""
        fleeing_side = 1 if event.reason == "round_limit" else event.side
        for actor in self.actors.values():
            if actor.side == event.winner and actor.pose == "idle":
                actor.pose = "cheer"
                actor.dy = -34 * abs(math.sin(self.progress * 3 * math.pi)) * self._canvas.motion_scale
            elif actor.side == fleeing_side:
                self._run_away(actor, self.progress)
