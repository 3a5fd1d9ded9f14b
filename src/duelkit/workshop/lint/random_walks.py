"""Walks through a story at random, to find the faults that only some order of choices brings out.

A walk wins every battle without fighting it, so that it gets far and costs little.
"""

from collections.abc import Iterator

from duelkit.campaign.run import Run
from duelkit.campaign.systems import fights
from duelkit.campaign.systems.interpreter import shown_answers
from duelkit.campaign.tasks import CAMP_DECISIONS
from duelkit.campaign.world import World
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import Problem, RuleError
from duelkit.engine.play.battle import Battle
from duelkit.workshop.lint.context import LintContext

_MAX_WALKS = 30
_MAX_STEPS = 1200  # of all the walks together
_MAX_CHOICES_SHUT_IN = 150  # in one town with no road open, after which the walk counts as stranded
_ANSWERS_SHOWN = 2


def check_scenes(context: LintContext) -> Iterator[Problem]:
    """Report the first formula of the campaign that fails on a walk."""
    try:
        _take_walks(context.pack.world)
    except RuleError as error:
        problem = error.problem or Problem(("campaign",), str(error))
        yield Problem(problem.path, f"in play, {problem.message}")


def find_dead_ends(world: World) -> dict[str, list[str]]:
    """Return each encounter where a walk was stranded, with the last few answers that the walk had given."""
    if world.campaign.book:  # a walk catches nobody, so it cannot judge a story that has a book to fill
        return {}
    try:
        walks = _take_walks(world)
    except RuleError:  # `check_scenes` reports it
        return {}
    return {walk.run.place.id: walk.answers_given[-_ANSWERS_SHOWN:] for walk in walks if walk.is_stranded}


class _Walk:
    """One run through a campaign, in which every choice is random."""

    def __init__(self, world: World, seed: int) -> None:
        self.run = Run.begin(world, seed, events=False)
        self.answers_given: list[str] = []
        self._dice = Dice(seed)
        self._choices_shut_in = 0  # how many times in a row it has had to choose a way with every road closed

    @property
    def is_stranded(self) -> bool:
        """Whether it has come to a place with no way on."""
        return self.run.result == "stuck" or self._choices_shut_in >= _MAX_CHOICES_SHUT_IN

    @property
    def is_over(self) -> bool:
        """Whether it has come to the end of the run, or is stranded."""
        return self.run.result is not None or self.run.tasks[0].kind == "finale" or self.is_stranded

    def step(self) -> None:
        """Get past the battle or the decision that is pending."""
        if self.run.battle is None:
            self._choose_at_random()
        else:
            self._win_unfought(self.run.battle)

    def _win_unfought(self, battle: Battle) -> None:
        """Drop the battle and its task, and go on as after a victory."""
        run = self.run
        foe_levels = sum(fighter.level for fighter in battle.fighters if fighter.side != 0)
        run.battle = None
        run.tasks = run.tasks[1:]
        run.story.won = True
        fights.win_fight(run, foe_levels, [])
        run.advance()

    def _choose_at_random(self) -> None:
        """Make the pending decision, and keep track of what a warning about a dead end needs."""
        run = self.run
        task = run.tasks[0]
        if task.kind == "path":
            self._choices_shut_in = self._choices_shut_in + 1 if self._is_shut_in() else 0

        options = run.travel_options() if task.kind in CAMP_DECISIONS else run.options()
        choice = self._dice.pick("walk", options)
        # What is answered while wandering about a closed town is not what led there.
        if task.kind == "ask" and self._choices_shut_in <= 1:
            steps = [answer.step for answer in shown_answers(run, task)]
            self.answers_given += [step.answer_text for step in steps if step.anchor == choice.what]
        run.choose(choice)

    def _is_shut_in(self) -> bool:
        """Whether the pending choice of a way is in a town whose roads are all closed, with no fight to open one."""
        run = self.run
        town = run.place
        has_nothing_to_return_to = len(run.tasks) == 1
        are_roads_closed = bool(town.roads) and not run.tasks[0].options
        has_a_fight = any(run.world.places[spot].fight for spot in town.spots)
        return has_nothing_to_return_to and are_roads_closed and not has_a_fight


def _take_walks(world: World) -> list[_Walk]:
    """Take walks until the steps run out, and return each one as it ended. Raises `RuleError` if a formula fails."""
    has_story = bool(world.scripts) or any(place.only_if for place in world.places.values())
    if not (world.has_campaign and has_story):
        return []
    walks = []
    steps_left = _MAX_STEPS
    for seed in range(_MAX_WALKS):
        walk = _Walk(world, seed)
        walks.append(walk)
        while not walk.is_over:
            steps_left -= 1
            if steps_left == 0:
                return walks
            walk.step()
    return walks
