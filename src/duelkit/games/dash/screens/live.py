"""A chase in real time, as a screen."""

from duelkit.games.dash.definitions import Zone
from duelkit.games.dash.draw.scene import draw_chase
from duelkit.games.dash.draw.view import ChaseView
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.running.cells import Move
from duelkit.games.dash.running.chase import Chase
from duelkit.ui.draw.canvas import Canvas
from duelkit.ui.shell.commands import Key, Typed

_COUNTDOWN_SECONDS = 1.2
_LINGER_SECONDS = 0.8  # how long the picture stays up after a crash or the catch
_AUTOPILOT_STEP_SECONDS = 1 / 60  # it steers at least this often, however long a frame takes
_CARD_KEYS = "123456789"


class LiveChase:
    """Connects a chase to the clock, the keys and the canvas. It is the `LiveContent` part of a screen."""

    def __init__(
        self,
        chase: Chase,
        zone: Zone,
        *,
        quarry_art: str = "",
        egg_art: str = "",
        shows_tips: bool = False,
        uses_autopilot: bool = False,
    ) -> None:
        """If the autopilot is to play, the player's keys are ignored."""
        self.chase = chase
        self._autopilot = Autopilot(chase) if uses_autopilot else None
        self.view = ChaseView(
            zone=zone,
            quarry_art=quarry_art,
            egg_art=egg_art,
            shows_tips=shows_tips,
            countdown=_COUNTDOWN_SECONDS,
            lane=chase.lane,
            gap=chase.pursuit.gap if chase.pursuit else 0,
        )

    @property
    def done(self) -> bool:
        """Whether the chase has crashed or finished, and the player has had time to see that."""
        return self.view.seconds_since_end > _LINGER_SECONDS

    def resume(self) -> None:
        """Count down again, after a crash that the player continues from."""
        self.view.countdown = _COUNTDOWN_SECONDS
        self.view.seconds_since_end = 0

    def advance(self, seconds: float) -> None:
        """Spend one frame's time: on the countdown first, and what is left on the chase."""
        self.view.follow(self.chase, seconds)
        waited = min(seconds, self.view.countdown)
        self.view.countdown -= waited
        seconds_left = seconds - waited
        if self._autopilot is None:
            self.chase.run_for(seconds_left)
            return
        while seconds_left > 0:
            self._autopilot.steer()
            self.chase.run_for(min(seconds_left, _AUTOPILOT_STEP_SECONDS))
            seconds_left -= _AUTOPILOT_STEP_SECONDS

    def press(self, key: Key | Typed) -> None:
        """Work the control that a key stands for."""
        chase = self.chase
        if self._autopilot or not chase.is_running:
            return
        match key:
            case Key.LEFT:
                chase.steer(-1)
            case Key.RIGHT:
                chase.steer(1)
            case Key.UP:
                chase.jump()
            case Key.DOWN:
                chase.start_move(Move.SLIDE)
            case Key.CONFIRM:
                chase.dash()
            case Key.SWITCH:
                self._lead_with_next_ready_card()
            case Key.SWAP:
                chase.swap_partner()
            case Key.SPECIAL:
                chase.transform()
            case Typed(text) if text in _CARD_KEYS:
                self._choose_card(int(text) - 1)

    def _lead_with_next_ready_card(self) -> None:
        chase = self.chase
        for places_on in range(1, chase.card_count):
            card = (chase.lead_card + places_on) % chase.card_count
            if chase.readiness(card) >= 1:
                chase.give_lead_to(card)
                return

    def _choose_card(self, card: int) -> None:
        """Give a card the lead or, if it leads already, swap within it."""
        if card == self.chase.lead_card:
            self.chase.swap_partner()
        else:
            self.chase.give_lead_to(card)

    def draw(self, canvas: Canvas) -> None:
        """Add the present frame to the canvas."""
        draw_chase(canvas, self.chase, self.view)
