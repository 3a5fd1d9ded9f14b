"""The rosters of one scenario. Setting one up costs more than a short battle, so a repeated draw's is kept."""

from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster


class Lineups:
    """`scenario` must be checked."""

    def __init__(self, rules: CompiledRules, scenario: Scenario) -> None:
        self.rules, self.scenario = rules, scenario
        self._fixed = None if scenario.is_random else Roster(rules, scenario, is_closed=True)
        self._drawn: BoundedCache[Roster] = BoundedCache(200)
        self._seen: BoundedCache[bool] = BoundedCache(400)

    def battle(self, seed: int, events: bool) -> Battle:
        roster = self._fixed
        if roster is None:
            units = self.scenario.draw(self.rules.book, Dice(derive_seed(seed, "teams")))
            roster = self._drawn.get(units) or Roster(self.rules, self.scenario.cast(units), is_closed=True)
            # Where draws seldom repeat, to keep each would only give the garbage collector more to walk.
            if self._seen.get(units):
                self._drawn.put(units, roster)
            else:
                self._seen.put(units, True)
        return Battle.start(roster, seed, events)
