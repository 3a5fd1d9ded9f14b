"""A Pokémon trainer, as a Python class."""

from collections.abc import Iterable, Mapping
from typing import Any

from duelkit.campaign.state.party import Party
from duelkit.engine.play.battle import Battle
from duelkit.games.pokemon.species import Pokemon
from duelkit.packs import load


class Trainer(Party):
    """Someone with a name, one to four Pokémon and some items: `Trainer("Ash", [Pikachu(5)], {"potion": 1})`.

    `agent` says who decides for the trainer in a game or a simulation.
    """

    def __init__(
        self, name: str, team: Iterable[Pokemon], items: Mapping[str, int] | None = None, agent: str = "human"
    ) -> None:
        super().__init__(load("pokemon").world, name, agent=agent)
        self.team = team
        for item_id, count in (items or {}).items():
            self.inventory[item_id] = count

    def battle(self, rival: "Trainer", seed: int = 0, **settings: Any) -> Battle:
        """Start a battle against another trainer. `settings` are a scenario's keys, such as `turn_order`."""
        return load("pokemon").match(self, rival, **settings).battle(seed=seed)
