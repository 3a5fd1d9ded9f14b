"""Predicts what an action would do, by running the real rules on a copy once for each way that the dice can fall.

So there is no second copy of the damage code for previews, `calc` and the agents to keep in step.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Final, NamedTuple

from duelkit.engine.base import events
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.explorer import ExploringDice, TooManyOutcomes
from duelkit.engine.base.numbers import sum_in_order
from duelkit.engine.base.reads import HEALTH_READ
from duelkit.engine.base.requests import Option
from duelkit.engine.mechanics.acting import pay_costs, perform_action, resolve_targets
from duelkit.engine.mechanics.attack import NO_DAMAGE_STEPS
from duelkit.engine.mechanics.cache_keys import approximate_key, combined_reads, exact_key
from duelkit.engine.mechanics.gauges import upcoming_turns
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

_MAX_BRANCHES: Final = 400
_MAX_BRANCHES_IN_ROLLOUT: Final = 16
_BRANCHES_PER_SAMPLE: Final = 4  # sampling gets a quarter as many runs as listing every branch was allowed
_FIGHTER_INDEX_BITS: Final = 20


class Branch(NamedTuple):
    """One way that the dice can fall for an action: its probability, and the events that follow."""

    odds: float
    events: list[events.Event]


@dataclass(frozen=True)
class Impact:
    """One possible result for one fighter: with these `odds`, it takes this damage and is offered this healing.

    Neither is capped by its health. `absorbed` is the further damage that its shields stop.
    """

    odds: float
    fighter: int
    damage: float
    healing: float
    absorbed: float


@dataclass(frozen=True, slots=True)
class Forecast:
    """A summary of what an action would do, without the reactions to it. Its chances are from 0 to 1."""

    hit_chance: float
    effectiveness: float | None  # None if the action makes no strike
    changes: tuple[Impact, ...]
    catch_chance: float = 0


class CachedForecast:
    """A forecast in the cache. It serves any two fighters with the same derived stats, whatever their indexes."""

    def __init__(self, original: Forecast, *, actor: int, target: int) -> None:
        self._original = original
        self._original_actor = actor
        self._by_pair = {_pair_key(actor, target): original}

    def for_fighters(self, *, actor: int, target: int) -> Forecast:
        """The forecast with these two indexes in place of those that it was made for."""
        key = _pair_key(actor, target)
        result = self._by_pair.get(key)
        if result is None:
            original = self._original
            changes: list[Impact] = []
            for change in original.changes:
                fighter = actor if change.fighter == self._original_actor else target
                changes.append(Impact(change.odds, fighter, change.damage, change.healing, change.absorbed))
            result = _with_changes(original, changes)
            self._by_pair[key] = result
        return result


def _pair_key(actor: int, target: int) -> int:
    """Two indexes as one number, which is quicker to look up than a tuple."""
    return (actor << _FIGHTER_INDEX_BITS) | target


def _with_changes(original: Forecast, changes: list[Impact]) -> Forecast:
    return Forecast(original.hit_chance, original.effectiveness, tuple(changes), original.catch_chance)


def forecast(battle: Battle, actor: int, option: Option) -> Forecast:
    """A quick estimate of what an option would do, for menus and agents. It draws nothing from the battle's dice."""
    user = battle.fighters[actor]
    action = battle.rules.actions[option.action]
    if option.target is not None:
        return _forecast_on_target(battle, user, option, battle.fighters[option.target])
    if action.selector.is_fixed and not action.selector.is_indirect:
        return _forecast_on_target(battle, user, option, user)
    if action.area:
        return _forecast_on_area(battle, user, option)
    return _forecast_on_random_target(battle, user, option)


def _forecast_on_target(battle: Battle, user: Fighter, option: Option, target: Fighter) -> Forecast:
    """The forecast for one target, from the cache if there is a key for the situation."""
    action = battle.rules.actions[option.action]
    key = exact_key(battle, action, user, target)
    if key is None:
        return _forecast_without_key(battle, user, option, target)
    cached = battle.rules.forecast_cache.get(key)
    if cached is None:
        # Where nothing reads health, one forecast at full health serves however hurt these two are.
        ignores_health = HEALTH_READ not in combined_reads(battle, action, user, target)
        branches, _ = explore_branches(
            battle,
            user.index,
            option,
            _MAX_BRANCHES,
            approximate=True,
            only_target=target.index,
            at_full_health=ignores_health,
            skip_defences=True,
        )
        cached = CachedForecast(_summarise(branches), actor=user.index, target=target.index)
        battle.rules.forecast_cache.put(key, cached)
    return cached.for_fighters(actor=user.index, target=target.index)


