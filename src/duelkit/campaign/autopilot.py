"""Sensible choices between battles, for simulated playthroughs."""

from collections.abc import Iterable

from duelkit.agents import play_out, seat_agents, without_search
from duelkit.campaign import road
from duelkit.campaign.appraisal import matchup, wearing
from duelkit.campaign.camp import treatments
from duelkit.campaign.character import Character
from duelkit.campaign.choices import CONCLUDE, SKIP, Choice, Journey, Visit
from duelkit.campaign.run import Run
from duelkit.campaign.spoils import read_offer
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.numbers import total
from duelkit.engine.definitions.content import Action, Trait
from duelkit.engine.definitions.scenarios import Member

HURT = 0.5
TIRED_PARTY = 0.6
MOST_STOPS = 1000  # a campaign's paths may loop
MOST_STALEMATES = 3


def _party_health(run: Run) -> float:
    return total(member.hp / member.max_hp for member in run.party.team) / len(run.party.team)


def _merit(member: Character, foes: list[Member], gear: tuple[Trait, ...] | None = None) -> float:
    return total(matchup(member, foe, gear).merit for foe in foes) / max(1, len(foes))


def _known_foes(run: Run, name: str) -> list[Member]:
    return [foe for foe in road.foes(run, run.world.encounters[name]) if foe.unit]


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


def _path_worth(run: Run, name: str) -> float:
    encounter = run.world.encounters[name]
    if not encounter.team:
        return 1e6 if bool(encounter.rest) == (_party_health(run) < 0.8) else 0
    foes = _known_foes(run, name)
    return max(_merit(member, foes) for member in run.party.team if member.standing)


def _in_camp(run: Run, paths: tuple[str, ...]) -> Choice:
    team, path = run.party.team, max(paths, key=lambda name: _path_worth(run, name))
    if not (foes := _known_foes(run, path)):
        return Choice("go", path)
    cures = [
        (hp >= team[who].max_hp, -hp, Choice("use", item, who))  # the most health that wastes none
        for item, who, _, _, hp in treatments(run.party)
        if team[who].hp < HURT * team[who].max_hp and hp > team[who].hp
    ]
    if cures:
        return min(cures)[2]
    for who, member in enumerate(team):
        outfits = [(_merit(member, foes, wearing(member, piece)), piece.id) for piece in run.party.inventory.gear]
        if outfits and max(outfits)[0] > _merit(member, foes) * 1.0001:
            return Choice("equip", max(outfits)[1], who)
    lead = max(range(len(team)), key=lambda who: _merit(team[who], foes[:1]) * team[who].hp / team[who].max_hp)
    return Choice("lead", who=lead) if lead else Choice("go", path)


def _reward_worth(run: Run, offer: str) -> float:
    reward, drawn = read_offer(run, offer)
    if reward.rest:
        return 5 if _party_health(run) < TIRED_PARTY else 0
    if reward.recruit:
        return 4 if len(run.party.team) < run.world.rules.ruleset.max_team else 0
    if reward.teach:
        return 2 if max(_lesson(run, member, drawn)[0] for member in run.party.team) > 2000 else 0
    return 1


def choose_between_battles(run: Run) -> Choice:
    task, team = run.tasks[0], run.party.team
    if task.kind == "path":
        return _in_camp(run, task.options)
    options, dice = run.options(), Dice(derive_seed(run.seed, 4, run.stops, run.money))
    match task.kind:
        case "starter":
            return dice.pick("starter", options)
        case "reward":
            return max(options, key=lambda choice: _reward_worth(run, choice.what))
        case "teach":
            return max(options, key=lambda c: 0 if c == SKIP else _lesson(run, team[c.who], task.what)[0])
        case "forget":
            gain, dropped = _lesson(run, team[task.who], task.what)
            return Choice("forget", dropped, task.who) if gain > 0 else SKIP
        case "shop":
            wares = [choice for choice in options[:-1] if run.encounter.shop[choice.what] > 0]
            return dice.pick("shop", [choice for choice in wares if choice.what not in run.world.gear] or [SKIP])
        case "battle":
            return CONCLUDE
    return options[-1]  # gear is weighed in camp, recruits are not traded for, and an endless run is not begun


def play_through(run: Run, agent: str, quick: bool = False) -> Journey:
    visits, stalemates = [], 0
    while run.result is None and run.stops <= MOST_STOPS and stalemates < MOST_STALEMATES:
        if run.battle is None:
            run.choose(choose_between_battles(run))
            continue
        foe, stop, step, level = run.encounter.agent, run.encounter.id, run.stops, run.level
        outcome = play_out(run.battle, seat_agents([agent, without_search(foe) if quick else foe], run.battle.seed))
        stalemates += (stalled := outcome.reason == "round_cap")
        run.choose(CONCLUDE)
        visits.append(
            Visit(stop, step, outcome.winner == 0, run.result == "lost", stalled, outcome.rounds, level, run.money)
        )
    return Journey(run.result, visits)
