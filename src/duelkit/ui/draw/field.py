"""The battlefield for any pack: who stands where, and how a beat moves them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from duelkit.engine.base import events
from duelkit.packs.assets.media import sound_file
from duelkit.support.language import tr
from duelkit.ui.draw import effects
from duelkit.ui.draw.canvas import INK, WHITE, Canvas, ease, span
from duelkit.ui.draw.shapes import WIDTH, Dot, Oval, Rect, Spot
from duelkit.ui.narration.board import NEUTRAL, Board
from duelkit.ui.narration.narrator import Beat, whole_amount

WIND_UP, STRIKE = 0.22, 0.48  # shares of an action's animation
_RISE = 26


class Stand(NamedTuple):
    x: float
    y: float
    size: float


@dataclass
class Actor:
    """One fighter in this frame."""

    art: str
    stand: Stand
    size: float
    side: int
    facing: int
    pose: str = "idle"
    dx: float = 0
    dy: float = 0
    alpha: float = 1
    flash: float = 0
    zoom: float = 1

    @property
    def heart(self) -> Spot:
        return self.stand.x, self.stand.y - self.size * 0.36

    @property
    def crown(self) -> float:
        return self.stand.y - self.size * 0.74


def stand_for(side: int, position: int, count: int) -> Stand:
    """The first side stands on the left. Positions run left to right on both sides, like the name plates."""
    if count == 1:
        return Stand(950, 462, 370) if side else Stand(335, 508, 420)
    size = {2: 320, 3: 270}.get(count, max(120, 880 // count))
    x = 20 + 560 * (position + 0.5) / count + (680 if side else 0)
    is_near = (count - 1 - position if side else position) % 2 == 0
    return Stand(x, 522 if is_near else 452, size)


def stand_in_row(side: int, back: bool, position: int, count: int) -> Stand:
    """The front row stands near the middle, and each row runs from far to near."""
    depth = (position + 0.5) / count
    x = (150 if back else 450) + (90 if count < 3 else 150) * (1 - 2 * depth)
    return Stand(WIDTH - x if side else x, 415 + 140 * depth, max(130, 330 - 40 * count))


def _stands(board: Board, side: int) -> dict[int, Stand]:
    fielded = board.on_field(side)
    if not any(board.fighters[index].back for index in fielded):
        return {index: stand_for(side, position, len(fielded)) for position, index in enumerate(fielded)}
    rows = {back: [index for index in fielded if board.fighters[index].back == back] for back in (False, True)}
    return {i: stand_in_row(side, back, at, len(row)) for back, row in rows.items() for at, i in enumerate(row)}


def impact_of(beat: Beat) -> float:
    """When the beat's results appear."""
    return {"action": STRIKE, "switch": 0.45, "faint": 0.8}.get(beat.kind, 0.05)


def _actors(board: Board, lift: float) -> dict[int, Actor]:
    actors = {}
    for side in (0, 1):
        fielded = board.on_field(side)
        for index, place in _stands(board, side).items():
            fighter, stand = board.fighters[index], place._replace(y=place.y - lift)
            size = min(470, stand.size * board.pack.units[fighter.unit].size)
            actors[index] = actor = Actor(board.art(index), stand, size, side, -1 if side else 1)
            if fighter.hp <= 0:
                actor.pose, actor.alpha = "faint", 0.35 if len(fielded) > 1 else 0
    return actors


