"""Finds units that are too strong or too weak among their peers.

The duels point to the outliers. Each is then tried again with the losing side played as well as the audit can manage,
since a unit may only be one that greedy plays badly, or plays badly against.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from duelkit.engine.base.dice import Dice
from duelkit.lab.audit.baselines import Baseline, measure_baseline
from duelkit.lab.audit.budget import games_within
from duelkit.lab.audit.context import AuditContext
from duelkit.lab.audit.duels import DuelResults
from duelkit.lab.audit.findings import join_names, make_finding
from duelkit.lab.audit.matchups import CONFIRMATION_SEED, Matchup
from duelkit.lab.audit.peers import eligible_units, is_among_peers, kit_of, peer_groups
from duelkit.lab.audit.strategies import Strategy, with_orders
from duelkit.lab.audit.strategy_search import SearchResult
from duelkit.lab.measures.outcomes import FIRST_SIDE
from duelkit.lab.measures.statistics import Estimate
from duelkit.lab.report.schema import Finding, FindingKind
from duelkit.lab.running.experiments import Experiment, together
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup

_BUDGET = 900  # for each retrial, and again for all the ablations of one unit
_OUTLIERS_PER_EFFORT = 3  # of the strong, and of the weak
_MAX_FOES = 16
_MAX_ORDERS = 6
_MAX_PEERS_COMPARED = 50
_MAX_BANNED_ACTIONS = 4
_ABLATIONS_PER_UNIT = 6  # roughly

# Win rates against peers.
_EVEN = 0.5
_TOO_STRONG = 0.7
_TOO_WEAK = 1 - _TOO_STRONG
_SURELY_STRONG = 0.6  # the whole interval must be above this
_SURELY_WEAK = 0.4  # or below this
_FAR_TOO_STRONG = 0.85  # it is severe beyond this, or as far below even
_FAIR_AGAIN = 0.66  # at most, once the cause is taken away

_SMALL_GROUP = 4  # in which one outlier makes another unit look like the opposite kind
_GROUP_SKEWED_BY_A_CULPRIT = 8  # in a group no larger, one known flaw is enough to explain every outlier


class _Outlier(NamedTuple):
    """A unit whose duels with its peers were far from even."""

    unit: str
    group: list[str]  # its peers, and itself
    lead: float

    @property
    def is_strong(self) -> bool:
        """Whether it is on the strong side of even."""
        return self.lead > 0

    @property
    def peers(self) -> list[str]:
        """The rest of its group."""
        return [unit for unit in self.group if unit != self.unit]


class _Retrial(NamedTuple):
    """An outlier's win rate when the losing side is played better."""

    win_rate: Estimate
    reproduce: str

    @property
    def distance_from_even(self) -> float:
        """How far the win rate is from a half, either way."""
        return abs(self.win_rate["value"] - _EVEN)


class _Ablation(NamedTuple):
    """A way to play a strong unit without some of its actions, traits or gear."""

    removed: list[str]
    matchup: Matchup
    agent: str


class _Cause(NamedTuple):
    """What makes a unit too strong, and its win rate without that."""

    culprits: list[str]
    win_rate_without: float


def find_unbalanced_units(
    audit: AuditContext, duels: DuelResults, searches: Sequence[SearchResult]
) -> Experiment[None]:
    """Try the furthest outliers of the duels again, and report those that stay far from even."""
    by_unit = {outlier.unit: outlier for outlier in _find_outliers(audit, duels)}
    outliers = sorted(by_unit.values(), key=lambda outlier: -abs(outlier.lead))
    strong = [outlier for outlier in outliers if outlier.is_strong]
    weak = [outlier for outlier in outliers if not outlier.is_strong]
    limit = max(1, int(_OUTLIERS_PER_EFFORT * audit.effort))
    tried = strong[:limit] + weak[:limit]
    skipped = [outlier.unit for outlier in outliers if outlier not in tried]
    if skipped:
        audit.report.not_tested.append(
            f"Far from even in duels, but not tried with a better player: {join_names(audit.pack, skipped)}."
        )

    findings = yield from together(_confirm(audit, outlier, searches) for outlier in tried)
    confirmed = [outlier for outlier, finding in zip(tried, findings, strict=True) if finding is not None]
    for outlier, finding in zip(tried, findings, strict=True):
        if finding is not None and not _is_explained_by_another(outlier, confirmed):
            audit.report.findings.append(finding)


