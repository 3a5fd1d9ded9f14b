"""The state of one playthrough."""

from functools import cached_property
from typing import Literal, NamedTuple

from duelkit.agents import HUMAN, Agent, seat_agents
from duelkit.campaign.definitions import Endless, Speech
from duelkit.campaign.notices import MemberView, Notice, SceneSetting
from duelkit.campaign.places import Place
from duelkit.campaign.state.character import Character, unstarted_battle
from duelkit.campaign.state.party import PartyClasses
from duelkit.campaign.state.story_state import StoryState
from duelkit.campaign.story.steps import SceneScript
from duelkit.campaign.tasks import Task
from duelkit.campaign.world import World
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.errors import DuelkitError, RuleError
from duelkit.engine.base.numbers import sum_in_order
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.mechanics.state import Context
from duelkit.engine.play.battle import Battle
from duelkit.support.language import tr
from duelkit.support.wording import BLANK_PATTERN


class RemovedGear(NamedTuple):
    """A piece of gear that has been taken off, with the state that it resumes when it is next worn."""

    id: str
    stacks: float = 1  # 0 if it was used up in the current battle
    turns_left: int = 0  # 0 if it does not run out


class RunState:
    """The state that the campaign's systems work on. Its subclass `Run` adds the player's options and choices."""

    def __init__(self, world: World, seed: int = 0, events: bool = True, classes: PartyClasses | None = None) -> None:
        if not world.has_campaign:
            raise DuelkitError("this pack has no campaign")
        self.world = world
        self.seed = seed
        self.events = events  # False builds no battle events and no settings for notices, for speed
        self.dice = Dice(derive_seed(seed, "run"))
        self.classes = classes or PartyClasses()
        self.party = self.classes.party_class.create(world, world.campaign.hero)
        self.party.art = world.campaign.art
        starting_values = {name: variable.start for name, variable in world.rules.book.variables.items()}
        self.story = StoryState(variables=starting_values)
        self.tasks: list[Task] = []  # a stack, whose top is the first entry
        self.notices: list[Notice] = []  # since the last choice
        self.place_id: str | None = None  # the id of the current place; None until the party has entered one
        self.battle: Battle | None = None
        self.removed_gear: list[RemovedGear] = []
        self.wins = 0
        self.stops = 0  # the places entered and the fights restarted; it gives each battle a seed of its own
        self.depth: int | None = None  # the wins in endless play; None until that has begun
        self.result: Literal["won", "lost", "stuck"] | None = None  # "stuck" if no way on is open
        self.ending = ""  # the id of the named ending, if one was reached
        self.label = ""  # the player's note on the run, such as the day of a daily seed

    @property
    def decision(self) -> Task | None:
        """The task that waits for the player's choice, or None once the run is over."""
        return self.tasks[0] if self.result is None else None

    @property
    def place(self) -> Place:
        """The place where the party is. Until it has entered one, this is the campaign's first."""
        return self.world.places[self.place_id or self.world.campaign.start[0]]

    @property
    def is_endless(self) -> bool:
        """Whether the campaign has been won, and the player has gone on to endless play."""
        return self.depth is not None

    @property
    def has_won(self) -> bool:
        """Whether the campaign has been won, whatever has happened since in endless play."""
        return self.result == "won" or self.is_endless or self.next_task_is("finale")

    @property
    def endless_rules(self) -> Endless | None:
        """The rules of endless play, once that has begun."""
        return self.world.campaign.endless if self.is_endless else None

    @property
    def variables(self) -> dict[str, float]:
        """The values of the story's variables."""
        return self.story.variables

    @property
    def lasting_variables(self) -> dict[str, float]:
        """The values of those variables that the player keeps from one run to the next."""
        definitions = self.world.rules.book.variables
        return {name: value for name, value in self.variables.items() if definitions[name].lasts == "always"}

    @property
    def level(self) -> int:
        """The level of the party's highest member."""
        return max((member.level for member in self.party.team), default=1)

    @property
    def money(self) -> int:
        """How much of the campaign's currency the party has."""
        return self.party.inventory[self.world.currency]

    @property
    def health(self) -> float:
        """The team's average health, in percent."""
        team = self.party.team
        return 100 * sum_in_order(member.hp / member.max_hp for member in team) / max(1, len(team))

    @property
    def setting(self) -> SceneSetting:
        """Where the party is and how it looks, for a screen."""
        members = tuple(
            MemberView(member.name, member.art, member.hp, member.max_hp, member.describe_pools())
            for member in self.party.team
        )
        backdrop = self.story.backdrop or self.place.backdrop
        return SceneSetting(place=self.place.id, backdrop=backdrop, tune=self.story.tune, party=members)

    def push(self, *tasks: Task) -> None:
        """Put tasks on top of the stack. They happen in the order given, before all that was already waiting."""
        self.tasks[:0] = tasks

    def next_task_is(self, *kinds: str) -> bool:
        """Whether there is a task on top of the stack, and it is of one of these kinds."""
        return bool(self.tasks) and self.tasks[0].kind in kinds

    def scene_tasks(self, script: SceneScript | None, index: int = 0) -> list[Task]:
        """Return the task that plays a script from one of its steps, or no task if nothing is left to play.

        The task names the step by its anchor, in `options`. In case a saved run finds that line reworded, it also
        has the step's index in `who`, and the script's shape in `amount`.
        """
        if script is None:
            return []
        step = script.first_step_from(index)
        if step is None:
            return []
        return [Task("scene", script.id, who=script.anchors[step.anchor], amount=script.shape, options=(step.anchor,))]

    def scene_tasks_at(self, *path: str) -> list[Task]:
        """Return the task that plays the script under a key of the pack, or no task if that key is empty."""
        return self.scene_tasks(self.world.script_at(*path))

    def notify(self, kind: str, what: str = "", who: int = -1, amount: float = 0, speech: Speech | None = None) -> None:
        """Add a notice for the player."""
        setting = self.setting if self.events else None
        self.notices.append(Notice(kind, what, who, amount, speech, setting))

    def display_text(self, text: str) -> str:
        """Return a text in the player's language, with blanks such as `{hero}` and `{gold}` filled in."""
        team = self.party.team
        values = {"hero": self.party.name, "leader": team[0].name if team else self.party.name}
        for blank in BLANK_PATTERN.finditer(text):
            name = blank[1]
            if name not in values and name in self.world.names["blank"]:
                number = self.world.blank_formula(name).run(FormulaContext(self))
                values[name] = f"{round(number, 2):.15g}"
        return tr(text, **values)

    def evaluate_amount(self, source: float | str, enemy_levels: int = 0) -> int:
        """Return the whole value of a key that holds a number or a formula."""
        if isinstance(source, str):
            return int(self.world.formulas[source].run(FormulaContext(self, enemy_levels=enemy_levels)))
        return int(source)

    def condition_holds(self, condition: str | None, floor: int | None = None, who: int = 0) -> bool:
        """Whether a condition is true now. One that is left out always is.

        The condition reads `floor` as the current floor unless another is given, and `user` as the member `who`.
        """
        if condition is None:
            return True
        return bool(self.world.formulas[condition].run(FormulaContext(self, floor=floor, who=who)))

    def story_for_battle(self) -> dict[str, float]:
        """Return what a battle's formulas read as `story`, leaving out the values that are still at their start."""
        values = {**self.variables, "floor": self.story.current_floor, "tier": self.story.tier}
        starting_values = self.world.rules.index.story_defaults
        return {name: value for name, value in values.items() if value != starting_values[name]}

    def camp_battle(self) -> Battle:
        """Put the party on a field with no foe, so that the battle's rules can be used between battles."""
        if not self.party.team:
            raise RuleError("a scene or a condition needs the party, before it has anyone in it")
        members = [member.as_member() for member in self.party.team]
        return unstarted_battle(self.world, members, story=self.story_for_battle(), pools=self.party.inventory.pools)

    def agents(self, player: str = HUMAN) -> list[Agent | None]:
        """Return the agent for each seat of the current battle, with the one named `player` in the human seats."""
        assert self.battle is not None
        names = [player if name == HUMAN else name for name in self.battle.roster.agents]
        return seat_agents(names, self.battle.seed)

    def create_character(self, unit: str, level: int | None) -> Character:
        """Create a character of the game's own class, who is not yet in the party."""
        return self.classes.character_class(unit).create(self.world, unit, level or self.world.campaign.level)

    def character_from(self, member: Member) -> Character:
        """Create the character that a team member's definition describes."""
        character = self.create_character(member.unit or "", member.level)
        character.load_member(member)
        return character

    def add_member(self, member: Member) -> None:
        """Add the character that a team member's definition describes to the team."""
        assert member.unit is not None
        self.party.add(self.character_from(member))
        self.record_caught(member.unit)

    def record_seen(self, unit: str) -> None:
        """Enter a unit in the book as seen."""
        if self._belongs_in_book(unit) and unit not in self.story.seen:
            self.story.seen.append(unit)

    def record_caught(self, unit: str) -> None:
        """Enter a unit in the book as seen and caught."""
        self.record_seen(unit)
        if self._belongs_in_book(unit) and unit not in self.story.caught:
            self.story.caught.append(unit)

    def _belongs_in_book(self, unit: str) -> bool:
        tag = self.world.campaign.book_tag
        return tag is None or tag in self.world.rules.book.units[unit].tags


class FormulaContext:
    """The one argument of a campaign's compiled formulas; `story/scope.py` says what they read from it.

    Any attribute that it lacks, such as `user`, comes from the `Context` of a battle. Setting up that battle is slow,
    so it is done only if a formula reads such an attribute.
    """

    def __init__(self, run: RunState, *, enemy_levels: int = 0, floor: int | None = None, who: int = 0) -> None:
        self.run = run
        self.variables = run.variables
        self.enemy_levels = enemy_levels
        self.floor = floor or run.story.current_floor
        self._who = who

    @cached_property
    def _battle_context(self) -> Context:
        return context_on_self(self.run.camp_battle(), self._who)

    def __getattr__(self, name: str) -> object:
        return getattr(self._battle_context, name)


def context_on_self(battle: Battle, who: int) -> Context:
    """Make a context in which one fighter is both the user and the target, outside any real action."""
    fighter = battle.fighters[who]
    return Context(battle, fighter, fighter, battle.rules.wait)
