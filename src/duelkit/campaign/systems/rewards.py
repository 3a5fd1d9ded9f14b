"""What a party gains: levels, perks, actions, recruits, things and rewards."""

from duelkit.campaign.definitions import Reward
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems import collecting, decks, fights, travel
from duelkit.campaign.systems.camp import treat
from duelkit.campaign.tasks import Choice, Task

PERK_CHOICES = 3


def grow(run: RunState, task: Task) -> None:
    """Towards a total of experience, one level at a time, so that each level's lessons come in order."""
    member = run.party.team[task.who]
    needed = run.world.experience_for(member.level + 1)
    if needed is None or task.amount < needed:
        member.experience = task.amount
        return
    member.level += 1
    if run.world.campaign.level_up == "heal":
        member.hp = member.max_hp
    run.tell("level", who=task.who, amount=member.level)
    lessons = [Task("learn", action, task.who) for action, level in member.unit.learns.items() if level == member.level]
    run.next(*lessons, *_perk_choice(run, task.who), task)


def _perk_choice(run: RunState, who: int) -> list[Task]:
    member, traits = run.party.team[who], run.world.rules.book.traits

    def can_take(name: str) -> bool:
        return name not in member.traits or member.stacks.get(name, 1) + 1 <= traits[name].max_stacks

    own = [name for name, level in member.unit.perks.items() if level == member.level and can_take(name)]
    common = [] if own else list(filter(can_take, run.world.campaign.perks))
    drawn = run.dice.shuffled("perks", common)[:PERK_CHOICES] if len(common) > PERK_CHOICES else common
    return [Task("perk", who=who, options=tuple(own or drawn))] if own or drawn else []


def take_perk(run: RunState, task: Task, choice: Choice) -> None:
    member = run.party.team[choice.who]
    wound = member.max_hp - member.hp
    if choice.what in member.traits:
        member.stacks = member.stacks | {choice.what: member.stacks.get(choice.what, 1) + 1}
    else:
        member.traits = (*member.traits, choice.what)
    member.hp = max(min(1, member.max_hp), member.max_hp - wound)
    run.tell("gained", choice.what, choice.who)


def learn(run: RunState, task: Task) -> None:
    member, most = run.party.team[task.who], run.world.rules.ruleset.max_actions
    if any(action.id == task.what for action in member.actions):
        return
    if most is not None and len(member.actions) >= most:
        run.next(task._replace(kind="forget"))
        return
    member.actions = (*member.actions, task.what)
    run.tell("learned", task.what, task.who)


def find(run: RunState, task: Task) -> None:
    if task.what in run.world.cards:
        return decks.receive(run, task)
    taken = run.party.inventory.add(task.what, task.amount)
    run.tell("found" if taken else "full", task.what, amount=taken)
    if task.what in run.world.gear:
        run.next(Task("gear", task.what))


def recruit(run: RunState, task: Task) -> None:
    if collecting.has_room(run) or run.world.campaign.store:
        run.next(collecting.welcome(run, run.newcomer(task.what, task.amount or run.level)))
    else:
        run.next(task._replace(kind="dismiss"))


def _draw_offers(run: RunState, reward: Reward) -> list[str]:
    """Each is `id` or `id:what was drawn`. There are none if the reward has nothing to give."""
    team, has_room_for = run.party.team, run.party.inventory.has_room_for
    if reward.recruit:
        left = [unit for unit in reward.recruit if all(member.unit.id != unit for member in team)]
    elif reward.teach:
        left = [name for name in reward.teach if any(name not in [a.id for a in member.actions] for member in team)]
    elif reward.give:
        left = [thing for thing in reward.give if not travel.is_owned_for_good(run, thing)]
    elif reward.items and not (reward.rest or reward.experience or reward.scene):
        return [reward.id] if any(thing in run.world.cards or has_room_for(thing) for thing in reward.items) else []
    else:
        return [reward.id]
    drawn: list[str] = []
    while left and len(drawn) < reward.draws:
        drawn.append(run.dice.pick("reward", left))
        left = [name for name in left if name != drawn[-1]]
    return [f"{reward.id}:{name}" for name in drawn]


def read_offer(run: RunState, offer: str) -> tuple[Reward, str]:
    name, _, drawn = offer.partition(":")
    return run.world.rewards[name], drawn


def offer_rewards(run: RunState, task: Task) -> None:
    rewards = [run.world.rewards[name] for name in task.options]
    offers = [offer for reward in rewards if run.holds(reward.when) for offer in _draw_offers(run, reward)]
    # Whatever the party is most in need of is always among the choices.
    has_room, hurt = collecting.has_room(run), run.health < 50

    def can_wait(offer: str) -> bool:
        reward = read_offer(run, offer)[0]
        return not ((reward.recruit and has_room) or (reward.rest and hurt))

    most = len(offers) if task.amount else max(run.world.campaign.reward_choices, *(r.draws for r in rewards))
    kept = sorted(run.dice.shuffled("reward", offers), key=can_wait)[:most]
    if kept:
        run.next(Task("reward", options=tuple(offer for offer in offers if offer in kept)))


def may_pass(run: RunState, task: Task) -> bool:
    """A card can make a deck worse."""
    offers = (read_offer(run, offer) for offer in task.options)
    return any(thing in run.world.cards for r, drawn in offers for thing in (*r.items, *([drawn] if r.give else [])))


def take(run: RunState, task: Task, choice: Choice) -> None:
    reward, drawn = read_offer(run, choice.what)
    travel.rest(run, reward.rest)
    tasks = [Task("find", thing, amount=count) for thing, count in reward.items.items()]
    if drawn:
        tasks.append(
            Task("find", drawn, amount=1) if reward.give else Task("recruit" if reward.recruit else "teach", drawn)
        )
    tasks += run.scene(run.world.script("rewards", reward.id, "scene"))
    run.next(*fights.share_experience(run, run.amount(reward.experience)), *tasks)


def teach(run: RunState, task: Task, choice: Choice) -> None:
    run.next(Task("learn", choice.what, choice.who))


def forget(run: RunState, task: Task, choice: Choice) -> None:
    member = run.party.team[task.who]
    member.actions = [task.what if action.id == choice.what else action for action in member.actions]
    run.tell("forgot", choice.what, task.who)
    run.tell("learned", task.what, task.who)


def dismiss(run: RunState, task: Task, choice: Choice) -> None:
    newcomer = run.newcomer(task.what, task.amount or run.level)
    for piece in run.party.team[choice.who].gear:
        run.party.inventory.add(piece.id, 1)
    run.party.team = [newcomer if who == choice.who else member for who, member in enumerate(run.party.team)]
    run.collect(task.what)
    run.tell("joined", task.what, choice.who)


def use(run: RunState, task: Task, choice: Choice) -> None:
    told = len(run.notices)
    treat(run, choice.what, choice.who)
    if len(run.notices) == told:
        run.tell("health", who=choice.who)
    if not any(member.standing for member in run.party.team):
        fights.lose(run)
