"""Buying and selling."""

from functools import lru_cache

from duelkit.campaign.definitions import Encounter
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems import decks
from duelkit.campaign.tasks import Choice, Task
from duelkit.campaign.world import World
from duelkit.support.language import tr


def opened(run: RunState) -> Task:
    """Its `options` are the wares that were drawn for this visit, if any are."""
    place = run.encounter
    if place.wares is None:
        return Task("shop")
    run.story.bought.pop(place.id, None)
    wanted = [thing for thing in _listed(run) if thing not in run.world.relics or not run.party.count(thing)]
    drawn = run.dice.shuffled("wares", wanted)[: place.wares]
    return Task("shop", amount=1, options=tuple(thing for thing in wanted if thing in drawn))


def _listed(run: RunState) -> list[str]:
    return [thing for thing in run.encounter.shop if run.holds(run.encounter.only_if.get(thing))]


def wares(run: RunState) -> list[str]:
    task = next(task for task in run.tasks if task.kind == "shop")
    return [thing for thing in task.options if thing in run.encounter.shop] if task.amount else _listed(run)


def stock_of(run: RunState, thing: str) -> int | None:
    place = run.encounter
    stock = place.stock.get(thing, 1 if place.wares else None)
    return None if stock is None else max(0, stock - run.story.bought.get(place.id, {}).get(thing, 0))


def why_too_dear(run: RunState, price: float, thing: str = "") -> str:
    """The price is counted in `thing`, or in money."""
    thing = thing or run.world.campaign.currency or ""
    if (owned := run.party.inventory[thing] if thing in run.world.carried else run.party.count(thing)) >= price:
        return ""
    cost = run.world.counted(thing, price)
    return tr("It costs {cost}, and you have {owned}.", cost=cost, owned=f"{owned:g}" if owned else tr("none"))


def why_not_buy(run: RunState, thing: str) -> str:
    if stock_of(run, thing) == 0:
        return tr("Sold out.")
    has_room = decks.with_room(run) if thing in run.world.cards else run.party.inventory.has_room_for(thing)
    return why_too_dear(run, run.encounter.shop[thing]) or ("" if has_room else tr("You cannot carry any more."))


def _bid(world: World, place: Encounter, thing: str) -> int:
    return place.pays.get(thing, int(world.lowest_prices.get(thing, 0) * place.buys / 100))


def bids(run: RunState) -> dict[str, int]:
    """What this shop would pay for each thing that the party carries."""
    carried = (thing for thing in run.party.inventory if thing != run.world.campaign.currency)
    offers = {thing: _bid(run.world, run.encounter, thing) for thing in carried}
    return {thing: price for thing, price in offers.items() if price and run.party.inventory[thing] >= 1}


@lru_cache(maxsize=8)
def best_bids(world: World) -> dict[str, int]:
    """The most that any shop pays for each thing."""
    buyers = [place for place in world.encounters.values() if place.buys or place.pays]
    things = (thing for thing in world.carried if thing != world.campaign.currency)
    return {thing: max((_bid(world, place, thing) for place in buyers), default=0) for thing in things}


def buy(run: RunState, task: Task, choice: Choice) -> None:
    if stock_of(run, choice.what) is not None:
        sold = run.story.bought.setdefault(run.encounter.id, {})
        sold[choice.what] = sold.get(choice.what, 0) + 1
    run.party.inventory.add(run.world.campaign.currency or "", -run.encounter.shop[choice.what])
    run.next(Task("find", choice.what, amount=1))


def sell(run: RunState, task: Task, choice: Choice) -> None:
    run.party.inventory.add(run.world.campaign.currency or "", bids(run)[choice.what])
    run.party.inventory.add(choice.what, -1)
