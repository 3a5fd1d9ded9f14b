"""The Zoo: the animals that beaten robots let out, and the habitats that they live in."""

from collections import Counter

from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import Animal


class Zoo:
    """The animals that a player has freed, and the habitats that the player has built."""

    def __init__(self, catalogue: Catalogue, animal_counts: Counter[str], built_habitats: list[str]) -> None:
        self.catalogue = catalogue
        self.animal_counts = animal_counts
        self.built_habitats = built_habitats

    def free_animal(self, robot_id: str, zone_id: str) -> str | None:
        """Add the animal from a beaten robot, and return its id; None if that robot holds none in this zone.

        Of the kinds that the robot might hold, it is the one that the Zoo has fewest of.
        """
        animals = self.catalogue.animals.values()
        candidates = [animal.id for animal in animals if _is_found_in(animal, robot_id, zone_id)]
        if not candidates:
            return None
        rarest = min(candidates, key=lambda animal_id: self.animal_counts[animal_id])
        self.animal_counts[rarest] += 1
        return rarest

    def animals_of(self, habitat_id: str) -> list[str]:
        """The kinds of animal that belong in a habitat, whether or not any has been freed."""
        return [animal.id for animal in self.catalogue.animals.values() if animal.habitat == habitat_id]

    def is_full(self, habitat_id: str) -> bool:
        """Whether a habitat is built, and has at least one of each of its animals."""
        if habitat_id not in self.built_habitats:
            return False
        return all(self.animal_counts[animal_id] for animal_id in self.animals_of(habitat_id))

    @property
    def bonus_traits(self) -> list[str]:
        """The traits that the full habitats give every card."""
        return [habitat.trait for habitat in self.catalogue.habitats.values() if self.is_full(habitat.id)]


def _is_found_in(animal: Animal, robot_id: str, zone_id: str) -> bool:
    """Whether this robot, beaten in this zone, can hold the animal."""
    is_in_zone = not animal.zones or zone_id in animal.zones
    return is_in_zone and robot_id in animal.robots