def _find_outliers(audit: AuditContext, duels: DuelResults) -> Iterator[_Outlier]:
    """The units that are far from even with their peers, unless a flaw that is already known explains it."""
    pack = audit.pack
    useless = {finding["subject"] for finding in audit.report.findings_of_kind("useless_action")}
    known_culprits = audit.report.blamed_ids() - useless
    for group in peer_groups(pack):
        members = set(group)
        explained = {unit for unit in group if known_culprits & {unit, *kit_of(pack, unit)}}
        if explained and len(group) <= _GROUP_SKEWED_BY_A_CULPRIT:
            continue
        for unit in group:
            record = duels.record_against(unit, members)
            is_far_from_even = abs(record.win_estimate["value"] - _EVEN) > _TOO_STRONG - _EVEN
            if record.duels and is_far_from_even and unit not in explained:
                yield _Outlier(unit, group, record.lead)


def _is_explained_by_another(outlier: _Outlier, confirmed: list[_Outlier]) -> bool:
    """Whether an outlier's small group has a greater one of the opposite kind. In a tie, the strong one is blamed."""
    if len(outlier.group) > _SMALL_GROUP:
        return False
    for other in confirmed:
        is_opposite = other.group == outlier.group and other.lead * outlier.lead < 0
        if is_opposite and (abs(other.lead), other.lead) >= (abs(outlier.lead), outlier.lead):
            return True
    return False


def _confirm(audit: AuditContext, outlier: _Outlier, searches: Sequence[SearchResult]) -> Experiment[Finding | None]:
    """The finding about an outlier, or None if better play on the losing side brings it near enough to even."""
    matchup = _fair_matchup(audit.pack, outlier)
    baseline = yield from measure_baseline(matchup, audit.player)
    losers = outlier.peers if outlier.is_strong else [outlier.unit]
    coached_player = with_orders(audit.player, _best_orders_for(losers, audit.pack, searches))
    retrials = []
    for better_agent in dict.fromkeys([coached_player, "planner"]):
        retrial = yield from _retry(outlier, baseline, better_agent)
        if not _is_still_outlying(outlier, retrial.win_rate):
            return None
        retrials.append(retrial)
    mildest = min(retrials, key=lambda retrial: retrial.distance_from_even)

    cause = None
    if outlier.is_strong:
        cause = yield from _find_cause(outlier, baseline)
    return _outlier_finding(outlier, matchup, mildest, cause)


def _fair_matchup(pack: Pack, outlier: _Outlier) -> Matchup:
    """Where to judge a unit: in a team if it plays in one with its peers, as a healer is no duellist; else in duels."""
    for scenario in pack.scenarios.values():
        eligible = eligible_units(pack, scenario)
        has_random_teams = scenario.is_random and scenario.sides[FIRST_SIDE].slot_count > 1
        if has_random_teams and outlier.unit in eligible and is_among_peers(pack, scenario, eligible):
            setup = BattleSetup(scenario.id, team=(outlier.unit,))
            return Matchup.from_setups(pack, [setup], title=f"battles in {scenario.name}")
    foes = Dice(0).shuffled("foes", outlier.peers)[:_MAX_FOES]
    duels = [BattleSetup(team=(outlier.unit,), foes=(foe,)) for foe in foes]
    return Matchup.from_setups(pack, duels, title="duels with its peers")


def _best_orders_for(units: list[str], pack: Pack, searches: Sequence[SearchResult]) -> Strategy:
    """The orders from the best strategies found that these units have the actions for."""
    available: set[str] = set()
    for unit in units:
        available |= kit_of(pack, unit)
    orders = []
    for search in searches:
        orders += [order for order in search.best if order.subject in available]
    return tuple(dict.fromkeys(orders))[:_MAX_ORDERS]


def _retry(outlier: _Outlier, baseline: Baseline, better_agent: str) -> Experiment[_Retrial]:
    """Play an outlier's matchup on fresh seeds, with a better agent on the side that has been losing."""
    player = baseline.player if outlier.is_strong else better_agent
    opponent = better_agent if outlier.is_strong else baseline.player
    games = games_within(_BUDGET, baseline.battle_cost(player, opponent), at_least=24, at_most=160)
    sample = yield from baseline.matchup.play(player, games, opponent=opponent, seed=CONFIRMATION_SEED)
    return _Retrial(sample.win_estimate, baseline.matchup.simulate_command(player, opponent=opponent, games=games))


