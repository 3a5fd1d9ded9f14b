"""Looking after the party: its team and store, its things, its deck and its book; and shops."""

from collections.abc import Collection
from dataclasses import replace

from duelkit.campaign.systems import collecting, shops
from duelkit.campaign.systems.camp import remedies
from duelkit.campaign.tasks import SKIP, Choice
from duelkit.packs import Pack
from duelkit.support.language import tr
from duelkit.ui.flows.adventure import menu_items
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.battle_items import price
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuStyle, Screen, back


def browse(screen: Screen) -> Flow[None]:
    """A menu that is only to be looked through. Each item's value is its index."""
    assert screen.menu is not None
    menu = screen.menu
    while (cursor := (yield replace(screen, menu=menu))) is not None:
        menu = replace(menu, cursor=cursor)


def book(pack: Pack, place: Screen, seen: Collection[str], caught: Collection[str]) -> Flow[None]:
    items, units = [], pack.world.in_the_book
    for index, name in enumerate(units):
        item = menu_items.unit_item(pack, name, index)
        if name not in seen:
            item = Item("?", index, detail=(tr("It has not been seen yet."),), art="icon:event")
        elif name not in caught:
            item = replace(item, note=tr("Seen"), detail=(tr("Catch one to learn more."),), facts=())
        items.append(replace(item, note=tr("Caught")) if name in caught else item)
    counts = {"seen": sum(name in seen for name in units), "caught": sum(name in caught for name in units)}
    status = tr("Seen {seen} · Caught {caught} of {all}", **counts, all=len(units))
    menu = Menu((*items, back()), "cards")
    yield from browse(replace(place, title=pack.world.campaign.book, status=status, party=(), menu=menu))


def card_items(house: RunUiContext, choices: list[Choice]) -> list[Item]:
    party, items = house.run.party, []
    for choice in choices:
        item, copies = menu_items.thing_item(house.pack, choice.what, choice), party.decks[choice.who][choice.what]
        holder = (party.team[choice.who].name if choice.who >= 0 else party.name,) if len(party.decks) > 1 else ()
        label = item.label if copies == 1 else f"{item.label} x{copies}"
        items.append(replace(item, label=label, detail=(*item.detail, *holder)))
    return items


def deck(house: RunUiContext) -> Flow[None]:
    cards = [Choice("", card, who) for who, held in house.run.party.decks.items() for card in held]
    items = [replace(item, value=index) for index, item in enumerate(card_items(house, cards))]
    yield from browse(house.menu(tr("Deck"), "", [*items, back()]))


def team(house: RunUiContext) -> Flow[None]:
    party = house.run.party
    while True:
        items = house.members(Choice("lead", who=who) for who in range(len(party.team)))
        items = [item if item.gauge else replace(item, refusal=tr("Fallen.")) for item in items]
        doors = [Item(tr("Store"), "store", detail=(tr("Those who wait for a place in the team."),))]
        choice = yield replace(
            house.menu(tr("Who goes first?"), "", [*items, *(doors if party.store else []), back()]), party=()
        )
        if choice == "store":
            yield from _store(house)
        elif choice is None or choice.who == 0:
            return
        else:
            yield from house.make(choice)


def _store(house: RunUiContext) -> Flow[None]:
    run = house.run
    items = [menu_items.member_item(house.pack, member, index) for index, member in enumerate(run.party.store)]
    if (waiting := (yield house.menu(tr("Who joins the team?"), "", [*items, back()]))) is None:
        return
    choice = Choice("withdraw", who=waiting)
    if not collecting.has_room(run):
        title = tr("Who makes room for {name}?", name=run.party.store[waiting].name)
        choice = yield house.menu(title, "", [*house.members(collecting.swaps(run, waiting)), back()])
    if choice is not None:
        yield from house.make(choice)


def outfit_item(house: RunUiContext, choice: Choice) -> Item:
    run = house.run
    member, piece = run.party.team[choice.who], run.world.gear[choice.what]
    item, old = menu_items.gear_item(house.pack, run, member, piece, choice), member.worn(piece.slot)
    label = tr("Equip {thing}", thing=piece.name)
    if len(run.party.team) > 1:
        label = tr("Equip {thing} on {name}", thing=piece.name, name=member.name)
    return replace(item, label=label, note=tr("for {thing}", thing=old.name) if old else "")


