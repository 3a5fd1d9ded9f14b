"""Moving along a campaign: paths, encounters, and what a battle's outcome leads to."""

from duelkit.campaign.appraisal import best_hit_chance
from duelkit.campaign.choices import Notice, Task
from duelkit.campaign.definitions import Encounter, Loot
from duelkit.campaign.progress import Progress
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.numbers import clamp
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster


def foes(run: Progress, encounter: Encounter) -> list[Member]:
    """The encounter's team as it would be met now. Random members have no unit yet."""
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
    return team


def is_fair(run: Progress, name: str, extra: str = "") -> bool:
    """Whether the party, with the gear that it owns and any `extra`, can hit each foe often enough."""
    least = run.world.campaign.least_hit_chance
    spare = run.party.inventory.gear + ([run.world.gear[extra]] if extra else [])
    team = foes(run, run.world.encounters[name]) if least else []
    return all(best_hit_chance(run.party, foe, spare) >= least for foe in team if foe.unit)


def offer_paths(run: Progress, task: Task) -> None:
    campaign = run.world.campaign
    names = list(campaign.endless.encounters if campaign.endless and run.depth is not None else task.options)
    if not names:
        run.say(campaign.victory)
        run.next(Task("finale"))
        run.result = None if campaign.endless else "won"
        return
    fair = [name for name in names if is_fair(run, name)]
    if not fair and (gift := next((g for g in run.world.findable if any(is_fair(run, n, g) for n in names)), None)):
        run.next(Task("find", gift, amount=1), task)  # the way on is never closed for want of gear
        return
    offered = fair or names
    if len(offered) > campaign.paths:
        kept = run.dice.shuffled("paths", offered)[: campaign.paths]
        offered = [name for name in offered if name in kept]
    sets_out = run.at is None and len(offered) == 1
    run.next(Task("enter", offered[0]) if sets_out else Task("path", options=tuple(offered)))


def enter(run: Progress, task: Task) -> None:
    run.at, run.stops = task.what, run.stops + 1
    encounter, rules = run.encounter, run.world.rules
    if run.depth is None:
        run.say(encounter.before)
    if not encounter.team:
        run.say(encounter.after)
        run.next(Task("leave"))
        return
    theirs = Side(
        name=encounter.name,
        art=encounter.art,
        agents=(encounter.agent,),
        team=tuple(foes(run, encounter)),
        slots=encounter.slots or run.world.campaign.slots,
        pools=dict(encounter.pools),
    )
    sides = (run.party.as_side(), theirs)
    setup = Scenario(id=encounter.id, sides=sides, first=run.world.campaign.first, backdrop=encounter.backdrop)
    roster = Roster(rules, setup.drawn(rules.book, run.dice) if setup.is_random else setup)
    run.battle = Battle.start(roster, derive_seed(run.seed, 3, run.stops), run.events)
    run.next(Task("battle"))


def conclude(run: Progress) -> None:
    battle, run.battle = run.battle, None
    assert battle is not None and battle.outcome is not None
    campaign, encounter, party = run.world.campaign, run.encounter, run.party
    fought, gear = party.fighting_order(), run.world.gear
    run.shelved = [piece for piece in run.shelved if piece[1] and piece[0] in gear and gear[piece[0]].lasts == "run"]
    party.carry_over(battle, fought)
    if battle.outcome.winner == 0 and not any(member.standing for member in fought):  # a win by the `tie` rule
        survivor = fought[battle.last_actor if battle.last_actor < len(fought) else battle.field[0]]
        survivor.hp = min(1, survivor.max_hp)
    if battle.outcome.winner == 1 or not any(member.standing for member in fought):
        lose(run)
        return
    if battle.outcome.winner is None:
        again = encounter.must_win or not encounter.next  # running from the last fight is no victory
        run.next(Task("onward", options=(encounter.id,) if again else encounter.next))
        return
    run.wins += 1
    if run.depth is None:
        run.say(encounter.after)
    else:
        run.depth += 1
    levels = sum(fighter.level for fighter in battle.roster.origin.fighters if fighter.side == 1)
    earned = run.amount(campaign.experience if encounter.experience is None else encounter.experience, levels)
    for member in party.team:
        if campaign.recover and member.standing:
            member.heal(campaign.recover)
    caught = [
        Task("recruit", battle.fighters[i].unit, amount=battle.fighters[i].level)
        for i in battle.outcome.caught
        if battle.fighters[i].side
    ]
    run.next(*share_experience(run, earned), *caught, Task("leave"))


def lose(run: Progress) -> None:
    run.say(run.world.campaign.defeat)
    run.result = "lost"


def share_experience(run: Progress, earned: int) -> list[Task]:
    """Everyone standing gets all of it."""
    if earned <= 0:
        return []
    run.notices.append(Notice("experience", amount=earned))
    standing = ((who, member) for who, member in enumerate(run.party.team) if member.standing)
    return [Task("grow", who=who, amount=member.experience + earned) for who, member in standing]


def rest(run: Progress, percent: float) -> None:
    if percent:
        for member in run.party.team:
            member.rest(percent)
        run.notices.append(Notice("rested", amount=percent))


def _drops(run: Progress, loot: tuple[Loot, ...]) -> list[Task]:
    owned = {*run.party.inventory, *(piece.id for member in run.party.team for piece in member.gear)}
    tasks = []
    for drop in loot:
        wanted = [thing for thing in drop.find if thing not in run.world.gear or thing not in owned]
        if wanted and run.dice.chance("loot", drop.chance):
            tasks.append(Task("find", run.dice.pick("loot", wanted), amount=drop.count))
    return tasks


def leave(run: Progress, task: Task) -> None:
    """Whatever the encounter gives, and then the way on."""
    campaign, encounter = run.world.campaign, run.encounter
    endless = campaign.endless if run.depth is not None else None
    rest(run, encounter.rest)
    tasks = _drops(run, endless.loot if endless else encounter.loot)
    usual = campaign.rewards if encounter.team and (encounter.next or endless) else ()
    if rewards := usual if encounter.rewards is None else encounter.rewards:
        tasks.append(Task("offer", options=rewards))
    if encounter.shop:
        tasks.append(Task("shop"))
    run.next(*tasks, Task("onward", options=encounter.next))
