"""`balance`: plays a pack as it is written, and then searches it for flaws."""

from collections.abc import Sequence

from duelkit.agents import seat_names
from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.audit.ablation import measure_action_worth
from duelkit.lab.audit.baselines import Baseline
from duelkit.lab.audit.context import AuditContext, AuditReport
from duelkit.lab.audit.difficulty_spikes import explain_difficulty_spikes
from duelkit.lab.audit.economy import audit_economy
from duelkit.lab.audit.exploits import find_exploits
from duelkit.lab.audit.findings import rank_findings
from duelkit.lab.audit.pairs import find_dominant_pairs
from duelkit.lab.audit.stalls import explain_stalls
from duelkit.lab.audit.strategy_search import SearchResult
from duelkit.lab.audit.survey import survey_matchups
from duelkit.lab.audit.unit_outliers import find_unbalanced_units
from duelkit.lab.audit.weak_actions import find_weak_actions
from duelkit.lab.report.schema import BalanceReport, Report
from duelkit.lab.running.experiments import Experiment, run_experiment, together
from duelkit.lab.running.workers import Workers, prepare_workers
from duelkit.lab.studies.ordinary_play import OrdinaryPlay
from duelkit.packs import Pack
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName

_MAX_EFFORT = 1000


def balance(
    pack: Pack | PackName,
    *,
    workers: int | Workers | None = None,
    agents: Sequence[str] = (),
    effort: float | None = None,
) -> Report:
    """Audit a pack's balance, and return the result as `duelkit balance --json` prints it.

    `agents` play the first side and the second. `effort` scales the search for flaws, in place of the pack's own
    setting; at 0 the pack is only played. In the result, `passed` is False if a target is missed.
    """
    pack = as_pack(pack)
    workers = prepare_workers(workers)
    if effort is None:
        effort = pack.balance_settings.effort
    if not 0 <= effort <= _MAX_EFFORT:
        raise DuelkitError(f"the effort must be from 0 to {_MAX_EFFORT}")
    player, opponent = seat_names(["greedy", ""], agents, unattended=True)
    pack.check_agents([player, opponent or player])
    audit = AuditContext(pack, player=player, opponent=opponent, effort=effort, report=AuditReport())

    ordinary_play = OrdinaryPlay(audit, workers)
    run_experiment(ordinary_play.measure(), workers)
    if not effort or workers.interrupted:
        audit.report.not_tested.append("No exploit was hunted, and nothing was weighed by restricted play.")
    else:
        try:
            run_experiment(_search_for_flaws(audit, ordinary_play), workers)
        except KeyboardInterrupt:  # it came between two rounds of play, where the workers could not catch it
            workers.interrupted = True
    return dict(_make_report(audit, ordinary_play, interrupted=workers.interrupted))


def _search_for_flaws(audit: AuditContext, ordinary_play: OrdinaryPlay) -> Experiment[None]:
    """Run every experiment of the audit.

    What is too strong is looked for first, because what seems too weak may only be its victim.
    """
    baselines: list[Baseline] = []
    searches: list[SearchResult] = []

    def find_strong_actions() -> Experiment[None]:
        """Choose the matchups, search them for exploits, and measure what each action is worth."""
        nonlocal baselines, searches
        baselines = yield from survey_matchups(audit)
        searches = yield from find_exploits(audit, baselines)
        yield from measure_action_worth(audit, baselines, searches)

    yield from together(
        [
            find_strong_actions(),
            find_dominant_pairs(audit),
            audit_economy(audit),
            explain_stalls(audit, ordinary_play.scenarios),
            explain_difficulty_spikes(audit),
        ]
    )
    yield from find_unbalanced_units(audit, ordinary_play.duels, searches)
    yield from find_weak_actions(audit, baselines, searches, ordinary_play.greedy_scenarios, ordinary_play.duels.census)


def _make_report(audit: AuditContext, ordinary_play: OrdinaryPlay, *, interrupted: bool) -> BalanceReport:
    """Put all that an audit found in order, as its result."""
    report = audit.report
    not_tested = []
    if interrupted:
        not_tested.append("It was interrupted, so any study may be unfinished.")
    not_tested += report.not_tested
    not_tested.append("Strategies of more than three orders, and whatever a person would see that no agent does.")
    return BalanceReport(
        pack=audit.pack.id,
        passed=all(target["status"] != "missed" for target in ordinary_play.targets),
        findings=rank_findings(report.findings),
        not_tested=not_tested,
        targets=ordinary_play.targets,
        matchups=ordinary_play.duels.to_json(),
        stats=ordinary_play.stat_gains,
        scenarios=ordinary_play.scenarios,
        campaign=ordinary_play.campaign,
        good_play=report.good_play,
        worth=sorted(report.worth, key=lambda entry: (-entry["worth"]["value"], entry["id"])),
        pairs=sorted(report.pairs, key=lambda pair: -pair["win_rate"]["value"]),
        interrupted=interrupted,
    )
