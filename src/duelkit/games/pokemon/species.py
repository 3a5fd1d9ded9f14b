"""Pokémon. Their numbers are in the pack; a class here only binds a name to its id."""

from collections.abc import Iterable

from duelkit.campaign.state.character import Character
from duelkit.engine.base.errors import BadValue
from duelkit.engine.base.schema import id_of_class
from duelkit.engine.definitions.content import Action, Unit
from duelkit.packs import load


class Pokemon(Character):
    """`Pokemon("frostoat", level=12)`, or a subclass named after its species. It starts with its latest moves."""

    def __init__(
        self,
        species: str | Unit | int | None = None,
        level: int | None = None,
        moves: Iterable[str | Action] | None = None,
        name: str | None = None,
    ) -> None:
        pack = load("pokemon")
        if isinstance(species, int):  # Charmander(5)
            species, level = None, species
        species = species or next((n for n in map(id_of_class, type(self).__mro__) if n in pack.units), None)
        if species is None:
            raise BadValue('name a species, as in Pokemon("pikachu")')
        super().__init__(pack.world, species, level, name)
        if moves is not None:
            self.moves = moves

    @property
    def moves(self) -> tuple[Action, ...]:
        return self.actions

    @moves.setter
    def moves(self, moves: Iterable[str | Action]) -> None:
        self.actions = moves

    @property
    def types(self) -> tuple[str, ...]:
        return self.unit.types


class Charmander(Pokemon):
    pass


class Bulbasaur(Pokemon):
    pass


class Squirtle(Pokemon):
    pass


class Pikachu(Pokemon):
    pass
