"""A place's fight: setting it up, and what its outcome leads to."""

from duelkit.agents import HUMAN
from duelkit.campaign.definitions import Encounter
from duelkit.campaign.state.character import Character
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.state.story_state import Rematch
from duelkit.campaign.systems import collecting
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.numbers import clamp
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.support.language import tr


def foes(run: RunState, encounter: Encounter) -> list[Member]:
    """The encounter's team as it would be met now. Random members have no unit yet, unless the party is lining up."""
    world, endless = run.world, run.world.campaign.endless if run.depth is not None else None
    team = []
    for member in encounter.team:
        source = (endless and endless.level) or member.level or encounter.level
        level = None if source is None else int(clamp(run.amount(source), 1, world.rules.ruleset.max_level))
        stats = dict(member.stats)
        for stat, bonus in endless.bonus.items() if endless and member.unit else ():
            base = world.rules.book.units[member.unit or ""].stats.get(stat, world.rules.stats[stat].default)
            stats[stat] = stats.get(stat, base) + run.amount(bonus)
        team.append(member.replace(level=level, stats=stats))
    if world.campaign.line_up and encounter.id == run.at and not all(member.unit for member in team):
        alone = Scenario.model_construct(id="", sides=(Side(team=tuple(team)),))
        return list(alone.drawn(world.rules.book, Dice(derive_seed(run.seed, 8, run.stops))).sides[0].team)
    return team


def fighting_order(run: RunState) -> list[Character]:
    campaign = run.world.campaign
    return run.party.fighting_order()[: campaign.slots if campaign.line_up else None]


def _our_side(run: RunState) -> Side:
    campaign, side = run.world.campaign, run.party.as_side()
    if not (campaign.line_up or campaign.vital_leader or campaign.partner):
        return side
    leader, *others = side.team[: len(fighting_order(run))]
    if (partner := campaign.partner) and others:
        name = tr("{name} and {partner}", name=side.name, partner=partner.name)
        side = side.replace(name=name, agents=(HUMAN, HUMAN if run.story.co_op else partner.agent))
        others[0] = others[0].replace(seat=1)
    return side.replace(team=(leader.replace(vital=campaign.vital_leader), *others))


def _set_up(run: RunState) -> Scenario:
    place, campaign, tiers = run.encounter, run.world.campaign, list(run.world.story.tiers.values())
    tier, ours = tiers[min(run.story.tier, len(tiers) - 1)] if tiers else None, _our_side(run)
    theirs = Side(
        name=place.foes or place.name,
        art=place.art,
        agents=(place.agent if "agent" in place.model_fields_set else (tier and tier.agent) or campaign.agent,),
        team=tuple(foes(run, place)),
        slots=place.slots or campaign.slots,
        pools=dict(place.pools),
        deck=place.deck,
        traits=(*place.traits, *(tier.foes if tier else ())),
        telegraph=campaign.telegraph if place.telegraph is None else place.telegraph,
    )
    return Scenario(
        id=place.id,
        sides=(ours.replace(traits=(*ours.traits, *tier.party)) if tier else ours, theirs),
        first=campaign.first,
        turn_order=place.turn_order,
        field=place.field,
        story=run.circumstances,
        secrets=campaign.secrets,
        passives=campaign.passives,
        backdrop=run.story.backdrop or place.backdrop,
    )


def meet(run: RunState, task: Task) -> None:
    if not run.encounter.team:
        run.say(run.encounter.after)
        return run.next(Task("leave"))
    get_up(run)
    if run.world.campaign.line_up and not task.amount:
        run.party.team = run.party.fighting_order()
        places = min(run.world.campaign.slots or 0, sum(member.standing for member in run.party.team) - 1)
        return run.next(*(Task("line_up", who=place) for place in range(places)), Task("meet", amount=1))
    rules, setup = run.world.rules, _set_up(run)
    roster = Roster(rules, setup.drawn(rules.book, run.dice) if setup.is_random else setup)
    run.battle = Battle.start(roster, derive_seed(run.seed, 3, run.stops), run.events)
    run.next(Task("battle"))


def take_the_field(run: RunState, task: Task, choice: Choice) -> None:
    team = list(run.party.team)
    team.insert(task.who, team.pop(choice.who))
    run.party.team = team


def get_up(run: RunState) -> None:
    if not any(member.standing for member in run.party.team):
        for member in run.party.team:
            member.hp = min(1, member.max_hp)


