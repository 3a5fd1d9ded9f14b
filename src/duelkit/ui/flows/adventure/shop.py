"""A shop's menus, for buying and for selling."""

from dataclasses import replace

from duelkit.campaign.run import Run
from duelkit.campaign.systems import shops
from duelkit.campaign.tasks import SKIP, Choice
from duelkit.packs import Pack
from duelkit.support.language import tr
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.menu_items import money_text, thing_item
from duelkit.ui.shell.screens import Flow, Item, MenuStyle, back_item, index_of_value

_MAX_WARES_AS_CARDS = 8
_OPEN_SELLING = "sell"  # the value of the Sell button


def shop_menu(context: RunUiContext) -> Flow[Choice | None]:
    """Let the player trade. Return the choice to leave, or None if a purchase has raised another decision."""
    run = context.run
    decision = run.decision
    cursor = 0
    while run.decision is decision:
        wares = [_ware_item(context.pack, run, thing_id) for thing_id in shops.wares(run)]
        items = [*wares, *_shop_buttons(run)]
        style: MenuStyle = "cards" if len(wares) <= _MAX_WARES_AS_CARDS else "list"
        picked = yield context.menu_screen(run.place.name, items, style=style, cursor=cursor)
        if picked is None:
            return SKIP
        cursor = index_of_value(items, picked)
        if picked == _OPEN_SELLING:
            yield from _selling_menu(context)
        else:
            yield from context.make_choice(picked)
    return None


def _ware_item(pack: Pack, run: Run, thing_id: str) -> Item:
    """Return the item for buying something, with its price and how many the party and the shop have."""
    facts = [(tr("You have"), f"{run.party.count(thing_id):g}")]
    if (stock := shops.stock_of(run, thing_id)) is not None:
        facts.append((tr("In stock"), str(stock)))
    cost = money_text(run, shops.price_of(run, thing_id))
    item = thing_item(pack, thing_id, Choice("buy", thing_id), note=cost)
    return replace(item, refusal=shops.why_not_buy(run, thing_id), facts=tuple(facts))


def _shop_buttons(run: Run) -> list[Item]:
    """Return Sell, if this shop ever buys anything, and Leave."""
    buttons = []
    if shops.buys_things(run):
        refusal = "" if shops.bids(run) else tr("You have nothing that is wanted here.")
        buttons.append(Item(tr("Sell"), _OPEN_SELLING, refusal=refusal))
    buttons.append(Item(tr("Leave"), None))
    return buttons


def _selling_menu(context: RunUiContext) -> Flow[None]:
    """Let the player sell things one at a time, until they go back or have nothing left that the shop wants."""
    run = context.run
    cursor = 0
    while bids := shops.bids(run):
        items = [_sale_item(context.pack, run, thing_id, bid) for thing_id, bid in bids.items()]
        choice = yield context.menu_screen(tr("Sell"), [*items, back_item()], style="list", cursor=cursor)
        if choice is None:
            return
        cursor = index_of_value(items, choice)
        yield from context.make_choice(choice)


def _sale_item(pack: Pack, run: Run, thing_id: str, bid: int) -> Item:
    """Return the item for selling something, with what the shop would pay and how many the party carries."""
    item = thing_item(pack, thing_id, Choice("sell", thing_id), note=money_text(run, bid))
    carried = (tr("You have"), f"{run.party.inventory[thing_id]:g}")
    return replace(item, facts=(carried,))
