"""Measures what each action is worth by restricted play (Jaffe and others, 2012), and reports any that is too strong.

The same battles are played twice: as usual, and with the action banned. An action that the player never chooses is
forced instead. A ban that helps the player shows a trap: an action that looks best, and does harm.
"""

from collections.abc import Sequence
from typing import NamedTuple

from duelkit.lab.audit.baselines import Baseline
from duelkit.lab.audit.budget import count_within, games_within
from duelkit.lab.audit.context import AuditContext
from duelkit.lab.audit.exploits import CLEAR_LEAD_GAIN, LARGE_WIN_GAIN
from duelkit.lab.audit.findings import join_names, make_finding
from duelkit.lab.audit.matchups import CONFIRMATION_SEED
from duelkit.lab.audit.samples import Sample
from duelkit.lab.audit.strategies import Strategy, one_order_strategies, only_deals_damage, ordered_actions, with_orders
from duelkit.lab.audit.strategy_search import Gains, SearchResult
from duelkit.lab.audit.symptoms import describe_symptom
from duelkit.lab.measures.outcomes import FIRST_SIDE
from duelkit.lab.measures.totals import sum_by_action
from duelkit.lab.report.schema import Finding, FindingKind, Severity, Worth
from duelkit.lab.running.experiments import Experiment, together

_BUDGET = 14_000  # for screening all the actions
_CONFIRMATION_BUDGET = 500  # for each sample of a confirmation
_MIN_GAMES = 10  # for each action
_MAX_GAMES = 200

# What makes an action too strong.
_HOPELESS_WIN_RATE = 0.15  # without it, against foes who still use it
_EASY_WIN_RATE = 0.88  # with it
_DECISIVE_LEAD_GAIN = 0.3
_LARGE_LEAD_PER_USE = 0.2
_CROWDING_SHARE = 0.9  # it crowds out the other attacks if it is chosen over them this often

# What makes it a trap: the win rate that a ban on it adds.
_TRAP_LOSS = 0.15
_SURE_TRAP_LOSS = _TRAP_LOSS / 3  # the whole interval must be beyond this
_SUSPECTED_TRAP_LOSS = _TRAP_LOSS / 2  # in the screening


class _Candidate(NamedTuple):
    """An action to measure, and where."""

    action: str
    baseline: Baseline
    finalists: Gains  # of the strategy search in that matchup; empty if it was not searched


class _Ablation(NamedTuple):
    """An action's battles on the confirmation seeds, with it and with it banned. Both samples have a census."""

    candidate: _Candidate
    using: Sample
    without: Sample
    reproduce: str

    def describe_win_rates(self) -> str:
        """A clause that gives the win rates with the action and without."""
        baseline = self.candidate.baseline
        rates = f"{self.using.win_rate:.0%} with it and {self.without.win_rate:.0%} without"
        return f"in {baseline.matchup.title}, {baseline.player} wins {rates}"

    def as_finding(self, kind: FindingKind, severity: Severity, message: str) -> Finding:
        """A finding that blames the action, with the win rate that it adds as the effect."""
        gain = self.using.win_rate_over(self.without)
        culprits = [self.candidate.action]
        return make_finding(kind, severity, culprits=culprits, message=message, effect=gain, reproduce=self.reproduce)


def measure_action_worth(
    audit: AuditContext, baselines: Sequence[Baseline], searches: Sequence[SearchResult]
) -> Experiment[None]:
    """Measure each action in the first matchup that offers it, as far as the budget goes.

    Actions that the player uses come first, because the strategy search has already tried the others.
    """
    finalists = {search.baseline: search.finalists for search in searches}
    candidates = []
    for baseline in baselines:
        candidates += [_Candidate(action, baseline, finalists.get(baseline, {})) for action in baseline.new_actions]
    candidates.sort(key=lambda each: (not each.baseline.is_used(each.action), each.baseline.battle_cost()))

    budget = audit.scale_budget(_BUDGET)
    count = count_within(budget, (_MIN_GAMES * candidate.baseline.battle_cost() for candidate in candidates))
    measured = candidates[:count]
    skipped = [candidate.action for candidate in candidates[count:]]
    if skipped:
        audit.report.not_tested.append(f"Not weighed by restricted play: {join_names(audit.pack, skipped)}.")

    cost_per_game = sum(candidate.baseline.battle_cost() for candidate in measured)
    games = games_within(budget, cost_per_game, at_least=_MIN_GAMES, at_most=_MAX_GAMES)
    yield from together(_screen(audit, candidate, games) for candidate in measured)


