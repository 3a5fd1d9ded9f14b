"""What a designer asks of a game's balance. The lab measures these; they never change how it plays."""

import re
from typing import Annotated, Literal

from pydantic import Field

from duelkit.agents import built_in_fault
from duelkit.engine.base.schema import Check, Definition, Id, Many, Named, Number, Positive, Text, check_number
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
_MEASURES = {
    "scenario": ("win_rate", "first_mover_win_rate", "draw_rate", "mean_rounds", "median_rounds"),
    "campaign": ("win_rate", "median_rounds", "starter_spread", "greatest_share"),
    "encounter": ("win_rate", "mean_rounds", "mean_funds"),
}
_PERCENT = re.compile(r"\s*(-?\d{1,3}(?:\.\d+)?)\s*%\s*")
Count = Annotated[Positive, Field(le=1_000_000)]


def _check_bound(value: object) -> float:
    if isinstance(value, str) and (percent := _PERCENT.fullmatch(value)):
        return round(float(percent[1]) / 100, 12)
    return check_number(value)


Limit = Annotated[float, Check("instead", _check_bound)]  # a number, or a text such as "60%"


def is_a_rate(measure: str) -> bool:
    return not measure.endswith(("rounds", "funds"))


class Target(Named):
    """A range for one measure of a scenario, of the campaign or of one of its encounters."""

    scenario: Id | None = None
    campaign: bool = False
    encounter: Text | None = None
    ending: Id | None = None
    measure: Measure = "win_rate"
    agents: Many[Text] = ()
    over: Many[Text] = ()
    among: Many[Id] = ()
    min: Limit | None = None
    max: Limit | None = None
    games: Count | None = None

    @property
    def is_rate(self) -> bool:
        return is_a_rate(self.measure)

    def check(self, check: Checker) -> None:
        scopes = [scope for scope in _MEASURES if getattr(self, scope)]
        if len(scopes) != 1:
            check.report("say what to measure with one of `scenario`, `encounter` and `campaign = true`")
        elif self.measure not in _MEASURES[scopes[0]]:
            check.report(f"for this {scopes[0]}, choose from {', '.join(_MEASURES[scopes[0]])}", "measure")
        seats = 1
        if self.scenario and check.known("scenario", self.scenario, "scenario"):
            setup = check.book.scenarios[self.scenario]
            seats = len(setup.agents)
            if self.measure == "first_mover_win_rate" and not setup.has_first_mover(check.book):
                check.report("in this scenario's turn order, neither side as a whole goes first", "measure")
        if self.encounter:
            check.known("fought encounter", self.encounter, "encounter")
        is_share = self.campaign and self.measure == "win_rate" and not self.over
        if self.ending and check.known("ending", self.ending, "ending") and not is_share:
            check.report("an ending's share is the `win_rate` of `campaign = true`, with no `over`", "ending")
        if self.campaign and not (check.names["fought encounter"] or check.names["encounter"]):
            check.report("this pack has no campaign", "campaign")
        for key in ("agents", "over"):
            if len(getattr(self, key)) > seats:
                check.report(f"there {'is 1 seat' if seats == 1 else f'are {seats} seats'} to fill", key)
            for index, agent in enumerate(getattr(self, key)):
                if fault := built_in_fault(agent):
                    check.report(fault, key, index)
        if bool(check.checked("trait", self.among, "among")) != (self.measure == "greatest_share"):
            check.report('`among` goes with measure = "greatest_share"', "among" if self.among else "measure")
        if self.over and self.measure != "win_rate":
            check.report("only a win rate can be measured as a lead over other agents", "over")
        for key in ("min", "max"):
            if self.is_rate and abs(bound := getattr(self, key) or 0) > 1:
                check.report(f'a rate is at most 100%; write a percentage in quotes, as in "{min(bound, 100):g}%"', key)
        if self.min is None and self.max is None:
            check.report("a target needs a `min`, a `max` or both")
        elif self.min is not None and self.max is not None and self.min > self.max:
            check.report("`min` is above `max`", "min")


class Study(Definition):
    """How `balance` studies this pack."""

    peers: tuple[Many[Id], ...] | None = None
    battles: Count = 600
    playthroughs: Count = 200
    effort: Annotated[Number, Field(ge=0, le=1000)] = 1

    def check(self, check: Checker) -> None:
        for index, group in enumerate(self.peers or ()):
            check.checked("unit", group, "peers", index)
