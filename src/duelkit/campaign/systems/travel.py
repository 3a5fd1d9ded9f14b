"""Moving through a campaign: arriving at a place, leaving it, and the ways on.

A place is played as a chain of tasks: `enter`, its scene, `meet` for its fight, `leave` for its gifts and its shop, and
`onward` for its roads. A *visit* is the same chain with a `return` task waiting below it, and a stop on a map has a
`floor` task there instead. That is why a place offers its own roads only if no task is waiting.
"""

from duelkit.campaign.places import Place
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.state.story_state import Checkpoint
from duelkit.campaign.systems import defeats, endings, fairness, gifts, maps, shops
from duelkit.campaign.tasks import Choice, Task

_MAX_EARLIER_ERRANDS = 200  # so that a save does not grow for as long as the party stays in one town


def is_open(run: RunState, place_id: str) -> bool:
    """Whether the conditions on going to a place hold: both the one where the party is, and the place's own."""
    only_if = run.place.only_if if run.place_id else run.world.campaign.only_if
    return run.condition_holds(only_if.get(place_id)) and run.condition_holds(run.world.places[place_id].condition)


def is_used_up(run: RunState, place: Place) -> bool:
    """Whether a place comes only once, and is done."""
    return place.once and place.id in run.story.done


def can_afford(run: RunState, place_id: str) -> bool:
    """Whether the party can pay the price of going into a place."""
    return run.world.places[place_id].price <= run.money


def open_spots(run: RunState) -> list[str]:
    """Return the spots that the party can visit now. A town opens once it is done, and stays shut in endless play."""
    town = run.place.town
    if town is None or run.place_id not in run.story.done or run.is_endless:
        return []
    return [spot for spot in town.spots if is_open(run, spot) and not is_used_up(run, run.world.places[spot])]


def _is_being_sent_elsewhere(run: RunState) -> bool:
    """Whether a scene's `~ go` has already settled where the party goes next."""
    return bool(run.tasks) and run.tasks[-1].kind == "enter"


def offer_roads(run: RunState, task: Task) -> None:
    """Ask the player where to go from here. With nowhere listed, the campaign is won."""
    if run.tasks:
        # The waiting tasks lead on, so the most that there is to choose from is the spots of a town being visited.
        if not _is_being_sent_elsewhere(run) and open_spots(run):
            run.push(Task("path"))
        return

    roads = run.endless_rules.encounters if run.endless_rules else task.options
    is_in_town = run.place_id is not None and run.place.town is not None
    if not roads and not is_in_town:
        endings.begin_victory(run)
        return

    open_roads = [road for road in roads if is_open(run, road)]
    if not any(can_afford(run, way) for way in (*open_roads, *open_spots(run))):
        run.result = "stuck"
        return

    fair_roads = fairness.fair_places(run, open_roads)
    gift = None if fair_roads else fairness.gift_to_open_a_road(run, open_roads)
    if gift is not None:
        run.push(gift, task)
        return

    offered = _draw_roads(run, fair_roads or open_roads)
    if run.place_id is None and len(offered) == 1:
        run.push(Task("enter", offered[0]))  # a run with one place to start from begins there unasked
    else:
        run.push(Task("path", options=tuple(offered)))


def _draw_roads(run: RunState, roads: list[str]) -> list[str]:
    """Cut a fork down to the campaign's `paths` by lot, unless that would leave nothing that the party can afford."""
    max_roads = run.world.campaign.paths
    origin = run.place if run.place_id else None
    if len(roads) <= max_roads or run.world.offers_all_roads(origin, roads):
        return roads
    drawn = run.dice.shuffled("paths", roads)[:max_roads]
    if not any(can_afford(run, road) for road in drawn):
        return roads
    return [road for road in roads if road in drawn]


def take_road(run: RunState, task: Task, choice: Choice) -> None:
    """Pay for the chosen place, and go there."""
    _pay_to_enter(run, choice.what)
    run.push(Task("enter", choice.what))


def visit_spot(run: RunState, task: Task, choice: Choice) -> None:
    """Pay for the chosen spot of a town and visit it, and then offer the town's ways again."""
    _pay_to_enter(run, choice.what)
    run.story.errands = [*run.story.errands[-_MAX_EARLIER_ERRANDS:], choice.what]
    run.push(Task("onward", options=run.place.roads))
    visit(run, choice.what)


def _pay_to_enter(run: RunState, place_id: str) -> None:
    if price := run.world.places[place_id].price:
        run.party.inventory.add(run.world.currency, -price)


