"""Sensible choices between battles, for simulated playthroughs."""

from collections.abc import Iterable

from duelkit.agents import play_out, seat_agents, without_search
from duelkit.campaign import collecting
from duelkit.campaign.appraisal import wearing
from duelkit.campaign.camp import treatments
from duelkit.campaign.catching import Catcher
from duelkit.campaign.character import Character
from duelkit.campaign.choices import CONCLUDE, SKIP, Choice, Journey, Visit
from duelkit.campaign.errands import foes_ahead, in_a_shop, known_foes, merit, way_on
from duelkit.campaign.run import Run
from duelkit.campaign.spoils import read_offer
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.numbers import total
from duelkit.engine.definitions.content import Action

HURT = 0.5
TIRED_PARTY = 60
MOST_STOPS = 1000  # a campaign's paths may loop
MOST_CHOICES = 5_000  # and so may its questions
MOST_STALEMATES = 3
MOST_DEFEATS = 6  # where a defeat is not the end, this many are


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


def _in_camp(run: Run, dice: Dice) -> Choice:
    team, way = run.party.team, way_on(run, dice)
    if ready := collecting.by_item(run):
        return ready[0]
    if way == SKIP or not run.world.encounters[way.what].team:
        return way
    cures = [
        (hp >= team[who].max_hp, -hp, Choice("use", item, who))  # the most health that wastes none
        for item, who, _, _, hp in treatments(run)
        if team[who].hp < HURT * team[who].max_hp and hp > team[who].hp
    ]
    if cures:
        return min(cures)[2]
    if not (foes := known_foes(run, way.what) or (foes_ahead(run) if run.party.inventory.gear else [])):
        return way
    for who, member in enumerate(team):
        outfits = [(merit(member, foes, wearing(member, piece)), piece.id) for piece in run.party.inventory.gear]
        if outfits and max(outfits)[0] > merit(member, foes) * 1.0001:
            return Choice("equip", max(outfits)[1], who)
        if spare := [piece for piece in run.party.inventory.gear if piece.triggers and not member.worn(piece.slot)]:
            return Choice("equip", spare[0].id, who)  # what it does by a trigger shows in no trial
    lead = max(range(len(team)), key=lambda who: merit(team[who], foes[:1]) * team[who].hp / team[who].max_hp)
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


def choose_between_battles(run: Run) -> Choice:
    task, team = run.tasks[0], run.party.team
    if task.kind in ("path", "route"):
        return _in_camp(run, Dice(derive_seed(run.seed, 5, run.stops)))
    options, dice = run.options(), Dice(derive_seed(run.seed, 4, run.stops, run.money))
    match task.kind:
        case "starter":
            return dice.pick("starter", options)
        case "reward":
            offers = [choice for choice in options if choice != SKIP]
            offers = dice.shuffled("reward", offers) if SKIP in options else offers
            return max(offers, key=lambda choice: _reward_worth(run, choice.what))
        case "ask" | "someone" | "perk" | "deal" | "upgrade":
            return Dice(derive_seed(run.seed, 6, run.story.choices)).pick("answer", [c for c in options if c != SKIP])
        case "thin":
            return max(options[:-1], key=lambda choice: run.party.decks[choice.who][choice.what])
        case "crowded":
            weakest = min(options[:-1], key=lambda choice: team[choice.who].level)
            return weakest if team[weakest.who].level < run.party.store[int(weakest.what)].level else SKIP
        case "teach":
            return max(options, key=lambda c: 0 if c == SKIP else _lesson(run, team[c.who], task.what)[0])
        case "forget":
            gain, dropped = _lesson(run, team[task.who], task.what)
            return Choice("forget", dropped, task.who) if gain > 0 else SKIP
        case "shop":
            return in_a_shop(run, options, dice)
        case "battle":
            return CONCLUDE
    return options[-1]  # gear is weighed in camp, recruits are not traded for, and an endless run is not begun


def play_through(run: Run, agent: str, quick: bool = False) -> Journey:
    visits, stalemates = list[Visit](), 0
    while run.result is None and run.stops <= MOST_STOPS and stalemates < MOST_STALEMATES:
        if run.story.defeats >= MOST_DEFEATS:
            return Journey("lost", visits)
        if run.story.choices > MOST_CHOICES:
            break
        if run.battle is None:
            run.choose(choose_between_battles(run))
            continue
        foe, stop, step, level = run.battle.roster.agents[1], run.encounter.id, run.stops, run.level
        ours, theirs = seat_agents([agent, without_search(foe) if quick else foe], run.battle.seed)
        outcome = play_out(run.battle, [Catcher(ours, run) if ours and run.world.campaign.book else ours, theirs])
        stalemates += (stalled := outcome.reason == "round_cap")
        defeats = run.story.defeats
        run.choose(CONCLUDE)
        lost = run.story.defeats > defeats
        visits.append(Visit(stop, step, outcome.winner == 0, lost, stalled, outcome.rounds, level, run.money))
    if run.result in ("won", "lost"):
        return Journey(run.result, visits, run.ending)
    haunts = [name for name, count in run.story.visits.items() if count == max(run.story.visits.values())]
    is_circling = run.result is None and run.stops > MOST_STOPS
    return Journey(None, visits, stuck_at=haunts[0] if is_circling else run.encounter.id)