def _forecast_without_key(battle: Battle, user: Fighter, option: Option, target: Fighter) -> Forecast:
    """A forecast for one target that is made anew each time; but a rollout reuses one from a similar position."""
    rollout_cache = battle.rollout_cache
    key = approximate_key(battle.rules.actions[option.action], user, target)
    result: Forecast | None = None if rollout_cache is None else rollout_cache.get(key)
    if result is None:
        branches, _ = explore_branches(
            battle, user.index, option, _branch_limit(battle), approximate=True, only_target=target.index
        )
        result = _summarise(branches)
        if rollout_cache is not None:
            rollout_cache[key] = result
    return _without_future_summons(battle, result)


def _branch_limit(battle: Battle) -> int:
    """How many ways of an action to follow. A rollout makes do with fewer, for speed."""
    return _MAX_BRANCHES if battle.rollout_cache is None else _MAX_BRANCHES_IN_ROLLOUT


def _without_future_summons(battle: Battle, result: Forecast) -> Forecast:
    """Leave out what would happen to a fighter who has yet to be summoned, whose index means nothing yet."""
    changes = [change for change in result.changes if change.fighter < len(battle.fighters)]
    return result if len(changes) == len(result.changes) else _with_changes(result, changes)


def _forecast_on_area(battle: Battle, user: Fighter, option: Option) -> Forecast:
    """The forecasts for each target, joined. Its chances and its effectiveness are those for the first target.

    Taken one at a time, the targets' numbers of branches add up; taken together, they would multiply.
    """
    action = battle.rules.actions[option.action]
    targets = action.selector.candidates(Context(battle, user, user, action))
    if not targets:
        return Forecast(hit_chance=1, effectiveness=None, changes=())
    parts = [_forecast_on_target(battle, user, option, target) for target in targets]
    changes: list[Impact] = []
    for part in parts:
        changes += part.changes
    return _with_changes(parts[0], changes)


class _TargetDraw:
    """One way that the dice can pick an action's targets."""

    def __init__(self, odds: float, targets: list[Fighter]) -> None:
        self.odds = odds
        self.targets = targets


def _forecast_on_random_target(battle: Battle, user: Fighter, option: Option) -> Forecast:
    """The forecast where no player picks the target. If it can, it mixes those for each target, which may be cached."""
    draws = _possible_target_draws(battle, user, option)
    if len(draws) > _MAX_BRANCHES or any([len(draw.targets) != 1 for draw in draws]):
        branches, _ = explore_branches(battle, user.index, option, _branch_limit(battle), approximate=True)
        return _without_future_summons(battle, _summarise(branches))
    parts = [_forecast_on_target(battle, user, option, draw.targets[0]) for draw in draws]
    if len(parts) == 1:
        return parts[0]

    hit_odds = 0.0
    catch_odds = 0.0
    changes: list[Impact] = []
    for index, part in enumerate(parts):
        odds = draws[index].odds
        hit_odds += odds * part.hit_chance
        catch_odds += odds * part.catch_chance
        for change in part.changes:
            changes.append(Impact(odds * change.odds, change.fighter, change.damage, change.healing, change.absorbed))
    return Forecast(hit_odds, parts[0].effectiveness, tuple(changes), catch_odds)


def _possible_target_draws(battle: Battle, user: Fighter, option: Option) -> list[_TargetDraw]:
    """Every way that the targets can be drawn. The list is cut short once it is longer than `_MAX_BRANCHES`."""
    context = Context(battle, user, user, battle.rules.actions[option.action])
    draws: list[_TargetDraw] = []
    real_dice = battle.dice
    explorer = ExploringDice(approximate=True)
    battle.dice = explorer
    try:
        while True:
            targets = resolve_targets(context, None)
            draws.append(_TargetDraw(explorer.path_probability, targets))
            if len(draws) > _MAX_BRANCHES or not explorer.next_path():
                return draws
    finally:
        battle.dice = real_dice


def explore_branches(
    battle: Battle,
    actor: int,
    option: Option,
    limit: int,
    *,
    approximate: bool,
    only_target: int | None = None,
    at_full_health: bool = False,
    skip_defences: bool = False,
) -> tuple[list[Branch], bool]:
    """List the ways that an action can go, without the reactions to it, and say whether that is all of them.

    If there are more than `limit`, the branches are random samples instead.

    - If `approximate`, rolls other than the hit check and the choice of target take their middle value.
    - `only_target` is the index of the one target, whether or not it is a legal one.
    - If `at_full_health`, the actor and the targets are healed first.
    - If `skip_defences`, no `targeted` trigger can block or redirect the action.
    """

    def run_on_copy(dice: Dice) -> list[events.Event]:
        log: list[events.Event] = []
        context = _context_on_copy(battle, actor, option, dice)
        trial = context.battle
        trial.log = log
        trial.logs_damage_steps = not approximate
        targets = resolve_targets(context, option.target) if only_target is None else [trial.fighters[only_target]]
        if at_full_health:
            for fighter in [context.user, *targets]:
                fighter.hp = fighter.max_hp
        pay_costs(trial, context.user, context.action)
        if skip_defences:
            context.move_to_target(targets[0])
            context.action.perform(context)
        else:
            perform_action(context, targets)
        return log

    branches: list[Branch] = []
    explorer = ExploringDice(approximate)
    try:
        for _ in range(limit):
            branch_events = run_on_copy(explorer)
            branches.append(Branch(explorer.path_probability, branch_events))
            if not explorer.next_path():
                return branches, True
    except TooManyOutcomes:
        pass  # a single roll has too many results to list, so sampling is needed just the same

    sample_count = limit // _BRANCHES_PER_SAMPLE
    sampling_dice = Dice()
    return [Branch(1 / sample_count, run_on_copy(sampling_dice)) for _ in range(sample_count)], False


