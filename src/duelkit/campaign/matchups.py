"""How two fighters fare against each other."""

from typing import NamedTuple


class Blow(NamedTuple):
    hit_chance: float = 0
    average: float = 0  # damage, misses included
    share: float = 0  # the same, as a share of the victim's greatest health

    @property
    def damage(self) -> float:
        return self.average / self.hit_chance if self.hit_chance else 0


class Matchup(NamedTuple):
    ours: Blow
    theirs: Blow

    @property
    def merit(self) -> float:
        """Above 1, we should win."""
        return self.ours.share / (self.theirs.share + 0.03)
