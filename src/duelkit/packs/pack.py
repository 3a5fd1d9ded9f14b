"""A loaded game, and what its plugin may add in code."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from duelkit.agents.registry import may_read_events, orders_fault, read_name, seat_agents
from duelkit.campaign.run import Run
from duelkit.campaign.state.party import Classes, Party, face_off
from duelkit.campaign.tasks import RunResult
from duelkit.campaign.world import World
from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.errors import DuelkitError, unknown
from duelkit.engine.base.schema import Definition
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.lineups import Lineups
from duelkit.packs.plugins.scripts import Script
from duelkit.packs.presentation import Look, Tune, Wording
from duelkit.packs.read.sources import Source
from duelkit.packs.targets import Study, Target

_SETUPS_KEPT = 400


class Plugin(Classes):
    """Every part is optional; a pack with no plugin gets this one."""

    folder: Path | None = None  # the pack that the game ships
    tables: Mapping[str, type[Definition]] = {}  # more tables of definitions, by name

    def definition_class(self, table: str, name: str, data: Mapping[str, Any]) -> type[Definition] | None:
        """A subclass to build this definition with."""
        return None

    def check(self, pack: Pack, check: Checker) -> None:
        """Report mistakes in the extra tables."""

    def game_class(self) -> Any:
        """The `Model` of the whole game, if it is not the standard one. Import it in here, to keep loading light."""
        return None

    def stops(self, pack: Pack) -> Mapping[str, str]:
        """The names of the fights that a playthrough may report, by id. Empty if there is no campaign."""
        return {name: encounter.name for name, encounter in pack.world.encounters.items() if encounter.team}

    def play_through(self, pack: Pack, seed: int, agent: str, quick: bool) -> RunResult:
        """One unattended playthrough, for the lab. If `quick`, greedy stands in for foes who would search."""
        from duelkit.campaign.autoplay.playthrough import play_through  # a game that is only played has no need of it

        leader = next((order.thing for order in read_name(agent)[1].wanted if order.thing in pack.units), "")
        return play_through(Run.begin(pack.world, seed, may_read_events([agent]), self, leader=leader), agent, quick)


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
    language: str = "en"  # of its own texts
    original: Pack | None = None  # if this is a translation
    _lineups: BoundedCache[Lineups] = field(default_factory=lambda: BoundedCache(_SETUPS_KEPT), init=False)

    @property
    def rules(self) -> CompiledRules:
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
        return self.world.has_campaign or bool(self.plugin.stops(self))

    def scenario(self, name: str | None = None) -> Scenario:
        """The scenario with this id, or the default one."""
        name = name or self.preferred or self.rules.ruleset.default_scenario or next(iter(self.scenarios))
        if name not in self.scenarios:
            raise DuelkitError(unknown("scenario", name, self.scenarios))
        return self.scenarios[name]

    def battle(self, scenario: str | Scenario | None = None, seed: int = 0, events: bool = True) -> Battle:
        """A new battle. With `events=False` it builds none, for speed."""
        key = id(scenario) if isinstance(scenario, Scenario) else scenario  # which the line-ups keep alive
        if (lineups := self._lineups.get(key)) is None:
            if isinstance(scenario, Scenario):
                self.rules.check(scenario)
            setup = scenario if isinstance(scenario, Scenario) else self.scenario(scenario)
            lineups = self._lineups.put(key, Lineups(self.rules, setup))
        return lineups.battle(seed, events)

    @property
    def orderable(self) -> list[str]:
        """What an agent's orders may name."""
        story = self.world.story
        return [*self.rules.actions, *self.world.carried, *self.traits, *self.units, *story.encounters, *story.rewards]

    def name_of(self, thing: str) -> str:
        """Of an action, a pool, a trait, a unit or a place."""
        if thing in self.rules.actions:
            return self.rules.actions[thing].definition.name
        tables = (self.rules.pools, self.traits, self.units, self.world.encounters, self.world.rewards)
        return next((table[thing].name for table in tables if thing in table), thing)

    def check_agents(self, names: Sequence[str]) -> None:
        seat_agents(names, 0)
        for name in names:
            if fault := orders_fault(name, self.orderable):
                raise DuelkitError(fault)

    def including(self, *definitions: Unit | Action | Trait | Scenario) -> Pack:
        """This pack with definitions made in Python. They take the place of any with the same id."""
        world = self.world.including(definitions)
        return replace(self, world=world, digest=f"{self.digest}+", original=None)

    def match(self, first: Party, second: Party, /, **settings: Any) -> Pack:
        """This pack with a battle between two parties as its default scenario, and whatever they bring."""
        scenario = face_off(first, second, **settings)
        return replace(self.including(*first.definitions(), *second.definitions(), scenario), preferred=scenario.id)

    def __reduce__(self) -> tuple[Any, ...]:
        """Its own code goes along, and is run before the definitions that need it are unpickled."""
        return _blank_pack, (self.scripts,), {key: kept for key, kept in vars(self).items() if key != "_lineups"}

    def __repr__(self) -> str:
        return f"<Pack {self.id}: {len(self.units)} units, {len(self.actions)} actions>"


def _blank_pack(scripts: tuple[Script, ...]) -> Pack:
    for script in scripts:
        script.run()
    pack = object.__new__(Pack)
    vars(pack)["_lineups"] = BoundedCache(_SETUPS_KEPT)
    return pack
