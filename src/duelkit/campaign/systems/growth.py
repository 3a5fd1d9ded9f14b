"""How members grow: experience, levels, perks and new actions."""

from duelkit.campaign.state.character import Character
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.tasks import Choice, Task

_MAX_PERK_CHOICES = 3


def share_experience(run: RunState, earned: int) -> None:
    """Give the whole of this experience to every member who is standing, before any task that is already waiting."""
    if earned <= 0:
        return
    run.notify("experience", amount=earned)
    tasks = [
        Task("grow", who=who, amount=member.experience + earned)
        for who, member in enumerate(run.party.team)
        if member.standing
    ]
    run.push(*tasks)


def grow(run: RunState, task: Task) -> None:
    """Raise a member towards a total of experience.

    It gains one level at a time, and the task is put back for the next, so that each level's lessons come in order.
    """
    member = run.party.team[task.who]
    needed = run.world.experience_for(member.level + 1)
    if needed is None or task.amount < needed:
        member.experience = task.amount
        return
    member.level += 1
    if run.world.campaign.level_up == "heal":
        member.hp = member.max_hp
    run.notify("level", who=task.who, amount=member.level)
    tasks = [Task("learn", action, task.who) for action, level in member.unit.learns.items() if level == member.level]
    if perks := _perks_on_offer(run, member):
        tasks.append(Task("perk", who=task.who, options=tuple(perks)))
    run.push(*tasks, task)


def _perks_on_offer(run: RunState, member: Character) -> list[str]:
    """Return the unit's own perks for the member's level or, if there are none, a few of the campaign's."""
    for_this_level = [perk for perk, level in member.unit.perks.items() if level == member.level]
    if own_perks := [perk for perk in for_this_level if _can_take_perk(member, perk)]:
        return own_perks
    common_perks = [perk for perk in run.world.campaign.perks if _can_take_perk(member, perk)]
    if len(common_perks) <= _MAX_PERK_CHOICES:
        return common_perks
    return run.dice.shuffled("perks", common_perks)[:_MAX_PERK_CHOICES]


def _can_take_perk(member: Character, perk: str) -> bool:
    """Whether the member lacks the perk, or has room for another stack of it."""
    max_stacks = member.world.rules.book.traits[perk].max_stacks
    return perk not in member.traits or member.stacks.get(perk, 1) + 1 <= max_stacks


def take_perk(run: RunState, task: Task, choice: Choice) -> None:
    """Give a member the chosen perk, or another stack of it. Any wound stays the same size."""
    member = run.party.team[choice.who]
    perk = choice.what
    wound = member.max_hp - member.hp
    if perk in member.traits:
        member.stacks = member.stacks | {perk: member.stacks.get(perk, 1) + 1}
    else:
        member.traits = (*member.traits, perk)
    member.hp = member.health_with_wound(wound)
    run.notify("gained", perk, choice.who)


def members_without(run: RunState, action: str) -> list[int]:
    """Return the indexes of the members who do not know an action."""
    return [who for who, member in enumerate(run.party.team) if action not in member.action_ids]


def teach(run: RunState, task: Task, choice: Choice) -> None:
    """Have the chosen member learn the action that was on offer."""
    run.push(Task("learn", choice.what, choice.who))


def learn(run: RunState, task: Task) -> None:
    """Have a member learn an action or, if it knows as many as it can, ask which one it should forget."""
    member = run.party.team[task.who]
    max_actions = run.world.rules.ruleset.max_actions
    if task.what in member.action_ids:
        return
    if max_actions is not None and len(member.actions) >= max_actions:
        run.push(task._replace(kind="forget"))
        return
    member.actions = (*member.actions, task.what)
    run.notify("learned", task.what, task.who)


def replace_action(run: RunState, task: Task, choice: Choice) -> None:
    """Have a member forget the chosen action, and learn the new one in the same position."""
    member = run.party.team[task.who]
    forgotten = choice.what
    learned = task.what
    member.actions = [learned if action.id == forgotten else action for action in member.actions]
    run.notify("forgot", forgotten, task.who)
    run.notify("learned", learned, task.who)
