"""The menus for looking after the party: its team and reserves, its deck, and its book of units."""

from collections.abc import Collection
from dataclasses import replace

from duelkit.campaign.systems import collecting
from duelkit.campaign.tasks import Choice
from duelkit.packs import Pack
from duelkit.support.language import tr
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.menu_items import deck_card_item, member_item, unit_item
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back_item

_OPEN_STORE = "store"  # the value of the team menu's Store button


def browse(screen: Screen) -> Flow[None]:
    """Show a menu that is only for looking through, until the player goes back.

    Each item's value must be its own index, so that picking it leaves the cursor there.
    """
    assert screen.menu is not None
    menu = screen.menu
    while True:
        index = yield replace(screen, menu=menu)
        if index is None:
            return
        menu = replace(menu, cursor=index)


def browse_book(pack: Pack, background: Screen, *, seen: Collection[str], caught: Collection[str]) -> Flow[None]:
    """Show the book of all the units that can be collected, given the ids of those seen and of those caught."""
    unit_ids = pack.world.book_units
    items = [
        _book_entry(pack, unit_id, index, is_seen=unit_id in seen, is_caught=unit_id in caught)
        for index, unit_id in enumerate(unit_ids)
    ]
    status = tr(
        "Seen {seen} · Caught {caught} of {all}",
        seen=sum(unit_id in seen for unit_id in unit_ids),
        caught=sum(unit_id in caught for unit_id in unit_ids),
        all=len(unit_ids),
    )
    menu = Menu((*items, back_item()), "cards")
    yield from browse(replace(background, title=pack.world.campaign.book, status=status, party=(), menu=menu))


def _book_entry(pack: Pack, unit_id: str, index: int, *, is_seen: bool, is_caught: bool) -> Item:
    """Return a unit's card in the book. Seeing the unit reveals its name and picture, and catching it the rest."""
    if is_seen:
        item = unit_item(pack, unit_id, index)
    else:
        item = Item("?", index, detail=(tr("It has not been seen yet."),), art="icon:event")
    if is_caught:
        return replace(item, note=tr("Caught"))
    if is_seen:
        return replace(item, note=tr("Seen"), detail=(tr("Catch one to learn more."),), facts=())
    return item


def browse_deck(context: RunUiContext) -> Flow[None]:
    """Show the cards in all of the party's decks."""
    items: list[Item] = []
    for holder, deck in context.run.party.decks.items():
        for card_id in deck:
            items.append(deck_card_item(context.pack, context.run, card_id, holder, value=len(items)))
    yield from browse(context.menu_screen(tr("Deck"), [*items, back_item()]))


def team_menu(context: RunUiContext) -> Flow[None]:
    """Let the player choose who leads, and bring in members from the store. Picking the leader closes the menu."""
    while True:
        screen = context.menu_screen(tr("Who goes first?"), _team_items(context))
        picked = yield replace(screen, party=())  # the cards have health bars of their own
        if picked == _OPEN_STORE:
            yield from _store_menu(context)
        elif picked is None or picked.who == 0:
            return
        else:
            yield from context.make_choice(picked)


def _team_items(context: RunUiContext) -> list[Item]:
    party = context.run.party
    items = []
    for index, member in enumerate(party.team):
        item = member_item(context.pack, member, Choice("lead", who=index))
        items.append(item if member.hp else replace(item, refusal=tr("Fallen.")))
    if party.store:
        items.append(Item(tr("Store"), _OPEN_STORE, detail=(tr("Those who wait for a place in the team."),)))
    return [*items, back_item()]


def _store_menu(context: RunUiContext) -> Flow[None]:
    """Let the player move one member from the store to the team, in exchange for another if the team is full."""
    run = context.run
    items = [member_item(context.pack, member, index) for index, member in enumerate(run.party.store)]
    store_index = yield context.menu_screen(tr("Who joins the team?"), [*items, back_item()])
    if store_index is None:
        return
    if collecting.team_has_room(run):
        choice = Choice("withdraw", who=store_index)
    else:
        title = tr("Who makes room for {name}?", name=run.party.store[store_index].name)
        swap_items = context.member_items(collecting.swap_choices(run, store_index))
        choice = yield context.menu_screen(title, [*swap_items, back_item()])
    if choice is not None:
        yield from context.make_choice(choice)
