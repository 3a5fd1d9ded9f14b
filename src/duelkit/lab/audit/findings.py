"""Makes findings, words the lists of names in them, and puts them in order."""

from collections.abc import Iterable, Sequence
from typing import get_args

from duelkit.lab.measures.statistics import Estimate
from duelkit.lab.report.schema import Finding, FindingKind, Severity
from duelkit.packs import Pack
from duelkit.support.shell_words import quote_command

_SEVERITIES: tuple[Severity, ...] = get_args(Severity)  # the gravest first
_MAX_LISTED = 8
# Kinds that say nothing new if another finding already blames the same thing.
_OFTEN_REDUNDANT: tuple[FindingKind, ...] = ("exploit", "dominant_action", "dominant_item")


def make_finding(
    kind: FindingKind,
    severity: Severity,
    *,
    culprits: Sequence[str],
    message: str,
    effect: Estimate,
    reproduce: str,
    subject: str | None = None,
) -> Finding:
    """Make a finding. `culprits` are the ids of all that is to blame, and the first is the subject by default."""
    return Finding(
        kind=kind,
        subject=subject or culprits[0],
        message=message,
        severity=severity,
        culprits=list(dict.fromkeys(culprits)),
        effect=effect,
        reproduce=reproduce,
    )


def pack_command(pack: Pack, subcommand: str, *arguments: str) -> str:
    """A `duelkit` command for this pack, ready to paste into a shell."""
    words = ["duelkit", subcommand, pack.address, *arguments]
    if pack.has_code:
        words.append("--allow-code")
    return quote_command(*words)


def campaign_command(pack: Pack, agent: str, games: int) -> str:
    """The command that simulates the pack's campaign with this agent."""
    return pack_command(pack, "simulate", "--campaign", "--agents", agent, "-n", str(max(1, games)))


def join_words(words: Sequence[str]) -> str:
    """One or more words as "a, b and c". A long list is cut short, and ends with "and 5 more"."""
    hidden = len(words) - _MAX_LISTED
    if hidden > 1:
        words = [*words[:_MAX_LISTED], f"{hidden:,} more"]
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def join_names(pack: Pack, ids: Iterable[str]) -> str:
    """The names of the things with these ids, each once, as "Jab, Swing and Mend"."""
    return join_words([pack.name_of(thing) for thing in dict.fromkeys(ids)])


def _gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Sort by severity, and keep only the gravest finding of each kind about each subject."""
    gravest: dict[tuple[FindingKind, str], Finding] = {}
    for finding in sorted(findings, key=lambda finding: _SEVERITIES.index(finding["severity"])):
        gravest.setdefault((finding["kind"], finding["subject"]), finding)
    return list(gravest.values())


def rank_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Put the gravest findings first, and drop those that report the same flaw again."""
    # Pairs are considered first, so that a dominant pair is reported as one, and not as an exploit.
    candidates = sorted(_gravest_first(findings), key=lambda finding: finding["kind"] != "dominant_pair")
    kept = []
    blamed: set[str] = set()
    for finding in candidates:
        if finding["kind"] in _OFTEN_REDUNDANT and not blamed.isdisjoint(finding["culprits"]):
            continue
        kept.append(finding)
        blamed.update(finding["culprits"])
    return _gravest_first(kept)
