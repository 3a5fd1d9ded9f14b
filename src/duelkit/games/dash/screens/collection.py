"""Browsing cards, buying and upgrading them, and the shop's other goods."""

from dataclasses import replace

from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.builder import build_team
from duelkit.games.dash.screens.cards import card_item, price_tag, price_text, sign_text, unit_details, wallet_text
from duelkit.support.language import tr
from duelkit.ui.flows.adventure.party_menus import browse
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back

_TEAM, _SIGNS, _TAB = object(), object(), object()


def _offer(profile: Profile, name: str) -> list[Item]:
    """To buy the card, or its next upgrade."""
    catalogue, art = profile.catalogue, card_item(profile, name).art
    if name not in profile.cards:
        cost, about = price_text(catalogue, catalogue.cards[name].price), (tr("All that it does is listed below."),)
        return [Item(tr("Buy"), profile.buy, cost, about, profile.refusal(name), art=art)]
    if (step := profile.next_upgrade(name)) is None:
        return []
    cost, about = price_text(catalogue, step.price), (catalogue.pack.traits[step.trait].description,)
    return [
        Item(
            tr("Upgrade: {name}", name=step.name), profile.upgrade, cost, about, profile.shortfall(step.price), art=art
        )
    ]


def _look_at(place: Screen, profile: Profile, name: str) -> Flow[None]:
    catalogue, cursor, jingle = profile.catalogue, 0, ""
    details = [item for unit in catalogue.cards[name].units for item in unit_details(catalogue, unit)]
    while True:
        offers = _offer(profile, name)
        items = (*offers, *(replace(item, value=index) for index, item in enumerate(details, len(offers))), back())
        title, menu = card_item(profile, name).label, Menu(items, "list", cursor)
        if (
            picked := (yield replace(place, title=title, status=wallet_text(profile), menu=menu, jingle=jingle))
        ) is None:
            return
        cursor, jingle = (picked, "") if isinstance(picked, int) else (len(items) - 1, "pickup")
        if callable(picked):
            picked(name)
            cursor = len(_offer(profile, name)) + len(details)  # on Back, so that no second press buys again


def _shelved(profile: Profile, name: str) -> Item:
    cost = (
        tr("Locked") if profile.is_locked(name) else price_tag(profile.catalogue, profile.catalogue.cards[name].price)
    )
    return replace(card_item(profile, name), note=tr("Yours") if name in profile.cards else cost)


def _signs(place: Screen, profile: Profile) -> Flow[None]:
    pack = profile.catalogue.pack
    signs = [
        Item(tr(sign.title()), index, detail=(sign_text(pack, sign),), art=sign)
        for index, sign in enumerate(pack.rules.book.chart)
    ]
    yield from browse(replace(place, title=tr("Signs"), menu=Menu((*signs, back()), "cards")))


def units(place: Screen, profile: Profile) -> Flow[None]:
    cursor = 0
    while True:
        cards = [
            _shelved(profile, name) for name in sorted(profile.catalogue.cards, key=lambda n: n not in profile.cards)
        ]
        team = Item(tr("Build a team"), _TEAM, detail=(tr("Change either grid."),))
        menu = Menu((*cards, team, Item(tr("Signs"), _SIGNS, detail=(tr("Who beats whom."),)), back()), "album", cursor)
        if (picked := (yield replace(place, title=tr("Units"), status=wallet_text(profile), menu=menu))) is None:
            return
        cursor = [item.value for item in menu.items].index(picked)
        if picked in profile.catalogue.cards:
            yield from _look_at(place, profile, picked)
        else:
            yield from (build_team if picked is _TEAM else _signs)(place, profile)


def _goods(profile: Profile) -> list[Item]:
    return [
        Item(
            good.name,
            name,
            price_text(profile.catalogue, good.price),
            (good.description, tr("Lasts one stage. You have {count}.", count=profile.goods[name])),
            profile.refusal(name),
            art=name,
        )
        for name, good in profile.catalogue.goods.items()
    ]


def shop(place: Screen, profile: Profile) -> Flow[None]:
    catalogue, cursor, jingle, shows_cards = profile.catalogue, 0, "", True
    while True:
        cards = [_shelved(profile, name) for name, card in catalogue.cards.items() if card.price]
        tab = Item(tr("Items") if shows_cards else tr("Cards"), _TAB, detail=(tr("See the shop's other shelf."),))
        menu = Menu((*(cards if shows_cards else _goods(profile)), tab, back()), "album", cursor)
        name = yield replace(place, title=tr("Shop"), status=wallet_text(profile), menu=menu, jingle=jingle)
        if name is None:
            return
        cursor, jingle = [item.value for item in menu.items].index(name), ""
        if name is _TAB:
            cursor, shows_cards = 0, not shows_cards
        elif shows_cards:
            yield from _look_at(place, profile, name)
        else:
            profile.buy(name)
            jingle = "pickup"
