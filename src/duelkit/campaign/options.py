"""The choices that each kind of decision offers."""

from collections.abc import Callable

from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems import camp, collecting, decks, equipment, evolution, growth, rewards, shops, travel
from duelkit.campaign.systems.interpreter import shown_answers
from duelkit.campaign.tasks import CONCLUDE, SKIP, Choice, Task


def options_for_decision(run: RunState, task: Task) -> list[Choice]:
    """Return every legal answer to a decision. Where it can be declined, `SKIP` comes after its own answers."""
    return _OPTIONS[task.kind](run, task)


def ways_on(run: RunState, task: Task) -> list[Choice]:
    """Return the answers to a `path` or `route` decision that take the party somewhere."""
    chart = run.story.chart
    if task.kind == "route" and chart:
        return [Choice("travel", chart.stops[index].place, index) for index in chart.next_stops]
    roads = [Choice("go", road) for road in task.options]
    spots = [Choice("visit", spot) for spot in travel.open_spots(run)]
    ways = [way for way in (*roads, *spots) if travel.can_afford(run, way.what)]
    is_on_visit = len(run.tasks) > 1
    if is_on_visit:
        ways.append(SKIP)
    return ways


def _camp_options(run: RunState, task: Task) -> list[Choice]:
    """Return the ways on, and all that the party can do before it takes one."""
    return [
        *ways_on(run, task),
        *(Choice("use", treatment.action, treatment.patient) for treatment in camp.treatments(run)),
        *equipment.equip_choices(run),
        *_team_changes(run),
        *evolution.item_choices(run),
    ]


def _team_changes(run: RunState) -> list[Choice]:
    """Return the ways to change the leader, and to bring someone out of the store."""
    followers = list(enumerate(run.party.team))[1:]
    choices = [Choice("lead", who=who) for who, member in followers if member.standing]
    store_indexes = range(len(run.party.store))
    if collecting.team_has_room(run):
        choices += [Choice("withdraw", who=store_index) for store_index in store_indexes]
    for store_index in store_indexes:
        choices += collecting.swap_choices(run, store_index)
    return choices


def _for_each_member(run: RunState, verb: str, what: str = "") -> list[Choice]:
    """Return one choice with this verb for each member of the team."""
    return [Choice(verb, what, who) for who in range(len(run.party.team))]


def _starter_options(run: RunState, task: Task) -> list[Choice]:
    """Return the starter that was asked for, or else those that are unlocked, or else the first."""
    campaign = run.world.campaign
    unlocked = [unit for unit in campaign.starters if run.condition_holds(campaign.only_if.get(unit))]
    if task.what:
        return [Choice("start", task.what)]
    return [Choice("start", unit) for unit in unlocked or campaign.starters[:1]]


def _battle_options(run: RunState, task: Task) -> list[Choice]:
    if run.battle and run.battle.outcome:
        return [CONCLUDE]
    return equipment.equip_choices(run)


def _ask_options(run: RunState, task: Task) -> list[Choice]:
    return [Choice("answer", answer.step.anchor) for answer in shown_answers(run, task) if not answer.refusal]


def _someone_options(run: RunState, task: Task) -> list[Choice]:
    """Return a choice of each member, as the one whom a scene's effect is for."""
    return _for_each_member(run, "single_out")


def _line_up_options(run: RunState, task: Task) -> list[Choice]:
    """Return the standing members who have not been given an earlier position."""
    unplaced = list(enumerate(run.party.team))[task.who :]
    return [Choice("field", member.unit.id, who) for who, member in unplaced if member.standing]


def _reward_options(run: RunState, task: Task) -> list[Choice]:
    choices = [Choice("take", offer) for offer in task.options]
    if rewards.may_decline(run, task):
        choices.append(SKIP)
    return choices


def _perk_options(run: RunState, task: Task) -> list[Choice]:
    return [Choice("perk", perk, task.who) for perk in task.options]


def _teach_options(run: RunState, task: Task) -> list[Choice]:
    return [*(Choice("teach", task.what, who) for who in growth.members_without(run, task.what)), SKIP]


def _forget_options(run: RunState, task: Task) -> list[Choice]:
    return [*(Choice("forget", action, task.who) for action in run.party.team[task.who].action_ids), SKIP]


def _dismiss_options(run: RunState, task: Task) -> list[Choice]:
    return [*_for_each_member(run, "dismiss", task.what), SKIP]


def _crowded_options(run: RunState, task: Task) -> list[Choice]:
    """Return the ways to swap a newcomer into a full team, and the choice to leave it in the store."""
    return [*collecting.swap_choices(run, collecting.newcomer_index(run, task)), SKIP]


def _gear_options(run: RunState, task: Task) -> list[Choice]:
    return [*_for_each_member(run, "equip", task.what), SKIP]


def _deal_options(run: RunState, task: Task) -> list[Choice]:
    """Return a choice of each deck that has room for a new card, and the choice to refuse the card."""
    return [*(Choice("deal", task.what, holder) for holder in decks.holders_with_room(run)), SKIP]


def _upgrade_options(run: RunState, task: Task) -> list[Choice]:
    return [*decks.upgrade_choices(run), SKIP]


def _thin_options(run: RunState, task: Task) -> list[Choice]:
    """Return a choice of each card that could be given up, and the choice to keep them all."""
    return [*decks.thin_choices(run), SKIP]


def _shop_options(run: RunState, task: Task) -> list[Choice]:
    purchases = [Choice("buy", thing) for thing in shops.wares(run) if not shops.why_not_buy(run, thing)]
    sales = [Choice("sell", thing) for thing in shops.bids(run)]
    return [*purchases, *sales, SKIP]


def _finale_options(run: RunState, task: Task) -> list[Choice]:
    return [Choice("endless"), Choice("retire")]


_OPTIONS: dict[str, Callable[[RunState, Task], list[Choice]]] = {
    "starter": _starter_options,
    "path": _camp_options,
    "route": _camp_options,
    "battle": _battle_options,
    "ask": _ask_options,
    "someone": _someone_options,
    "line_up": _line_up_options,
    "reward": _reward_options,
    "perk": _perk_options,
    "teach": _teach_options,
    "forget": _forget_options,
    "dismiss": _dismiss_options,
    "crowded": _crowded_options,
    "gear": _gear_options,
    "deal": _deal_options,
    "upgrade": _upgrade_options,
    "thin": _thin_options,
    "shop": _shop_options,
    "finale": _finale_options,
}
