"""The screens for those of a run's decisions that take a single menu. Each item's value is a `Choice`."""

from dataclasses import replace

from duelkit.campaign.definitions import Speech
from duelkit.campaign.systems import collecting
from duelkit.campaign.systems.interpreter import price_of_answer, shown_answers
from duelkit.campaign.systems.scouting import known_foes
from duelkit.campaign.tasks import SKIP, Choice, Task
from duelkit.packs import Pack
from duelkit.support.language import join_with_and, tr
from duelkit.ui.flows.adventure import menu_items
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.gear_items import equip_item
from duelkit.ui.shell.screens import Item, Menu, Screen, first_enabled


def decision_screen(context: RunUiContext, decision: Task) -> Screen:
    """Return the screen that puts the run's pending decision to the player."""
    build_screen = _SCREEN_BUILDERS[decision.kind]
    return build_screen(context, decision)


def _choices_besides_skip(context: RunUiContext) -> list[Choice]:
    return [choice for choice in context.run.options() if choice != SKIP]


def _member_or_nobody_screen(context: RunUiContext, title: str) -> Screen:
    """Return a menu of the members that the pending decision can pick, and Nobody."""
    items = context.member_items(context.run.options())
    return context.menu_screen(title, [*items, Item(tr("Nobody"), SKIP)])


# The story


def _scene_question_screen(context: RunUiContext, decision: Task) -> Screen:
    """Show the line of a scene that asks something, with the answers that can be given and their prices."""
    run = context.run
    items = []
    for step, refusal in shown_answers(run, decision):
        paid_in = step.what  # the id of a thing, or empty if the answer is free
        cost = run.world.describe_amount(paid_in, price_of_answer(run, step)) if paid_in else ""
        label = run.display_text(step.answer_text)
        items.append(Item(label, Choice("answer", step.anchor), note=cost, refusal=refusal))
    question = run.story.prompt or Speech(say=tr("What do you do?"))
    status_screen = context.status_screen(always_show_health_bars=True)
    screen = replace(
        context.staging.dialogue_screen(question, run.setting),
        party=status_screen.party,
        status=status_screen.status,
        menu=Menu(tuple(items), "answers", cursor=first_enabled(items)),
    )
    return context.notice_screens.attach_pending_sound(screen)


def _single_out_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask which member a scene is to be about, below the scene's last line."""
    run = context.run
    text = run.story.prompt.say if run.story.prompt else ""
    return context.menu_screen(tr("Who will it be?"), context.member_items(run.options()), text=text)


def _finale_screen(context: RunUiContext, decision: Task) -> Screen:
    """After the last fight, ask whether to retire or to go on against ever stronger foes."""
    setting = context.run.setting
    go_on, retire = context.run.options()
    return replace(
        context.staging.background(setting),
        figures=context.staging.party_figures(setting, "cheer"),
        banner=tr("Victory!"),
        text=tr("The enemies only get stronger from here."),
        menu=Menu((Item(tr("Go on, endlessly"), go_on), Item(tr("Retire"), retire))),
    )


# The team


def _starter_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask which unit to start with. Those that are still locked are shown too, with how to unlock them."""
    campaign = context.run.world.campaign
    options = context.run.options()
    items = []
    for unit_id in campaign.starters:
        choice = Choice("start", unit_id)
        item = menu_items.unit_item(context.pack, unit_id, choice, campaign.level)
        if choice not in options:
            item = replace(item, note=tr("Locked"), refusal=campaign.locked.get(unit_id, tr("Not unlocked yet.")))
        items.append(item)
    # In a card game with no trainer and no other party, the starter is the player's own character.
    is_hero = bool(context.run.world.cards) and not campaign.art and not campaign.party
    return context.menu_screen(tr("Choose your hero") if is_hero else tr("Choose your partner"), items)


def _line_up_screen(context: RunUiContext, decision: Task) -> Screen:
    """Before a fight, ask who takes the next place on the field, naming those already picked and the foes."""
    run = context.run
    slot = decision.who
    partner = run.world.campaign.partner
    if partner and slot == 0:
        title = tr("Who fights for you?")
    elif partner and slot == 1:
        title = tr("Who fights for {name}?", name=partner.name)
    else:
        title = tr("Who takes place {place}?", place=slot + 1)

    text = ""
    if foes := known_foes(run, run.place.id):
        foe_names = [_name_with_types(context.pack, foe.unit or "") for foe in foes]
        text = tr("Against {foes}.", foes=join_with_and(foe_names))
    if already_picked := [member.name for member in run.party.team[:slot]]:
        text = tr("With {mates}.", mates=join_with_and(already_picked)) + " " + text
    screen = context.menu_screen(title, context.member_items(run.options()), text=text)
    return replace(screen, party=())  # the cards have health bars of their own


def _name_with_types(pack: Pack, unit_id: str) -> str:
    """Return a unit's name as in "Bulbasaur (Grass) (Poison)"."""
    unit = pack.units[unit_id]
    types = [f"({pack.rules.book.types[type_id].name})" for type_id in unit.types]
    return " ".join([unit.name, *types])


