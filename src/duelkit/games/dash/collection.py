"""Browsing cards, building teams and shopping."""

from dataclasses import replace

from duelkit.engine.base.errors import IllegalChoice
from duelkit.engine.definitions.content import Action
from duelkit.engine.effects.transform import Transform
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import RED_RINGS, RINGS
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.team import assembled, passives
from duelkit.language import and_list, tr, trn
from duelkit.ui.flows.adventure.describing import art_of
from duelkit.ui.flows.battle_items import action_facts, price
from duelkit.ui.narration.board import Badge, unit_badges
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back

_FACTS_A_PAGE = 4


def wallet_text(profile: Profile) -> str:
    return " · ".join(profile.catalogue.pack.rules.pools[m].counted(profile.wallet[m]) for m in (RINGS, RED_RINGS))


def _price_text(catalogue: Catalogue, cost: dict[str, int]) -> str:
    return " + ".join(catalogue.pack.rules.pools[money].counted(amount) for money, amount in cost.items())


def card_item(catalogue: Catalogue, name: str) -> Item:
    pack, card = catalogue.pack, catalogue.cards[name]
    units = [pack.units[unit] for unit in card.units]
    types = [pack.rules.book.types[kind] for kind in dict.fromkeys(kind for unit in units for kind in unit.types)]
    badges = tuple(Badge(kind.name, kind.color) for kind in types) or (Badge(tr("No type")),)
    about = (
        units[0].description
        if len(units) == 1
        else tr("{names}: one plays at a time.", names=", ".join(unit.name for unit in units))
    )
    detail = (about, f"{and_list(badge.text for badge in badges)}. {', '.join(units[0].tags)}.")
    return Item(card.name, name, detail=detail, art=art_of(units[0]), badges=badges)


def _ability_item(catalogue: Catalogue, action: Action) -> Item:
    pack = catalogue.pack
    forms = [pack.traits[effect.transform] for effect in action.effects if isinstance(effect, Transform)]
    facts = action_facts(pack, action)
    if action.cooldown:
        facts.append(trn("Rests {count} turn", "Rests {count} turns", action.cooldown))
    detail = [" · ".join(facts), action.description]
    detail += [
        tr(
            "{description} In a chase a turn is {turn_seconds} seconds.",
            description=form.description,
            turn_seconds=f"{catalogue.running.turn_seconds:g}",
        )
        for form in forms
    ]
    art = next((form.form.art for form in forms if form.form), "")
    return Item(action.name, True, price(pack, action) or tr("free"), tuple(filter(None, detail)), art=art)


def unit_details(catalogue: Catalogue, name: str) -> list[Item]:
    """Everything that the card states about one of its units."""
    pack, unit = catalogue.pack, catalogue.pack.units[name]
    types = and_list(pack.rules.book.types[kind].name for kind in unit.types) or tr("None")
    about = ((tr("Types"), types), (tr("Sign"), unit_badges(pack, name)[0].text))
    number = tr("No. {index}", index=pack.rules.unit_fields[name]["number"])
    items = [
        Item(
            unit.name,
            True,
            number,
            (unit.description, tr("Tags: {tags}", tags=", ".join(unit.tags))),
            facts=about,
            color="#1f7a48",
        )
    ]
    stats = [(s.name, f"{unit.stats.get(s.id, s.default):g}") for s in pack.rules.stats.values() if not s.hidden]
    for start in range(0, len(stats), _FACTS_A_PAGE):
        page = tuple(stats[start : start + _FACTS_A_PAGE])
        items.append(
            Item(tr("Stats: {name} to {other}", name=page[0][0].lower(), other=page[-1][0].lower()), True, facts=page)
        )
    items += [_ability_item(catalogue, pack.actions[action]) for action in unit.actions]
    for trait in (pack.traits[trait] for trait in unit.traits):
        grid = tr("Secondary") if "support" in trait.zones else tr("Main")
        items.append(
            Item(
                trait.name,
                True,
                tr("{name} passive", name=grid.lower()),
                (trait.description, tr("Works from the {grid} Grid.", grid=grid)),
            )
        )
    return [replace(item, art=item.art or art_of(unit)) for item in items]


