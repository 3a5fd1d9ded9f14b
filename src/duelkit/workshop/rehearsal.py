"""Plays a little of every scenario, encounter and action, to find the rules that fail on first use."""

from collections.abc import Callable, Iterator
from functools import partial

from duelkit.agents.policies import best_option, chance_option
from duelkit.campaign.autopilot import choose_between_battles
from duelkit.campaign.choices import Task
from duelkit.campaign.road import enter
from duelkit.campaign.run import Run
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import KeyPath, Problem, RuleError
from duelkit.engine.base.requests import Option
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.mechanics.acting import settle, use
from duelkit.engine.mechanics.pools import adjust_pool
from duelkit.engine.mechanics.state import Context
from duelkit.engine.play.battle import Battle
from duelkit.packs import Pack

DECISIONS = 24
TRIES = 6  # of each action, as its effects may hang on a hit or a chance


class _Rehearsal:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.problems: dict[KeyPath, Problem] = {}
        self.tried: set[tuple[str, str, str | None]] = set()  # an action, by a unit, on a unit
        self.used: set[str] = set()

    def attempt(self, path: KeyPath, play: Callable[[], object]) -> None:
        try:
            play()
        except RuleError as error:
            problem = error.problem or Problem(path, str(error))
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
        run = Run.begin(self.pack.world, events=False)
        if run.tasks and run.tasks[0].kind == "starter":
            run.choose(choose_between_battles(run))
        run.battle, encounter = None, self.pack.world.encounters[name]
        enter(run, Task("enter", name))
        run.wins = 1
        run.amount(run.world.campaign.experience if encounter.experience is None else encounter.experience, 1)
        if run.battle:
            self.play(run.battle)

    def action(self, name: str, unit: str, foe: str) -> None:
        """One that never came up, by a unit that may know it: its cost is given, and its conditions are kept."""
        rule = self.pack.rules.actions[name]
        sides = (Side(team=(Member(unit=unit), Member(unit=unit))), Side(team=(Member(unit=foe),)))
        for seed in range(TRIES):
            battle = self.pack.battle(Scenario(id="rehearsal", sides=sides), seed, events=False)
            user = battle.fighters[0]
            for pool, amount in rule.cost.items():
                adjust_pool(battle, user, pool, amount)
            if rule.requires is None or rule.requires(Context(battle, user, user, rule)):
                use(battle, user, rule, None)
                settle(battle)


def _knowers(pack: Pack) -> Iterator[tuple[str, str]]:
    for unit in pack.units.values():
        granted = (name for trait in (*unit.traits, *unit.gear) for name in pack.traits[trait].grants)
        yield from ((name, unit.id) for name in (*unit.actions, *unit.learns, *granted))


def failures_in_play(pack: Pack) -> list[Problem]:
    rehearsal = _Rehearsal(pack)
    for name in pack.scenarios:
        rehearsal.attempt(("scenarios", name), partial(rehearsal.scenario, name))
    for name in pack.world.encounters if pack.world.has_campaign else ():
        rehearsal.attempt(("encounters", name), partial(rehearsal.encounter, name))
    anyone, foe = (side.team[0].unit or next(iter(pack.units)) for side in pack.scenario().sides)
    knowers = dict(_knowers(pack))
    for name in (name for name in pack.actions if name not in rehearsal.used):
        rehearsal.attempt(("actions", name), partial(rehearsal.action, name, knowers.get(name, anyone), foe))
    return list(rehearsal.problems.values())
