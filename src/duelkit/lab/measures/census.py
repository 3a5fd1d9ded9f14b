"""Counts who did what in a battle, from its events."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from duelkit.engine.base import events
from duelkit.engine.base.requests import ANSWER, PLAN, TURN, Option
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.effects import Effect
from duelkit.engine.effects.damage import Damage
from duelkit.engine.mechanics.state import SUPPORT
from duelkit.engine.play.battle import Battle
from duelkit.lab.measures.tally import MILLI, Tally

IDLE_SHARE = 0.15  # of an even share of its side's damage
LION_SHARE = 1.85  # times an even share, and at most 90% of it all


def _hurts(effect: Effect) -> bool:
    return effect.to is None if effect.deals_damage else any(map(_hurts, effect.inner))


@lru_cache(maxsize=4096)
def is_attack(action: ActionRule) -> bool:
    definition = action.definition
    return action.finder.hostile and (definition.power is not None or any(map(_hurts, definition.effects)))


def only_hurts(action: ActionRule) -> bool:
    """Whether damage is all that there is to it, so that greedy can judge it in full."""
    definition = action.definition
    plain = all(isinstance(effect, Damage) and _hurts(effect) for effect in definition.effects)
    return is_attack(action) and plain and action.perform is action.effects and not (action.priority or action.quick)


class Census:
    """Rows are keyed `("unit", side, unit, what)`, `("action", side, unit, action, what)` and `("trait", id, what)`."""

    def __init__(self, battle: Battle, tally: Tally) -> None:
        self.battle, self.tally = battle, tally.counts
        self.keys: list[tuple[int, str]] = []
        self.departed: list[tuple[tuple[int, str], int]] = []  # summons, with the damage that each dealt
        self.health: list[float] = []
        self.dealt: Counter[int] = Counter()
        self.helpers: set[int] = set()  # those who did some good other than damage
        self.acting: tuple[int, str] | None = None
        self.untouched: set[int] = set()  # targets of the current attack that it has not hurt yet
        self.worked = False
        self.held: dict[tuple[int, str], int] = {}  # who gave each fighter each of its statuses
        self.seen: set[str] = set()  # statuses on the field in this round
        self.deficits = [0.0, 0.0]
        self.note(battle.opening)

    def _unit(self, index: int, what: str, count: int = 1) -> None:
        self.tally["unit", *self.keys[index], what] += count

    def _action(self, what: str, count: int = 1) -> None:
        if self.acting:
            self.tally["action", *self.keys[self.acting[0]], self.acting[1], what] += count

    def choose(self, option: Option) -> None:
        battle, request = self.battle, self.battle.request
        assert request is not None
        key = self.keys[request.actor]
        happened = battle.choose(option)  # first, as it refuses what is no option
        if request.kind in (TURN, PLAN, ANSWER):
            option = request.options[request.options.index(option)]  # a bot may give a plain tuple
            offered = {choice.action for choice in request.options}
            attacks = sum(is_attack(battle.rules.actions[name]) for name in offered)
            for name in offered:
                self.tally["action", *key, name, "offered"] += 1
            self.tally["action", *key, option.action, "chosen"] += 1
            self._unit(request.actor, "turns", request.kind != ANSWER)
            if attacks > 1:
                self._unit(request.actor, "contests")
                self.tally["action", *key, option.action, "preferred"] += 1
        self.note(happened)
        shares = [self._health_share(0), self._health_share(1)]
        self.deficits = [max(self.deficits[side], shares[1 - side] - shares[side]) for side in (0, 1)]

    def _health_share(self, side: int) -> float:
        health = most = 0.0
        for fighter in self.battle.fighters:
            if fighter.side == side and fighter.zone != SUPPORT and not fighter.place.summoned:
                health, most = health + fighter.hp, most + fighter.max_hp
        return health / most

    def _did_good(self, besides_damage: bool) -> None:
        if self.acting and besides_damage:
            self.helpers.add(self.acting[0])
        if not self.worked:
            self.worked = True
            self._action("worked")

    def _end_round(self) -> None:
        for trait in self.seen:
            self.tally["trait", trait, "rounds"] += 1
        self.seen = {trait for index, trait in self.held if self.battle.fighters[index].slot >= 0}
        self.seen |= {held.rule.id for held in self.battle.shared}

    def _join(self, event: events.Joined) -> None:
        """One that takes over an index is counted from scratch; what the last one did is already under its own kind."""
        index, key = event.target, (event.state.side, event.state.unit)
        if index < len(self.keys):
            self.departed.append((self.keys[index], self.dealt.pop(index, 0)))
            self.held = {holding: giver for holding, giver in self.held.items() if holding[0] != index}
        self.keys[index : index + 1], self.health[index : index + 1] = [key], [event.state.hp]

    def note(self, happened: Iterable[events.Event]) -> None:
        for event in happened:
            match event:
                case events.Used():
                    self.acting, self.worked = (event.actor, event.action), False
                    self._action("uses")
                    self.untouched = set(event.targets if is_attack(self.battle.rules.actions[event.action]) else ())
                    for target in self.untouched:
                        self._unit(target, "attacked")
                case events.Checked() if self.acting and self.acting[0] == event.actor:
                    self._action("checks")
                    self._action("misses", not event.hit)
                case events.Saved():
                    self._action("checks")
                    self._action("misses", event.passed)
                case events.Damaged():
                    lost, self.health[event.target] = self.health[event.target] - event.hp, event.hp
                    self._blow(event, lost)
                    if not event.by_trait:
                        self._action("blows")
                        self._action("criticals", event.critical)
                case events.Absorbed():
                    self._blow(event, 0)
                case events.RoundBegan() if event.round > 1:
                    self._end_round()
                    self.acting = None
                case events.Healed() | events.Revived():
                    gained, self.health[event.target] = event.hp - self.health[event.target], event.hp
                    self._action("healing", round(gained * MILLI))
                    if gained:
                        self._did_good(True)
                case events.TraitChanged():
                    self._trait(event)
                case events.Fainted():
                    self._unit(event.target, "faints")
                case events.Reshaped():
                    self.health[event.target] = event.hp
                case events.Switched() | events.PoolChanged(quiet=False) | events.Ended(reason="fled"):
                    self._did_good(True)
                case events.Resumed():
                    self.acting, self.worked = (event.actor, event.action), False
                case events.PlaceChanged(quiet=False):
                    self._did_good(True)
                    if event.stacks:
                        self.seen.add(event.trait)
                        self.tally["trait", event.trait, "applied"] += 1
                case events.CardsMoved(quiet=False) | events.Left(how="caught" | "fled"):
                    self._did_good(True)
                case events.Delayed() | events.TurnGranted() | events.Moved() | events.Redirected():
                    self._did_good(True)
                case events.Dropped(reason="countered") | events.Unaffected(reason="blocked", trait=None):
                    self._did_good(True)
                case events.Joined():
                    self._did_good(True)
                    self._join(event)
                case events.Began():
                    self.keys = [(fighter.side, fighter.unit) for fighter in event.fighters]
                    self.health = [fighter.hp for fighter in event.fighters]

    def _blow(self, event: events.Damaged | events.Absorbed, lost: float) -> None:
        is_affliction = event.by_trait and event.actor == event.target
        dealer = self.held.get((event.target, event.cause), event.actor) if is_affliction else event.actor
        amount, hostile = max(0, round(lost * MILLI)), self.keys[dealer][0] != self.keys[event.target][0]
        self._unit(event.target, "taken", amount)
        if event.by_trait:
            self.tally["trait", event.cause, "damage"] += amount
        elif hostile:
            self._action("damage", amount)
        if hostile:
            self.dealt[dealer] += amount
            if event.amount > 0 and not event.by_trait:
                self._did_good(False)
                self._unit(event.target, "hurt", event.target in self.untouched)
                self.untouched.discard(event.target)

    def _trait(self, event: events.TraitChanged) -> None:
        holding = (event.target, event.trait)
        if not event.quiet:
            self._did_good(True)
        if not event.stacks:
            self.held.pop(holding, None)
        elif holding not in self.held:
            self.held[holding] = self.acting[0] if self.acting else event.target
            self.seen.add(event.trait)
            self.tally["trait", event.trait, "applied"] += 1

    def close(self) -> None:
        assert self.battle.outcome is not None
        self._end_round()
        summons = [(self.keys[f.index], self.dealt[f.index]) for f in self.battle.fighters if f.place.summoned]
        for key, damage in self.departed + summons:
            for what, count in (("battles", 1), ("wins", self.battle.outcome.winner == key[0]), ("damage", damage)):
                self.tally["unit", *key, what] += count
        for side in (0, 1):
            team = [f.index for f in self.battle.roster.origin.fighters if f.side == side and f.zone != SUPPORT]
            total = sum(self.dealt[index] for index in team)
            for index in team:
                self._unit(index, "battles")
                self._unit(index, "wins", self.battle.outcome.winner == side)
                self._unit(index, "damage", self.dealt[index])
                if total and len(team) > 1:
                    even, dealt = total / len(team), self.dealt[index]
                    self._unit(index, "carried", dealt >= min(0.9 * total, LION_SHARE * even))
                    self._unit(index, "idled", dealt < IDLE_SHARE * even and index not in self.helpers)
