"""A chase in real time, as a screen."""

from duelkit.games.dash.definitions import Zone
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.solver import SLIDE
from duelkit.games.dash.screens.road import Framing
from duelkit.games.dash.screens.view import draw_chase
from duelkit.ui.draw.canvas import Canvas
from duelkit.ui.shell.commands import Key, Typed

COUNTDOWN = 1.2
_LANE_GLIDE = 22  # how quickly the picture follows a lane change, which itself is instant
_PILOT_STEP = 1 / 60


class LiveChase:
    def __init__(
        self, chase: Chase, zone: Zone, quarry: str = "", tips: bool = False, pilot: bool = False, egg: str = ""
    ) -> None:
        self.chase, self.pilot = chase, Autopilot(chase) if pilot else None
        self.view = Framing(
            zone,
            quarry,
            tips,
            countdown=COUNTDOWN,
            lane=chase.lane,
            egg=egg,
            gap=chase.pursuit.gap if chase.pursuit else 0,
        )

    @property
    def done(self) -> bool:
        return self.view.since_end > 0.8

    def resume(self) -> None:
        self.view.countdown, self.view.since_end = COUNTDOWN, 0

    def advance(self, seconds: float) -> None:
        view, chase = self.view, self.chase
        view.lane += (chase.lane - view.lane) * min(1, seconds * _LANE_GLIDE)
        view.boost += (chase.dashing - view.boost) * min(1, seconds * 6)
        view.gap += ((chase.pursuit.gap if chase.pursuit and not chase.finished else 0) - view.gap) * min(
            1, seconds * 5
        )
        if chase.crash or chase.finished:
            view.since_end += seconds
        waited = min(seconds, view.countdown)
        view.countdown -= waited
        seconds -= waited
        while self.pilot and seconds > 0:
            self.pilot.steer()
            chase.run_for(min(seconds, _PILOT_STEP))
            seconds -= _PILOT_STEP
        chase.run_for(max(0, seconds))

    def press(self, key: Key | Typed) -> None:
        chase = self.chase
        if self.pilot or chase.crash or chase.finished:
            return
        match key:
            case Key.LEFT | Key.RIGHT:
                chase.steer(1 if key is Key.RIGHT else -1)
            case Key.UP:
                chase.jump()
            case Key.DOWN:
                chase.start_move(SLIDE)
            case Key.CONFIRM:
                chase.dash()
            case Key.SWITCH:
                turn = [(chase.lead + step) % chase.cards for step in range(1, chase.cards)]
                chase.take_lead(next((card for card in turn if chase.readiness(card) >= 1), chase.lead))
            case Key.SWAP:
                chase.swap()
            case Key.SPECIAL:
                chase.transform()
            case Typed(text) if text in "123456789":
                chase.swap() if int(text) - 1 == chase.lead else chase.take_lead(int(text) - 1)

    def draw(self, canvas: Canvas) -> None:
        draw_chase(canvas, self.chase, self.view)
