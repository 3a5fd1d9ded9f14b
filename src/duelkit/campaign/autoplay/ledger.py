"""Where a simulated party's money comes from and goes."""

from collections import Counter, defaultdict

from duelkit.campaign.run import Run
from duelkit.campaign.systems import shops
from duelkit.campaign.systems.rewards import read_offer
from duelkit.campaign.tasks import Choice
from duelkit.engine.base.requests import Option
from duelkit.engine.effects.adjust import Adjust
from duelkit.engine.effects.effect import every_effect
from duelkit.engine.play.battle import Battle

GOODS = "goods"  # no money, but what a thing's use added to the worth of all that can be sold


def subject_of(run: Run, choice: Choice) -> str:
    """The thing that a choice is about, as orders name it."""
    if choice.verb == "take":
        reward, drawn = read_offer(run, choice.what)
        return drawn or next(iter(reward.items), reward.id)
    return "" if choice.verb in ("answer", "swap", "forget", "field", "thin", "sell") else choice.what


class Ledger:
    """Entries are keyed by `start`, `fights`, `place`, `buy`, `sell` or `use`, and an id."""

    def __init__(self, run: Run) -> None:
        self.run, self.currency = run, run.world.campaign.currency or ""
        self.money: defaultdict[tuple[str, str], float] = defaultdict(float)
        self.deeds: Counter[tuple[str, str]] = Counter()
        self._purse: float = run.money
        self.money["start", ""] = self._purse
        self._bids, self._at_work = shops.best_bids(run.world), ""
        self._moves_things: dict[str, bool] = {}

    def _goods(self, pools: dict[str, float], besides: str) -> float:
        return sum(self._bids.get(thing, 0) * count for thing, count in pools.items() if thing != besides)

    def _note(self, entry: tuple[str, str], purse: float) -> None:
        self.money[entry] += purse - self._purse
        self._purse = purse

    def choose(self, choice: Choice) -> None:
        run, verb = self.run, choice.verb
        here = choice.what if verb in ("go", "visit", "travel") else run.encounter.id
        entry = (verb, choice.what) if verb in ("buy", "sell", "use") else ("place", here)
        self.deeds[verb, choice.what if verb == "sell" else subject_of(run, choice)] += 1
        before = dict[str, float](run.party.inventory.counts) if verb == "use" else {}
        run.choose(choice)
        self._note(("fights", "") if verb == "conclude" else entry, run.money)
        if verb == "use":
            after = dict[str, float](run.party.inventory.counts)
            self.money[GOODS, choice.what] += self._goods(after, choice.what) - self._goods(before, choice.what)
        self._at_work = ""

    def fight(self, battle: Battle, option: Option) -> None:
        """A choice may be carried out after a foe's, so what moves goes down to the party's last one that could."""
        if battle.request is not None and battle.request.seat == 0:
            self.deeds["use", option.action] += 1
            self._at_work = option.action if self._can_move_things(option.action) else ""
        pools = battle.pools[0]
        battle.choose(option)
        if battle.pools[0] is not pools:
            now, name = battle.pools[0], self._at_work
            self._note(("use", name) if name else ("fights", ""), now.get(self.currency, 0))
            if name:
                self.money[GOODS, name] += self._goods(now, name) - self._goods(pools, name)

    def _can_move_things(self, name: str) -> bool:
        if name not in self._moves_things:
            action = self.run.world.rules.actions[name].definition
            adjusts = any(isinstance(effect, Adjust) for effect in every_effect(action.effects))
            self._moves_things[name] = adjusts or self.currency in action.cost
        return self._moves_things[name]
