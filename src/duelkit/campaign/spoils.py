"""What a party gains: levels, actions, recruits, things and rewards."""

from collections.abc import Callable

from duelkit.campaign import road
from duelkit.campaign.camp import treat
from duelkit.campaign.choices import Choice, Notice, Task
from duelkit.campaign.definitions import Reward
from duelkit.campaign.progress import Progress
from duelkit.engine.base.numbers import total
from duelkit.engine.definitions.scenarios import Member


def grow(run: Progress, task: Task) -> None:
    """Towards a total of experience, one level at a time, so that each level's lessons come in order."""
    member = run.party.team[task.who]
    needed = run.world.experience_for(member.level + 1)
    if needed is None or task.amount < needed:
        member.experience = task.amount
        return
    member.level += 1
    if run.world.campaign.level_up == "heal":
        member.hp = member.max_hp
    run.notices.append(Notice("level", who=task.who, amount=member.level))
    lessons = [Task("learn", action, task.who) for action, level in member.unit.learns.items() if level == member.level]
    run.next(*lessons, task)


def learn(run: Progress, task: Task) -> None:
    member, most = run.party.team[task.who], run.world.rules.ruleset.max_actions
    if any(action.id == task.what for action in member.actions):
        return
    if most is not None and len(member.actions) >= most:
        run.next(task._replace(kind="forget"))
        return
    member.actions = (*member.actions, task.what)
    run.notices.append(Notice("learned", task.what, task.who))


def find(run: Progress, task: Task) -> None:
    taken = run.party.inventory.add(task.what, task.amount)
    run.notices.append(Notice("found" if taken else "full", task.what, amount=taken))
    if task.what in run.world.gear:
        run.next(Task("gear", task.what))


def recruit(run: Progress, task: Task) -> None:
    if len(run.party.team) >= run.world.rules.ruleset.max_team:
        run.next(task._replace(kind="dismiss"))
        return
    run.enlist(Member(unit=task.what, level=task.amount or run.level))
    run.notices.append(Notice("joined", task.what, len(run.party.team) - 1))


def _draw_offer(run: Progress, reward: Reward) -> str | None:
    """`id` or `id:what was drawn`; None if the reward has nothing to give."""
    team = run.party.team
    if reward.recruit:
        left = [unit for unit in reward.recruit if all(member.unit.id != unit for member in team)]
    elif reward.teach:
        left = [name for name in reward.teach if any(name not in [a.id for a in member.actions] for member in team)]
    elif reward.items and not (reward.rest or reward.experience):
        return reward.id if any(map(run.party.inventory.has_room_for, reward.items)) else None
    else:
        return reward.id
    return f"{reward.id}:{run.dice.pick('reward', left)}" if left else None


def read_offer(run: Progress, offer: str) -> tuple[Reward, str]:
    name, _, drawn = offer.partition(":")
    return run.world.rewards[name], drawn


def offer_rewards(run: Progress, task: Task) -> None:
    rewards = [run.world.rewards[name] for name in task.options]
    offers = [offer for reward in rewards if (offer := _draw_offer(run, reward))]
    # Whatever the party is most in need of is always among the choices.
    team, has_room = run.party.team, len(run.party.team) < run.world.rules.ruleset.max_team
    hurt = total(member.hp / member.max_hp for member in team) < len(team) / 2

    def can_wait(offer: str) -> bool:
        reward = read_offer(run, offer)[0]
        return not ((reward.recruit and has_room) or (reward.rest and hurt))

    kept = sorted(run.dice.shuffled("reward", offers), key=can_wait)[: run.world.campaign.reward_choices]
    if kept:
        run.next(Task("reward", options=tuple(offer for offer in offers if offer in kept)))


def _take(run: Progress, task: Task, choice: Choice) -> None:
    reward, drawn = read_offer(run, choice.what)
    road.rest(run, reward.rest)
    tasks = [Task("find", thing, amount=count) for thing, count in reward.items.items()]
    tasks += [Task("recruit" if reward.recruit else "teach", drawn)] if drawn else []
    run.next(*road.share_experience(run, run.amount(reward.experience)), *tasks)


def _teach(run: Progress, task: Task, choice: Choice) -> None:
    run.next(Task("learn", choice.what, choice.who))


def _forget(run: Progress, task: Task, choice: Choice) -> None:
    member = run.party.team[task.who]
    member.actions = [task.what if action.id == choice.what else action for action in member.actions]
    run.notices += [Notice("forgot", choice.what, task.who), Notice("learned", task.what, task.who)]


def _dismiss(run: Progress, task: Task, choice: Choice) -> None:
    newcomer = run.newcomer(task.what, task.amount or run.level)
    for piece in run.party.team[choice.who].gear:
        run.party.inventory.add(piece.id, 1)
    run.party.team = [newcomer if who == choice.who else member for who, member in enumerate(run.party.team)]
    run.notices.append(Notice("joined", task.what, choice.who))


def _buy(run: Progress, task: Task, choice: Choice) -> None:
    run.party.inventory.add(run.world.campaign.currency or "", -run.encounter.shop[choice.what])
    run.next(Task("find", choice.what, amount=1))


def _use(run: Progress, task: Task, choice: Choice) -> None:
    member = run.party.team[choice.who]
    before = member.hp
    treat(run.party, choice.what, choice.who, run.dice)
    run.notices.append(Notice("used", choice.what, choice.who, member.hp - before))
    if not any(member.standing for member in run.party.team):
        road.lose(run)


ANSWERS: dict[str, Callable[[Progress, Task, Choice], None]] = {
    "take": _take,
    "teach": _teach,
    "forget": _forget,
    "dismiss": _dismiss,
    "buy": _buy,
    "use": _use,
}