def _is_still_outlying(outlier: _Outlier, win_rate: Estimate) -> bool:
    """Whether a new estimate of a unit's win rate bears out that it is too strong, or too weak."""
    if outlier.is_strong:
        return win_rate["value"] > _TOO_STRONG and win_rate["low"] > _SURELY_STRONG
    return win_rate["value"] < _TOO_WEAK and win_rate["high"] < _SURELY_WEAK


def _find_cause(outlier: _Outlier, baseline: Baseline) -> Experiment[_Cause | None]:
    """The first part of a strong unit's kit without which it is fair, if there is one."""
    ablations = list(_ablations(outlier, baseline))
    games = games_within(_BUDGET, _ABLATIONS_PER_UNIT * baseline.battle_cost(), at_least=40, at_most=160)
    samples = yield from together(
        ablation.matchup.play(ablation.agent, games, seed=CONFIRMATION_SEED) for ablation in ablations
    )
    for ablation, sample in zip(ablations, samples, strict=True):
        if sample.games and _TOO_WEAK <= sample.win_rate <= _FAIR_AGAIN:
            return _Cause(ablation.removed, sample.win_rate)
    return None


def _ablations(outlier: _Outlier, baseline: Baseline) -> Iterator[_Ablation]:
    """Ways to take away what sets a unit apart from its peers: each favourite action, its traits, and its gear."""
    matchup = baseline.matchup
    pack = matchup.pack
    unit = pack.units[outlier.unit]
    common_kit = frozenset.intersection(*(kit_of(pack, peer) for peer in outlier.group[:_MAX_PEERS_COMPARED]))
    own_kit = kit_of(pack, outlier.unit) - common_kit
    own_actions = [action for action, _ in baseline.sample.times_used.most_common() if action in own_kit]

    for action in own_actions[:_MAX_BANNED_ACTIONS]:
        yield _Ablation([action], matchup, with_orders(baseline.player, banned=[action]))
    if unit.traits:
        yield _Ablation(list(unit.traits), _with_changed_leader(matchup, passives=False), baseline.player)
    if unit.gear:
        yield _Ablation(list(unit.gear), _with_changed_leader(matchup, gear=()), baseline.player)
    if own_actions:
        # A ban does nothing if the unit has no other attack to fall back on, so it also borrows a peer's actions.
        peer_actions = pack.units[outlier.peers[0]].actions
        yield _Ablation(own_actions[:1], _with_changed_leader(matchup, actions=peer_actions), baseline.player)


def _with_changed_leader(matchup: Matchup, **changes: object) -> Matchup:
    """The same matchup, with these fields changed in the first member of the first side."""
    scenarios = []
    for scenario in matchup.scenarios:
        player_side, foe_side = scenario.sides
        leader, *others = player_side.team
        changed_side = player_side.replace(team=(leader.replace(**changes), *others))
        scenarios.append(scenario.replace(sides=(changed_side, foe_side)))
    return replace(matchup, scenarios=tuple(scenarios))


def _outlier_finding(outlier: _Outlier, matchup: Matchup, retrial: _Retrial, cause: _Cause | None) -> Finding:
    """A finding that blames the cause of a unit's strength if one is known, and otherwise the unit."""
    pack = matchup.pack
    name = pack.name_of(outlier.unit)
    losers_are = "they are" if outlier.is_strong else "it is"
    evidence = f"it wins {retrial.win_rate['value']:.0%} of {matchup.title}, however well {losers_are} played"

    kind: FindingKind
    culprits = [outlier.unit]
    if cause is not None:
        culprits = cause.culprits
        kind = "dominant_action" if culprits[0] in pack.actions else "dominant_trait"
        without = f"{cause.win_rate_without:.0%} without it"
        message = f"{join_names(pack, culprits)} makes {name} too strong: {evidence}, and {without}."
    elif outlier.is_strong:
        kind = "dominant_unit"
        message = f"{name} is too strong: {evidence}."
    else:
        kind = "useless_unit"
        message = f"{name} is too weak: {evidence}."
    is_severe = retrial.distance_from_even > _FAR_TOO_STRONG - _EVEN
    return make_finding(
        kind,
        "severe" if is_severe else "minor",
        culprits=culprits,
        message=message,
        effect=retrial.win_rate,
        reproduce=retrial.reproduce,
    )
