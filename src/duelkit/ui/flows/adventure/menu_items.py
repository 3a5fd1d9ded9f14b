"""Menu items and pictures for what a run deals in: units, party members, actions, things and rewards.

A *thing* is whatever the party can own: an item, a piece of gear, a relic, a card, a perk, or a pool such as money.
In each function, `value` is what the flow is answered with when the item is picked.
"""

from dataclasses import replace

from duelkit.campaign.definitions import Ending
from duelkit.campaign.places import Place
from duelkit.campaign.run import Run
from duelkit.campaign.state.character import Character
from duelkit.campaign.systems.rewards import read_offer
from duelkit.engine.definitions.content import Unit
from duelkit.packs import Pack
from duelkit.packs.assets.pictures import find_picture
from duelkit.support.language import tr, trn
from duelkit.ui.flows.action_previews import action_color, action_facts, card_art, cost_text
from duelkit.ui.narration.badges import Badge, trait_badges, unit_badges
from duelkit.ui.narration.board import health_text
from duelkit.ui.shell.screens import Fact, Item, non_empty

# Pictures


def unit_art(unit: Unit) -> str:
    """Return the name of a unit's picture. If the pack has no such file, a picture is generated."""
    return unit.art or unit.id


def drawn_art(pack: Pack, owner: Place | Ending) -> str:
    """Return the name of a place's or an ending's picture. Unlike a unit, it has none unless one was drawn for it."""
    if owner.art:
        return owner.art
    return owner.id if find_picture(pack.source, owner.id) else ""


def thing_art(pack: Pack, thing_id: str) -> str:
    """Return the name of a thing's picture, or else of the icon for its kind."""
    if thing_id in pack.world.cards:
        return card_art(pack, thing_id) or "icon:card"
    return _art_or_icon(pack, thing_id, icon="relic" if thing_id in pack.traits else "treasure")


def _art_or_icon(pack: Pack, art: str, icon: str) -> str:
    """Fall back on a built-in icon if the pack lacks a picture, since a generated one would look like a creature."""
    return art if find_picture(pack.source, art) else f"icon:{icon}"


# Units and party members


def unit_item(pack: Pack, unit_id: str, value: object, level: int | None = None) -> Item:
    """Return a card for a kind of unit, with the stats and actions that a new one has at this level."""
    example = Character(pack.world, unit_id, level)
    action_names = ", ".join(action.name for action in example.actions)
    return Item(
        example.name,
        value,
        detail=non_empty(example.unit.description, action_names),
        art=unit_art(example.unit),
        badges=unit_badges(pack, unit_id),
        facts=_stat_facts(pack, example),
        extra_detail=_trait_descriptions(pack, example),
    )


def member_item(pack: Pack, member: Character, value: object) -> Item:
    """Return a card for a member of the party, as it is now."""
    pool_badges = [
        Badge(f"{pack.rules.pools[pool_id].name} {current:g}/{maximum:g}")
        for pool_id, (current, maximum) in member.pool_levels.items()
    ]
    stacks_by_trait = {trait_id: member.stacks.get(trait_id, 1) for trait_id in member.traits}
    return Item(
        member.name,
        value,
        note=health_text(member.hp, member.max_hp),
        detail=non_empty(_level_text(pack, member), _loadout_text(member)),
        art=member.art,
        gauge=member.hp / member.max_hp,
        badges=(*unit_badges(pack, member.unit.id), *pool_badges, *trait_badges(pack, stacks_by_trait)),
        facts=_stat_facts(pack, member),
        extra_detail=_trait_descriptions(pack, member),
    )


def _stat_facts(pack: Pack, character: Character) -> tuple[Fact, ...]:
    stats = zip(pack.rules.stats.values(), character.stats.values(), strict=True)
    return tuple((stat.name, f"{value:g}") for stat, value in stats if not stat.hidden)


def _trait_descriptions(pack: Pack, character: Character) -> str:
    """Describe the traits that a character was born with, and then those that it has gained."""
    traits = [pack.traits[trait_id] for trait_id in (*character.unit.traits, *character.traits)]
    return " ".join(f"{trait.name}: {trait.description}" for trait in traits if trait.description)


