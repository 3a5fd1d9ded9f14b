"""What an agent's orders mean between battles: `+thing` goes for it at every chance, and `-thing` does without."""

from duelkit.agents.orders import Orders
from duelkit.campaign.autoplay.ledger import Ledger, subject_of
from duelkit.campaign.run import Run
from duelkit.campaign.systems import shops
from duelkit.campaign.systems.camp import treatments
from duelkit.campaign.tasks import SKIP, Choice

MOST_TIMES = 60  # of buying, using or visiting one thing in a run, as a loop that makes money never ends by itself
KEPT_IN_STOCK = 5


def allowed(run: Run, options: list[Choice], orders: Orders) -> list[Choice]:
    if not orders.shunned and not orders.wanted:
        return options
    world, wanted = run.world, [order.thing for order in orders.wanted]
    gear = [world.gear[thing] for thing in wanted if thing in world.gear]
    is_saving = any(piece.id in world.lowest_prices and not run.party.count(piece.id) for piece in gear)

    def is_allowed(choice: Choice) -> bool:
        if choice.verb == "equip" and (worn := run.party.team[choice.who].worn(world.gear[choice.what].slot)):
            return worn.id not in wanted and choice.what not in orders.shunned
        if choice.verb in ("buy", "sell") and (is_saving if choice.verb == "buy" else choice.what in wanted):
            return False
        return subject_of(run, choice) not in orders.shunned

    return list(filter(is_allowed, options)) or options


def _trade(run: Run, thing: str, options: list[Choice], ledger: Ledger) -> Choice | None:
    """It sells at a profit, and what its use has made. It stocks up only on what turns into money."""
    price, bid = run.world.lowest_prices.get(thing, 0), shops.bids(run).get(thing, 0)
    if bid > price > 0 and ledger.deeds["sell", thing] < MOST_TIMES:
        return Choice("sell", thing)
    if ledger.money["goods", thing] > 0 and (made := [c for c in options if c.verb == "sell" and c.what != thing]):
        return made[0]
    pays = shops.best_bids(run.world).get(thing, 0) > price or ledger.money["use", thing] > 0
    most = MOST_TIMES if pays else KEPT_IN_STOCK if thing in run.world.rules.pools else 1
    is_wanted = run.party.count(thing) < most and ledger.deeds["buy", thing] < MOST_TIMES
    return Choice("buy", thing) if is_wanted and Choice("buy", thing) in options else None


def wished(run: Run, orders: Orders, ledger: Ledger) -> Choice | None:
    """The choice that the orders ask for now, if any."""
    options, kind = run.options() if orders.wanted else [], run.tasks[0].kind
    for thing in (order.thing for order in orders.wanted):
        if kind == "shop":
            if choice := _trade(run, thing, options, ledger):
                return choice
            continue
        for choice in options:
            if choice == SKIP or subject_of(run, choice) != thing or ledger.deeds[choice.verb, thing] >= MOST_TIMES:
                continue
            if choice.verb == "equip" and any(piece.id == thing for piece in run.party.team[choice.who].gear):
                continue
            if choice.verb != "use" or _is_no_cure(run, choice):
                return choice
    return None


def _is_no_cure(run: Run, choice: Choice) -> bool:
    """Cures are left to the usual care, which wastes none."""
    found = (treatment for treatment in treatments(run) if treatment[:2] == (choice.what, choice.who))
    return next(found).hp == run.party.team[choice.who].hp and choice.what in run.world.rules.items
