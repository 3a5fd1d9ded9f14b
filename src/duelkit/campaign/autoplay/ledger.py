"""Keeps account of where a simulated party's money comes from and goes, and of the choices that it makes."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from duelkit.campaign.run import Run
from duelkit.campaign.state.party import PARTY_SIDE
from duelkit.campaign.systems import shops
from duelkit.campaign.systems.rewards import read_offer
from duelkit.campaign.tasks import Choice
from duelkit.engine.base.requests import Option
from duelkit.engine.effects.adjust import Adjust
from duelkit.engine.effects.effect import walk_effects
from duelkit.engine.play.battle import Battle

# The category of account that counts no money, but what using a thing has added to the worth of all that can be sold.
GOODS = "goods"

_PLAYER_SEAT = 0
_VERBS_WITHOUT_SUBJECT = ("answer", "swap", "forget", "field", "thin", "sell")

# A category, and the id of a place, a thing or an action. `start` and `fights` have an empty id.
Account = tuple[str, str]
_START: Account = ("start", "")
_FIGHTS: Account = ("fights", "")


def subject_of(run: Run, choice: Choice) -> str:
    """Return the id that an order would have to name to want or to shun this choice, or an empty string if none."""
    if choice.verb == "take":
        reward, drawn = read_offer(run, choice.what)
        first_item = next(iter(reward.items), "")
        return drawn or first_item or reward.id
    return "" if choice.verb in _VERBS_WITHOUT_SUBJECT else choice.what


class Ledger:
    """Makes a run's choices, in battle and out of it, and books each change in money to whatever caused it."""

    def __init__(self, run: Run) -> None:
        # What was gained or, below 0, spent. The categories are start, fights, place, buy, sell, use and `GOODS`.
        self.money: defaultdict[Account, float] = defaultdict(float)
        self.money[_START] = run.money
        self.choice_counts: Counter[tuple[str, str]] = Counter()  # by verb and subject
        self._run = run
        self._balance: float = run.money
        self._best_bids = shops.best_bids(run.world)
        self._credited_action = ""  # the party's latest action in battle, if it is one that can change pools
        self._changes_pools_by_action: dict[str, bool] = {}

    def choose(self, choice: Choice) -> None:
        """Make a choice between battles."""
        run = self._run
        account = self._account_for(choice)
        subject = choice.what if choice.verb == "sell" else subject_of(run, choice)
        self.choice_counts[choice.verb, subject] += 1
        is_use = choice.verb == "use"
        counts_before = run.party.inventory.counts if is_use else {}
        run.choose(choice)
        self._book_money(account, new_balance=run.money)
        if is_use:
            self._book_goods(choice.what, before=counts_before, after=run.party.inventory.counts)
        self._credited_action = ""

    def _account_for(self, choice: Choice) -> Account:
        """Return the account in which to enter any money that a choice gains or spends."""
        if choice.verb in ("buy", "sell", "use"):
            return choice.verb, choice.what
        if choice.verb in ("go", "visit", "travel"):
            return "place", choice.what
        if choice.verb == "conclude":
            return _FIGHTS
        return "place", self._run.place.id

    def choose_in_battle(self, battle: Battle, option: Option) -> None:
        """Make a choice in a battle, for either side.

        The party's action may be carried out only after a foe has chosen. So any change in the party's pools is booked
        to its latest action if that could have caused it, and otherwise to fights in general.
        """
        if battle.request is not None and battle.request.seat == _PLAYER_SEAT:
            self.choice_counts["use", option.action] += 1
            self._credited_action = option.action if self._can_change_pools(option.action) else ""
        pools_before = battle.pools[PARTY_SIDE]
        battle.choose(option)
        pools_after = battle.pools[PARTY_SIDE]
        if pools_after is pools_before:  # a battle replaces the table whenever a pool changes
            return
        new_balance = pools_after.get(self._run.world.currency, 0)
        if self._credited_action:
            self._book_money(("use", self._credited_action), new_balance)
            self._book_goods(self._credited_action, before=pools_before, after=pools_after)
        else:
            self._book_money(_FIGHTS, new_balance)

    def _can_change_pools(self, action_id: str) -> bool:
        """Whether an action adjusts a pool or costs money."""
        if action_id not in self._changes_pools_by_action:
            world = self._run.world
            action = world.rules.actions[action_id].definition
            adjusts_pool = any(isinstance(effect, Adjust) for effect in walk_effects(action.effects))
            self._changes_pools_by_action[action_id] = adjusts_pool or world.currency in action.cost
        return self._changes_pools_by_action[action_id]

    def _book_money(self, account: Account, new_balance: float) -> None:
        """Enter the change in the party's money since the last entry in this account."""
        self.money[account] += new_balance - self._balance
        self._balance = new_balance

    def _book_goods(self, used: str, *, before: Mapping[str, float], after: Mapping[str, float]) -> None:
        """Book what using a thing has added to the worth of the party's other things."""
        self.money[GOODS, used] += self._sale_value(after, besides=used) - self._sale_value(before, besides=used)

    def _sale_value(self, counts: Mapping[str, float], besides: str) -> float:
        return sum(self._best_bids.get(thing, 0) * count for thing, count in counts.items() if thing != besides)
