"""Moving through a campaign: arriving at a place, what it gives, and the ways on."""

from duelkit.campaign.definitions import Encounter, Loot
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.state.story_state import Checkpoint, note
from duelkit.campaign.systems import fights, maps, shops
from duelkit.campaign.systems.gear_comparison import can_hit
from duelkit.campaign.tasks import Task


def is_fair(run: RunState, name: str, extra: str = "") -> bool:
    """Whether the party, with the gear that it owns and any `extra`, can hit each foe often enough."""
    if not (least := run.world.campaign.least_hit_chance):
        return True
    spare = run.party.inventory.gear + ([run.world.gear[extra]] if extra else [])
    team = fights.foes(run, run.world.encounters[name])
    return all(can_hit(run.party, foe, spare, least) for foe in team if foe.unit)


def is_open(run: RunState, name: str) -> bool:
    """From where the party is."""
    only_if = run.encounter.only_if if run.at else run.world.campaign.only_if
    return run.holds(only_if.get(name)) and run.holds(run.world.encounters[name].when)


def is_spent(run: RunState, place: Encounter) -> bool:
    return place.once and place.id in run.story.done


def open_spots(run: RunState) -> list[str]:
    if not (run.at and run.encounter.spots and run.at in run.story.done) or run.depth is not None:
        return []
    return [
        name for name in run.encounter.spots if is_open(run, name) and not is_spent(run, run.world.encounters[name])
    ]


def can_afford(run: RunState, name: str) -> bool:
    return run.world.encounters[name].price <= run.money


def _finish(run: RunState) -> None:
    campaign = run.world.campaign
    run.say(campaign.victory)
    run.next(Task("finale"))
    run.result = None if campaign.endless else "won"


def offer_paths(run: RunState, task: Task) -> None:
    campaign = run.world.campaign
    if run.tasks:  # the party is on a visit or a map, or has been sent elsewhere
        if run.tasks[-1].kind != "enter" and open_spots(run):
            run.next(Task("path"))
        return None
    listed = campaign.endless.encounters if campaign.endless and run.depth is not None else task.options
    if not listed and not (run.at and run.encounter.spots):
        return _finish(run)
    names = [name for name in listed if is_open(run, name)]
    if not any(can_afford(run, name) for name in (*names, *open_spots(run))):
        run.result = "stuck"
        return None
    fair = [name for name in names if is_fair(run, name)]
    if not fair and (gift := next((g for g in run.world.findable if any(is_fair(run, n, g) for n in names)), None)):
        run.next(Task("find", gift, amount=1), task)  # the way on is never closed for want of gear
        return None
    offered = fair or names
    if len(offered) > campaign.paths and not run.world.offers_all(run.encounter if run.at else None, offered):
        kept = run.dice.shuffled("paths", offered)[: campaign.paths]
        kept = kept if any(can_afford(run, name) for name in kept) else offered
        offered = [name for name in offered if name in kept]
    sets_out = run.at is None and len(offered) == 1
    run.next(Task("enter", offered[0]) if sets_out else Task("path", options=tuple(offered)))


def pay_for(run: RunState, name: str) -> None:
    if price := run.world.encounters[name].price:
        run.party.inventory.add(run.world.campaign.currency or "", -price)


def visit(run: RunState, name: str) -> None:
    """All that the place has, and then back."""
    run.next(Task("enter", name), Task("return", run.at or "", options=(run.story.backdrop, run.story.tune)))


def come_back(run: RunState, task: Task) -> None:
    run.at, run.story.prompt = task.what or None, None
    run.story.backdrop, run.story.tune = task.options


def enter(run: RunState, task: Task) -> None:
    story, is_a_visit = run.story, bool(run.tasks) and run.tasks[0].kind in ("return", "floor")
    outer = story.backdrop or run.encounter.backdrop if is_a_visit else ""
    run.at, run.stops = task.what, run.stops + 1
    place = run.encounter
    story.visits[place.id], story.prompt = story.visits.get(place.id, 0) + 1, None
    story.errands = story.errands if run.tasks[:1] and run.tasks[0].kind == "return" else []
    story.backdrop = "" if place.backdrop else outer
    story.tune = (None if place.team else place.tune) or (story.tune if is_a_visit else "")
    if is_spent(run, place) and run.depth is None:
        _mark_checkpoint(run)
        run.next(Task("onward", options=place.next))
    elif run.depth is None:
        run.say(place.before)
        run.next(*run.scene(run.world.script("encounters", place.id, "scene")), Task("meet"))
    else:
        run.next(Task("meet"))


def _mark_checkpoint(run: RunState) -> None:
    if run.encounter.checkpoint:
        run.story.checkpoint = Checkpoint(place=run.encounter.id, tasks=tuple(run.tasks), chart=run.story.chart)


def rest(run: RunState, percent: float) -> None:
    if percent > 0:
        for member in (*run.party.team, *run.party.store):
            member.rest(percent)
        run.tell("rested", amount=percent)


def _drops(run: RunState, loot: tuple[Loot, ...]) -> list[Task]:
    tasks = []
    for drop in loot:
        wanted = [thing for thing in drop.find if not is_owned_for_good(run, thing)]
        if wanted and run.holds(drop.when) and run.dice.chance("loot", drop.chance):
            tasks.append(Task("find", run.dice.pick("loot", wanted), amount=drop.count))
    return tasks


def is_owned_for_good(run: RunState, thing: str) -> bool:
    piece = run.world.gear.get(thing) or run.world.relics.get(thing)
    return bool(piece and not piece.consumed and run.party.count(thing))


def leave(run: RunState, task: Task) -> None:
    """Whatever the place gives, and then the way on."""
    campaign, place = run.world.campaign, run.encounter
    endless = campaign.endless if run.depth is not None else None
    note(run.story.done, place.id)
    _mark_checkpoint(run)
    rest(run, place.rest)
    loot = campaign.loot if place.team and "loot" not in place.model_fields_set else place.loot
    tasks = [Task("ripen"), *_drops(run, endless.loot if endless else loot)]
    usual = campaign.rewards if place.team and (endless or not fights.is_last(run)) else ()
    if rewards := usual if place.rewards is None else place.rewards:
        tasks.append(Task("offer", options=rewards))
    if place.trades:
        tasks.append(shops.opened(run))
    if place.floors and not (run.tasks and run.tasks[-1].kind == "enter"):
        run.story.chart = maps.generated(run, place)
        tasks.append(Task("floor"))
    run.next(*tasks, Task("onward", options=place.next))


def go(run: RunState, name: str) -> None:
    """For good: only the spoils that have been earned come first."""
    if run.at and not run.encounter.team:
        note(run.story.done, run.at)
    run.tasks = [*(task for task in run.tasks if task.kind in ("leave", "return")), Task("enter", name)]
    run.story.chart = run.story.rematch = None
    fights.get_up(run)


def go_back(run: RunState) -> None:
    """To the last checkpoint, or with none to the start."""
    story, mark = run.story, run.story.checkpoint
    run.at, story.chart, story.rematch = mark.place if mark else None, mark.chart if mark else None, None
    story.backdrop, story.tune, story.errands = "", (run.encounter.tune or "") if run.encounter.spots else "", []
    run.tasks = [Task("onward", options=run.encounter.next if mark else run.world.campaign.start)]
    run.tasks += mark.tasks if mark else ()
    for member in run.party.team:
        member.rest()
