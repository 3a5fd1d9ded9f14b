"""Finds actions that almost never change anything when they are used."""

from collections import Counter
from collections.abc import Iterator, Sequence

from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.lab.audit.findings import make_finding
from duelkit.lab.audit.observed import PlayedScenario, is_rare, repeat_command
from duelkit.lab.measures.statistics import ClusteredProportion
from duelkit.lab.measures.totals import action_totals, owner_of
from duelkit.lab.report.schema import Finding
from duelkit.packs import Pack


def find_ineffective_actions(pack: Pack, scenarios: Sequence[PlayedScenario]) -> Iterator[Finding]:
    """Report each such action in these battles. They should include random play, which tries everything."""
    uses: Counter[str] = Counter()
    effective_uses: Counter[str] = Counter()
    battles: Counter[str] = Counter()  # at most how many it was used in
    first_used_in: dict[str, PlayedScenario] = {}
    for scenario in scenarios:
        for totals in action_totals(scenario.tally):
            uses[totals.action] += totals.uses
            effective_uses[totals.action] += totals.effective_uses
            battles[totals.action] += min(totals.uses, owner_of(scenario.tally, totals).battles)
            if totals.uses:
                first_used_in.setdefault(totals.action, scenario)

    for action, scenario in first_used_in.items():
        effective = ClusteredProportion(effective_uses[action], uses[action], battles[action])
        if _is_meant_to_have_an_effect(pack, action) and is_rare(effective):
            name = pack.name_of(action)
            yield make_finding(
                "useless_action",
                "minor",
                culprits=[action],
                message=f"{name} does nothing: {effective.successes:,} of {effective.trials:,} uses had any effect.",
                effect=effective.estimate(),
                reproduce=repeat_command(scenario.job, scenario.tally.games),
            )


def _is_meant_to_have_an_effect(pack: Pack, action: str) -> bool:
    """Whether an action is one of the pack's own, and attacks or lists some effect."""
    rule = pack.rules.actions[action]
    return action not in BUILT_IN_ACTIONS and (rule.is_attack or bool(rule.definition.effects))
