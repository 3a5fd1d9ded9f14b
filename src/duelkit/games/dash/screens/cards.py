"""Turns cards and their units into menu items."""

from dataclasses import replace

from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.effects.transform import Transform
from duelkit.engine.mechanics.state import SUPPORT
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.common import HIGHLIGHT_COLOR
from duelkit.games.dash.team import Team, build_sandbox
from duelkit.packs import Pack
from duelkit.support.language import join_with_and, tr, trn
from duelkit.ui.flows.action_previews import action_facts, cost_text
from duelkit.ui.flows.adventure.menu_items import unit_art
from duelkit.ui.narration.badges import Badge, charted_fields, unit_badges
from duelkit.ui.shell.screens import Item, non_empty

_STATS_ON_CARD_FACE = ("hp", "attack", "defense", "evasion", "speed", "attention")
_STATS_PER_ITEM = 4


def sign_text(pack: Pack, sign: str) -> str:
    """A sentence on which signs this one beats and which it loses to. A sign is a row of the pack's chart."""
    factors = pack.rules.book.chart[sign]
    beats = join_with_and(tr(other.title()) for other, factor in factors.items() if factor > 1)
    loses_to = join_with_and(tr(other.title()) for other, factor in factors.items() if factor < 1)
    return tr("{sign} beats {beats}, and loses to {loses}.", sign=tr(sign.title()), beats=beats, loses=loses_to)


def card_item(profile: Profile, card_id: str) -> Item:
    """A card as an album shows it, with its id as its value. A card of several units shows its first."""
    pack = profile.catalogue.pack
    card = profile.catalogue.cards[card_id]
    units = [pack.units[unit_id] for unit_id in card.units]
    first_unit = units[0]
    level = profile.upgrade_levels[card_id]
    if len(units) == 1:
        description = first_unit.description
    else:
        description = tr("{names}: one plays at a time.", names=", ".join(unit.name for unit in units))
    signs = charted_fields(pack, first_unit.id)
    tag_badges = [Badge(tag) for tag in first_unit.tags]
    return Item(
        f"{card.name} +{level}" if level else card.name,
        card_id,
        detail=(description,),
        art=unit_art(first_unit),
        badges=(*_type_badges(pack, units), *unit_badges(pack, first_unit.id), *tag_badges),
        facts=_upgraded_stats(profile.catalogue, card_id, level),
        emblem=signs[0] if signs else "",
        sections=_card_face(pack, first_unit),
    )


def _type_badges(pack: Pack, units: list[Unit]) -> list[Badge]:
    """One badge for each type that any of the units has, or one that says that they have none."""
    badges: dict[str, Badge] = {}
    for unit in units:
        for type_id in unit.types:
            unit_type = pack.rules.book.types[type_id]
            badges[type_id] = Badge(unit_type.name, unit_type.color)
    return list(badges.values()) or [Badge(tr("No type"))]


def _upgraded_stats(catalogue: Catalogue, card_id: str, level: int) -> tuple[tuple[str, str], ...]:
    """The names and values of a card's main stats, as its upgrades leave them and with no passive at work."""
    card_alone = Team(main=(card_id,), upgrades=(card_id,) * level)
    fighter = build_sandbox(catalogue, card_alone, with_passives=False).fighter_in(0)
    stats = catalogue.pack.rules.stats
    values = dict(zip(stats, fighter.derived.stats, strict=True))
    shown_stats = [stat_id for stat_id in _STATS_ON_CARD_FACE if stat_id in stats]
    return tuple((stats[stat_id].name, f"{values[stat_id]:.0f}") for stat_id in shown_stats)