class Field:
    def __init__(self, canvas: Canvas, board: Board) -> None:
        self.canvas, self.beat, self.time = canvas, canvas.screen.beat, canvas.snapshot.progress
        self.board = self.beat.before if self.beat and self.time < impact_of(self.beat) else board
        self.after = span(self.time, impact_of(self.beat), 1) if self.beat else 1  # the share since the impact
        self.landed = self.beat is not None and self.time >= impact_of(self.beat)
        self.actors = _actors(self.board, max(0, 550 - canvas.bar_top))
        if self.beat and self.landed and self.after < 1:
            self._glide(_actors(self.beat.before, max(0, 550 - canvas.bar_top)))
        self._words: list[tuple[Actor, str, str, int]] = []
        self.happenings = self.beat.happenings if self.beat else []
        for index in self.actors.keys() & (self.beat.doomed if self.beat else set()):
            self.actors[index].pose, self.actors[index].alpha = "hurt", 1

    def _glide(self, before: dict[int, Actor]) -> None:
        """From where they stood, if a newcomer or a change of rows has moved them."""
        share = ease(self.after)
        for index in self.actors.keys() & before.keys():
            actor, old = self.actors[index], before[index]
            if actor.stand != old.stand and not self.canvas.calm:
                actor.stand = Stand(
                    *(was + (now - was) * share for was, now in zip(old.stand, actor.stand, strict=True))
                )
                actor.zoom = old.size / actor.size + (1 - old.size / actor.size) * share

    def shake(self) -> float:
        hard = any(isinstance(event, events.Damaged) and event.critical for event in self.happenings)
        return 0 if self.canvas.calm or not hard else 16 * math.sin(self.after * 45) * max(0, 1 - 2 * self.after)

    def draw(self) -> None:
        canvas, shake = self.canvas, self.shake()
        for event in self.happenings:
            self._move(event)
        ordered = sorted(self.actors.values(), key=lambda actor: (actor.pose == "attack", actor.stand.y))
        # A side's traits are rings around the ground that its fighters stand on.
        colors = [(place.side, self.board.pack.traits[place.trait].color or NEUTRAL) for place in self.board.places]
        rings = [[color for holder, color in colors if holder == side][:3] for side in (0, 1)]
        for actor in ordered:
            x, y, size = actor.stand
            ground = Rect(x - size * 0.44 + shake, y - size * 0.085, size * 0.88, size * 0.17)
            for ring, color in enumerate(rings[actor.side][::-1]):
                spread = size * 0.05 * (len(rings[actor.side]) - ring)
                canvas.add(
                    Oval(ground.inset(-spread, -spread * 0.4)._replace(y=ground.y - spread * 0.4 + 4), color, 0.8)
                )
            canvas.add(Oval(ground._replace(y=ground.y + size * 0.028), "#5a4148", 0.9))
            canvas.add(Oval(ground, "#dcbf8f"))
            canvas.add(Oval(ground.inset(size * 0.06, size * 0.018), "#ecd5a8"))
        for actor in (actor for actor in ordered if actor.alpha > 0 and actor.zoom > 0.05):
            x, y, size = actor.stand.x + actor.dx + shake, actor.stand.y, actor.size
            canvas.add(
                Oval(
                    Rect(x - size * 0.24, y + max(0, actor.dy) * 0.2 - size * 0.036, size * 0.48, size * 0.08),
                    INK,
                    round(0.22 * actor.alpha * actor.zoom, 1),
                )
            )
            flash = 0 if canvas.calm else actor.flash
            canvas.sprite(
                actor.art,
                x,
                y + actor.dy + 4,
                size,
                actor.pose,
                flip=actor.facing < 0,
                alpha=actor.alpha,
                flash=flash,
                zoom=actor.zoom,
                acts=True,
            )
        self._decorate()
        self._point()

    def _aimed_at(self, user: int) -> list[Actor]:
        struck = (
            e.target for e in self.happenings if isinstance(e, events.Checked | events.Damaged | events.TraitChanged)
        )
        side = self.board.fighters[user].side
        return [
            self.actors[i] for i in dict.fromkeys(struck) if i in self.actors and self.board.fighters[i].side != side
        ]

    def _move(self, event: events.Event) -> None:
        time, after = self.time, self.after
        target = self.actors.get(getattr(event, "target", -1))
        match event:
            case events.Began():
                for actor in self.actors.values():
                    actor.dx = -actor.facing * 640 * (1 - ease(time)) * self.canvas.motion
            case events.Used() | events.Resumed() if event.actor in self.actors:
                self._act(self.actors[event.actor], self._aimed_at(event.actor))
            case events.Checked(hit=False) if target and event.actor != event.target:
                target.dx -= target.facing * 70 * math.sin(math.pi * span(time, STRIKE - 0.1, 0.9))
            case events.Damaged() if target and self.landed:
                target.alpha = 1
                if after < 0.8 or event.hp <= 0:
                    target.pose, target.flash = "hurt", max(0, 1 - after * 4)
                    target.dx -= target.facing * 30 * math.sin(math.pi * span(after, 0, 0.6))
            case events.Dropped() if event.actor in self.actors and not self.canvas.calm:
                self.actors[event.actor].dx = 8 * math.sin(time * 30) * (1 - time)
            case events.Fainted() if target:
                fade = span(time, 0.25, 0.8)
                target.pose, target.alpha = "faint" if time > 0.1 else "hurt", 1 - (1 - target.alpha) * fade
                target.dy = 14 * math.sin(math.pi * fade)
                self.canvas.sound("faint")
            case events.Left(how="fled") if target:
                target.facing, target.dx = -target.facing, -target.facing * 900 * span(time, 0, 0.8) ** 2
            case events.Left() if target and target.pose == "idle":
                target.zoom, target.flash = 1 - span(time, 0.1, 0.7), span(time, 0, 0.3)
                self.canvas.sound("switch")
            case events.Redirected() if target and event.target != event.actor and event.spared in self.actors:
                spared, out = self.actors[event.spared], ease(span(time, 0.1, STRIKE)) - ease(span(time, 0.75, 1))
                target.dx += (spared.stand.x + spared.facing * 90 - target.stand.x) * out * self.canvas.motion
                target.dy += (spared.stand.y - target.stand.y) * out * self.canvas.motion
            case events.Switched():
                for index, zoom in (
                    (event.leaving, 1 - span(time, 0, 0.4)),
                    (event.entering, ease(span(after, 0, 0.6))),
                ):
                    if actor_now := self.actors.get(index):
                        actor_now.zoom, actor_now.flash = zoom, 1 - zoom
                self.canvas.sound("switch")
            case events.Joined() if target:
                target.zoom, target.flash = ease(span(after, 0, 0.6)), 1 - ease(span(after, 0, 0.6))
                self.canvas.sound("switch")
            case events.Reshaped() | events.Revived() if target and self.landed:
                target.flash = 1 - after
            case events.Ended():
                for index, actor in self.actors.items():
                    if self.board.fighters[index].side == event.winner and actor.pose == "idle":
                        actor.pose, actor.dy = "cheer", -34 * abs(math.sin(time * 3 * math.pi)) * self.canvas.motion
                    elif self.board.fighters[index].side == (1 if event.reason == "round_limit" else event.side):
                        actor.facing, actor.dx = -actor.facing, -actor.facing * 900 * time * time

    def _act(self, actor: Actor, victims: list[Actor]) -> None:
        time = self.time
        assert self.beat is not None
        if not victims:
            actor.pose = "cheer" if 0.1 < time < 0.85 else "idle"
            actor.dy = -26 * math.sin(math.pi * span(time, 0.1, 0.55))
            return
        actor.pose = "windup" if time < WIND_UP else "attack" if time < 0.72 else "idle"
        reach = (36.0 * actor.facing, 0.0)
        if not effects.STYLES[self.beat.style].ranged and not self.canvas.calm:
            goal = victims[0]
            reach = (goal.stand.x - actor.stand.x - actor.facing * goal.size * 0.5, goal.stand.y - actor.stand.y)
        out = span(time, WIND_UP, STRIKE) ** 2 - ease(span(time, 0.62, 0.95))
        actor.dx += reach[0] * out - actor.facing * 24 * ease(span(time, 0, WIND_UP)) * (
            1 - span(time, WIND_UP, STRIKE)
        )
        actor.dy += reach[1] * out

    def _decorate(self) -> None:
        """Projectiles and bursts, over the fighters."""
        canvas, beat = self.canvas, self.beat
        if beat is None:
            return
        style = effects.STYLES[beat.style]
        for event in self.happenings:
            if (
                isinstance(event, events.Used | events.Resumed)
                and (user := self.actors.get(event.actor))
                and self.time > WIND_UP
            ):
                canvas.sound(event.action if sound_file(canvas.source, "sounds", event.action) else "swing")
                for victim in self._aimed_at(event.actor) if style.ranged and not self.landed else ():
                    mouth = (user.heart[0] + user.facing * user.size * 0.28, user.heart[1] - user.size * 0.08)
                    effects.projectile(canvas, beat.style, mouth, victim.heart, span(self.time, WIND_UP, STRIKE))
            index = event.entering if isinstance(event, events.Switched) else getattr(event, "target", -1)
            if not self.landed or (target := self.actors.get(index)) is None:
                continue
            self._words += [(target, *words) for words in self._mark(event, target)]

    def draw_words(self, covered: list[Rect]) -> None:
        """The numbers over the fighters, each moved down until it is clear of the others and of what is `covered`."""
        canvas, taken = self.canvas, [rect._replace(h=rect.h + _RISE) for rect in covered]
        for target, text, color, size in self._words:
            x = min(max(target.stand.x + target.facing * target.size * 0.3, 130), WIDTH - 130)
            width = min(250, canvas.measure(text, size, True) + size / 4 + 6)
            box = Rect(x - width / 2, max(150, target.crown - 20), width, size * 1.3)
            while blocker := next((rect for rect in taken if rect.overlaps(box.inset(0, size * 0.15))), None):
                box = box._replace(y=blocker.bottom)
            taken.append(box.inset(0, size * 0.15))
            canvas.text(
                text, box._replace(y=box.y - _RISE * ease(self.after)), size, color, align="centre", outline=INK
            )

    def _mark(self, event: events.Event, target: Actor) -> list[tuple[str, str, int]]:
        """Draw and sound one result, and give the words that float over its target."""
        canvas, after, feet = self.canvas, self.after, target.stand[:2]
        assert self.beat is not None
        match event:
            case events.Damaged():
                name = "toxic" if event.by_trait else self.beat.style
                if after < 1:
                    effects.burst(canvas, name, target.heart, after, event.critical or event.effectiveness > 1)
                canvas.sound("critical" if event.critical else effects.STYLES[name].sound)
                number = (f"-{whole_amount(event.amount)}", "#ffe066", 62 if event.critical else 52)
                return [number, (tr("Critical!"), "#ff9c6b", 30)] if event.critical else [number]
            case events.Checked(hit=False):
                canvas.sound("miss")
                return [(tr("Miss"), "#cfe3ff", 40)]
            case events.Redirected():
                return [(tr("Reflected") if event.target == event.actor else tr("Covers!"), "#cfe3ff", 30)]
            case events.Delayed() | events.TurnGranted():
                is_late = isinstance(event, events.Delayed) and event.amount > 0
                return [(tr("Delayed") if is_late else tr("Hurried"), "#cfe3ff", 30)]
            case events.Unaffected():
                canvas.sound("miss")
                return [
                    (
                        {"blocked": tr("Blocked"), "broke_free": tr("Broke free")}.get(event.reason, tr("No effect")),
                        "#cfe3ff",
                        30,
                    )
                ]
            case events.Healed() | events.Revived() if getattr(event, "amount", 1):
                effects.shower(canvas, effects.HEAL, feet, target.size * 0.7, after)
                canvas.sound("heal")
                return [(f"+{whole_amount(getattr(event, 'amount', event.hp))}", "#8cf5b4", 46)]
            case events.TraitChanged(removed=False):
                trait = self.board.pack.traits[event.trait]
                look = effects.Style((INK, trait.color, WHITE), "star") if trait.color else effects.HEAL
                effects.shower(
                    canvas,
                    look if event.change > 0 else effects.WORSE,
                    feet,
                    target.size * 0.7,
                    after,
                    event.change > 0,
                )
                canvas.sound("rise" if event.change > 0 else "fall")
            case events.Switched() | events.Joined() if after < 0.7:
                canvas.add(Dot(*target.heart, 40 + target.size * 0.6 * after, WHITE, 14 * (1 - after / 0.7) + 1))
        return []

    def _point(self) -> None:
        """Mark who is choosing, or whom the cursor is on."""
        canvas, menu = self.canvas, self.canvas.screen.menu
        if menu is None:
            return
        aimed = menu.items[canvas.snapshot.cursor].fighter
        index = canvas.screen.actor if aimed is None else aimed
        if index is not None and (actor := self.actors.get(index)) and (len(self.actors) > 2 or canvas.screen.speaker):
            y = actor.crown - 6 + 6 * math.sin(canvas.clock * 6)
            canvas.arrow(actor.stand.x, y, 24, canvas.look.accent if aimed is None else "#ff6b5e", down=True)