def _context_on_copy(battle: Battle, actor: int, option: Option, dice: Dice) -> Context:
    """The context in which to try an option, in a copy of the battle that has other dice and no events."""
    trial = battle.copy()
    trial.dice = dice
    trial.log = None
    user = trial.fighters[actor]
    return Context(trial, user, user, trial.rules.actions[option.action])


def upcoming_turns_after(battle: Battle, actor: int, option: Option) -> list[int]:
    """Who would have the next few turns under gauges, if the option were used and its strikes and chances succeeded."""
    context = _context_on_copy(battle, actor, option, ExploringDice(approximate=True))
    trial = context.battle
    try:
        targets = resolve_targets(context, option.target)
        pay_costs(trial, context.user, context.action)
        perform_action(context, targets)
    except TooManyOutcomes:
        return upcoming_turns(battle)
    return upcoming_turns(trial)


def _summarise(branches: list[Branch]) -> Forecast:
    """Boil all the ways that an action can go down to one forecast."""
    catch_chance = sum_in_order([branch.odds for branch in branches if _has_catch(branch.events)])
    return Forecast(hit_chance(branches), _first_effectiveness(branches), _impacts(branches), catch_chance)


def hit_chance(branches: list[Branch]) -> float:
    """The odds that the action's first hit check passes, or 1 if it makes none."""
    return sum_in_order([branch.odds for branch in branches if not _first_check_fails(branch.events)])


def _first_check_fails(log: list[events.Event]) -> bool:
    """Whether the first hit check among these events is a miss."""
    for event in log:
        if isinstance(event, events.Checked):
            return not event.hit
    return False


def _has_catch(log: list[events.Event]) -> bool:
    return any([isinstance(event, events.Left) and event.how == "caught" for event in log])


def _first_effectiveness(branches: list[Branch]) -> float | None:
    """The effectiveness of the first strike that deals damage, or 0 if the target is found immune or blocks first."""
    for branch in branches:
        for event in branch.events:
            if isinstance(event, events.Damaged) and event.sums is NO_DAMAGE_STEPS:
                return event.effectiveness
            if isinstance(event, events.Unaffected) and event.reason in ("immune", "blocked"):
                return 0
    return None


class _HealthTotals:
    """What one branch does to one fighter's health, added up."""

    def __init__(self) -> None:
        self.damage = 0.0
        self.healing = 0.0
        self.absorbed = 0.0


def _impacts(branches: list[Branch]) -> tuple[Impact, ...]:
    """Each distinct result for each fighter, with the odds of all the branches that have it added up."""
    odds_by_result: dict[tuple[int, float, float, float], float] = {}
    for branch in branches:
        for fighter, totals in _health_totals(branch.events).items():
            result = (fighter, totals.damage, totals.healing, totals.absorbed)
            odds_by_result[result] = odds_by_result.get(result, 0) + branch.odds
    impacts: list[Impact] = []
    for (fighter, damage, healing, absorbed), odds in odds_by_result.items():
        impacts.append(Impact(odds, fighter, damage, healing, absorbed))
    return tuple(impacts)


def _health_totals(log: list[events.Event]) -> dict[int, _HealthTotals]:
    """The damage, healing and absorbed damage in a list of events, by the index of the fighter that gets them."""
    totals: dict[int, _HealthTotals] = {}
    for event in log:
        if isinstance(event, events.Damaged):
            totals.setdefault(event.target, _HealthTotals()).damage += event.amount
        elif isinstance(event, events.Absorbed):
            totals.setdefault(event.target, _HealthTotals()).absorbed += event.amount
        elif isinstance(event, events.Healed):
            totals.setdefault(event.target, _HealthTotals()).healing += event.offered
        elif isinstance(event, events.Revived):
            totals.setdefault(event.target, _HealthTotals()).healing += event.hp
    return totals