def _card_face(pack: Pack, unit: Unit) -> tuple[tuple[str, str], ...]:
    """A heading and a line for each of a unit's special abilities, and then for each of its passives."""
    entries = []
    for action_id in unit.actions:
        action = pack.actions[action_id]
        if action.cost:
            entries.append((f"{action.name} · {cost_text(pack, action)}", action.description))
        elif action.requires:
            entries.append((action.name, action.description))
    for trait_id in unit.traits:
        passive = pack.traits[trait_id]
        entries.append((f"{passive.name} · {_grid_name(passive)}", passive.description))
    return tuple(entries)


def _grid_name(passive: Trait) -> str:
    """The name of the grid from which a passive works."""
    return tr("Secondary") if SUPPORT in passive.zones else tr("Main")


def unit_details(catalogue: Catalogue, unit_id: str) -> list[Item]:
    """Everything that a card states about one of its units, as items to browse. The caller gives them values."""
    pack = catalogue.pack
    unit = pack.units[unit_id]
    items = [_overview_item(pack, unit), *_stat_items(pack, unit)]
    items += [_ability_item(catalogue, pack.actions[action_id]) for action_id in unit.actions]
    items += [_passive_item(pack.traits[trait_id]) for trait_id in unit.traits]
    return [replace(item, art=item.art or unit_art(unit)) for item in items]


def _overview_item(pack: Pack, unit: Unit) -> Item:
    """A unit's name, number, description, tags, types and sign."""
    type_names = join_with_and(pack.rules.book.types[type_id].name for type_id in unit.types) or tr("None")
    sign_name = unit_badges(pack, unit.id)[0].text
    sign_lines = [sign_text(pack, sign) for sign in charted_fields(pack, unit.id)]
    return Item(
        unit.name,
        note=tr("No. {index}", index=pack.rules.unit_fields[unit.id]["number"]),
        detail=(unit.description, tr("Tags: {tags}", tags=", ".join(unit.tags)), *sign_lines),
        facts=((tr("Types"), type_names), (tr("Sign"), sign_name)),
        color=HIGHLIGHT_COLOR,
    )


def _stat_items(pack: Pack, unit: Unit) -> list[Item]:
    """A unit's base stats, a few to an item."""
    visible_stats = [stat for stat in pack.rules.stats.values() if not stat.hidden]
    items = []
    for start in range(0, len(visible_stats), _STATS_PER_ITEM):
        stats = visible_stats[start : start + _STATS_PER_ITEM]
        label = tr("Stats: {name} to {other}", name=stats[0].name.lower(), other=stats[-1].name.lower())
        facts = tuple((stat.name, f"{unit.stats.get(stat.id, stat.default):g}") for stat in stats)
        items.append(Item(label, facts=facts))
    return items


def _ability_item(catalogue: Catalogue, action: Action) -> Item:
    """An action's cost, numbers and description. One that transforms its user also explains and shows the form."""
    pack = catalogue.pack
    facts = action_facts(pack, action)
    if action.cooldown:
        facts.append(trn("Rests {count} turn", "Rests {count} turns", action.cooldown))
    form_traits = [pack.traits[effect.transform] for effect in action.effects if isinstance(effect, Transform)]
    lines = [" · ".join(facts), action.description]
    lines += [_form_text(catalogue, trait) for trait in form_traits]
    return Item(
        action.name,
        note=cost_text(pack, action) or tr("free"),
        detail=non_empty(*lines),
        art=next((trait.form.art for trait in form_traits if trait.form), ""),
    )


def _form_text(catalogue: Catalogue, form_trait: Trait) -> str:
    """A form's description, which speaks of turns, and how long a turn is in a chase."""
    return tr(
        "{description} In a chase a turn is {turn_seconds} seconds.",
        description=form_trait.description,
        turn_seconds=f"{catalogue.chase_rules.turn_seconds:g}",
    )


def _passive_item(passive: Trait) -> Item:
    """A passive's description, and the grid from which it works."""
    grid = _grid_name(passive)
    return Item(
        passive.name,
        note=tr("{name} passive", name=grid.lower()),
        detail=(passive.description, tr("Works from the {grid} Grid.", grid=grid)),
    )
