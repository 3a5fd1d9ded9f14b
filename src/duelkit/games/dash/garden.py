"""The garden, where eggs hatch into companions. Pets age by stages played, and never by the clock."""

from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from duelkit.engine.base.schema import Text, Whole
from duelkit.games.dash.catalogue import Catalogue


class Pet(BaseModel):
    """One of the player's pets: first an egg, then a young companion, and then a grown one. Its fields are saved."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    egg: str
    found_in: str  # the id of a stage
    form: str = ""  # the id of a `Companion`; empty until it hatches
    name: Text = ""  # empty unless the player has named it
    age: Whole = 0  # in stages, since it was found or, once it has hatched, since then
    meals: dict[str, Whole] = Field(default_factory=dict)  # by food
    bond: Whole = 0  # the number of stages after which it has been petted
    is_fed: bool = False  # since the last stage
    is_petted: bool = False  # since the last stage
    comes_along: bool = False

    @property
    def has_hatched(self) -> bool:
        """Whether it is a companion, and no longer an egg."""
        return bool(self.form)

    @property
    def art(self) -> str:
        """Its picture, which is named after its form or its egg."""
        return self.form or self.egg

    def stroke(self) -> None:
        """Pet it. That is always welcome, but adds to its bond only once a stage."""
        if not self.is_petted:
            self.bond += 1
        self.is_petted = True

    def feed(self, food_id: str) -> None:
        """Give it a meal, after which it is full until the next stage."""
        self.meals[food_id] = self.meals.get(food_id, 0) + 1
        self.is_fed = True


class GrowthNeeds(NamedTuple):
    """What a pet still needs before it hatches or grows up."""

    stages: int
    meals: int


class Garden:
    """The player's pets, and the pack's rules for raising them."""

    def __init__(self, catalogue: Catalogue, pets: list[Pet]) -> None:
        self.catalogue = catalogue
        self.pets = pets

    @property
    def bonus_traits(self) -> list[str]:
        """The traits that every card gets from the pet that comes along."""
        traits = []
        for pet in self.pets:
            if pet.comes_along:
                traits += self.traits_given_by(pet)
        return traits

    def traits_given_by(self, pet: Pet) -> list[str]:
        """What a pet gives the team when it comes along: its form's trait, and another once it is devoted."""
        gardening = self.catalogue.gardening
        if not pet.has_hatched or gardening is None:
            return []
        traits = [self.catalogue.companions[pet.form].trait]
        if pet.bond >= gardening.devotion:
            traits.append(gardening.devoted)
        return traits

    def has_egg_from(self, stage_id: str) -> bool:
        """Whether that stage's egg has been collected."""
        return any(pet.found_in == stage_id for pet in self.pets)

    def name_of(self, pet: Pet) -> str:
        """The name that the player gave a pet, or else the name of its form or its egg."""
        if pet.name:
            return pet.name
        if pet.has_hatched:
            return self.catalogue.companions[pet.form].name
        return self.catalogue.eggs[pet.egg].name

    def is_young(self, pet: Pet) -> bool:
        """Whether a pet has hatched, and still has the form that it hatched in."""
        return pet.form == self.catalogue.eggs[pet.egg].hatches

    def adult_form(self, pet: Pet) -> str:
        """The companion that a pet would grow into, on what it has eaten so far."""
        assert self.catalogue.gardening is not None
        most_meals = max(pet.meals.values(), default=0)
        favourites = [food_id for food_id, meals in pet.meals.items() if meals == most_meals]
        if most_meals == 0 or len(favourites) > 1:
            return self.catalogue.gardening.even_diet
        return self.catalogue.foods[favourites[0]].grows_into

    def growth_needs(self, pet: Pet) -> GrowthNeeds:
        """The stages and meals that are left before an egg hatches, or a young pet grows up."""
        gardening = self.catalogue.gardening
        if not pet.has_hatched or gardening is None:
            stages_left = self.catalogue.eggs[pet.egg].stages - pet.age
            return GrowthNeeds(stages=max(0, stages_left), meals=0)
        stages_left = gardening.stages_to_grow - pet.age
        meals_left = gardening.meals_to_grow - sum(pet.meals.values())
        return GrowthNeeds(stages=max(0, stages_left), meals=max(0, meals_left))

    def pets_ready_to_grow(self) -> list[Pet]:
        """The eggs that can hatch now, and the young pets that can grow up."""
        growing = [pet for pet in self.pets if not pet.has_hatched or self.is_young(pet)]
        return [pet for pet in growing if self.growth_needs(pet) == GrowthNeeds(stages=0, meals=0)]

    def grow(self, pet: Pet) -> None:
        """Hatch an egg, or give a young pet its adult form. The first pet to hatch comes along without being asked."""
        if pet.has_hatched:
            pet.form = self.adult_form(pet)
            return
        pet.comes_along = not any(other.has_hatched for other in self.pets)
        pet.form = self.catalogue.eggs[pet.egg].hatches
        pet.age = 0

    def age_pets(self) -> None:
        """Count one stage played, after which every pet can be fed and petted again."""
        for pet in self.pets:
            pet.age += 1
            pet.is_fed = False
            pet.is_petted = False

    def bring_along(self, chosen: Pet) -> None:
        """Make this the one pet that comes to every stage."""
        for pet in self.pets:
            pet.comes_along = pet is chosen
