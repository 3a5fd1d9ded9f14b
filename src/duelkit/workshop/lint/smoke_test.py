"""Plays a little of every scenario, encounter and action, to find the rules that fail on first use."""

from collections.abc import Callable
from functools import partial

from duelkit.agents.policies import best_option, chance_option
from duelkit.campaign.run import Run
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems.fights import meet
from duelkit.campaign.tasks import Task
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import KeyPath, Problem, RuleError
from duelkit.engine.base.requests import Option, TraitInstance
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.mechanics.acting import perform, settle, use
from duelkit.engine.mechanics.pools import adjust_pool
from duelkit.engine.mechanics.state import Context
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.packs import Pack

DECISIONS = 24
MOST_USERS = 4
TRIES = 6  # of each action, as its effects may hang on a hit or a chance


class _Rehearsal:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.problems: dict[KeyPath, Problem] = {}
        self.tried: set[tuple[str, str, str | None]] = set()  # an action, by a unit, on a unit
        self.used: set[str] = set()

    def attempt(self, path: KeyPath, *ways: Callable[[], object], staged: bool = False) -> None:
        """A problem if every way fails. A `staged` situation may never come, so its failure must be certain."""
        for play in ways:
            try:
                play()
                return
            except RuleError as error:
                failure = error
        if ways and (failure.is_certain or not staged):
            problem = failure.problem or Problem(path, str(failure))
            self.problems.setdefault(problem.path, Problem(problem.path, f"in play, {problem.message}"))

    def play(self, battle: Battle) -> None:
        """By chance, but trying each option the first time that it comes up, and reading the hints for agents."""
        dice = Dice(battle.seed)
        while (request := battle.request) is not None and battle.decisions < DECISIONS:
            for option in request.options:
                target = None if option.target is None else battle.fighters[option.target].unit
                if (pairing := (option.action, battle.fighters[request.actor].unit, target)) not in self.tried:
                    self.tried.add(pairing)
                    self.attempt(("actions", option.action), partial(self._choose, battle, option))
            if battle.decisions < len(battle.field):
                best_option(battle)
            battle.choose(chance_option(battle, dice, by_habit=True))

    def _choose(self, battle: Battle, option: Option) -> None:
        for seed in range(1 if option.action in self.used else TRIES):
            self.used.add(option.action)
            trial = battle.copy()
            trial.dice = Dice(seed)
            trial.choose(option)

    def scenario(self, name: str) -> None:
        self.play(self.pack.battle(name, events=False))

    def encounter(self, name: str) -> None:
        run, encounter = Run(self.pack.world, events=False), self.pack.world.encounters[name]
        campaign = run.world.campaign
        for member in (*campaign.party, *(Member(unit=unit) for unit in campaign.starters[:1])):
            run.enlist(member)
        for thing in campaign.inventory.keys() & run.world.carried:
            run.party.inventory.keep(thing, campaign.inventory[thing])
        run.at, run.party.deck = name, dict(campaign.deck)
        meet(run, Task("meet"))
        run.wins = 1
        run.amount(run.world.campaign.experience if encounter.experience is None else encounter.experience, 1)
        if run.battle:
            self.play(run.battle)

    def reward(self, name: str) -> None:
        RunState(self.pack.world).amount(self.pack.world.rewards[name].experience)

    def _staged(self, member: Member, seed: int) -> Battle:
        foe = self.pack.scenario().sides[1].team[0].unit or member.unit
        sides = (Side(team=(member, member)), Side(team=(Member(unit=foe),)))
        return Battle.start(Roster(self.pack.rules, Scenario(id="rehearsal", sides=sides)), seed, events=False)

    def action(self, name: str, member: Member, regardless: bool = False) -> None:
        """One that never came up. Its cost is given, and unless `regardless` its conditions are kept."""
        rule = self.pack.rules.actions[name]
        for seed in range(TRIES):
            battle = self._staged(member, seed)
            user = battle.fighters[0]
            for pool, amount in rule.cost.items():
                adjust_pool(battle, user, pool, amount)
            if regardless:
                perform(Context(battle, user, user, rule), [battle.fighters[-1]])
            elif rule.requires is None or rule.requires(Context(battle, user, user, rule)):
                use(battle, user, rule, None)
            settle(battle)

    def triggers(self, trait: str, unit: str) -> None:
        """Each of them, as if its moment had come."""
        rule = self.pack.rules.traits[trait]
        for seed in range(TRIES if rule.triggers else 0):
            for trigger in rule.triggers:
                battle = self._staged(Member(unit=unit), seed)
                trigger.run(
                    Context(battle, battle.fighters[0], battle.fighters[0], battle.rules.wait, TraitInstance(rule))
                )


def _knowers(pack: Pack) -> dict[str, list[Member]]:
    """For each action, a few who may know it, as they would be by then."""
    found: dict[str, list[Member]] = {}
    for unit in pack.units.values():
        granted = [name for trait in (*unit.traits, *unit.gear) for name in pack.traits[trait].grants]
        for name in (*unit.actions, *granted, *unit.learns, *unit.deck):
            if len(members := found.setdefault(name, [])) < MOST_USERS:
                members.append(
                    Member(
                        unit=unit.id,
                        level=min(unit.learns[name], pack.rules.ruleset.max_level) if name in unit.learns else None,
                    )
                )
    return found


def failures_in_play(pack: Pack) -> list[Problem]:
    rehearsal, knowers = _Rehearsal(pack), _knowers(pack)
    for name in pack.scenarios:
        rehearsal.attempt(("scenarios", name), partial(rehearsal.scenario, name))
    for name in pack.world.encounters if pack.world.has_campaign else ():
        rehearsal.attempt(("encounters", name), partial(rehearsal.encounter, name))
    for name in pack.world.rewards if pack.world.has_campaign else ():
        rehearsal.attempt(("rewards", name), partial(rehearsal.reward, name), staged=True)
    anyone = Member(unit=pack.scenario().sides[0].team[0].unit or next(iter(pack.units)))
    for name in (name for name in pack.actions if name not in rehearsal.used):
        path, users = ("actions", name), knowers.get(name, [anyone] if pack.actions[name].item else [])
        rehearsal.attempt(path, *(partial(rehearsal.action, name, user) for user in users))
        rehearsal.attempt(path, partial(rehearsal.action, name, anyone, regardless=True), staged=True)
    for name in pack.traits:
        rehearsal.attempt(("traits", name), partial(rehearsal.triggers, name, anyone.unit or ""), staged=True)
    return list(rehearsal.problems.values())
