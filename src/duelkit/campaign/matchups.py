"""Estimates of how two fighters fare against each other, which `systems/gear_comparison.py` works out."""

from typing import NamedTuple

# Added to the foe's share of damage, so that the advantage over a harmless foe is large but finite.
_BASE_THREAT = 0.03


class AttackEstimate(NamedTuple):
    """What one use of an attack is expected to do."""

    hit_chance: float = 0  # from 0 to 1
    average_damage: float = 0  # misses included
    health_share: float = 0  # the average damage, as a share of the victim's maximum health

    @property
    def damage(self) -> float:
        """The average damage of an attack that hits."""
        return self.average_damage / self.hit_chance if self.hit_chance else 0


class Matchup(NamedTuple):
    """A party member's best attack on a foe, and the foe's best attack on the member."""

    ours: AttackEstimate
    theirs: AttackEstimate

    @property
    def advantage(self) -> float:
        """How many times faster the member wears the foe down than the reverse. Above 1, the member should win."""
        return self.ours.health_share / (self.theirs.health_share + _BASE_THREAT)
