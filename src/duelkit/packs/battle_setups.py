"""Turns what a command line says about a battle into a `Scenario`.

A command may name a scenario or one of the campaign's fights, and may put any units in it. Who would face a
campaign's fight depends on the run so far, so that is found by *scouting*: simulating runs until one gets there.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from duelkit.agents import HUMAN
from duelkit.campaign.results import RunResult
from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.errors import DuelkitError, unknown_name_message
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.packs.pack import Pack

MAX_DUEL_ROUNDS = 50  # then it is a draw
SCOUTING_RUNS = 30


class BattleSetup(NamedTuple):
    """A battle as a command line asks for it: `[SCENARIO] --team UNIT,.. --foes UNIT,..`.

    With both `team` and `foes` and no `name`, the units meet in a duel on equal terms.
    """

    name: str | None = None  # the id of a scenario or of an encounter; None means the default scenario
    team: tuple[str, ...] = ()  # the units that take the first side's first places
    foes: tuple[str, ...] = ()  # and those that take the second side's

    @property
    def cli_arguments(self) -> list[str]:
        """The arguments that ask for this battle, as they follow the pack on a command line."""
        arguments = []
        if self.name:
            arguments.append(self.name)
        if self.team:
            arguments += ["--team", ",".join(self.team)]
        if self.foes:
            arguments += ["--foes", ",".join(self.foes)]
        return arguments

    def to_scenario(self, pack: Pack) -> Scenario:
        """Build the scenario. Raises `DuelkitError` if a name is unknown, or a side has no room for its units."""
        for unit in (*self.team, *self.foes):
            if unit not in pack.units:
                raise DuelkitError(unknown_name_message("unit", unit, pack.units))
        if self.team and self.foes and not self.name:
            return self._duel(pack)
        scenario = self._named_scenario(pack)
        for side, units in enumerate((self.team, self.foes)):
            if units:
                scenario = scenario.with_team(units, side)
        return scenario

    def _duel(self, pack: Pack) -> Scenario:
        """Build a duel in which the player has `team`, and either side may go first."""
        team = [Member(unit=unit) for unit in self.team]
        foes = [Member(unit=unit) for unit in self.foes]
        scenario = duel_scenario(pack, team, foes)
        player_side, foe_side = scenario.sides
        return scenario.replace(first="random", sides=(player_side.replace(agents=(HUMAN,)), foe_side))

    def _named_scenario(self, pack: Pack) -> Scenario:
        """Find the battle that `name` refers to. A scenario wins over an encounter with the same id."""
        place = pack.world.places.get(self.name or "")
        names_a_fight = place is not None and place.fight is not None
        if self.name in pack.scenarios or not names_a_fight:
            return pack.scenario(self.name)
        for fight in scouted_fights(pack):
            if fight.id == self.name:
                return fight
        raise DuelkitError(
            f"no party reached {self.name} in {SCOUTING_RUNS} simulated runs, so there is none to fight it"
        )


def scouting_run(pack: Pack, seed: int) -> RunResult:
    """Simulate one quick run of the campaign, with the greedy agent as the player."""
    results: BoundedCache[RunResult] = pack.world.cache("scouting runs", SCOUTING_RUNS)
    return results.get(seed) or results.put(seed, pack.plugin.play_through(pack, seed, "greedy", quick=True))


def scouted_fights(pack: Pack, runs: int = SCOUTING_RUNS) -> Iterator[Scenario]:
    """Yield each campaign fight that the scouting runs reach, once, with the first party that reached it."""
    if not pack.world.has_campaign:
        return
    seen_ids: set[str] = set()
    for seed in range(runs):
        for fight in scouting_run(pack, seed).setups:
            if fight.id not in seen_ids:
                seen_ids.add(fight.id)
                yield fight.replace(name=pack.world.places[fight.id].name)


def duel_scenario(pack: Pack, first: Iterable[Member], second: Iterable[Member]) -> Scenario:
    """Build a duel between two teams on equal terms.

    Each side starts with the pools that the default scenario gives its first side, but with none of the items.
    """
    default_pools = pack.scenario().sides[0].pools
    pools = {pool: amount for pool, amount in default_pools.items() if pool in pack.rules.book.pools}
    sides = (Side(team=tuple(first), pools=pools), Side(team=tuple(second), pools=pools))
    return Scenario(id="duel", name="a duel", sides=sides, round_limit=MAX_DUEL_ROUNDS)