def visit(run: RunState, place_id: str) -> None:
    """Play all that a place has, and then come back to the current one."""
    way_back = Task("return", run.place_id or "", options=(run.story.backdrop, run.story.tune))
    run.push(Task("enter", place_id), way_back)


def return_from_visit(run: RunState, task: Task) -> None:
    """Come back to the place that a visit was made from, with the backdrop and the tune that it had."""
    run.place_id = task.what or None
    run.story.prompt = None
    run.story.backdrop, run.story.tune = task.options


def enter(run: RunState, task: Task) -> None:
    """Arrive at a place, and queue its dialogue, its scene and its fight. A place that is used up is a waypoint."""
    story = run.story
    place = run.world.places[task.what]
    _change_scenery(run, place)
    run.place_id = place.id
    run.stops += 1
    story.visits[place.id] = story.visits.get(place.id, 0) + 1
    story.prompt = None
    if not run.next_task_is("return"):
        story.errands = []

    if run.is_endless:
        run.push(Task("meet"))
    elif is_used_up(run, place):
        _record_checkpoint(run)
        run.push(Task("onward", options=place.roads))
    else:
        before_lines = run.scene_tasks_at("encounters", place.id, "before")
        scene = run.scene_tasks_at("encounters", place.id, "scene")
        run.push(*before_lines, *scene, Task("meet"))


def _change_scenery(run: RunState, destination: Place) -> None:
    """Set the backdrop and the tune for the place about to be entered.

    On a visit or a map, a place that lacks its own keeps those of its surroundings.
    """
    story = run.story
    inherited_backdrop = ""
    inherited_tune = ""
    if run.next_task_is("return", "floor"):
        inherited_backdrop = story.backdrop or run.place.backdrop
        inherited_tune = story.tune
    own_tune = "" if destination.fight else destination.tune  # the tune of a place with a fight is for its battle
    story.backdrop = "" if destination.backdrop else inherited_backdrop
    story.tune = own_tune or inherited_tune


def _record_checkpoint(run: RunState) -> None:
    if run.place.is_checkpoint:
        run.story.checkpoint = Checkpoint(place=run.place.id, tasks=tuple(run.tasks), chart=run.story.chart)


def leave(run: RunState, task: Task) -> None:
    """Finish the current place: give its rest, and queue evolutions, its loot, rewards, shop and map, and its roads."""
    place = run.place
    run.story.mark_done(place.id)
    _record_checkpoint(run)
    gifts.rest(run, place.gifts.rest)

    loot = run.endless_rules.loot if run.endless_rules else place.gifts.loot
    tasks = [Task("ripen"), *gifts.draw_loot(run, loot)]
    if rewards := _rewards_on_leaving(run):
        tasks.append(Task("offer", options=rewards))
    if place.shop:
        tasks.append(shops.open_shop(run, place.shop))
    if place.generated_map and not _is_being_sent_elsewhere(run):
        run.story.chart = maps.generate_map(run, place.id, place.generated_map)
        tasks.append(Task("floor"))
    run.push(*tasks, Task("onward", options=place.roads))


def _rewards_on_leaving(run: RunState) -> tuple[str, ...]:
    """Return the place's own rewards or else, after any fight but the campaign's last, the campaign's."""
    place = run.place
    if place.gifts.rewards is not None:
        return place.gifts.rewards
    if place.fight and (run.endless_rules or not endings.is_last_place(run)):
        return run.world.campaign.rewards
    return ()


def send_to(run: RunState, place_id: str) -> None:
    """Move the party to a place for good. Every waiting task is dropped, except for gifts that it has earned."""
    if run.place_id and run.place.fight is None:
        run.story.mark_done(run.place_id)
    # The `return` tasks stay too, so that each `leave` happens at the place that it belongs to.
    kept = [task for task in run.tasks if task.kind in ("leave", "return")]
    run.tasks = [*kept, Task("enter", place_id)]
    run.story.chart = None
    run.story.rematch = None
    defeats.revive_if_all_fallen(run)


def go_back(run: RunState) -> None:
    """Move the party, rested, to the last checkpoint or, if there is none, to the start."""
    story = run.story
    checkpoint = story.checkpoint
    if checkpoint is None:
        run.place_id = None
        story.chart = None
        run.tasks = [Task("onward", options=run.world.campaign.start)]
    else:
        run.place_id = checkpoint.place
        story.chart = checkpoint.chart
        run.tasks = [Task("onward", options=run.place.roads), *checkpoint.tasks]
    story.rematch = None
    story.errands = []
    story.backdrop = ""
    story.tune = run.place.tune if run.place.town else ""
    for member in run.party.team:
        member.rest()
