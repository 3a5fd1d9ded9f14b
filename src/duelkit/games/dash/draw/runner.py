"""The leader as it runs, and what happens to it."""

import math

from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.solver import JUMP, SLIDE
from duelkit.games.dash.screens.road import PIT, Road
from duelkit.packs.assets.pictures import picture_file
from duelkit.ui.draw import effects
from duelkit.ui.draw.canvas import INK, span
from duelkit.ui.draw.shapes import Dot, Oval, Rect, Sound, Sprite

SIZE = 290
LOOP_AHEAD, LOOP = 1.0, (-1.0, 1.4)  # where a loop is held while it is run round, and from and to which row of it
_LOOP_RADIUS = 240
_SOUNDS = {"ring": "ring", "red_ring": "level", "hit": "hit", "shield": "chime", "smash": "thud", "section": "rise"}
_SOUNDS |= {"checkpoint": "pickup", "crash": "faint", JUMP: "jump", SLIDE: "swing", "dash": "spark", "lead": "pick"}
_SOUNDS |= {"form": "level", "egg": "level", "robot": "thud", "spring": "rise", "magnet": "pickup", "guard": "chime"}
_SOUNDS |= {"throw": "swing", "home": "spark"}
_BURSTS = {"smash": "rock", "robot": "spark", "hit": "strike", "crash": "strike"}
_BURSTS |= dict.fromkeys(("shield", "form", "lead", "red_ring", "egg", "magnet", "guard"), "shine")


def looping(chase: Chase, number: int) -> float | None:
    """How far round the loop at this row the runner is, from 0 to 1, while it is in it."""
    section, past = chase.catalogue.sections.get(chase.row(number).section), chase.position - number - 1
    can_pass = (
        section and section.circles and (past > 0 or chase.dashing or section.needs in chase.leader.derived.types)
    )
    return span(past, *LOOP) if can_pass and LOOP[0] < past < LOOP[1] and not chase.crash else None


def _arc(share: float, height: float) -> float:
    return float(height * math.sin(math.pi * span(share, 0, 1)) ** 0.6) if 0 < share < 1 else 0


def _lift(chase: Chase) -> float:
    lift = _arc((chase.position - chase.move_began) / chase.running.move_rows, 170) if chase.move == JUMP else 0
    if chase.is_aloft:
        start, end = chase.flight
        lift = max(lift, _arc((chase.position - start) / (end - start + 0.2), min(290, 75 * (end - start))))
    for number in range(chase.next_row - 4, chase.next_row + 1):
        section, past = chase.catalogue.sections.get(chase.row(number).section), chase.position - number - 1
        if section and section.gap and (past > 0 or chase.dashing or section.needs in chase.leader.derived.types):
            lift = max(lift, _arc((past + 0.5) / (PIT[1] + 0.7), 150))
    return lift


def draw_runner(road: Road) -> None:
    canvas, chase, view = road.canvas, road.chase, road.view
    (x, y), art, zoom = road.at(view.lane, 0), chase.leader.derived.art, 1.0
    art = f"run/{art}" if picture_file(canvas.source, f"run/{art}") else art
    if chase.has_fallen:
        fall = span(view.since_end, 0, 0.7)
        if fall < 1:
            canvas.add(
                Sprite(
                    canvas.source,
                    art,
                    x,
                    y - 110 * fall + 60 * fall * fall,
                    SIZE,
                    "leap",
                    alpha=1 - fall,
                    zoom=1 - 0.8 * fall,
                )
            )
        return
    lift, laps = _lift(chase), (looping(chase, number) for number in range(chase.next_row - 3, chase.next_row + 1))
    if (lap := next(filter(None, laps), None)) is not None:
        (foot_x, foot_y), hold = road.at(1, LOOP_AHEAD), min(1, lap * 6, (1 - lap) * 6)
        turn = math.tau * span(lap, 0.1, 0.9)
        x += (foot_x + _LOOP_RADIUS * math.sin(turn) - x) * hold
        y, zoom, lift = y + (foot_y - y) * hold, 1 - 0.4 * hold, (1 + _LOOP_RADIUS * (1 - math.cos(turn))) * hold + 21
    else:
        canvas.add(Oval(Rect(x - 64, y - 14, 128, 30), INK, 0.3))
    pose = f"run{int(chase.position * 7) % 6}" if view.countdown <= 0 else "idle0"
    pose = "slide" if chase.crash else "leap" if lift > 20 or chase.move == JUMP else "slide" if chase.move else pose
    for index in range(4 if chase.dashing or pose == "slide" else 0):
        share, style = (chase.position * 1.3 + index / 4) % 1, effects.STYLES["spark" if chase.dashing else "rock"]
        spot = x + (index % 3 - 1) * 70 * (0.4 + share), y - lift - (90 if chase.dashing else 20) * (1 - 1.7 * share)
        effects.particle(canvas, style, *spot, 22 * (1 - share) + 6, index)
    alpha = 0.55 if chase.safe and (canvas.calm or int(chase.time * 10) % 2) else 1
    canvas.add(Sprite(canvas.source, art, x, y - lift, SIZE, pose, alpha=alpha, zoom=zoom))
    if chase.shields:
        canvas.add(Dot(x, y - lift - 100 * zoom, round(128 * zoom), "#8fe4ff", 4))


def draw_happenings(road: Road) -> None:
    canvas, chase = road.canvas, road.chase
    x, y = road.at(road.view.lane, 0)
    for happening in chase.happenings:
        share = (chase.time + road.view.since_end - happening.time) / 0.6
        if share >= 1:
            continue
        canvas.sounds.append(Sound((id(chase), happening.number), _SOUNDS[happening.kind]))
        for index in range(count := min(12, happening.amount) if happening.kind == "hit" else 0):
            angle = math.pi * (index + 0.5) / count
            spot = (x + 420 * share * math.cos(angle), y - 80 - 620 * share * math.sin(angle) + 520 * share * share)
            canvas.add(Sprite(canvas.source, "run/ring", *spot, 96, "idle0", optional=True))
        is_a_wall = happening.kind == "section" and looping(chase, happening.row) is None and _lift(chase) < 20
        if (style := "rock" if is_a_wall else _BURSTS.get(happening.kind)) and not chase.has_fallen:
            effects.burst(canvas, style, (x, y - 130), 0.3 + 0.7 * share, big=happening.kind != "lead")
        elif happening.kind == "ring" and share < 0.6 and happening.amount:
            canvas.text(
                f"+{happening.amount}", Rect(x + 60, y - 240 - 120 * share, 110, 44), 32, "#ffe066", outline=INK
            )
