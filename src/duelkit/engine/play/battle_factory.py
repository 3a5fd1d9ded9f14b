"""Starts battles of one scenario, and reuses their rosters, since setting one up costs more than a short battle."""

from typing import Final

from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster

_MAX_ROSTERS: Final = 200
_MAX_DRAWS_REMEMBERED: Final = 400


class BattleFactory:
    """Makes battles of one scenario, which must already have been checked against the rules.

    A scenario with fixed teams has one roster. One with random members has a roster for each draw of units.
    """

    def __init__(self, rules: CompiledRules, scenario: Scenario) -> None:
        self.rules = rules
        self.scenario = scenario
        self._fixed_roster = None if scenario.is_random else Roster(rules, scenario, is_closed=True)
        self._rosters_by_draw: BoundedCache[Roster] = BoundedCache(_MAX_ROSTERS)
        self._draws_seen: BoundedCache[bool] = BoundedCache(_MAX_DRAWS_REMEMBERED)

    def battle(self, seed: int, events: bool) -> Battle:
        """Start a battle. The seed decides any random members as well as the dice."""
        roster = self._fixed_roster or self._draw_roster(seed)
        return Battle.start(roster, seed, events=events)

    def _draw_roster(self, seed: int) -> Roster:
        """Draw the scenario's random units from this seed, and return the roster for them."""
        units = self.scenario.draw_units(self.rules.book, Dice(derive_seed(seed, "teams")))
        roster = self._rosters_by_draw.get(units)
        if roster is None:
            roster = Roster(self.rules, self.scenario.with_units(units), is_closed=True)
        # A roster is kept only once its draw has come up twice. Where draws seldom repeat, keeping every one would
        # only give the garbage collector more to walk.
        if self._draws_seen.get(units):
            self._rosters_by_draw.put(units, roster)
        else:
            self._draws_seen.put(units, True)
        return roster
