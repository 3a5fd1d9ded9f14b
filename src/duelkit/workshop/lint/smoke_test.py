"""Plays a little of every scenario, encounter, action and trigger, to find the rules that fail on first use.

Real battles are played first. What they did not use is then tried in a *staged* battle, which is set up for the
purpose. A situation that is forced there might never come about in the game, so its failure is only reported if it
is certain: that is, if the formula would fail in any battle.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from duelkit.agents.policies import greedy_option, random_option
from duelkit.campaign.run import Run
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems.fights import start_fight
from duelkit.campaign.tasks import Task
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import KeyPath, Problem, RuleError
from duelkit.engine.base.requests import Option, TraitInstance
from duelkit.engine.definitions.content import Unit
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.mechanics.acting import attempt_action, perform_action, settle
from duelkit.engine.mechanics.pools import adjust_pool
from duelkit.engine.mechanics.state import Context
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.packs import Pack
from duelkit.workshop.lint.context import LintContext

_MAX_DECISIONS = 24  # in each battle
_MAX_USERS_PER_ACTION = 4
_SEEDS_PER_RULE = 6  # more than one, as an effect may hang on a hit or a chance

_Trial = Callable[[], None]  # plays something, and raises `RuleError` if a rule fails


class _Pairing(NamedTuple):
    """An action as one kind of unit uses it on another."""

    action: str
    user: str
    target: str | None


def check_battles(context: LintContext) -> Iterator[Problem]:
    """Report the rules that fail in a little play, with at most one problem for each key."""
    smoke_test = _SmokeTest(context.pack)
    smoke_test.test_scenarios()
    smoke_test.test_campaign()
    smoke_test.test_unplayed_actions()
    smoke_test.test_triggers()
    yield from smoke_test.problems.values()


class _SmokeTest:
    """Plays the parts of a pack, remembers what has been tried, and collects the failures in `problems`."""

    def __init__(self, pack: Pack) -> None:
        self.problems: dict[KeyPath, Problem] = {}
        self._pack = pack
        self._tried_pairings: set[_Pairing] = set()
        self._played_actions: set[str] = set()
        # The fighter for a staged battle in which it does not matter who fights.
        first_member = pack.scenario().sides[0].team[0]
        self._stand_in = Member(unit=first_member.unit or next(iter(pack.units)))

    def test_scenarios(self) -> None:
        """Play the start of each scenario."""
        for scenario_id in self._pack.scenarios:
            self._attempt(("scenarios", scenario_id), partial(self._play_scenario, scenario_id))

    def test_campaign(self) -> None:
        """Play the start of each encounter with the starting party, and work out the experience of each reward."""
        world = self._pack.world
        if not world.has_campaign:
            return
        for encounter_id in world.encounters:
            self._attempt(("encounters", encounter_id), partial(self._play_encounter, encounter_id))
        for reward_id in world.rewards:
            self._attempt(("rewards", reward_id), partial(self._evaluate_reward, reward_id), is_forced=True)

    def test_unplayed_actions(self) -> None:
        """Try each action that no battle has offered: by the units who can know it, and then by force."""
        users_by_action = _possible_users(self._pack)
        for action_id, action in self._pack.actions.items():
            if action_id in self._played_actions:
                continue
            path = ("actions", action_id)
            users = users_by_action.get(action_id, [])
            if not users and action.item:
                users = [self._stand_in]
            self._attempt_any(path, [partial(self._use_action, action_id, user) for user in users])
            self._attempt(path, partial(self._use_action, action_id, self._stand_in, is_forced=True), is_forced=True)

    def test_triggers(self) -> None:
        """Run each trait's triggers by force."""
        for trait_id in self._pack.traits:
            self._attempt(("traits", trait_id), partial(self._run_triggers, trait_id), is_forced=True)

    def _attempt(self, path: KeyPath, trial: _Trial, *, is_forced: bool = False) -> None:
        """Run a trial of the definition at `path`, and record its failure. A forced one's failure must be certain."""
        try:
            trial()
        except RuleError as error:
            if error.always_fails or not is_forced:
                self._record(path, error)

    def _attempt_any(self, path: KeyPath, trials: Sequence[_Trial]) -> None:
        """Run trials until one succeeds. If they all fail, record the last failure."""
        errors = []
        for trial in trials:
            try:
                trial()
            except RuleError as error:
                errors.append(error)
            else:
                return
        if errors:
            self._record(path, errors[-1])

    def _record(self, path: KeyPath, error: RuleError) -> None:
        """Record a failure at the key that the error names, or else at `path`, unless that key has one already."""
        problem = error.problem or Problem(path, str(error))
        self.problems.setdefault(problem.path, Problem(problem.path, f"in play, {problem.message}"))

    def _play_scenario(self, scenario_id: str) -> None:
        self._play_battle(self._pack.battle(scenario_id, events=False))

    def _play_encounter(self, encounter_id: str) -> None:
        """Put the starting party at an encounter, work out the experience for a win, and play any battle there."""
        run = _run_with_starting_party(self._pack)
        run.place_id = encounter_id
        start_fight(run, Task("meet"))

        run.wins = 1  # experience is only ever worked out after a win, so a formula may divide by this
        run.evaluate_amount(run.place.gifts.experience, enemy_levels=1)

        if run.battle is not None:
            self._play_battle(run.battle)

    def _evaluate_reward(self, reward_id: str) -> None:
        world = self._pack.world
        RunState(world).evaluate_amount(world.rewards[reward_id].experience)

    def _play_battle(self, battle: Battle) -> None:
        """Play the start of a battle by chance, and try each option on a copy the first time that it comes up."""
        dice = Dice(battle.seed)
        while (request := battle.request) is not None and battle.decisions < _MAX_DECISIONS:
            for option in request.options:
                pairing = _pairing_of(battle, request.actor, option)
                if pairing not in self._tried_pairings:
                    self._tried_pairings.add(pairing)
                    self._attempt(("actions", option.action), partial(self._try_option, battle, option))
            is_first_round = battle.decisions < len(battle.field)
            if is_first_round:
                greedy_option(battle)  # only to run the formulas that are hints for agents
            battle.choose(random_option(battle, dice, by_habit=True))

    def _try_option(self, battle: Battle, option: Option) -> None:
        """Choose an option in copies of a battle: on several seeds if its action is new, and otherwise on one."""
        seed_count = 1 if option.action in self._played_actions else _SEEDS_PER_RULE
        self._played_actions.add(option.action)
        for seed in range(seed_count):
            trial = battle.copy()
            trial.dice = Dice(seed)
            trial.choose(option)

    def _staged_battle(self, member: Member, seed: int) -> Battle:
        """Start a battle between two of this member, so that it has an ally, and the default scenario's first foe."""
        foe_unit = self._pack.scenario().sides[1].team[0].unit or member.unit
        sides = (Side(team=(member, member)), Side(team=(Member(unit=foe_unit),)))
        roster = Roster(self._pack.rules, Scenario(id="rehearsal", sides=sides))
        return Battle.start(roster, seed, events=False)

    def _use_action(self, action_id: str, member: Member, *, is_forced: bool = False) -> None:
        """Have a member use an action in staged battles, after giving it the cost.

        The action is skipped if its `requires` does not hold, unless it `is_forced`.
        """
        rule = self._pack.rules.actions[action_id]
        for seed in range(_SEEDS_PER_RULE):
            battle = self._staged_battle(member, seed)
            user = battle.fighters[0]
            foe = battle.fighters[-1]
            for pool, amount in rule.cost.items():
                adjust_pool(battle, user, pool, amount)
            context = Context(battle, user, user, rule)
            if is_forced:
                perform_action(context, [foe])
            elif rule.requires is None or rule.requires(context):
                attempt_action(battle, user, rule, None)
            settle(battle)

    def _run_triggers(self, trait_id: str) -> None:
        """Run each of a trait's triggers in staged battles, as if its moment had come."""
        rule = self._pack.rules.traits[trait_id]
        for seed in range(_SEEDS_PER_RULE):
            for trigger in rule.triggers:
                battle = self._staged_battle(self._stand_in, seed)
                holder = battle.fighters[0]
                trigger.run(Context(battle, holder, holder, battle.rules.wait, TraitInstance(rule)))


