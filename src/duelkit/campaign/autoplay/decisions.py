"""Sensible choices between battles, for simulated playthroughs."""

from collections.abc import Iterable

from duelkit.agents.orders import NO_ORDERS, Orders
from duelkit.campaign.autoplay.routing import BETTER, foes_ahead, gain_from, in_a_shop, known_foes, merit, way_on
from duelkit.campaign.autoplay.standing_orders import allowed
from duelkit.campaign.run import Run
from duelkit.campaign.state.character import Character
from duelkit.campaign.systems import collecting
from duelkit.campaign.systems.camp import treatments
from duelkit.campaign.systems.rewards import read_offer
from duelkit.campaign.tasks import CONCLUDE, SKIP, Choice
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.numbers import total
from duelkit.engine.definitions.content import Action
from duelkit.engine.definitions.scenarios import Member

HURT = 0.5
TIRED_PARTY = 60


def _kit_worth(member: Character, actions: Iterable[Action]) -> float:
    """The strongest attack counts in full, and the best of each other type for less."""
    best: dict[str | None, float] = {}
    for action in actions:
        power = action.power if isinstance(action.power, int | float) else 0
        accuracy = action.accuracy if isinstance(action.accuracy, int | float) else 100
        worth = power * accuracy * (1.5 if action.type in member.unit.types else 1)
        best[action.type] = max(best.get(action.type, 0), worth)
    return total(worth / 2**rank for rank, worth in enumerate(sorted(best.values(), reverse=True)))


def _lesson(run: Run, member: Character, name: str) -> tuple[float, str]:
    """What learning an action would add, and what it would best replace."""
    new, most = run.world.rules.book.actions[name], run.world.rules.ruleset.max_actions
    droppable = [action.id for action in member.actions] if most and len(member.actions) >= most else [""]
    worth, dropped = max((_kit_worth(member, [new, *(a for a in member.actions if a.id != d)]), d) for d in droppable)
    return worth - _kit_worth(member, member.actions), dropped


def _readiness(member: Character, foes: list[Member]) -> float:
    return merit(member, foes) * member.hp / member.max_hp


def _in_camp(run: Run, orders: Orders, dice: Dice) -> Choice:
    team, way = run.party.team, way_on(run, allowed(run, run.ways(), orders), dice)
    if ready := [choice for choice in collecting.by_item(run) if choice.what not in orders.shunned]:
        return ready[0]
    if way == SKIP or not run.world.encounters[way.what].team:
        return way
    cures = [
        (hp >= team[who].max_hp, -hp, Choice("use", item, who))  # the most health that wastes none
        for item, who, _, _, hp in (treatments(run) if any(one.hp < HURT * one.max_hp for one in team) else ())
        if team[who].hp < HURT * team[who].max_hp and hp > team[who].hp and item not in orders.shunned
    ]
    if cures:
        return min(cures)[2]
    if not (foes := known_foes(run, way.what) or (foes_ahead(run) if run.party.inventory.gear else [])):
        return way
    outfits = [choice for choice in allowed(run, [SKIP, *run.outfits()], orders) if choice != SKIP]
    gains = [gain_from(team[choice.who], run.world.gear[choice.what], foes) for choice in outfits]
    if outfits and max(gains) > BETTER:
        return outfits[gains.index(max(gains))]
    if run.world.campaign.line_up:
        return way
    lead = max(range(len(team)), key=lambda who: _readiness(team[who], foes[:1]))
    return Choice("lead", who=lead) if lead else way


def _reward_worth(run: Run, offer: str) -> float:
    reward, drawn = read_offer(run, offer)
    if reward.rest:
        return 5 if run.health < TIRED_PARTY else 0
    if reward.recruit:
        return 4 if len(run.party.team) < run.world.rules.ruleset.max_team else 0
    if reward.teach:
        return 2 if max(_lesson(run, member, drawn)[0] for member in run.party.team) > 2000 else 0
    return 1


def choose_between_battles(run: Run, orders: Orders = NO_ORDERS) -> Choice:
    task, team = run.tasks[0], run.party.team
    if task.kind in ("path", "route"):
        return _in_camp(run, orders, Dice(derive_seed(run.seed, 5, run.stops)))
    options, dice = allowed(run, run.options(), orders), Dice(derive_seed(run.seed, 4, run.stops, run.money))
    match task.kind:
        case "starter":
            return dice.pick("starter", options)
        case "reward":
            offers = [choice for choice in options if choice != SKIP] or options
            offers = dice.shuffled("reward", offers) if SKIP in options else offers
            return max(offers, key=lambda choice: _reward_worth(run, choice.what))
        case "ask" | "someone" | "perk" | "deal" | "upgrade":
            answers = [choice for choice in options if choice != SKIP] or options
            return Dice(derive_seed(run.seed, 6, run.story.choices)).pick("answer", answers)
        case "line_up":
            foes = known_foes(run, run.encounter.id)
            return max(options, key=lambda choice: _readiness(team[choice.who], foes))
        case "thin":
            return max(options[:-1], key=lambda choice: run.party.decks[choice.who][choice.what])
        case "crowded":
            weakest = min(options[:-1], key=lambda choice: team[choice.who].level)
            return weakest if team[weakest.who].level < run.party.store[int(weakest.what)].level else SKIP
        case "teach":
            return max(options, key=lambda c: 0 if c == SKIP else _lesson(run, team[c.who], task.what)[0])
        case "forget":
            gain, dropped = _lesson(run, team[task.who], task.what)
            is_wanted = gain > 0 or any(order.thing == task.what for order in orders.wanted)
            return Choice("forget", dropped, task.who) if is_wanted and task.what not in orders.shunned else SKIP
        case "shop":
            return in_a_shop(run, options, dice)
        case "battle":
            return CONCLUDE
    return options[-1]  # gear is weighed in camp, recruits are not traded for, and an endless run is not begun
