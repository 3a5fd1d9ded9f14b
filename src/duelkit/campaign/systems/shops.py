"""Buying and selling. *Wares* are what a shop has on show, and a *bid* is what it would pay for a thing."""

from duelkit.campaign.places import Shop
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems import decks
from duelkit.campaign.tasks import Choice, Task
from duelkit.campaign.world import World
from duelkit.engine.base.cache import BoundedCache
from duelkit.support.language import tr


def _current_shop(run: RunState) -> Shop:
    """Return the current place's shop. A save may be in one that the pack has since removed, which is then empty."""
    return run.place.shop or Shop()


def open_shop(run: RunState, shop: Shop) -> Task:
    """Return the task for one visit to the current place's shop, with its wares drawn if it shows only some."""
    if shop.wares_per_visit is None:
        return Task("shop")
    run.story.bought.pop(run.place.id, None)
    candidates = [thing for thing in _for_sale(run) if not _is_owned_relic(run, thing)]
    drawn = run.dice.shuffled("wares", candidates)[: shop.wares_per_visit]
    return Task("shop", amount=1, options=tuple(thing for thing in candidates if thing in drawn))


def _is_owned_relic(run: RunState, thing: str) -> bool:
    return thing in run.world.relics and bool(run.party.count(thing))


def _for_sale(run: RunState) -> list[str]:
    """Return the things in the shop's price list whose conditions hold."""
    return [thing for thing in _current_shop(run).prices if run.condition_holds(run.place.only_if.get(thing))]


def wares(run: RunState) -> list[str]:
    """Return the things on show in the shop that the party is in, whether or not it can buy them."""
    task = next(task for task in run.tasks if task.kind == "shop")
    were_drawn = bool(task.amount)
    if were_drawn:
        return [thing for thing in task.options if thing in _current_shop(run).prices]
    return _for_sale(run)


def price_of(run: RunState, thing: str) -> int:
    """Return what the shop asks for one of its wares."""
    return _current_shop(run).prices[thing]


def stock_of(run: RunState, thing: str) -> int | None:
    """Return how many of a thing the shop has left, or None if it never runs out."""
    shop = _current_shop(run)
    default_stock = 1 if shop.wares_per_visit else None
    stock = shop.stock.get(thing, default_stock)
    if stock is None:
        return None
    bought_here = run.story.bought.get(run.place.id, {})
    return max(0, stock - bought_here.get(thing, 0))


def why_unaffordable(run: RunState, price: float, thing: str = "") -> str:
    """Return why the party cannot pay a price, or an empty string if it can. The price is in `thing`, or in money."""
    thing = thing or run.world.currency
    owned = run.party.inventory[thing] if thing in run.world.inventory_things else run.party.count(thing)
    if owned >= price:
        return ""
    cost = run.world.describe_amount(thing, price)
    return tr("It costs {cost}, and you have {owned}.", cost=cost, owned=f"{owned:g}" if owned else tr("none"))


def why_not_buy(run: RunState, thing: str) -> str:
    """Return why the party cannot buy one of the wares, or an empty string if it can."""
    if stock_of(run, thing) == 0:
        return tr("Sold out.")
    if reason := why_unaffordable(run, price_of(run, thing)):
        return reason
    if not _has_room_for(run, thing):
        return tr("You cannot carry any more.")
    return ""


def _has_room_for(run: RunState, thing: str) -> bool:
    if thing in run.world.cards:
        return bool(decks.holders_with_room(run))
    return run.party.inventory.has_room_for(thing)


def _bid(world: World, shop: Shop, thing: str) -> int:
    """Return what a shop pays for a thing, which is 0 if it does not want it."""
    if thing in shop.fixed_bids:
        return shop.fixed_bids[thing]
    return int(world.lowest_prices.get(thing, 0) * shop.bid_percent / 100)


def buys_things(run: RunState) -> bool:
    """Whether the shop that the party is in ever buys anything."""
    return _current_shop(run).buys_things


def bids(run: RunState) -> dict[str, int]:
    """Return what the shop would pay for each thing that the party can sell there."""
    shop = _current_shop(run)
    offers = {}
    for thing, count in run.party.inventory.counts.items():
        bid = _bid(run.world, shop, thing)
        if bid and count >= 1 and thing != run.world.currency:
            offers[thing] = bid
    return offers


def best_bids(world: World) -> dict[str, int]:
    """Return the most that any shop pays for each thing that can be carried, other than money."""
    cache: BoundedCache[dict[str, int]] = world.cache("best bids", max_size=1)
    if (cached := cache.get("bids")) is not None:
        return cached
    all_shops = [place.shop for place in world.places.values() if place.shop]
    things = [thing for thing in world.inventory_things if thing != world.currency]
    return cache.put("bids", {thing: _best_bid(world, all_shops, thing) for thing in things})


def _best_bid(world: World, all_shops: list[Shop], thing: str) -> int:
    return max((_bid(world, shop, thing) for shop in all_shops), default=0)


def buy(run: RunState, task: Task, choice: Choice) -> None:
    """Pay for one of the chosen thing, and receive it."""
    thing = choice.what
    is_limited = stock_of(run, thing) is not None
    if is_limited:
        bought_here = run.story.bought.setdefault(run.place.id, {})
        bought_here[thing] = bought_here.get(thing, 0) + 1
    run.party.inventory.add(run.world.currency, -price_of(run, thing))
    run.push(Task("find", thing, amount=1))


def sell(run: RunState, task: Task, choice: Choice) -> None:
    """Give up one of the chosen thing for the shop's bid."""
    run.party.inventory.add(run.world.currency, bids(run)[choice.what])
    run.party.inventory.add(choice.what, -1)
