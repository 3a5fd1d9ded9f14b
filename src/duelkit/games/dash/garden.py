"""The companions. They grow by stages played, and never by the clock."""

from collections import Counter
from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict, Field

from duelkit.engine.base.schema import Text, Whole
from duelkit.games.dash.catalogue import Catalogue


class Pet(BaseModel):
    """An egg, until it has a `form`. Its `age` is in stages, since it was found or since it hatched."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    egg: str
    found_in: str
    form: str = ""
    name: Text = ""
    age: Whole = 0
    meals: dict[str, Whole] = Field(default_factory=dict)
    bond: Whole = 0
    is_fed: bool = False  # since the last stage
    is_petted: bool = False
    comes_along: bool = False


class Garden:
    def __init__(self, catalogue: Catalogue, pets: list[Pet]) -> None:
        self.catalogue, self.pets = catalogue, pets

    def name_of(self, pet: Pet) -> str:
        return pet.name or (self.catalogue.companions[pet.form] if pet.form else self.catalogue.eggs[pet.egg]).name

    def is_young(self, pet: Pet) -> bool:
        return pet.form == self.catalogue.eggs[pet.egg].hatches

    def leaning(self, pet: Pet) -> str:
        """What it would grow into, as it has eaten so far."""
        assert self.catalogue.gardening is not None
        (favourite, most), *others = Counter(pet.meals).most_common() or [("", 0)]
        is_even = not most or any(count == most for _, count in others)
        return self.catalogue.gardening.even_diet if is_even else self.catalogue.foods[favourite].grows_into

    def still_needs(self, pet: Pet) -> tuple[int, int]:
        """Stages and meals, before it hatches or grows."""
        if not pet.form or (rules := self.catalogue.gardening) is None:
            return max(0, self.catalogue.eggs[pet.egg].stages - pet.age), 0
        return max(0, rules.stages_to_grow - pet.age), max(0, rules.meals_to_grow - sum(pet.meals.values()))

    def ready(self) -> list[Pet]:
        return [pet for pet in self.pets if (not pet.form or self.is_young(pet)) and not any(self.still_needs(pet))]

    def ripen(self, pet: Pet) -> None:
        """The first to hatch comes along by itself."""
        if pet.form:
            pet.form = self.leaning(pet)
        else:
            pet.form, pet.age = self.catalogue.eggs[pet.egg].hatches, 0
            pet.comes_along = not any(other.form for other in self.pets if other is not pet)

    def pass_a_stage(self) -> None:
        for pet in self.pets:
            pet.age, pet.is_fed, pet.is_petted = pet.age + 1, False, False

    def pet(self, pet: Pet) -> None:
        """Always welcome, but it counts once a stage."""
        pet.bond, pet.is_petted = pet.bond + (not pet.is_petted), True

    def feed(self, pet: Pet, food: str) -> None:
        pet.meals[food], pet.is_fed = pet.meals.get(food, 0) + 1, True

    def bring(self, pet: Pet) -> None:
        for other in self.pets:
            other.comes_along = other is pet

    def gifts(self, pet: Pet) -> Iterator[str]:
        """The traits that it gives the team."""
        if pet.form and (rules := self.catalogue.gardening):
            yield self.catalogue.companions[pet.form].trait
            yield from [rules.devoted] if pet.bond >= rules.devotion else []

    @property
    def boons(self) -> list[str]:
        return [trait for pet in self.pets if pet.comes_along for trait in self.gifts(pet)]
