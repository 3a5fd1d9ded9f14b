"""One playthrough of a campaign, as a loop of tasks and choices."""

from collections.abc import Callable, Mapping

from duelkit.campaign.notices import Notice
from duelkit.campaign.options import options_for_decision, ways_on
from duelkit.campaign.state.party import PartyClasses
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems import (
    camp,
    collecting,
    decks,
    defeats,
    endings,
    equipment,
    evolution,
    fights,
    gifts,
    growth,
    interpreter,
    maps,
    rewards,
    shops,
    travel,
)
from duelkit.campaign.tasks import CAMP_DECISIONS, Choice, Task
from duelkit.campaign.world import World
from duelkit.engine.base import limits
from duelkit.engine.base.errors import IllegalChoice, RuleError
from duelkit.engine.definitions.scenarios import Member


def _enlist_starter(run: RunState, task: Task, choice: Choice) -> None:
    run.add_member(Member(unit=choice.what))


def _change_leader(run: RunState, task: Task, choice: Choice) -> None:
    run.party.move_member(choice.who, to=0)


def _decline(run: RunState, task: Task, choice: Choice) -> None:
    """Pass over a decision. Only a newcomer who is left in the store calls for a notice."""
    if task.kind == "crowded":
        collecting.leave_in_store(run, task)


# The tasks that need nobody to choose, by kind. One that turns out to need a choice pushes a decision in its place.
_TASK_HANDLERS: dict[str, Callable[[RunState, Task], None]] = {
    "onward": travel.offer_roads,
    "enter": travel.enter,
    "return": travel.return_from_visit,
    "leave": travel.leave,
    "floor": maps.return_to_map,
    "scene": interpreter.play_step,
    "meet": fights.start_fight,
    "spoils": fights.give_spoils,
    "go_on": defeats.carry_on,
    "join": collecting.join,
    "recruit": collecting.recruit,
    "ripen": evolution.check_evolutions,
    "grow": growth.grow,
    "learn": growth.learn,
    "find": gifts.receive,
    "offer": rewards.offer_rewards,
    "victory": endings.end_in_victory,
    "defeat": endings.end_in_defeat,
}
# What each choice does, by verb. The handler is also given the decision that the choice answers.
_CHOICE_HANDLERS: dict[str, Callable[[RunState, Task, Choice], None]] = {
    "start": _enlist_starter,
    "lead": _change_leader,
    "skip": _decline,
    "go": travel.take_road,
    "visit": travel.visit_spot,
    "travel": maps.go_to_stop,
    "answer": interpreter.give_answer,
    "single_out": interpreter.affect_chosen_member,
    "field": fights.fill_position,
    "conclude": fights.conclude,
    "take": rewards.take_reward,
    "teach": growth.teach,
    "forget": growth.replace_action,
    "perk": growth.take_perk,
    "use": camp.treat,
    "equip": equipment.equip,
    "buy": shops.buy,
    "sell": shops.sell,
    "deal": decks.deal,
    "upgrade": decks.upgrade,
    "thin": decks.thin,
    "dismiss": collecting.replace_with_recruit,
    "swap": collecting.swap,
    "withdraw": collecting.withdraw,
    "evolve": evolution.evolve_by_item,
    "endless": endings.begin_endless_play,
    "retire": endings.retire,
}
# One choice settles most decisions. These stay open, for any number of choices, until one has a leaving verb.
_LINGERING_DECISIONS = (*CAMP_DECISIONS, "shop", "battle")
_LEAVING_VERBS = ("go", "visit", "travel", "skip", "conclude")
# These only rearrange the party, and are not counted in `StoryState.choices`.
_UNCOUNTED_VERBS = ("lead", "equip")


