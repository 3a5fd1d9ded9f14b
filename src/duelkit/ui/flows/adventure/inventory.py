"""The inventory menu, in which the player uses items, changes gear, and reads about relics and perks."""

from dataclasses import replace

from duelkit.campaign.run import Run
from duelkit.campaign.state.character import Character
from duelkit.campaign.systems.camp import usable_actions
from duelkit.campaign.tasks import Choice
from duelkit.packs import Pack
from duelkit.support.language import tr
from duelkit.ui.flows.action_previews import cost_text
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.gear_items import equip_item, gear_item
from duelkit.ui.flows.adventure.menu_items import thing_item
from duelkit.ui.shell.screens import Flow, Item, back_item


def inventory_menu(context: RunUiContext) -> Flow[None]:
    """Show the inventory until the player goes back, or until something that they use raises a new decision."""
    run = context.run
    decision = run.decision
    while run.decision is decision:
        items = _inventory_items(context.pack, run)
        text = "" if items else tr("You carry nothing.")
        picked = yield context.menu_screen(tr("Inventory"), [*items, back_item()], text=text, style="list")
        if picked is None:
            return
        if isinstance(picked, Choice):
            yield from context.make_choice(picked)
        else:
            yield from _use_on_a_member(context, picked)


def _use_on_a_member(context: RunUiContext, uses: list[Choice]) -> Flow[None]:
    """Make one of the choices that use a thing, asking on whom unless the hero travels alone."""
    if len(context.run.party.team) == 1:
        choice = uses[0]
    else:
        choice = yield context.menu_screen(tr("On whom?"), [*context.member_items(uses), back_item()])
    if choice is not None:
        yield from context.make_choice(choice)


def _inventory_items(pack: Pack, run: Run) -> list[Item]:
    """Return the spare gear and the usable things, followed by what is only there to be read about."""
    options = run.options()
    items = [equip_item(pack, run, choice) for choice in options if choice.verb == "equip"]
    items.extend(_usable_items(pack, run, options))
    items.extend(_passive_item(pack, relic.id, note=tr("relic")) for relic in run.party.inventory.relics)
    if len(run.party.team) == 1:  # a lone hero has no team menu in which to read about their perks
        items.extend(_perk_items(pack, run.party.team[0]))
    for member in run.party.team:
        items.extend(_worn_gear_items(pack, run, member))
    return items


def _usable_items(pack: Pack, run: Run, options: list[Choice]) -> list[Item]:
    """Return the things carried and, outside battle, the spells that can be cast in camp.

    The value of each is the list of the choices that use it, one for each member whom it would help.
    """
    counts = _carried_counts(run)
    notes = {thing_id: f"x{count:g}" for thing_id, count in counts.items()}
    if run.battle:
        why_unusable = tr("Use it from the battle menu.")
    else:
        why_unusable = tr("It would do nothing now.")
        for action_id in usable_actions(run):
            notes.setdefault(action_id, cost_text(pack, pack.actions[action_id]))

    items = []
    for thing_id, note in notes.items():
        uses = [choice for choice in options if choice.verb in ("use", "evolve") and choice.what == thing_id]
        item = thing_item(pack, thing_id, uses, note=note)
        items.append(item if uses else replace(item, refusal=why_unusable))
    return items


def _carried_counts(run: Run) -> dict[str, float]:
    """Return how many the party has of each thing but money. During a battle, the battle has the current counts."""
    counts: dict[str, float] = dict(run.party.inventory.pools)
    if run.battle:
        counts.update(run.battle.pools[0])
    return {thing_id: count for thing_id, count in counts.items() if count and thing_id != run.world.currency}


def _perk_items(pack: Pack, member: Character) -> list[Item]:
    traits = [pack.traits[trait_id] for trait_id in member.traits]
    return [_passive_item(pack, trait.id) for trait in traits if trait.lasts == "always" and trait.description]


def _passive_item(pack: Pack, trait_id: str, note: str = "") -> Item:
    """Return the item for a relic or a perk, which cannot be picked."""
    return replace(thing_item(pack, trait_id, value=trait_id, note=note), refusal=tr("It is always at work."))


def _worn_gear_items(pack: Pack, run: Run, member: Character) -> list[Item]:
    refusal = tr("{name} is using it.", name=member.name)
    return [
        replace(gear_item(pack, run, member, piece, value=piece.id), note=tr("worn"), refusal=refusal)
        for piece in member.gear
    ]
