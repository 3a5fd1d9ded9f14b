"""The animals that beaten robots let out, and the habitats that they live in."""

from collections import Counter

from duelkit.games.dash.catalogue import Catalogue


class Zoo:
    def __init__(self, catalogue: Catalogue, animals: Counter[str], habitats: list[str]) -> None:
        self.catalogue, self.animals, self.habitats = catalogue, animals, habitats

    def free(self, robot: str, zone: str) -> str | None:
        """Of those that it might hold, the one that the Zoo has fewest of."""
        known = self.catalogue.animals.items()
        inside = [name for name, animal in known if robot in animal.robots and zone in (animal.zones or [zone])]
        if freed := min(inside, key=self.animals.__getitem__, default=None):
            self.animals[freed] += 1
        return freed

    def kinds_in(self, habitat: str) -> list[str]:
        return [name for name, animal in self.catalogue.animals.items() if animal.habitat == habitat]

    def is_full(self, habitat: str) -> bool:
        return habitat in self.habitats and all(self.animals[name] for name in self.kinds_in(habitat))

    @property
    def boons(self) -> list[str]:
        return [habitat.trait for name, habitat in self.catalogue.habitats.items() if self.is_full(name)]