class Run(RunState):
    """A playthrough, which always has either one pending `decision` or a `result`.

    Answer the decision by giving `choose` one of `options()`. While it is a battle, first play `battle` to its end.

        run = Run.begin(pack.world, seed=7)
        while run.result is None:
            if run.battle:
                play_out(run.battle, run.agents("greedy"))
            run.choose(run.options()[0])
    """

    @classmethod
    def begin(
        cls,
        world: World,
        seed: int = 0,
        events: bool = True,
        classes: PartyClasses | None = None,
        unlocks: Mapping[str, float] | None = None,
        tier: int = 0,
        *,
        hero: str = "",
        leader: str = "",
    ) -> "Run":
        """Start a run, and play it up to its first decision.

        `unlocks` has the values that lasting variables begin with. `hero` names the party. `leader` is a unit: one of
        the starting party, who then goes first, or a starter, who is then the only one on offer, even if it is locked.
        """
        run = cls(world, seed, events, classes)
        run.story.tier = tier
        run.story.hero = hero
        run.party.name = hero or run.party.name
        if unlocks:
            run._restore_lasting_variables(unlocks)
        run._form_party(leader)
        run.tasks = run._opening_tasks(leader)
        run.advance()
        return run

    def _restore_lasting_variables(self, unlocks: Mapping[str, float]) -> None:
        definitions = self.world.rules.book.variables
        for name, value in unlocks.items():
            if name in definitions and definitions[name].lasts == "always":
                self.variables[name] = value

    def _form_party(self, leader: str) -> None:
        """Give the party its first members, its shared deck and its inventory."""
        campaign = self.world.campaign
        self.party.deck = dict(campaign.deck)
        leader_first = sorted(campaign.party, key=lambda member: member.unit != leader)
        for member in leader_first:
            self.add_member(member)
        for thing, count in self._starting_things().items():
            if thing in self.world.inventory_things:
                self.party.inventory.set_within_limits(thing, count)

    def _starting_things(self) -> dict[str, float]:
        """Return what the party starts with: each side pool's `start`, overridden by the campaign's `inventory`."""
        return {**self.world.rules.book.starting_side_pools(), **self.world.campaign.inventory}

    def _opening_tasks(self, leader: str) -> list[Task]:
        """Return the tasks that a new run begins with: its opening scenes, a starter, its cards and the first roads."""
        campaign = self.world.campaign
        tasks = [*self.scene_tasks_at("campaign", "intro"), *self.scene_tasks_at("campaign", "scene")]
        if campaign.starters:
            tasks.append(Task("starter", leader if leader in campaign.starters else ""))
        # Cards come after the starter, whose deck may be the one to take them.
        for thing, count in self._starting_things().items():
            if thing in self.world.cards:
                tasks.append(Task("find", thing, amount=int(count)))
        tasks.append(Task("onward", options=campaign.start))
        return tasks

    def options(self) -> list[Choice]:
        """Return every legal answer to the pending decision, or none once the run is over."""
        if self.decision is None:
            return []
        return options_for_decision(self, self.decision)

    def travel_options(self) -> list[Choice]:
        """Return where the party can go from its camp: the part of `options()` that is quick to work out."""
        return ways_on(self, self.tasks[0])

    def choose(self, choice: Choice) -> list[Notice]:
        """Answer the pending decision, play on to the next one, and return the notices of what happened.

        Raises `IllegalChoice`, and changes nothing, unless the choice is one of `options()`.
        """
        if not self._is_legal(choice):
            raise IllegalChoice(self._why_illegal(choice))
        task = self.tasks[0]
        self.notices = []
        if choice.verb not in _UNCOUNTED_VERBS:
            self.story.choices += 1
        if task.kind not in _LINGERING_DECISIONS or choice.verb in _LEAVING_VERBS:
            del self.tasks[0]
        _CHOICE_HANDLERS[choice.verb](self, task, choice)
        self.advance()
        return self.notices

    def _is_legal(self, choice: Choice) -> bool:
        # Listing all the options in camp means trying out every item, which a way on has no need of.
        is_in_camp = self.result is None and self.next_task_is(*CAMP_DECISIONS)
        if is_in_camp and choice in self.travel_options():
            return True
        return choice in self.options()

    def _why_illegal(self, choice: Choice) -> str:
        is_in_shop = self.result is None and self.next_task_is("shop")
        is_purchase = getattr(choice, "verb", "") == "buy"  # a program may have passed something that is no `Choice`
        if is_in_shop and is_purchase and choice.what in shops.wares(self):
            return f"{self.world.name_of(choice.what)}: {shops.why_not_buy(self, choice.what)}"
        return f"{choice!r} is not an option now"

    def advance(self) -> None:
        """Carry out tasks until one is a decision or the run is over. Raises `RuleError` if the story is in a loop."""
        story_steps = 0
        while self.result is None and self.tasks[0].kind in _TASK_HANDLERS:
            task = self.tasks.pop(0)
            _TASK_HANDLERS[task.kind](self, task)
            if self._can_loop(task):
                story_steps += 1
            if story_steps > limits.MAX_STORY_STEPS:
                where = task.what if task.kind == "scene" else f"encounters.{task.what}"
                raise RuleError(
                    f"{where}: the story went on for {limits.MAX_STORY_STEPS:,} steps with no choice; it is in a loop"
                )

    def _can_loop(self, task: Task) -> bool:
        """Whether a task enters a place or plays a written script. A list of plain lines always comes to its end."""
        return task.kind == "enter" or (task.kind == "scene" and task.what in self.world.scripts)
