"""The uses that a run derives separate seeds for, so that the draws for one never disturb those for another."""

from enum import IntEnum


class SeedUse(IntEnum):
    """A number to mix into the run's seed. Changing one changes what every seed plays like."""

    BATTLE = 3
    AUTOPLAY_PICKS = 4
    AUTOPLAY_ROUTE = 5
    AUTOPLAY_ANSWERS = 6
    RANDOM_FOES = 8