def is_last(run: RunState) -> bool:
    """Whether the campaign is over after this place."""
    if not run.tasks:
        return not (run.encounter.next or run.encounter.spots or run.encounter.floors)
    chart = run.story.chart
    return run.tasks == [Task("floor"), Task("onward")] and chart is not None and not chart.ahead


def conclude(run: RunState) -> None:
    battle, run.battle = run.battle, None
    assert battle is not None and battle.outcome is not None
    party, fought, gear = run.party, fighting_order(run), run.world.gear
    run.shelved = [piece for piece in run.shelved if piece[1] and piece[0] in gear and gear[piece[0]].lasts == "run"]
    team, things = tuple(member.as_member() for member in party.team), party.inventory.counts
    party.carry_over(battle, fought)
    collecting.note_seen(run, battle)
    if battle.outcome.winner == 0 and not any(member.standing for member in fought):  # a win by the `tie` rule
        survivor = fought[battle.last_actor if battle.last_actor < len(fought) else battle.field[0]]
        survivor.hp = min(1, survivor.max_hp)
    run.story.won, run.story.prompt = battle.outcome.winner == 0, None
    if battle.outcome.winner == 1 or not any(member.standing for member in fought):
        spent = {name: things.get(name, 0) - party.inventory[name] for name in (*things, *party.inventory)}
        lose(run, Rematch(team=team, spent={name: count for name, count in spent.items() if count}))
    elif run.story.won:
        levels = sum(fighter.level for fighter in battle.roster.origin.fighters if fighter.side == 1)
        win(run, levels, collecting.take_the_caught(run, battle))
    else:
        run.next(*collecting.take_the_caught(run, battle), *_after_an_escape(run))


def _after_an_escape(run: RunState) -> list[Task]:
    place, chart = run.encounter, run.story.chart
    again = place.must_win or is_last(run)  # running from the last fight is no victory
    if not run.tasks:
        return [Task("onward", options=(place.id,) if again else place.next)]
    if again and chart and run.tasks[0].kind == "floor":
        run.story.chart = chart.replace(trail=chart.trail[:-1])
    elif again:
        run.stops += 1
        return [Task("meet")]
    return []


def win(run: RunState, levels: int, caught: list[Task]) -> None:
    campaign, place = run.world.campaign, run.encounter
    run.wins += 1
    if run.depth is None:
        run.say(place.after)
    else:
        run.depth += 1
    earned = run.amount(campaign.experience if place.experience is None else place.experience, levels)
    for member in run.party.team:
        if campaign.recover and member.standing:
            member.heal(campaign.recover)
    scene = run.scene(run.world.script("encounters", place.id, "won")) if run.depth is None else []
    run.next(*share_experience(run, earned), *caught, *scene, Task("leave"))


def lose(run: RunState, rematch: Rematch | None = None) -> None:
    """With no `rematch`, the party fell outside a fight."""
    run.story.defeats += 1
    if run.depth is None and (script := run.world.script_on_defeat(run.encounter)):
        run.story.rematch = rematch
        run.next(*run.scene(script), Task("go_on", amount=rematch is not None))
    else:
        give_up(run)


def give_up(run: RunState) -> None:
    run.say(run.world.campaign.defeat)
    run.result = "lost"


def go_on(run: RunState, task: Task) -> None:
    """After a defeat that the story takes in its stride. Losing the last fight is no victory."""
    run.story.rematch = None
    if task.amount and is_last(run):
        return give_up(run)
    get_up(run)
    if task.amount:
        run.next(Task("onward", options=run.encounter.next))


def retry(run: RunState) -> None:
    rematch, kinds = run.story.rematch, [task.kind for task in run.tasks]
    if rematch is None or "go_on" not in kinds:
        return
    for member, before in zip(run.party.team, rematch.team, strict=False):
        if member.unit.id == before.unit:
            experience = member.experience
            member.become(before).keep_experience(experience)
    for thing, count in rematch.spent.items():
        run.party.inventory.add(thing, count)
    run.tasks[: kinds.index("go_on") + 1] = [Task("meet")]
    run.story.rematch, run.stops = None, run.stops + 1


def share_experience(run: RunState, earned: int) -> list[Task]:
    """Everyone standing gets all of it."""
    if earned <= 0:
        return []
    run.tell("experience", amount=earned)
    standing = ((who, member) for who, member in enumerate(run.party.team) if member.standing)
    return [Task("grow", who=who, amount=member.experience + earned) for who, member in standing]
