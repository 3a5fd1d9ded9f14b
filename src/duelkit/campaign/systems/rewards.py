"""Rewards: drawing the offers, and giving the one that the player picks.

An *offer* is a reward together with whatever was drawn from its list. Tasks and choices hold it as text: the reward's
id, such as `tonic`, or the id and what was drawn, such as `lesson:fireball`.
"""

from typing import NamedTuple

from duelkit.campaign.definitions import Reward
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems import collecting, gifts, growth
from duelkit.campaign.tasks import Choice, Task

_LOW_HEALTH_PERCENT = 50


class Offer(NamedTuple):
    """A reward, and the unit, action or thing that was drawn from its list. `drawn` is empty if it has no list."""

    reward: Reward
    drawn: str


def read_offer(run: RunState, offer: str) -> Offer:
    """Look up an offer from its text."""
    reward_id, _, drawn = offer.partition(":")
    return Offer(run.world.rewards[reward_id], drawn)


def offer_rewards(run: RunState, task: Task) -> None:
    """Draw offers from the task's rewards, and ask the player to pick one.

    If there are more than can be shown, they are chosen by lot, but any that the party badly needs come first.
    """
    rewards = [run.world.rewards[reward_id] for reward_id in task.options]
    offers = []
    for reward in rewards:
        if run.condition_holds(reward.when):
            offers += _draw_offers(run, reward)

    shows_all = bool(task.amount)
    max_shown = max([run.world.campaign.reward_choices, *(reward.draws for reward in rewards)])
    by_need = sorted(run.dice.shuffled("reward", offers), key=lambda offer: not _is_needed(run, offer))
    shown = by_need if shows_all else by_need[:max_shown]
    if shown:
        run.push(Task("reward", options=tuple(offer for offer in offers if offer in shown)))


def _is_needed(run: RunState, offer: str) -> bool:
    """Whether an offer is a recruit for a team that has room, or a rest for a team that is badly hurt."""
    reward = read_offer(run, offer).reward
    if reward.recruit and collecting.team_has_room(run):
        return True
    return bool(reward.rest) and run.health < _LOW_HEALTH_PERCENT


def _draw_offers(run: RunState, reward: Reward) -> list[str]:
    """Return the offers that one reward makes. There are none if it has nothing that the party could use."""
    if not (reward.recruit or reward.teach or reward.give):
        return [reward.id] if _is_of_use(run, reward) else []
    candidates = _candidates(run, reward)
    offers: list[str] = []
    while candidates and len(offers) < reward.draws:
        drawn = run.dice.pick("reward", candidates)
        offers.append(f"{reward.id}:{drawn}")
        candidates = [candidate for candidate in candidates if candidate != drawn]
    return offers


def _is_of_use(run: RunState, reward: Reward) -> bool:
    """Whether a reward with no list gives anything. It does not if it is only items for which there is no room."""
    if not reward.items or reward.rest or reward.experience or reward.scene:
        return True
    return any(thing in run.world.cards or run.party.inventory.has_room_for(thing) for thing in reward.items)


def _candidates(run: RunState, reward: Reward) -> list[str]:
    """Return the entries of a reward's list that would be new to the party."""
    if reward.recruit:
        return [unit for unit in reward.recruit if not run.party.headcount(unit)]
    if reward.teach:
        return [action for action in reward.teach if growth.members_without(run, action)]
    return [thing for thing in reward.give if not gifts.is_owned_for_good(run, thing)]


def may_decline(run: RunState, task: Task) -> bool:
    """Whether the player may take none of the offers. That is so if any has a card, which can make a deck worse."""
    return any(_includes_card(run, read_offer(run, offer)) for offer in task.options)


def _includes_card(run: RunState, offer: Offer) -> bool:
    """Whether taking an offer would give the party a card."""
    things = list(offer.reward.items)
    if offer.reward.give:
        things.append(offer.drawn)
    return any(thing in run.world.cards for thing in things)


def take_reward(run: RunState, task: Task, choice: Choice) -> None:
    """Give all that the chosen offer has, in this order: rest, experience, items, what was drawn, and its scene."""
    offer = read_offer(run, choice.what)
    reward = offer.reward
    gifts.rest(run, reward.rest)
    tasks = [Task("find", thing, amount=count) for thing, count in reward.items.items()]
    if offer.drawn:
        tasks.append(_task_to_receive_drawn(offer))
    run.push(*tasks, *run.scene_tasks_at("rewards", reward.id, "scene"))
    growth.share_experience(run, run.evaluate_amount(reward.experience))


def _task_to_receive_drawn(offer: Offer) -> Task:
    """Return the task that gives the party the thing, the recruit or the action that was drawn for an offer."""
    if offer.reward.give:
        return Task("find", offer.drawn, amount=1)
    if offer.reward.recruit:
        return Task("recruit", offer.drawn)
    return Task("teach", offer.drawn)
