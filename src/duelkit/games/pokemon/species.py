"""Pokémon, as Python classes. Their numbers are in the pack; a subclass here only binds a name to its id."""

from collections.abc import Container, Iterable

from duelkit.campaign.state.character import Character
from duelkit.engine.base.errors import BadValue
from duelkit.engine.base.schema import id_of_class
from duelkit.engine.definitions.content import Action, Unit
from duelkit.packs import load


class Pokemon(Character):
    """One creature, which starts with the latest moves that its species learns by its level.

    Name the species, as in `Pokemon("frostoat", level=12)`, or use a subclass that is named after it, as in
    `Charmander(12)`.
    """

    def __init__(
        self,
        species: str | Unit | int | None = None,
        level: int | None = None,
        moves: Iterable[str | Action] | None = None,
        name: str | None = None,
    ) -> None:
        pack = load("pokemon")
        if isinstance(species, int):  # a subclass needs no species, so its first argument is the level
            level = species
            species = None
        species = species or _species_named_by(type(self), pack.units)
        super().__init__(pack.world, species, level, name)
        if moves is not None:
            self.moves = moves

    @property
    def moves(self) -> tuple[Action, ...]:
        """The moves that it knows. They can be set to one to four `Move`s, or ids of the pack's moves."""
        return self.actions

    @moves.setter
    def moves(self, moves: Iterable[str | Action]) -> None:
        self.actions = moves

    @property
    def types(self) -> tuple[str, ...]:
        """The ids of its species' types, such as `("grass", "poison")`."""
        return self.unit.types


def _species_named_by(pokemon_class: type[Pokemon], species_ids: Container[str]) -> str:
    """The species that a class, or the nearest of its bases, is named after. Raises `BadValue` if there is none."""
    for base in pokemon_class.__mro__:
        species_id = id_of_class(base)
        if species_id in species_ids:
            return species_id
    raise BadValue('name a species, as in Pokemon("pikachu")')


class Charmander(Pokemon):
    """The Fire-type starter."""


class Bulbasaur(Pokemon):
    """The Grass- and Poison-type starter."""


class Squirtle(Pokemon):
    """The Water-type starter."""


class Pikachu(Pokemon):
    """The Electric-type starter."""