def _screen(audit: AuditContext, candidate: _Candidate, games: int) -> Experiment[None]:
    """Report what an action is worth, and look closer if the player uses it and it seems very good or harmful."""
    action, baseline, _ = candidate
    matchup = baseline.matchup
    is_used = baseline.is_used(action)
    if is_used:
        restricted_agent = with_orders(baseline.player, banned=[action])
    else:
        restricted_agent = with_orders(baseline.player, _strategy_that_forces(candidate))
    usual, restricted = yield from together(matchup.play(agent, games) for agent in (baseline.player, restricted_agent))
    if not restricted.games:
        return
    if usual.lead_by_game == restricted.lead_by_game:  # it is the only attack, or is never of any use here
        return

    using = usual if is_used else restricted
    without = restricted if is_used else usual
    win_gain = using.win_rate_over(without)
    audit.report.worth.append(
        Worth(
            kind="item" if audit.pack.rules.actions[action].is_item else "action",
            id=action,
            name=audit.pack.name_of(action),
            where=matchup.title,
            how="banned" if is_used else "forced",
            games=restricted.games,
            worth=win_gain,
        )
    )
    seems_strong = using.lead_over(without)["value"] >= CLEAR_LEAD_GAIN
    seems_harmful = win_gain["value"] <= -_SUSPECTED_TRAP_LOSS
    seems_to_crowd = _preference(candidate, baseline.sample) >= _CROWDING_SHARE
    if is_used and (seems_strong or seems_harmful or seems_to_crowd):
        yield from _confirm(audit, candidate)


def _strategy_that_forces(candidate: _Candidate) -> Strategy:
    """The best strategy that the search found, if that orders the action, or else the likeliest order for it."""
    best = next(iter(candidate.finalists), ())
    if candidate.action in ordered_actions(best):
        return best
    return next(one_order_strategies(candidate.baseline.matchup.pack, [candidate.action]))


def _confirm(audit: AuditContext, candidate: _Candidate) -> Experiment[None]:
    """Ban an action again on fresh seeds, and report it if it is a trap or too strong."""
    action, baseline, _ = candidate
    matchup = baseline.matchup
    banning_agent = with_orders(baseline.player, banned=[action])
    games = games_within(_CONFIRMATION_BUDGET, baseline.battle_cost(), at_least=40, at_most=_MAX_GAMES)
    using, without = yield from together(
        matchup.play(agent, games, seed=CONFIRMATION_SEED, census=True) for agent in (baseline.player, banning_agent)
    )
    ablation = _Ablation(candidate, using, without, matchup.simulate_command(banning_agent, games=games))
    if _is_trap(ablation):
        name = audit.pack.name_of(action)
        message = f"{name} is a trap: it looks like the best choice, but {ablation.describe_win_rates()}."
        audit.report.findings.append(ablation.as_finding("trap", "minor", message))
    elif using.win_rate_over(without)["low"] > 0:
        yield from _report_if_dominant(audit, ablation)


def _is_trap(ablation: _Ablation) -> bool:
    """Whether the player surely wins much more without an action, and the action's own harm is the reason.

    A ban may also help just by making room for something that greedy underrates. That is assumed for a plain attack,
    and wherever ordering some other kind of action gains as much as the ban does.
    """
    candidate = ablation.candidate
    pack = candidate.baseline.matchup.pack
    win_gain = ablation.using.win_rate_over(ablation.without)
    is_surely_harmful = win_gain["value"] <= -_TRAP_LOSS and win_gain["high"] < -_SURE_TRAP_LOSS
    if not is_surely_harmful or only_deals_damage(pack, candidate.action):
        return False
    gains_from_orders = []
    for strategy, gain in candidate.finalists.items():
        if strategy and not any(only_deals_damage(pack, action) for action in ordered_actions(strategy)):
            gains_from_orders.append(gain)
    gain_from_ban = ablation.without.score - ablation.using.score
    return gain_from_ban > max(gains_from_orders, default=0)


