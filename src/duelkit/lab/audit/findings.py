"""What the audit hands back: findings with their evidence, and what was left untested."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from duelkit.lab.measures.statistics import Estimate
from duelkit.lab.report.summaries import Report
from duelkit.packs import Pack
from duelkit.support.shell_words import command_line

Severity = Literal["severe", "minor", "note"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
_MOST_NAMED = 8


def finding(
    kind: str,
    severity: Severity,
    culprits: Sequence[str],
    message: str,
    effect: Estimate,
    reproduce: str,
    **more: object,
) -> Report:
    """Its `subject` is the first culprit, unless one is given."""
    found = {"kind": kind, "subject": culprits[0], "message": message, "severity": severity}
    return {**found, "culprits": list(dict.fromkeys(culprits)), "effect": effect, "reproduce": reproduce, **more}


def command(pack: Pack, verb: str, *words: str) -> str:
    return command_line("duelkit", verb, pack.address, *words, *(["--allow-code"] if pack.scripts else []))


def run_command(pack: Pack, agent: str, games: int) -> str:
    return command(pack, "simulate", "--campaign", "--agents", agent, "-n", str(max(1, games)))


def names(pack: Pack, things: Iterable[str]) -> str:
    return some([pack.name_of(thing) for thing in dict.fromkeys(things)])


def some(words: Sequence[str]) -> str:
    more = len(words) - _MOST_NAMED
    *most, last = [*words[:_MOST_NAMED], f"{more:,} more"] if more > 1 else words
    return f"{', '.join(most)} and {last}" if most else last


def ranked(findings: Iterable[Report]) -> list[Report]:
    """The gravest first, and one of each kind about each subject."""
    first: dict[tuple[str, str], Report] = {}
    for found in sorted(findings, key=lambda found: SEVERITIES.index(found["severity"])):
        first.setdefault((found["kind"], found["subject"]), found)
    return list(first.values())


@dataclass
class AuditReport:
    """Filled in by every inquiry of one audit."""

    findings: list[Report] = field(default_factory=list)
    not_tested: list[str] = field(default_factory=list)
    good_play: list[Report] = field(default_factory=list)  # strategies that beat the player, and are no exploit
    worth: list[Report] = field(default_factory=list)
    pairs: list[Report] = field(default_factory=list)

    @property
    def blamed(self) -> set[str]:
        """The culprits so far. Whatever suffers beside one of them may be innocent."""
        return {thing for found in self.findings if found["severity"] != "note" for thing in found["culprits"]}
