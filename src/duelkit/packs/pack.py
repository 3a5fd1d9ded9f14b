"""A loaded game, and the plugin through which an installed game adds code to its pack."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from duelkit.agents.registry import may_read_events, orders_problem, parse_agent_name, seat_agents
from duelkit.campaign.results import RunResult
from duelkit.campaign.run import Run
from duelkit.campaign.state.party import Party, PartyClasses, match_scenario
from duelkit.campaign.world import World
from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.errors import DuelkitError, unknown_name_message
from duelkit.engine.base.schema import Definition
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.battle_factory import BattleFactory
from duelkit.packs.music import Tune
from duelkit.packs.plugins.scripts import PythonScript
from duelkit.packs.presentation import Look, Wording
from duelkit.packs.read.sources import Source
from duelkit.packs.targets import Study, Target

_MAX_CACHED_SCENARIOS = 400


class Plugin(PartyClasses):
    """The code that an installed game adds to its pack, which names it under `plugin` in `[pack]`.

    A subclass overrides only what it needs. A pack that names no plugin gets this one.
    """

    folder: Path | None = None  # the pack that the game ships
    tables: Mapping[str, type[Definition]] = {}  # the model of each extra table of definitions, by the table's name

    def definition_class(self, table: str, name: str, data: Mapping[str, Any]) -> type[Definition] | None:
        """Choose a subclass to build the definition `[table.name]` with, or return None for the usual class."""
        return None

    def check(self, pack: Pack, checker: Checker, /) -> None:
        """Report mistakes in the extra tables."""

    def game_class(self) -> Any:
        """Return the class of the whole game's `Model`, or None for the standard one.

        Import it inside this method, so that loading a pack does not import the user interface.
        """
        return None

    def fight_names(self, pack: Pack) -> Mapping[str, str]:
        """Return the name of each fight that a playthrough may report, by id. It is empty if there is no campaign."""
        return {place.id: place.name for place in pack.world.places.values() if place.fight}

    def play_through(self, pack: Pack, seed: int, agent: str, quick: bool) -> RunResult:
        """Have an agent play one whole run, for the lab. If `quick`, greedy stands in for foes who would search.

        The party is led by the first unit that the agent's orders name, if there is one.
        """
        from duelkit.campaign.autoplay.playthrough import play_through  # a game that is only played has no need of it

        _, orders = parse_agent_name(agent)
        ordered_units = [order.subject for order in orders.wanted if order.subject in pack.units]
        leader = ordered_units[0] if ordered_units else ""
        needs_events = may_read_events([agent])
        run = Run.begin(pack.world, seed, needs_events, self, leader=leader)
        return play_through(run, agent, quick)


def _new_factory_cache() -> BoundedCache[BattleFactory]:
    return BoundedCache(_MAX_CACHED_SCENARIOS)


@dataclass(frozen=True, eq=False, repr=False)
class Pack:
    """A game that has been loaded, checked and compiled. It has the definitions by id, and `battle` to play with them.

    Get one from `load`:

        pack = duelkit.load("pokemon")
        battle = pack.battle("mirror", seed=7)
    """

    id: str  # the name of its game, its folder or its bundle
    name: str
    description: str
    source: Source
    plugin_scripts: tuple[PythonScript, ...]  # its `plugin.py`, after those of any packs that it extends
    bundled: bool  # whether it comes with an installed game
    save_id: str  # the name under which its saves and records are kept
    digest: str  # a hash that changes whenever the rules do
    plugin: Plugin
    world: World  # the compiled campaign, which holds the compiled rules
    look: Look
    text: Wording
    tunes: Mapping[str, Tune]
    targets: Mapping[str, Target]
    balance_settings: Study  # the `[balance]` table
    plugin_tables: Mapping[str, Mapping[str, Any]]  # the definitions in the plugin's extra tables, by table and id
    preferred_scenario: str | None = None  # the id of a scenario to use instead of the default; `match` sets it
    language: str = "en"  # the one that its own texts are written in
    original: Pack | None = None  # if this is a translation, the pack that it was made from
    _battle_factories: BoundedCache[BattleFactory] = field(default_factory=_new_factory_cache, init=False)

    @property
    def rules(self) -> CompiledRules:
        """The compiled rules of battle."""
        return self.world.rules

    @property
    def units(self) -> Mapping[str, Unit]:
        """The kinds of fighter, by id."""
        return self.rules.book.units

    @property
    def actions(self) -> Mapping[str, Action]:
        """The moves, cards and items that the pack defines, by id."""
        return self.rules.book.actions

    @property
    def traits(self) -> Mapping[str, Trait]:
        """The statuses, passives and gear, by id."""
        return self.rules.book.traits

    @property
    def scenarios(self) -> Mapping[str, Scenario]:
        """The ready-made battles, by id."""
        return self.rules.book.scenarios

    @property
    def address(self) -> str:
        """The name or path to give `load` to read this pack again."""
        return self.id if self.bundled else str(self.source.location)

    @property
    def has_code(self) -> bool:
        """Whether it runs a `plugin.py`, so that loading it again needs `allow_code`."""
        return bool(self.plugin_scripts)

    @property
    def has_campaign(self) -> bool:
        """Whether whole runs can be played, from its own campaign or from its plugin's."""
        return self.world.has_campaign or bool(self.plugin.fight_names(self))

    @property
    def orderable_ids(self) -> list[str]:
        """Every id that an agent's orders may name, as `greedy+poison` names `poison`."""
        world = self.world
        return [
            *self.rules.actions,
            *world.inventory_things,
            *self.traits,
            *self.units,
            *world.encounters,
            *world.rewards,
        ]

    def scenario(self, name: str | None = None) -> Scenario:
        """Return the scenario with this id, or the default one. Raises `DuelkitError` if the id is unknown."""
        name = name or self.preferred_scenario or self.rules.ruleset.default_scenario or next(iter(self.scenarios))
        if name not in self.scenarios:
            raise DuelkitError(unknown_name_message("scenario", name, self.scenarios))
        return self.scenarios[name]

    def battle(self, scenario: str | Scenario | None = None, seed: int = 0, events: bool = True) -> Battle:
        """Start a battle from a scenario, from a scenario's id, or from the default scenario.

        With `events=False` the battle builds no events, for speed.
        """
        # A `Scenario` is slow to hash, so it is known by its identity. The cached value keeps the scenario alive, so
        # that no other object can be given the same `id`.
        key = id(scenario) if isinstance(scenario, Scenario) else scenario
        factory = self._battle_factories.get(key)
        if factory is None:
            factory = BattleFactory(self.rules, self._checked_scenario(scenario))
            self._battle_factories.put(key, factory)
        return factory.battle(seed, events)

    def _checked_scenario(self, scenario: str | Scenario | None) -> Scenario:
        """Look up one of the pack's own scenarios, or check that one from elsewhere fits the rules."""
        if not isinstance(scenario, Scenario):
            return self.scenario(scenario)
        self.rules.check(scenario)
        return scenario

    def name_of(self, definition_id: str) -> str:
        """Return the display name of an action, pool, trait, unit, encounter or reward. An unknown id names itself."""
        if definition_id in self.rules.actions:
            return self.rules.actions[definition_id].definition.name
        for table in (self.rules.pools, self.traits, self.units, self.world.encounters, self.world.rewards):
            if definition_id in table:
                return table[definition_id].name
        return definition_id

    def check_agents(self, names: Sequence[str]) -> None:
        """Raise `DuelkitError` unless each of these agents exists, and its orders name only what this pack has."""
        seat_agents(names, seed=0)  # making them is the test of their names
        for name in names:
            if fault := orders_problem(name, self.orderable_ids):
                raise DuelkitError(fault)

    def with_definitions(self, *definitions: Unit | Action | Trait | Scenario) -> Pack:
        """Return a copy of this pack with definitions made in Python. They take the place of any with the same id."""
        world = self.world.including(definitions)
        return replace(self, world=world, digest=f"{self.digest}+", original=None)

    def match(self, first: Party, second: Party, /, **settings: Any) -> Pack:
        """Return a copy of this pack whose default scenario is a battle between two parties.

        It includes any definitions that the parties bring. `settings` are further keys of the scenario.
        """
        scenario = match_scenario(first, second, **settings)
        pack = self.with_definitions(*first.definitions(), *second.definitions(), scenario)
        return replace(pack, preferred_scenario=scenario.id)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the pack without its cache, so that its code is run before the definitions that need it are loaded."""
        state = {name: value for name, value in vars(self).items() if name != "_battle_factories"}
        return _start_unpickling, (self.plugin_scripts,), state

    def __repr__(self) -> str:
        return f"<Pack {self.id}: {len(self.units)} units, {len(self.actions)} actions>"


def _start_unpickling(scripts: tuple[PythonScript, ...]) -> Pack:
    """Run a pack's code, and return an empty `Pack` for pickle to fill in."""
    for script in scripts:
        script.run()
    pack = object.__new__(Pack)
    vars(pack)["_battle_factories"] = _new_factory_cache()
    return pack