def _bag_items(house: RunUiContext) -> list[Item]:
    run, pack, options = house.run, house.pack, house.run.options()
    counts = run.party.inventory.pools | (dict(run.battle.pools[0]) if run.battle else {})
    items = [outfit_item(house, choice) for choice in options if choice.verb == "equip"]
    things = [thing for thing, count in counts.items() if count and thing != run.world.campaign.currency]
    for thing in dict.fromkeys([*things, *(() if run.battle else remedies(run))]):
        uses = [choice for choice in options if choice.verb in ("use", "evolve") and choice.what == thing]
        refusal = tr("Use it from the battle menu.") if run.battle else tr("It would do nothing now.")
        note = f"x{counts[thing]:g}" if thing in things else price(pack, pack.actions[thing])
        items.append(replace(menu_items.thing_item(pack, thing, uses, note), refusal="" if uses else refusal))
    for relic in run.party.inventory.relics:
        items.append(
            replace(menu_items.thing_item(pack, relic.id, relic, tr("relic")), refusal=tr("It is always at work."))
        )
    for member in run.party.team:
        perks = (pack.traits[name] for name in member.traits if len(run.party.team) == 1)  # who has no team screen
        for perk in (perk for perk in perks if perk.lasts == "always" and perk.description):
            items.append(replace(menu_items.thing_item(pack, perk.id, perk), refusal=tr("It is always at work.")))
        worn = (menu_items.gear_item(pack, run, member, piece, piece) for piece in member.gear)
        items += [replace(item, note=tr("worn"), refusal=tr("{name} is using it.", name=member.name)) for item in worn]
    return items


def bag(house: RunUiContext) -> Flow[None]:
    run, task = house.run, house.run.decision
    while run.decision is task:
        items = _bag_items(house)
        picked = yield house.menu(tr("Inventory"), "" if items else tr("You carry nothing."), [*items, back()], "list")
        if picked is None:
            return
        if isinstance(picked, list):
            asking = house.menu(tr("On whom?"), "", [*house.members(picked), back()])
            picked = picked[0] if len(run.party.team) == 1 else (yield asking)
        if picked is not None:
            yield from house.make(picked)


def _ware(house: RunUiContext, thing: str) -> Item:
    run = house.run
    cost = run.world.counted(run.world.campaign.currency or "", run.encounter.shop[thing])
    facts = [(tr("You have"), f"{run.party.count(thing):g}")]
    facts += [] if (left := shops.stock_of(run, thing)) is None else [(tr("In stock"), str(left))]
    item = menu_items.thing_item(house.pack, thing, Choice("buy", thing), cost)
    return replace(item, refusal=shops.why_not_buy(run, thing), facts=tuple(facts))


def _sell(house: RunUiContext) -> Flow[None]:
    run, cursor = house.run, 0
    while bids := shops.bids(run):
        items = []
        for thing, bid in bids.items():
            note = run.world.counted(run.world.campaign.currency or "", bid)
            item = menu_items.thing_item(house.pack, thing, Choice("sell", thing), note)
            items.append(replace(item, facts=((tr("You have"), f"{run.party.inventory[thing]:g}"),)))
        if (choice := (yield house.menu(tr("Sell"), "", [*items, back()], "list", cursor))) is None:
            return
        cursor = list(bids).index(choice.what)
        yield from house.make(choice)


def shop(house: RunUiContext) -> Flow[Choice | None]:
    run, task, cursor = house.run, house.run.decision, 0
    while run.decision is task:
        place, items = run.encounter, [_ware(house, thing) for thing in shops.wares(run)]
        style: MenuStyle = "cards" if len(items) <= 8 else "list"
        if place.buys or place.pays:
            items.append(
                Item(tr("Sell"), "sell", refusal="" if shops.bids(run) else tr("You have nothing that is wanted here."))
            )
        items.append(Item(tr("Leave"), None))
        choice = yield house.menu(place.name, "", items, style, cursor)
        if choice is None:
            return SKIP
        cursor = [item.value for item in items].index(choice)
        yield from _sell(house) if choice == "sell" else house.make(choice)
    return None
