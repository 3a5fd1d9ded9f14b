"""The tables in which a designer states goals for a game's balance. The lab reads them; they never affect play."""

import re
from typing import Annotated, Literal

from pydantic import Field

from duelkit.agents import agent_name_problem
from duelkit.engine.base.schema import Definition, Id, Many, Named, Number, Positive, Text, Validator, check_number
from duelkit.engine.compiler.checker import Checker

Measure = Literal[
    "win_rate",
    "first_mover_win_rate",
    "draw_rate",
    "mean_rounds",
    "median_rounds",
    "mean_funds",
    "starter_spread",
    "greatest_share",
]
# A target's *scope* is what it measures. Each scope is named after the key of `Target` that chooses it.
_MEASURES_BY_SCOPE: dict[str, tuple[Measure, ...]] = {
    "scenario": ("win_rate", "first_mover_win_rate", "draw_rate", "mean_rounds", "median_rounds"),
    "campaign": ("win_rate", "median_rounds", "starter_spread", "greatest_share"),
    "encounter": ("win_rate", "mean_rounds", "mean_funds"),
}
_PERCENTAGE = re.compile(r"\s*(-?\d{1,3}(?:\.\d+)?)\s*%\s*")
_DECIMAL_PLACES = 12  # rounding to these hides the error of dividing by 100


def _check_bound(value: object) -> float:
    """Read a target's `min` or `max`, which is a number or a text such as "60%". Raises `ValueError`."""
    percentage = _PERCENTAGE.fullmatch(value) if isinstance(value, str) else None
    if percentage is None:
        return check_number(value)
    return round(float(percentage[1]) / 100, _DECIMAL_PLACES)


Limit = Annotated[float, Validator("instead", _check_bound)]
GameCount = Annotated[Positive, Field(le=1_000_000)]


def is_rate_measure(measure: str) -> bool:
    """Whether a measure is a share, from 0 to 1, as opposed to a number of rounds or an amount of money."""
    return not measure.endswith(("rounds", "funds"))


class Target(Named):
    """A balance target: the range wanted for one measure of a scenario, of the campaign or of one of its encounters."""

    scenario: Id | None = None
    campaign: bool = False
    encounter: Text | None = None
    ending: Id | None = None  # count only the runs that come to this ending as wins
    measure: Measure = "win_rate"
    agents: Many[Text] = ()  # who plays each seat
    over: Many[Text] = ()  # if given, what is measured is the lead of `agents` over these agents
    among: Many[Id] = ()  # the traits that `greatest_share` compares
    min: Limit | None = None
    max: Limit | None = None
    games: GameCount | None = None

    @property
    def is_rate(self) -> bool:
        """Whether its measure is a share, from 0 to 1."""
        return is_rate_measure(self.measure)

    @property
    def agent_lists(self) -> dict[str, tuple[str, ...]]:
        """The two lists of agents, by their keys."""
        return {"agents": self.agents, "over": self.over}

    def check(self, checker: Checker) -> None:
        """Report the names that are unknown, and the keys that do not go together."""
        self._check_scope(checker)
        self._check_scenario(checker)
        self._check_campaign(checker)
        self._check_agents(checker)
        self._check_measure(checker)
        self._check_range(checker)

    def _check_scope(self, checker: Checker) -> None:
        """Check that exactly one scope is chosen, and that it has this measure."""
        scopes = [scope for scope in _MEASURES_BY_SCOPE if getattr(self, scope)]
        if len(scopes) != 1:
            checker.report("say what to measure with one of `scenario`, `encounter` and `campaign = true`")
            return
        (scope,) = scopes
        measures = _MEASURES_BY_SCOPE[scope]
        if self.measure not in measures:
            checker.report(f"for this {scope}, choose from {', '.join(measures)}", "measure")

    def _check_scenario(self, checker: Checker) -> None:
        """Check that any scenario exists, and has a first mover if the measure needs one."""
        if not self.scenario or not checker.check_name("scenario", self.scenario, "scenario"):
            return
        scenario = checker.book.scenarios[self.scenario]
        if self.measure == "first_mover_win_rate" and not scenario.has_first_mover(checker.book):
            checker.report("in this scenario's turn order, neither side as a whole goes first", "measure")

    def _check_campaign(self, checker: Checker) -> None:
        """Check the keys that refer to the campaign: `encounter`, `ending` and `campaign` itself."""
        if self.encounter:
            checker.check_name("fought encounter", self.encounter, "encounter")
        if self.ending and checker.check_name("ending", self.ending, "ending"):
            is_share_of_runs = self.campaign and self.measure == "win_rate" and not self.over
            if not is_share_of_runs:
                checker.report("an ending's share is the `win_rate` of `campaign = true`, with no `over`", "ending")
        pack_has_campaign = bool(checker.names["fought encounter"] or checker.names["encounter"])
        if self.campaign and not pack_has_campaign:
            checker.report("this pack has no campaign", "campaign")

    def _check_agents(self, checker: Checker) -> None:
        """Check that each agent is a built-in one, and has a seat. A campaign has one seat, which is the party's."""
        scenario = checker.book.scenarios.get(self.scenario or "")
        seats = 1 if scenario is None else len(scenario.agents)
        for key, agents in self.agent_lists.items():
            if len(agents) > seats:
                message = "there is 1 seat to fill" if seats == 1 else f"there are {seats} seats to fill"
                checker.report(message, key)
            for index, agent in enumerate(agents):
                if fault := agent_name_problem(agent):
                    checker.report(fault, key, index)

    def _check_measure(self, checker: Checker) -> None:
        """Check `among` and `over`, each of which goes with only one measure."""
        has_traits = bool(checker.check_names("trait", self.among, "among"))
        needs_traits = self.measure == "greatest_share"
        if has_traits != needs_traits:
            faulty_key = "among" if self.among else "measure"
            checker.report('`among` goes with measure = "greatest_share"', faulty_key)
        if self.over and self.measure != "win_rate":
            checker.report("only a win rate can be measured as a lead over other agents", "over")

    def _check_range(self, checker: Checker) -> None:
        """Check that `min` and `max` make a range that the measure can fall in."""
        for key, bound in (("min", self.min), ("max", self.max)):
            if self.is_rate and bound is not None and abs(bound) > 1:
                example = f"{min(bound, 100):g}%"
                checker.report(f'a rate is at most 100%; write a percentage in quotes, as in "{example}"', key)
        if self.min is None and self.max is None:
            checker.report("a target needs a `min`, a `max` or both")
        elif self.min is not None and self.max is not None and self.min > self.max:
            checker.report("`min` is above `max`", "min")


class Study(Definition):
    """The `[balance]` table, which sets how `duelkit balance` studies the pack."""

    peers: tuple[Many[Id], ...] | None = None  # groups of units that should be about as strong as each other
    battles: GameCount = 600  # of each scenario
    playthroughs: GameCount = 200
    effort: Annotated[Number, Field(ge=0, le=1000)] = 1  # scales the search for flaws; 0 only plays

    def check(self, checker: Checker) -> None:
        """Report any unknown unit in `peers`."""
        for index, group in enumerate(self.peers or ()):
            checker.check_names("unit", group, "peers", index)
