"""Tools for turning game state into features: the numbers from -1 to 1 that make up an observation."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Generic, TypeVar

from duelkit.engine.mechanics.secrecy import is_unseen
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.observation import Observation, known_battle_of

Key = TypeVar("Key", bound=Hashable)


def squash(value: float, scale: float = 1) -> float:
    """Map any number into the range from -1 to 1, keeping its order and sign. A value of `scale` gives a half."""
    return value / (abs(value) + (abs(scale) or 1))


def prefixed(prefix: str, names: Iterable[object]) -> list[str]:
    """The names of a group of features, such as `has_poison` and `has_sleep`."""
    return [f"{prefix}_{name}" for name in names]


def for_each_fighter(names: list[str], fighter_count: int) -> list[str]:
    """The names of these features for each fighter in turn, such as `fighter_0.health`."""
    features = []
    for index in range(fighter_count):
        features += [f"fighter_{index}.{name}" for name in names]
    return features


def is_hidden_from(observation: Observation, fighter: Fighter) -> bool:
    """Whether a fighter is a foe that the observer has not seen yet."""
    return fighter.side != observation.side and is_unseen(known_battle_of(observation), fighter)


class SparseColumns(Generic[Key]):
    """A feature for each of some keys. Few are ever set, so the work follows those and not the size of the pack."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self._positions = {key: position for position, key in enumerate(keys)}

    def encode(self, values: Mapping[Key, float]) -> list[float]:
        """A number for each column: its value here, or 0. Keys that have no column are ignored."""
        row = [0.0] * len(self._positions)
        for key, value in values.items():
            if key in self._positions:
                row[self._positions[key]] = value
        return row
