"""The decisions of a run that take one screen each."""

from dataclasses import replace

from duelkit.campaign.autoplay.routing import known_foes
from duelkit.campaign.definitions import Speech
from duelkit.campaign.story.interpreter import answers, price_of
from duelkit.campaign.systems import collecting
from duelkit.campaign.tasks import SKIP, Choice, Task
from duelkit.support.language import and_list, tr
from duelkit.ui.flows.adventure import menu_items
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.party_menus import card_items, outfit_item
from duelkit.ui.shell.screens import Item, Menu, Screen


def _in_a_scene(house: RunUiContext, task: Task) -> Screen:
    run, items = house.run, []
    for step, refusal in answers(run, task):
        cost = run.world.counted(step.what, price_of(run, step)) if step.what else ""
        items.append(Item(run.worded(step.more), Choice("answer", step.anchor), cost, refusal=refusal))
    place = house.place(with_plates=True)
    screen = house.news.spoken(run.story.prompt or Speech(say=tr("What do you do?")), run.setting)
    menu = Menu(tuple(items), "answers", next(index for index, item in enumerate(items) if not item.refusal))
    return house.news.sounded(replace(screen, party=place.party, status=place.status, menu=menu))


def _starters(house: RunUiContext, options: list[Choice]) -> Screen:
    campaign, items = house.run.world.campaign, []
    for unit in campaign.starters:
        item = menu_items.unit_item(house.pack, unit, Choice("start", unit), campaign.level)
        items.append(
            item
            if item.value in options
            else replace(item, refusal=campaign.locked.get(unit, tr("Not unlocked yet.")), note=tr("Locked"))
        )
    is_the_hero = not (campaign.art or campaign.party) and bool(house.run.world.cards)
    return house.menu(tr("Choose your hero") if is_the_hero else tr("Choose your partner"), "", items)


def _line_up(house: RunUiContext, task: Task, options: list[Choice]) -> Screen:
    run, pack, partner = house.run, house.pack, house.run.world.campaign.partner
    title = tr("Who takes place {place}?", place=task.who + 1)
    if partner and task.who < 2:
        title = tr("Who fights for {name}?", name=partner.name) if task.who else tr("Who fights for you?")
    foes = [pack.units[foe.unit or ""] for foe in known_foes(run, run.encounter.id)]
    named = [" ".join([foe.name, *(f"({pack.rules.book.types[kind].name})" for kind in foe.types)]) for foe in foes]
    text = tr("Against {foes}.", foes=and_list(named)) if foes else ""
    mates = [member.name for member in run.party.team[: task.who]]
    text = f"{tr('With {mates}.', mates=and_list(mates))} {text}" if mates else text
    return replace(house.menu(title, text, house.members(options)), party=())


def _forgetting(house: RunUiContext, task: Task, options: list[Choice]) -> Screen:
    member = house.run.party.team[task.who]
    new, art = menu_items.action_item(house.pack, task.what, SKIP), menu_items.art_of(member.unit)
    items = [menu_items.action_item(house.pack, choice.what, choice) for choice in options[:-1]]
    items = [replace(item, label=tr("Forget {action}", action=item.label), art=art) for item in items]
    items.append(replace(new, label=tr("Skip {action}", action=new.label), art=art))
    title = tr("{name} can learn {action}", name=member.name, action=new.label)
    return house.menu(title, f"{new.label}: {'. '.join(new.detail)}", items, "list")


def _card_choice(house: RunUiContext, task: Task, options: list[Choice]) -> Screen:
    items, cards = card_items(house, options[:-1]), house.pack.actions
    if task.kind == "upgrade":
        betters = (menu_items.thing_item(house.pack, cards[choice.what].upgrade or "", None) for choice in options[:-1])
        changes = (f"{better.label} ({better.note}): " if better.note else f"{better.label}: " for better in betters)
        items = [
            replace(item, detail=(*item.detail, change + cards[cards[item.value.what].upgrade or ""].description))
            for item, change in zip(items, changes, strict=True)
        ]
    title = tr("Upgrade a card") if task.kind == "upgrade" else tr("Give up a card")
    return house.menu(title, "", [*items, Item(tr("None"), SKIP)])


def question(house: RunUiContext, task: Task) -> Screen:
    run, pack, options, nobody = house.run, house.pack, house.run.options(), Item(tr("Nobody"), SKIP)
    match task.kind:
        case "ask":
            return _in_a_scene(house, task)
        case "starter":
            return _starters(house, options)
        case "line_up":
            return _line_up(house, task, options)
        case "forget":
            return _forgetting(house, task, options)
        case "upgrade" | "thin":
            return _card_choice(house, task, options)
        case "reward":
            items = [Item(tr("None"), c) if c == SKIP else menu_items.offer_item(pack, run, c.what, c) for c in options]
            return house.menu(tr("Choose a reward"), "", items)
        case "perk":
            items = [menu_items.thing_item(pack, choice.what, choice) for choice in options]
            return house.menu(tr("A perk for {name}", name=run.party.team[task.who].name), "", items)
        case "someone":
            return house.menu(
                tr("Who will it be?"), run.story.prompt.say if run.story.prompt else "", house.members(options)
            )
        case "teach":
            title = tr("Who learns {action}?", action=pack.actions[task.what].name)
            return house.menu(title, "", [*house.members(options), nobody])
        case "deal":
            shared = [Item(run.party.name, choice) for choice in options[:-1] if choice.who < 0]
            items = [*house.members(choice for choice in options if choice.who >= 0), *shared, nobody]
            return house.menu(tr("Who takes {card}?", card=pack.actions[task.what].name), "", items)
        case "dismiss":
            title = tr("Who makes room for {name}?", name=pack.units[task.what].name)
            return house.menu(title, "", [*house.members(options), nobody])
        case "crowded":
            newcomer = menu_items.member_item(pack, run.party.store[collecting.newcomer_of(run, task)], SKIP)
            items = [*house.members(options), replace(newcomer, note=tr("New"))]
            return house.menu(tr("Who waits in the store?"), "", items, cursor=len(items) - 1)
        case "gear":
            piece, about = run.world.gear[task.what], (tr("It goes in your inventory."),)
            keep = Item(tr("Keep it for later"), SKIP, detail=about, art=menu_items.thing_art(pack, piece.id))
            items = [*(outfit_item(house, choice) for choice in options[:-1]), keep]
            return house.menu(tr("Equip the {thing}?", thing=piece.name), "", items, "list")
    menu = Menu((Item(tr("Go on, endlessly"), options[0]), Item(tr("Retire"), options[1])))
    cheering = replace(house.news.place(run.setting), figures=house.news.line_up(run.setting, "cheer"))
    return replace(cheering, banner=tr("Victory!"), text=tr("The enemies only get stronger from here."), menu=menu)
