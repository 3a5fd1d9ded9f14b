"""What an action would do, found by running the real rules once for each way that the dice can fall."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from duelkit.engine.base import events
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.explorer import Explorer, TooMany
from duelkit.engine.base.numbers import total
from duelkit.engine.base.reads import HEALTH
from duelkit.engine.base.requests import Option
from duelkit.engine.mechanics.acting import aim, pay, perform
from duelkit.engine.mechanics.attack import NO_SUMS
from duelkit.engine.mechanics.cache_keys import reads_between, roughly, situation
from duelkit.engine.mechanics.gauges import queue_of
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

_MOST_WAYS = 400
_HASTY_WAYS = 16  # in a rollout
_SAMPLES_PER_LIMIT = 4  # sampling gets a quarter as many runs as enumeration was allowed


class Branch(NamedTuple):
    odds: float
    events: list[events.Event]


def explore(
    battle: Battle,
    actor: int,
    option: Option,
    limit: int,
    rough: bool,
    only: int | None = None,
    fresh: bool = False,
    undefended: bool = False,
) -> tuple[list[Branch], bool]:
    """Each way that the action can go, without the reactions to it, and whether that is all of them.

    Past `limit` ways it samples them instead. If `rough`, rolls other than the hit check take their middle value.
    `only` is the one target, whether or not it is legal. If `fresh`, it and the actor are at full health.
    If `undefended`, no trigger has a say before the action reaches it.
    """

    def run(dice: Dice) -> list[events.Event]:
        trial = battle.copy()
        log: list[events.Event] = []
        trial.dice, trial.log, trial.shows_sums = dice, log, not rough
        user = trial.fighters[actor]
        context = Context(trial, user, user, trial.rules.actions[option.action])
        targets = aim(context, option.target) if only is None else [trial.fighters[only]]
        for fighter in [user, *targets] if fresh else []:
            fighter.hp = fighter.max_hp
        pay(trial, user, context.action)
        if undefended:
            context.turn_to(targets[0])
            context.action.perform(context)
        else:
            perform(context, targets)
        return log

    def every_way() -> Iterator[Branch]:
        explorer = Explorer(rough)
        for _ in range(limit):
            log = run(explorer)
            yield Branch(explorer.weight, log)
            if not explorer.next_path():
                return
        raise TooMany

    try:
        return list(every_way()), True
    except TooMany:
        dice, samples = Dice(), limit // _SAMPLES_PER_LIMIT
        return [Branch(1 / samples, run(dice)) for _ in range(samples)], False


def hit_chance(branches: list[Branch]) -> float:
    """The odds that the first hit check passes; 1 if there is none."""
    return total(
        odds for odds, log in branches if next((event.hit for event in log if isinstance(event, events.Checked)), True)
    )


@dataclass(frozen=True)
class Impact:
    """With these odds, one fighter takes this damage and is offered this healing, neither capped.

    `absorbed` is the further damage that its shields stop.
    """

    odds: float
    fighter: int
    damage: float
    healing: float
    absorbed: float


@dataclass(frozen=True, slots=True)
class Forecast:
    hit_chance: float
    effectiveness: float | None  # None if the action strikes no blow
    changes: tuple[Impact, ...]
    catch_chance: float = 0


class KeptForecast:
    """It serves any two fighters with the same sheets, under their own indexes."""

    def __init__(self, found: Forecast, actor: int, target: int) -> None:
        self.found, self.actor = found, actor
        self._by_pair = {actor << 20 | target: found}

    def between(self, actor: int, target: int) -> Forecast:
        known = self._by_pair.get(actor << 20 | target)
        if known is None:
            found = self.found
            moved = [
                Impact(c.odds, actor if c.fighter == self.actor else target, c.damage, c.healing, c.absorbed)
                for c in found.changes
            ]
            known = Forecast(found.hit_chance, found.effectiveness, tuple(moved), found.catch_chance)
            self._by_pair[actor << 20 | target] = known
        return known


def _summarise(branches: list[Branch]) -> Forecast:
    odds_by_change: dict[tuple[int, float, float, float], float] = {}
    effectiveness = None
    for odds, log in branches:
        totals: dict[int, list[float]] = {}
        for event in log:
            if isinstance(event, events.Damaged):
                totals.setdefault(event.target, [0, 0, 0])[0] += event.amount
                if event.sums is NO_SUMS and effectiveness is None:
                    effectiveness = event.effectiveness
            elif isinstance(event, events.Absorbed):
                totals.setdefault(event.target, [0, 0, 0])[2] += event.amount
            elif isinstance(event, events.Healed | events.Revived):
                offered = event.offered if isinstance(event, events.Healed) else event.hp
                totals.setdefault(event.target, [0, 0, 0])[1] += offered
            elif (
                isinstance(event, events.Unaffected) and event.reason in ("immune", "blocked") and effectiveness is None
            ):
                effectiveness = 0
        for fighter, (damage, healing, absorbed) in totals.items():
            key = (fighter, damage, healing, absorbed)
            odds_by_change[key] = odds_by_change.get(key, 0) + odds
    changes = tuple(Impact(odds, *key) for key, odds in odds_by_change.items())
    catches = [odds for odds, log in branches if any([isinstance(e, events.Left) and e.how == "caught" for e in log])]
    return Forecast(hit_chance(branches), effectiveness, changes, total(catches))


def forecast(battle: Battle, actor: int, option: Option) -> Forecast:
    """A quick estimate for menus and agents. It draws nothing from the battle's dice."""
    user, action = battle.fighters[actor], battle.rules.actions[option.action]
    if option.target is not None:
        return _forecast_on(battle, user, option, battle.fighters[option.target])
    if action.finder.fixed and not action.finder.is_linked:
        return _forecast_on(battle, user, option, user)
    if not action.area:
        return _forecast_by_lot(battle, user, option)
    # One target at a time: the ways for each then add up, where together they would multiply.
    targets = action.finder.candidates(Context(battle, user, user, action))
    parts = [_forecast_on(battle, user, option, target) for target in targets]
    if not parts:
        return Forecast(1, None, ())
    changes = tuple([change for part in parts for change in part.changes])
    return Forecast(parts[0].hit_chance, parts[0].effectiveness, changes, parts[0].catch_chance)