def browse(place: Screen, profile: Profile) -> Flow[None]:
    catalogue, cursor = profile.catalogue, 0
    while True:
        items = [
            replace(card_item(catalogue, n), note="" if n in profile.cards else tr("In the shop"))
            for n in catalogue.cards
        ]
        menu = Menu((*items, Item(tr("Build a team"), True), back()), "cards", cursor)
        picked = yield replace(place, title=tr("Units"), status=wallet_text(profile), menu=menu)
        if picked is None:
            return
        cursor = [item.value for item in menu.items].index(picked)
        if picked is True:
            yield from build_team(place, profile)
            continue
        details = [item for unit in catalogue.cards[picked].units for item in unit_details(catalogue, unit)]
        yield replace(place, title=catalogue.cards[picked].name, menu=Menu((*details, back()), "list"))


def _grid_items(profile: Profile) -> list[Item]:
    catalogue, battle, items = profile.catalogue, assembled(profile.catalogue, profile.team()), []
    rules = catalogue.pack.rules.ruleset
    for grid, cards, room in (
        (tr("Main"), profile.main, rules.max_team),
        (tr("Secondary"), profile.support, rules.max_support),
    ):
        for position in range(room):
            where, color = (grid == tr("Main"), position), "" if grid == tr("Main") else "#4b4f8f"
            if position >= len(cards):
                items.append(
                    Item(
                        tr("{grid} {position}: empty", grid=grid, position=position + 1),
                        where,
                        detail=(tr("Pick a card for this place."),),
                        color=color,
                    )
                )
                continue
            card = card_item(catalogue, cards[position])
            holder = next(f for f in battle.fighters if f.unit == catalogue.cards[cards[position]].units[0])
            lines = []
            for name, live, reached in sorted(passives(battle, holder), key=lambda passive: not passive[1]):
                trait, whom = (
                    catalogue.pack.traits[name],
                    ", ".join(fighter.name for fighter in reached) or tr("nobody"),
                )
                lines.append(
                    tr(
                        "Live: {name}. {description} Reaches {whom}.",
                        name=trait.name,
                        description=trait.description,
                        whom=whom,
                    )
                    if live
                    else tr("Off: {name}.", name=trait.name)
                )
            label, note = f"{grid} {position + 1}: {card.label}", " + ".join(badge.text for badge in card.badges)
            items.append(
                replace(card, label=label, value=where, note=note, detail=tuple(lines), color=color, badges=())
            )
    return items


def build_team(place: Screen, profile: Profile, needs: tuple[str, ...] = ()) -> Flow[None]:
    cursor = 0
    while True:
        menu = Menu((*_grid_items(profile), back()), "list", cursor)
        if (
            where := (yield replace(place, title=tr("Your team"), text=missing_types(profile, needs), menu=menu))
        ) is None:
            return
        cursor = [item.value for item in menu.items].index(where)
        cards = [card_item(profile.catalogue, name) for name in profile.cards]
        card = yield replace(
            place, title=tr("Which card?"), menu=Menu((*cards, Item(tr("Leave it empty"), ""), back()), "cards")
        )
        try:
            if card is not None:
                profile.place(where[0], where[1], card or None)
        except IllegalChoice as error:
            yield replace(place, text=str(error))


def missing_types(profile: Profile, needs: tuple[str, ...]) -> str:
    types, have = profile.catalogue.pack.rules.book.types, profile.catalogue.types_of(profile.main)
    missing = [types[kind].name for kind in needs if kind not in have]
    return (
        tr("Warning: this stage needs {missing}, which your Main Grid lacks.", missing=and_list(missing))
        if missing
        else ""
    )


def shop(place: Screen, profile: Profile) -> Flow[None]:
    catalogue, cursor, jingle = profile.catalogue, 0, ""
    while True:
        wares = [
            Item(
                good.name,
                name,
                _price_text(catalogue, good.price),
                (good.description, tr("Lasts one stage.")),
                art=name,
            )
            for name, good in catalogue.goods.items()
        ]
        wares = [replace(item, facts=((tr("You have"), str(profile.goods[item.value])),)) for item in wares]
        for name, card in catalogue.cards.items():
            if card.price:
                note = "owned" if name in profile.cards else _price_text(catalogue, card.price)
                wares.append(replace(card_item(catalogue, name), label=tr("Card: {name}", name=card.name), note=note))
        menu = Menu((*(replace(item, refusal=profile.refusal(item.value)) for item in wares), back()), "list", cursor)
        if (
            name := (yield replace(place, title=tr("Shop"), status=wallet_text(profile), menu=menu, jingle=jingle))
        ) is None:
            return
        profile.buy(name)
        cursor, jingle = [item.value for item in wares].index(name), "pickup"
