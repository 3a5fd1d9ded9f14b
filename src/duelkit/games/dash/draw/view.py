"""The state of a chase's picture, which has no effect on play."""

from dataclasses import dataclass

from duelkit.games.dash.definitions import Zone
from duelkit.games.dash.running.chase import Chase

# How quickly the picture catches up with the chase, as the share of the difference that it would make up in a second.
_LANE_RATE = 22
_BOOST_RATE = 6
_GAP_RATE = 5


@dataclass
class ChaseView:
    """What a chase looks like, and the values that the picture glides through where the chase itself jumps."""

    zone: Zone
    quarry_art: str  # the picture of the fleeing enemy; empty if there is none
    egg_art: str
    shows_tips: bool
    countdown: float  # seconds until the runner sets off
    lane: float
    gap: float  # smoothed, so that a hit sends the quarry away instead of making it jump
    boost: float = 0  # from 0 when running to 1 when dashing
    seconds_since_end: float = 0  # since a crash or the catch

    def follow(self, chase: Chase, seconds: float) -> None:
        """Move the picture towards the chase's present state, for one frame of this length."""
        true_gap = chase.pursuit.gap if chase.pursuit and not chase.is_finished else 0
        true_boost = 1 if chase.is_dashing else 0
        self.lane = _approach(self.lane, chase.lane, share=seconds * _LANE_RATE)
        self.boost = _approach(self.boost, true_boost, share=seconds * _BOOST_RATE)
        self.gap = _approach(self.gap, true_gap, share=seconds * _GAP_RATE)
        if not chase.is_running:
            self.seconds_since_end += seconds


def _approach(value: float, target: float, share: float) -> float:
    """Go a share of the way from a value to its target, and never past it."""
    return value + (target - value) * min(1, share)
