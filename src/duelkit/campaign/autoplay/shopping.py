"""What a simulated party buys and sells."""

from duelkit.campaign.autoplay.valuation import MIN_USEFUL_GAIN, gain_from_gear
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems import shops
from duelkit.campaign.systems.scouting import foes_ahead
from duelkit.campaign.tasks import SKIP, Choice
from duelkit.engine.base.dice import Dice

_MAX_OF_EACH_IN_TOWN = 3
_TASKS_IN_ROADSIDE_SHOP = 2  # the shop itself, and the roads on; any more will take the party back somewhere


def choose_in_shop(run: RunState, options: list[Choice], dice: Dice) -> Choice:
    """Sell any treasure, then buy the gear that helps most, then buy other things at random, and then leave."""
    for choice in options:
        is_treasure = choice.what not in run.world.lowest_prices  # no shop sells it, so it is only there to be sold
        if choice.verb == "sell" and is_treasure:
            return choice

    purchases = [choice for choice in options if choice.verb == "buy" and not _is_free_without_limit(run, choice.what)]
    if (gear_purchase := _best_gear_purchase(run, purchases)) is not None:
        return gear_purchase

    wanted = [purchase for purchase in purchases if purchase.what not in run.world.gear]
    has_more_to_visit = len(run.tasks) > _TASKS_IN_ROADSIDE_SHOP
    if has_more_to_visit:  # so it keeps some money for elsewhere
        wanted = [purchase for purchase in wanted if run.party.count(purchase.what) < _MAX_OF_EACH_IN_TOWN]
    return dice.pick("shop", wanted) if wanted else SKIP


def _is_free_without_limit(run: RunState, thing: str) -> bool:
    """Whether the party could go on buying a thing for ever."""
    return shops.price_of(run, thing) == 0 and not shops.stock_of(run, thing)


def _best_gear_purchase(run: RunState, purchases: list[Choice]) -> Choice | None:
    """Return the purchase of gear that would help some member most against the foes ahead, if any would help."""
    gear = run.world.gear
    candidates = [choice for choice in purchases if choice.what in gear and not run.party.inventory[choice.what]]
    if not candidates:
        return None
    foes = foes_ahead(run)

    def best_gain(purchase: Choice) -> float:
        return max(gain_from_gear(member, gear[purchase.what], foes) for member in run.party.team)

    best = max(candidates, key=best_gain)
    return best if best_gain(best) > MIN_USEFUL_GAIN else None
