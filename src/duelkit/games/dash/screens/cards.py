"""Cards and money, in words and as menu items."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from duelkit.engine.definitions.content import Action
from duelkit.engine.effects.transform import Transform
from duelkit.engine.mechanics.state import Fighter
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import RED_RINGS, RINGS
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.team import Team, assembled
from duelkit.packs import Pack
from duelkit.support.language import and_list, tr, trn
from duelkit.ui.flows.adventure.menu_items import art_of
from duelkit.ui.flows.battle_items import action_facts, price
from duelkit.ui.narration.board import Badge, signs_of, unit_badges
from duelkit.ui.shell.screens import Item

_FACTS_A_PAGE = 4
_ON_THE_FACE = ("hp", "attack", "defense", "evasion", "speed", "attention")


def wallet_text(profile: Profile) -> str:
    return " · ".join(profile.catalogue.pack.rules.pools[m].counted(profile.wallet[m]) for m in (RINGS, RED_RINGS))


def price_text(catalogue: Catalogue, cost: Mapping[str, int]) -> str:
    return " + ".join(catalogue.pack.rules.pools[money].counted(amount) for money, amount in cost.items())


def price_tag(catalogue: Catalogue, cost: Mapping[str, int]) -> str:
    """Short enough for a card."""
    both = tr("{rings} + {red} red", rings=cost.get(RINGS), red=cost.get(RED_RINGS))
    return both if len(cost) > 1 else price_text(catalogue, cost)


def sign_text(pack: Pack, sign: str) -> str:
    chart = pack.rules.book.chart
    beats = and_list(tr(other.title()) for other, factor in chart[sign].items() if factor > 1)
    loses = and_list(tr(other.title()) for other, factor in chart[sign].items() if factor < 1)
    return tr("{sign} beats {beats}, and loses to {loses}.", sign=tr(sign.title()), beats=beats, loses=loses)


def _face(catalogue: Catalogue, fighter: Fighter) -> Iterator[tuple[str, str]]:
    pack, unit = catalogue.pack, fighter.spec.baseline.unit
    for action in (
        pack.actions[name] for name in unit.actions if pack.actions[name].cost or pack.actions[name].requires
    ):
        yield " · ".join(filter(None, (action.name, price(pack, action)))), action.description
    for trait in (pack.traits[name] for name in unit.traits):
        yield f"{trait.name} · {tr('Secondary') if 'support' in trait.zones else tr('Main')}", trait.description


def card_item(profile: Profile, name: str) -> Item:
    """With its stats as its upgrades leave them, and no passive at work."""
    catalogue, pack, card = profile.catalogue, profile.catalogue.pack, profile.catalogue.cards[name]
    units, level = [pack.units[unit] for unit in card.units], profile.upgrades[name]
    types = [pack.rules.book.types[kind] for kind in dict.fromkeys(kind for unit in units for kind in unit.types)]
    badges = tuple(Badge(kind.name, kind.color) for kind in types) or (Badge(tr("No type")),)
    mates = tr("{names}: one plays at a time.", names=", ".join(unit.name for unit in units))
    fighter = assembled(catalogue, Team((name,), upgrades=(name,) * level), passives=False).fighters[0]
    stats = dict(zip(pack.rules.stats, fighter.derived.stats, strict=True))
    facts = tuple((pack.rules.stats[stat].name, f"{stats[stat]:.0f}") for stat in _ON_THE_FACE if stat in stats)
    return Item(
        card.name + " +" * bool(level) + str(level or ""),
        name,
        detail=(units[0].description if len(units) == 1 else mates,),
        art=art_of(units[0]),
        badges=(*badges, *unit_badges(pack, units[0].id), *map(Badge, units[0].tags)),
        facts=facts,
        emblem=next(iter(signs_of(pack, units[0].id)), ""),
        face=tuple(_face(catalogue, fighter)),
    )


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
    signs = [sign_text(pack, sign) for sign in signs_of(pack, name)]
    number = tr("No. {index}", index=pack.rules.unit_fields[name]["number"])
    items = [
        Item(
            unit.name,
            True,
            number,
            (unit.description, tr("Tags: {tags}", tags=", ".join(unit.tags)), *signs),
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
