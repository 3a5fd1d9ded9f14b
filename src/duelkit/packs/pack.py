"""A loaded game."""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from duelkit.campaign.party import Party, face_off
from duelkit.campaign.world import World
from duelkit.engine.battle import Battle
from duelkit.engine.cast import Cast
from duelkit.engine.definitions import Action, Trait, Unit
from duelkit.engine.dice import Dice, derive_seed
from duelkit.engine.errors import DuelkitError, unknown
from duelkit.engine.rules import Rules
from duelkit.engine.scenarios import Scenario
from duelkit.packs.code import Script
from duelkit.packs.plugins import Plugin
from duelkit.packs.presentation import Look, Tune, Wording
from duelkit.packs.sources import Source
from duelkit.packs.targets import Study, Target


@dataclass(frozen=True, eq=False, repr=False)
class Pack:
    """Definitions by id, and `battle` to play with them. `digest` changes whenever the rules do."""

    id: str
    name: str
    description: str
    source: Source
    scripts: tuple[Script, ...]
    bundled: bool
    save_id: str
    digest: str
    plugin: Plugin
    world: World
    look: Look
    text: Wording
    tunes: Mapping[str, Tune]
    targets: Mapping[str, Target]
    study: Study
    tables: Mapping[str, Mapping[str, Any]]
    preferred: str | None = None
    _casts: dict[str, Cast] = field(default_factory=dict, init=False)

    @property
    def rules(self) -> Rules:
        return self.world.rules

    @property
    def units(self) -> Mapping[str, Unit]:
        return self.rules.book.units

    @property
    def actions(self) -> Mapping[str, Action]:
        return self.rules.book.actions

    @property
    def traits(self) -> Mapping[str, Trait]:
        return self.rules.book.traits

    @property
    def scenarios(self) -> Mapping[str, Scenario]:
        return self.rules.book.scenarios

    @property
    def address(self) -> str:
        """What to give `load` to read this pack again."""
        return self.id if self.bundled else str(self.source.location)

    @property
    def has_campaign(self) -> bool:
        return bool(self.plugin.stops(self))

    def scenario(self, name: str | None = None) -> Scenario:
        """The scenario with this id, or the default one."""
        name = name or self.preferred or self.rules.ruleset.default_scenario or next(iter(self.scenarios))
        if name not in self.scenarios:
            raise DuelkitError(unknown("scenario", name, self.scenarios))
        return self.scenarios[name]

    def battle(self, scenario: str | Scenario | None = None, seed: int = 0, events: bool = True) -> Battle:
        """A new battle. With `events=False` it builds none, for speed."""
        if isinstance(scenario, str) and scenario in self._casts:
            return Battle.start(self._casts[scenario], seed, events)
        if isinstance(scenario, Scenario):
            self.rules.check(scenario)
            setup = scenario
        else:
            setup = self.scenario(scenario)
        if setup.is_random:
            cast = Cast(self.rules, setup.drawn(self.rules.book, Dice(derive_seed(seed, "teams"))))
        elif setup is scenario:
            cast = Cast(self.rules, setup)
        else:
            cast = self._casts[setup.id] = self._casts.get(setup.id) or Cast(self.rules, setup)
        return Battle.start(cast, seed, events)

    def including(self, *definitions: Unit | Action | Trait | Scenario) -> Pack:
        """This pack with definitions made in Python. They take the place of any with the same id."""
        world = self.world.including(definitions)
        return replace(self, world=world, digest=f"{self.digest}+")

    def match(self, first: Party, second: Party, /, **settings: Any) -> Pack:
        """This pack with a battle between two parties as its default scenario, and whatever they bring."""
        scenario = face_off(first, second, **settings)
        return replace(self.including(*first.definitions(), *second.definitions(), scenario), preferred=scenario.id)

    def __reduce__(self) -> tuple[Any, ...]:
        """Its own code goes along, and is run before the definitions that need it are unpickled."""
        return _unpickle, (
            self.scripts,
            pickle.dumps({key: value for key, value in vars(self).items() if key != "_casts"}),
        )

    def __repr__(self) -> str:
        return f"<Pack {self.id}: {len(self.units)} units, {len(self.actions)} actions>"


def _unpickle(scripts: tuple[Script, ...], fields: bytes) -> Pack:
    for script in scripts:
        script.run()
    return Pack(**pickle.loads(fields))
