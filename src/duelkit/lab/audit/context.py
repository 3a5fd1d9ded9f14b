"""What every part of an audit shares: its settings, and the report that they all add to."""

from dataclasses import dataclass, field
from typing import NamedTuple

from duelkit.engine.base.numbers import clamp
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.lab.report.schema import Finding, FindingKind, GoodPlay, PairResult, Worth
from duelkit.packs import Pack
from duelkit.packs.battle_setups import scouted_fights

PILOT_RUNS = 3  # of the campaign, to see which fights it has and how long a run takes
_LARGE_PACK_SIZE = 120  # actions, units and traits; a pack this large gets the full budgets
_MIN_BUDGET_SHARE = 0.2


@dataclass
class AuditReport:
    """What an audit has found so far."""

    findings: list[Finding] = field(default_factory=list)
    not_tested: list[str] = field(default_factory=list)  # a sentence for each thing that was left out
    good_play: list[GoodPlay] = field(default_factory=list)
    worth: list[Worth] = field(default_factory=list)
    pairs: list[PairResult] = field(default_factory=list)

    def findings_of_kind(self, *kinds: FindingKind) -> list[Finding]:
        """The findings so far that have one of these kinds."""
        return [finding for finding in self.findings if finding["kind"] in kinds]

    def blamed_ids(self) -> set[str]:
        """The ids of all that is blamed so far, except by notes.

        One flaw can make the things around it look flawed too, so later checks leave those alone.
        """
        blamed: set[str] = set()
        for finding in self.findings:
            if finding["severity"] != "note":
                blamed.update(finding["culprits"])
        return blamed


class AuditContext(NamedTuple):
    """What an audit was asked to do, and the report that it writes to."""

    pack: Pack
    player: str  # the agent on the first side
    opponent: str  # the agent on the second side; if empty, the foes keep their own
    effort: float  # scales every budget
    report: AuditReport

    def scale_budget(self, full_budget: float) -> float:
        """Scale a budget by the audit's effort and by the size of the pack.

        A small pack has less to search, and its author expects an answer in seconds.
        """
        size = len(self.pack.actions) + len(self.pack.units) + len(self.pack.traits)
        return full_budget * self.effort * clamp(size / _LARGE_PACK_SIZE, _MIN_BUDGET_SHARE, 1)

    def campaign_fights(self) -> list[Scenario]:
        """The fights that a few runs of the campaign meet, each with the first party that reached it."""
        return list(scouted_fights(self.pack, PILOT_RUNS))