def _report_if_dominant(audit: AuditContext, ablation: _Ablation) -> Experiment[None]:
    """Report an action that surely helps, if it decides battles or leaves peers with no real choice."""
    candidate, using, without, _ = ablation
    action = candidate.action
    crowding = yield from _confirmed_crowding(candidate, using)
    symptom = describe_symptom(audit.pack, [action], using=using, without=without)

    severity: Severity
    if _decides_battles(ablation) and _is_outsize(ablation, has_symptom=bool(symptom), crowds=bool(crowding)):
        severity = "severe"
    elif crowding and candidate.baseline.matchup.among_peers and using.foes_have(action):
        severity = "minor"
    else:
        return
    message = f"{audit.pack.name_of(action)} is too strong: {ablation.describe_win_rates()}."
    if symptom:
        message += f" {symptom}"
    elif crowding:
        message += f" It crowds out the rest, as the best choice in {crowding:.0%} of turns."
    audit.report.findings.append(ablation.as_finding("dominant_action", severity, message))


def _decides_battles(ablation: _Ablation) -> bool:
    """Whether an action adds many wins, and either makes winning easy or is needed to stand a chance."""
    candidate, using, without, _ = ablation
    adds_many_wins = using.win_rate_over(without)["value"] >= LARGE_WIN_GAIN
    is_compulsory = using.foes_have(candidate.action) and without.win_rate <= _HOPELESS_WIN_RATE
    return adds_many_wins and (is_compulsory or using.win_rate >= _EASY_WIN_RATE)


def _is_outsize(ablation: _Ablation, *, has_symptom: bool, crowds: bool) -> bool:
    """Whether an action adds a large lead, and does so in an unhealthy way.

    That is by breaking battles down, by crowding out the other attacks, or by doing too much in one use.
    """
    candidate, using, without, _ = ablation
    lead_gain = using.lead_over(without)["value"]
    if has_symptom:
        return lead_gain >= CLEAR_LEAD_GAIN
    lead_per_use = lead_gain * using.games / max(1, using.times_used[candidate.action])
    return lead_gain >= _DECISIVE_LEAD_GAIN and (crowds or lead_per_use >= _LARGE_LEAD_PER_USE)


def _confirmed_crowding(candidate: _Candidate, sample: Sample) -> Experiment[float]:
    """How often an action is preferred, if it crowds out the other attacks for a planner too. Otherwise 0."""
    preference = _preference(candidate, sample)
    if preference < _CROWDING_SHARE:
        return 0
    baseline = candidate.baseline
    games = games_within(_CONFIRMATION_BUDGET, baseline.battle_cost("planner"), at_least=4, at_most=24)
    planned = yield from baseline.matchup.play("planner", games, seed=CONFIRMATION_SEED, census=True)
    return preference if _preference(candidate, planned) >= _CROWDING_SHARE else 0


def _preference(candidate: _Candidate, sample: Sample) -> float:
    """The share of its owners' chances in which an action was chosen over another attack.

    A chance is a turn with several attacks on offer. For an action with a cost, a cooldown or the like, every turn is
    one: it crowds out the rest only if that limit fails to hold it back. With less than one chance a battle, the
    result is 0.
    """
    action = candidate.action
    owner_ids = sample.units_offered(FIRST_SIDE, action)
    owners = [totals for totals in sample.player_units if totals.unit in owner_ids]
    if candidate.baseline.matchup.pack.rules.actions[action].is_restricted:
        chances = sum(owner.turns for owner in owners)
    else:
        chances = sum(owner.contested_turns for owner in owners)
    if not sample.games or chances < sample.games:
        return 0
    preferred = sum_by_action(sample.player_actions, lambda totals: totals.chosen_when_contested)
    return preferred[action] / chances