def _most_ways(battle: Battle) -> int:
    return _MOST_WAYS if battle.guesswork is None else _HASTY_WAYS


def _of_those_here(battle: Battle, found: Forecast) -> Forecast:
    """Without what befalls a fighter who has yet to be summoned."""
    changes = [change for change in found.changes if change.fighter < len(battle.fighters)]
    return found if len(changes) == len(found.changes) else replace(found, changes=tuple(changes))


def _lots(battle: Battle, user: Fighter, option: Option) -> list[tuple[float, list[Fighter]]]:
    """Each way that the targets can be drawn, with its odds."""
    context = Context(battle, user, user, battle.rules.actions[option.action])
    dice, explorer, lots = battle.dice, Explorer(rough=True), []
    battle.dice = explorer
    try:
        while True:
            targets = aim(context, None)
            lots.append((explorer.weight, targets))
            if len(lots) > _MOST_WAYS or not explorer.next_path():
                return lots
    finally:
        battle.dice = dice


def _forecast_by_lot(battle: Battle, user: Fighter, option: Option) -> Forecast:
    """Where the dice pick one target, it is made of the forecasts on each, which may be known."""
    lots = _lots(battle, user, option)
    if len(lots) > _MOST_WAYS or any([len(targets) != 1 for _, targets in lots]):
        return _of_those_here(battle, _summarise(explore(battle, user.index, option, _most_ways(battle), True)[0]))
    parts = [(odds, _forecast_on(battle, user, option, targets[0])) for odds, targets in lots]
    if len(parts) == 1:
        return parts[0][1]
    changes = [
        Impact(odds * c.odds, c.fighter, c.damage, c.healing, c.absorbed) for odds, p in parts for c in p.changes
    ]
    hits, catches = (
        total([odds * p.hit_chance for odds, p in parts]),
        total([odds * p.catch_chance for odds, p in parts]),
    )
    return Forecast(hits, parts[0][1].effectiveness, tuple(changes), catches)


def _unkept_forecast(battle: Battle, user: Fighter, option: Option, target: Fighter) -> Forecast:
    guesses, key = battle.guesswork, roughly(battle.rules.actions[option.action], user, target)
    found: Forecast | None = None if guesses is None else guesses.get(key)
    if found is None:
        found = _summarise(explore(battle, user.index, option, _most_ways(battle), rough=True, only=target.index)[0])
        if guesses is not None:
            guesses[key] = found
    return _of_those_here(battle, found)


def _forecast_on(battle: Battle, user: Fighter, option: Option, target: Fighter) -> Forecast:
    rules, actor = battle.rules, user.index
    action = rules.actions[option.action]
    key = situation(battle, action, user, target)
    if key is None:
        return _unkept_forecast(battle, user, option, target)
    if (known := rules.forecasts.get(key)) is None:
        # Where nothing reads health, one forecast at full health serves, however hurt these two are.
        fresh = HEALTH not in reads_between(battle, action, user, target)
        found = _summarise(
            explore(battle, actor, option, _MOST_WAYS, rough=True, only=target.index, fresh=fresh, undefended=True)[0]
        )
        known = rules.forecasts.put(key, KeptForecast(found, actor, target.index))
    return known.between(actor, target.index)


def queue_after(battle: Battle, actor: int, option: Option) -> list[int]:
    """With gauges, who has the next few turns if the action is used, and its blows and chances come off."""
    trial = battle.copy()
    trial.dice, trial.log = Explorer(rough=True), None
    user = trial.fighters[actor]
    context = Context(trial, user, user, trial.rules.actions[option.action])
    try:
        targets = aim(context, option.target)
        pay(trial, user, context.action)
        perform(context, targets)
    except TooMany:
        return queue_of(battle)
    return queue_of(trial)
