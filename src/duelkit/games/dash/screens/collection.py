"""The Units screen and the Shop, where the player looks at cards, buys and upgrades them, and buys goods."""

from dataclasses import replace

from duelkit.games.dash.definitions import Good
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.cards import card_item, sign_text, unit_details
from duelkit.games.dash.screens.common import PURCHASE_JINGLE, money_text, short_price_text, wallet_text
from duelkit.games.dash.screens.team_builder import build_team
from duelkit.support.language import tr
from duelkit.ui.flows.adventure.party_menus import browse
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back_item, index_of_value

# The values of the items that are not cards or goods
_BUILD_TEAM = object()
_SHOW_SIGNS = object()
_OTHER_SHELF = object()
_BUY_CARD = object()
_BUY_UPGRADE = object()


def browse_units(base_screen: Screen, profile: Profile) -> Flow[None]:
    """Show every card, the player's own first, with ways to the team builder and to the chart of signs."""
    cursor = 0
    while True:
        owned_first = sorted(profile.catalogue.cards, key=lambda card_id: card_id not in profile.cards)
        items = (
            *(_priced_card_item(profile, card_id) for card_id in owned_first),
            Item(tr("Build a team"), _BUILD_TEAM, detail=(tr("Change either grid."),)),
            Item(tr("Signs"), _SHOW_SIGNS, detail=(tr("Who beats whom."),)),
            back_item(),
        )
        menu = Menu(items, "album", cursor)
        picked = yield replace(base_screen, title=tr("Units"), status=wallet_text(profile), menu=menu)
        if picked is None:
            return
        cursor = index_of_value(menu.items, picked)
        if picked is _BUILD_TEAM:
            yield from build_team(base_screen, profile)
        elif picked is _SHOW_SIGNS:
            yield from _show_signs(base_screen, profile)
        else:
            yield from _inspect_card(base_screen, profile, picked)


def visit_shop(base_screen: Screen, profile: Profile) -> Flow[None]:
    """Show the shop's two shelves, of cards and of goods. Picking a good buys it; picking a card first shows it."""
    shows_cards = True
    cursor = 0
    jingle = ""
    while True:
        shelf = _card_shelf(profile) if shows_cards else _goods_shelf(profile)
        other_shelf_name = tr("Items") if shows_cards else tr("Cards")
        other_shelf = Item(other_shelf_name, _OTHER_SHELF, detail=(tr("See the shop's other shelf."),))
        menu = Menu((*shelf, other_shelf, back_item()), "album", cursor)
        picked = yield replace(base_screen, title=tr("Shop"), status=wallet_text(profile), menu=menu, jingle=jingle)
        if picked is None:
            return
        cursor = index_of_value(menu.items, picked)
        jingle = ""
        if picked is _OTHER_SHELF:
            shows_cards = not shows_cards
            cursor = 0
        elif shows_cards:
            yield from _inspect_card(base_screen, profile, picked)
        else:
            profile.buy(picked)
            jingle = PURCHASE_JINGLE


def _card_shelf(profile: Profile) -> list[Item]:
    """Every card that has a price, whether or not it is owned or on sale yet."""
    return [_priced_card_item(profile, card.id) for card in profile.catalogue.cards.values() if card.price]


def _goods_shelf(profile: Profile) -> list[Item]:
    """Every good that the shop sells."""
    return [_good_item(profile, good) for good in profile.catalogue.goods.values()]


def _priced_card_item(profile: Profile, card_id: str) -> Item:
    """A card with its price on it, or a note that it is owned or locked."""
    if card_id in profile.cards:
        note = tr("Yours")
    elif profile.is_locked(card_id):
        note = tr("Locked")
    else:
        note = short_price_text(profile.catalogue, profile.catalogue.cards[card_id].price)
    return replace(card_item(profile, card_id), note=note)


def _good_item(profile: Profile, good: Good) -> Item:
    """A good with its price and the number in stock, which is refused if the player cannot pay."""
    return Item(
        good.name,
        good.id,
        note=money_text(profile.catalogue, good.price),
        detail=(good.description, tr("Lasts one stage. You have {count}.", count=profile.goods[good.id])),
        refusal=profile.purchase_refusal(good.id),
        art=good.id,
    )


def _inspect_card(base_screen: Screen, profile: Profile, card_id: str) -> Flow[None]:
    """List all that a card does, below an offer to buy it or to upgrade it."""
    cursor = 0
    has_just_bought = False
    while True:
        items = _inspection_items(profile, card_id)
        if has_just_bought:
            cursor = len(items) - 1  # on Back, so that a second press does not buy again
        picked = yield replace(
            base_screen,
            title=card_item(profile, card_id).label,
            status=wallet_text(profile),
            menu=Menu(items, "list", cursor),
            jingle=PURCHASE_JINGLE if has_just_bought else "",
        )
        if picked is None:
            return
        has_just_bought = picked in (_BUY_CARD, _BUY_UPGRADE)
        if picked is _BUY_CARD:
            profile.buy(card_id)
        elif picked is _BUY_UPGRADE:
            profile.buy_upgrade(card_id)
        else:
            cursor = picked


def _inspection_items(profile: Profile, card_id: str) -> tuple[Item, ...]:
    """Any offer, and then the details of each of the card's units. A detail's value is its place in the menu."""
    offer = _offer_item(profile, card_id)
    items = [offer] if offer else []
    for unit_id in profile.catalogue.cards[card_id].units:
        for detail in unit_details(profile.catalogue, unit_id):
            items.append(replace(detail, value=len(items)))
    return (*items, back_item())


def _offer_item(profile: Profile, card_id: str) -> Item | None:
    """An offer of the card or, once it is owned, of its next upgrade; None if it is fully upgraded."""
    catalogue = profile.catalogue
    art = card_item(profile, card_id).art
    if card_id not in profile.cards:
        return Item(
            tr("Buy"),
            _BUY_CARD,
            note=money_text(catalogue, catalogue.cards[card_id].price),
            detail=(tr("All that it does is listed below."),),
            refusal=profile.purchase_refusal(card_id),
            art=art,
        )
    upgrade = profile.next_upgrade(card_id)
    if upgrade is None:
        return None
    return Item(
        tr("Upgrade: {name}", name=upgrade.name),
        _BUY_UPGRADE,
        note=money_text(catalogue, upgrade.price),
        detail=(catalogue.pack.traits[upgrade.trait].description,),
        refusal=profile.payment_refusal(upgrade.price),
        art=art,
    )


def _show_signs(base_screen: Screen, profile: Profile) -> Flow[None]:
    """Show each sign, with what it beats and what it loses to."""
    pack = profile.catalogue.pack
    items = [
        Item(tr(sign.title()), index, detail=(sign_text(pack, sign),), art=sign)
        for index, sign in enumerate(pack.rules.book.chart)
    ]
    yield from browse(replace(base_screen, title=tr("Signs"), menu=Menu((*items, back_item()), "cards")))