def _level_text(pack: Pack, member: Character) -> str:
    """Give a member's level, and how far it is from the next. A game without levels says nothing."""
    if needed := pack.world.experience_for(member.level + 1):
        missing = needed - member.experience
        return tr("Level {level}, {left} experience to the next.", level=member.level, left=missing)
    if member.level > 1 or pack.look.show_levels:
        return tr("Level {level}.", level=member.level)
    return ""


def _loadout_text(member: Character) -> str:
    """List a member's gear, and its actions with their uses left. Several pieces of gear leave no room for actions."""
    names = [piece.name for piece in member.gear]
    if len(member.gear) > 1:
        return ", ".join(names)
    for action in member.actions:
        if action.uses:
            uses_left = max(0, action.uses - member.spent.get(action.id, 0))
            names.append(f"{action.name} {uses_left}/{action.uses}")
        else:
            names.append(action.name)
    return ", ".join(names)


# Actions, things and rewards


def money_text(run: Run, amount: float) -> str:
    """Return an amount in the campaign's currency, such as "40 gold"."""
    return run.world.describe_amount(run.world.currency, amount)


def action_item(pack: Pack, action_id: str, value: object) -> Item:
    """Return the item for an action that is to be learned or forgotten, with its numbers and its uses."""
    action = pack.actions[action_id]
    facts = action_facts(pack, action)
    if isinstance(action.accuracy, int | float):  # a formula has no one value to show
        facts.append(tr("{chance} to hit", chance=f"{action.accuracy:g}%"))
    return Item(
        action.name,
        value,
        note=trn("{count} use", "{count} uses", action.uses) if action.uses else "",
        detail=non_empty(" · ".join(facts), action.description),
        color=action_color(pack, action),
    )


def thing_item(pack: Pack, thing_id: str, value: object, note: str = "") -> Item:
    """Return the item for a thing. A card's cost is its note, or goes in the detail if another note is given."""
    world = pack.world
    definition = (
        world.gear.get(thing_id)
        or world.relics.get(thing_id)
        or pack.actions.get(thing_id)
        or pack.rules.pools.get(thing_id)
        or pack.traits[thing_id]
    )
    cost = cost_text(pack, world.cards[thing_id]) if thing_id in world.cards else ""
    detail = non_empty(definition.description, cost if note else "")
    return Item(definition.name, value, note=note or cost, detail=detail, art=thing_art(pack, thing_id))


def deck_card_item(pack: Pack, run: Run, card_id: str, holder: int, value: object) -> Item:
    """Return the item for a card in a deck, with its number of copies and, if there are several decks, its holder.

    `holder` is the index of a team member, or -1 for the deck that the whole party shares.
    """
    party = run.party
    item = thing_item(pack, card_id, value)
    copies = party.decks[holder][card_id]
    if copies != 1:
        item = replace(item, label=f"{item.label} x{copies}")
    if len(party.decks) > 1:
        holder_name = party.team[holder].name if holder >= 0 else party.name
        item = replace(item, detail=(*item.detail, holder_name))
    return item


def offer_item(pack: Pack, run: Run, offer: str, value: object) -> Item:
    """Return the card for a reward on offer. If the reward draws a unit, an action or a thing, the card shows that."""
    reward, drawn_id = read_offer(run, offer)
    if reward.recruit:
        item = unit_item(pack, drawn_id, value, run.level)
        detail = (reward.description, *item.detail[1:])  # in place of the unit's own description
        return replace(item, label=f"{reward.name} {item.label}", detail=detail, facts=())
    art = reward.art or _art_or_icon(pack, reward.id, icon="rest" if reward.rest else "treasure")
    if reward.teach:
        item = action_item(pack, drawn_id, value)
        return replace(item, note="", detail=(*item.detail, reward.description), art=art, color="")
    if reward.give:
        return thing_item(pack, drawn_id, value)
    contents = ", ".join(f"{count} x {run.world.name_of(thing_id)}" for thing_id, count in reward.items.items())
    return Item(reward.name, value, detail=non_empty(reward.description, contents), art=art)
