"""The battles that a command can name: a scenario or one of the campaign's fights, with any units in it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from duelkit.campaign.tasks import RunResult
from duelkit.engine.base.errors import DuelkitError, unknown
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.packs.pack import Pack

DUEL_ROUNDS = 50  # then it is a draw
SCOUTING_RUNS = 30


@lru_cache(maxsize=2 * SCOUTING_RUNS)
def scouting_run(pack: Pack, number: int) -> RunResult:
    return pack.plugin.play_through(pack, number, "greedy", True)


def fights_met(pack: Pack, runs: int = SCOUTING_RUNS) -> Iterator[Scenario]:
    """Each of the campaign's fights, with the first simulated party that reached it."""
    met: set[str] = set()
    for number in range(runs if pack.world.has_campaign else 0):
        for fight in scouting_run(pack, number).fights:
            if fight.id not in met:
                met.add(fight.id)
                yield fight.replace(name=pack.world.encounters[fight.id].name)


def face_to_face(pack: Pack, first: Iterable[Member], second: Iterable[Member]) -> Scenario:
    """On equal terms, and with no items."""
    given = pack.scenario().sides[0].pools
    pools = {name: count for name, count in given.items() if name in pack.rules.book.pools}
    sides = (Side(team=tuple(first), pools=pools), Side(team=tuple(second), pools=pools))
    return Scenario(id="duel", name="a duel", sides=sides, round_limit=DUEL_ROUNDS)


class BattleSetup(NamedTuple):
    """`team` and `foes` take each side's first places. With both and no `name`, they meet on equal terms."""

    name: str | None = None
    team: tuple[str, ...] = ()
    foes: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        """As they follow the pack on a command line."""
        options = [(f"--{key}", ",".join(units)) for key, units in (("team", self.team), ("foes", self.foes)) if units]
        return [*([self.name] if self.name else []), *(word for option in options for word in option)]

    def setup(self, pack: Pack) -> Scenario:
        for unit in (*self.team, *self.foes):
            if unit not in pack.units:
                raise DuelkitError(unknown("unit", unit, pack.units))
        if self.team and self.foes and not self.name:
            teams = ([Member(unit=unit) for unit in units] for units in (self.team, self.foes))
            setup = face_to_face(pack, *teams)
            ours, theirs = setup.sides
            return setup.replace(first="random", sides=(ours.replace(agents=("human",)), theirs))
        setup = self._named(pack)
        for side, units in enumerate((self.team, self.foes)):
            setup = setup.fielding(units, side) if units else setup
        return setup

    def _named(self, pack: Pack) -> Scenario:
        place = pack.world.encounters.get(self.name or "")
        if self.name in pack.scenarios or not (place and place.team):
            return pack.scenario(self.name)
        if fight := next((fight for fight in fights_met(pack) if fight.id == self.name), None):
            return fight
        raise DuelkitError(
            f"no party reached {self.name} in {SCOUTING_RUNS} simulated runs, so there is none to fight it"
        )