def _dismiss_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask who leaves a full team for good, so that a recruit can join."""
    title = tr("Who makes room for {name}?", name=context.pack.units[decision.what].name)
    return _member_or_nobody_screen(context, title)


def _send_to_store_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask who waits in the store when a newcomer finds the team full. The cursor starts on the newcomer."""
    run = context.run
    newcomer = run.party.store[collecting.newcomer_index(run, decision)]
    newcomer_item = replace(menu_items.member_item(context.pack, newcomer, SKIP), note=tr("New"))
    items = [*context.member_items(run.options()), newcomer_item]
    return context.menu_screen(tr("Who waits in the store?"), items, cursor=len(items) - 1)


# Rewards


def _reward_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask which of the rewards on offer to take."""
    items = []
    for choice in context.run.options():
        if choice == SKIP:
            items.append(Item(tr("None"), SKIP))
        else:
            items.append(menu_items.offer_item(context.pack, context.run, choice.what, choice))
    return context.menu_screen(tr("Choose a reward"), items)


def _perk_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask which perk a member takes."""
    member = context.run.party.team[decision.who]
    items = [menu_items.thing_item(context.pack, choice.what, choice) for choice in context.run.options()]
    return context.menu_screen(tr("A perk for {name}", name=member.name), items)


def _teach_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask which member learns an action."""
    title = tr("Who learns {action}?", action=context.pack.actions[decision.what].name)
    return _member_or_nobody_screen(context, title)


def _forget_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask which action a member gives up in order to learn a new one, if any."""
    member = context.run.party.team[decision.who]
    art = menu_items.unit_art(member.unit)
    items = []
    for choice in _choices_besides_skip(context):
        known = menu_items.action_item(context.pack, choice.what, choice)
        items.append(replace(known, label=tr("Forget {action}", action=known.label), art=art))
    new = menu_items.action_item(context.pack, decision.what, SKIP)
    items.append(replace(new, label=tr("Skip {action}", action=new.label), art=art))
    title = tr("{name} can learn {action}", name=member.name, action=new.label)
    return context.menu_screen(title, items, text=f"{new.label}: {'. '.join(new.detail)}", style="list")


def _new_gear_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask who wears a piece of gear that has just been found, if anyone."""
    piece = context.run.world.gear[decision.what]
    items = [equip_item(context.pack, context.run, choice) for choice in _choices_besides_skip(context)]
    art = menu_items.thing_art(context.pack, piece.id)
    items.append(Item(tr("Keep it for later"), SKIP, detail=(tr("It goes in your inventory."),), art=art))
    return context.menu_screen(tr("Equip the {thing}?", thing=piece.name), items, style="list")


# Cards


def _new_card_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask whose deck a new card goes in: a member's, or the one that the whole party shares."""
    choices = _choices_besides_skip(context)
    member_decks = context.member_items(choice for choice in choices if choice.who >= 0)
    shared_deck = [Item(context.run.party.name, choice) for choice in choices if choice.who < 0]
    title = tr("Who takes {card}?", card=context.pack.actions[decision.what].name)
    return context.menu_screen(title, [*member_decks, *shared_deck, Item(tr("Nobody"), SKIP)])


def _upgrade_card_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask which card to upgrade, showing what each would become."""
    items = []
    for choice in _choices_besides_skip(context):
        item = _card_item(context, choice)
        items.append(replace(item, detail=(*item.detail, _upgrade_text(context.pack, choice.what))))
    return context.menu_screen(tr("Upgrade a card"), [*items, Item(tr("None"), SKIP)])


def _upgrade_text(pack: Pack, card_id: str) -> str:
    """Describe what a card becomes, as in "Strike+ (1 energy): Deal 9 damage."."""
    upgrade_id = pack.actions[card_id].upgrade or ""
    item = menu_items.thing_item(pack, upgrade_id, value=None)
    heading = f"{item.label} ({item.note})" if item.note else item.label
    return f"{heading}: {pack.actions[upgrade_id].description}"


def _remove_card_screen(context: RunUiContext, decision: Task) -> Screen:
    """Ask which card to take out of its deck for good."""
    items = [_card_item(context, choice) for choice in _choices_besides_skip(context)]
    return context.menu_screen(tr("Give up a card"), [*items, Item(tr("None"), SKIP)])


def _card_item(context: RunUiContext, choice: Choice) -> Item:
    return menu_items.deck_card_item(context.pack, context.run, card_id=choice.what, holder=choice.who, value=choice)


# By the kind of the decision.
_SCREEN_BUILDERS = {
    "ask": _scene_question_screen,
    "someone": _single_out_screen,
    "finale": _finale_screen,
    "starter": _starter_screen,
    "line_up": _line_up_screen,
    "dismiss": _dismiss_screen,
    "crowded": _send_to_store_screen,
    "reward": _reward_screen,
    "perk": _perk_screen,
    "teach": _teach_screen,
    "forget": _forget_screen,
    "gear": _new_gear_screen,
    "deal": _new_card_screen,
    "upgrade": _upgrade_card_screen,
    "thin": _remove_card_screen,
}