def _pairing_of(battle: Battle, actor: int, option: Option) -> _Pairing:
    target_unit = None if option.target is None else battle.fighters[option.target].unit
    return _Pairing(option.action, user=battle.fighters[actor].unit, target=target_unit)


def _run_with_starting_party(pack: Pack) -> Run:
    """Make a run that has not begun, with the campaign's party, its first starter, its inventory and its deck."""
    campaign = pack.world.campaign
    run = Run(pack.world, events=False)
    for member in campaign.party:
        run.add_member(member)
    if campaign.starters:
        run.add_member(Member(unit=campaign.starters[0]))
    for item_id, count in campaign.inventory.items():
        if item_id in pack.world.inventory_things:
            run.party.inventory.set_within_limits(item_id, count)
    run.party.deck = dict(campaign.deck)
    return run


def _possible_users(pack: Pack) -> dict[str, list[Member]]:
    """Return a few fighters who can know each action, by its id. One who has to learn it is at the level for that."""
    max_level = pack.rules.ruleset.max_level
    users_by_action: dict[str, list[Member]] = {}
    for unit in pack.units.values():
        for action_id in _actions_within_reach(pack, unit):
            users = users_by_action.setdefault(action_id, [])
            if len(users) < _MAX_USERS_PER_ACTION:
                level = min(unit.learns[action_id], max_level) if action_id in unit.learns else None
                users.append(Member(unit=unit.id, level=level))
    return users_by_action


def _actions_within_reach(pack: Pack, unit: Unit) -> list[str]:
    """List the actions that a unit starts with, is granted by its traits and gear, learns, or has in its deck."""
    granted: list[str] = []
    for trait_id in (*unit.traits, *unit.gear):
        granted += pack.traits[trait_id].grants
    return [*unit.actions, *granted, *unit.learns, *unit.deck]
