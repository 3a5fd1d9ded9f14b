"""What an agent's orders mean between battles: `+thing` goes for it at every chance, and `-thing` does without it."""

from duelkit.agents.orders import Orders
from duelkit.campaign.autoplay.ledger import GOODS, Ledger, subject_of
from duelkit.campaign.run import Run
from duelkit.campaign.systems import camp, shops
from duelkit.campaign.tasks import SKIP, Choice

# How often one thing is bought, sold, used or visited in a run, since a loop that makes money never ends by itself.
MAX_REPEATS = 60
_ITEMS_KEPT_IN_STOCK = 5


def allowed_options(run: Run, options: list[Choice], orders: Orders) -> list[Choice]:
    """Return the options that go against none of the orders or, if every one does, all of them."""
    if not orders.banned and not orders.wanted:
        return options
    wanted = [order.subject for order in orders.wanted]
    is_saving_up = any(_is_gear_to_save_for(run, thing) for thing in wanted)

    def is_allowed(choice: Choice) -> bool:
        if choice.verb == "equip" and _gear_replaced_by(run, choice) in wanted:
            return False
        if choice.verb == "buy" and is_saving_up:
            return False
        if choice.verb == "sell" and choice.what in wanted:
            return False
        return subject_of(run, choice) not in orders.banned

    return [choice for choice in options if is_allowed(choice)] or options


def _is_gear_to_save_for(run: Run, thing: str) -> bool:
    """Whether a thing is gear that some shop sells, and that the party does not have yet."""
    return thing in run.world.gear and thing in run.world.lowest_prices and not run.party.count(thing)


def _gear_replaced_by(run: Run, choice: Choice) -> str | None:
    worn = run.party.team[choice.who].worn(run.world.gear[choice.what].slot)
    return worn.id if worn else None


def ordered_choice(run: Run, orders: Orders, ledger: Ledger) -> Choice | None:
    """Return the choice that the orders ask for now, if there is one. Earlier orders come first."""
    if not orders.wanted:
        return None
    options = run.options()
    find_choice = _trade_for if run.next_task_is("shop") else _choice_of
    for order in orders.wanted:
        if (choice := find_choice(run, order.subject, options, ledger)) is not None:
            return choice
    return None


def _trade_for(run: Run, thing: str, options: list[Choice], ledger: Ledger) -> Choice | None:
    """Sell a wanted thing if that makes a profit, or else sell what using it has produced, or else buy it."""
    price = run.world.lowest_prices.get(thing, 0)
    bid = shops.bids(run).get(thing, 0)
    if bid > price > 0 and ledger.choice_counts["sell", thing] < MAX_REPEATS:
        return Choice("sell", thing)

    has_produced_goods = ledger.money[GOODS, thing] > 0
    other_sales = [choice for choice in options if choice.verb == "sell" and choice.what != thing]
    if has_produced_goods and other_sales:
        return other_sales[0]

    purchase = Choice("buy", thing)
    needs_more = run.party.count(thing) < _stock_target(run, thing, ledger)
    if needs_more and ledger.choice_counts["buy", thing] < MAX_REPEATS and purchase in options:
        return purchase
    return None


def _stock_target(run: Run, thing: str, ledger: Ledger) -> int:
    """Return how many of a wanted thing to own. The party stocks up only on what turns into money."""
    sells_at_profit = shops.best_bids(run.world).get(thing, 0) > run.world.lowest_prices.get(thing, 0)
    if sells_at_profit or ledger.money["use", thing] > 0:
        return MAX_REPEATS
    if thing in run.world.rules.pools:
        return _ITEMS_KEPT_IN_STOCK
    return 1


def _choice_of(run: Run, thing: str, options: list[Choice], ledger: Ledger) -> Choice | None:
    """Return the first option that takes, uses, wears or visits a wanted thing, if there is one worth making."""
    for choice in options:
        if choice == SKIP or subject_of(run, choice) != thing:
            continue
        if ledger.choice_counts[choice.verb, thing] >= MAX_REPEATS:
            continue
        if choice.verb == "equip" and thing in run.party.team[choice.who].gear_ids:
            continue
        if choice.verb == "use" and _is_cure_or_spell(run, choice):
            continue  # these are left to the usual care, which wastes none
        return choice
    return None


def _is_cure_or_spell(run: Run, choice: Choice) -> bool:
    changes_health = camp.find_treatment(run, choice).health_after != run.party.team[choice.who].hp
    return changes_health or choice.what not in run.world.rules.items
