"""Where a playthrough stands."""

from collections.abc import Iterable
from functools import cached_property

from duelkit.agents import HUMAN, Agent, seat_agents
from duelkit.campaign.definitions import Encounter, Speech
from duelkit.campaign.state.character import Character, line_up
from duelkit.campaign.state.party import Classes
from duelkit.campaign.state.story_state import MetaProgress, StoryState, note
from duelkit.campaign.story.compiler import SceneScript
from duelkit.campaign.tasks import MemberView, Notice, Setting, Task
from duelkit.campaign.world import World
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.errors import DuelkitError, RuleError
from duelkit.engine.base.numbers import total
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.mechanics.state import Context
from duelkit.engine.play.battle import Battle
from duelkit.support.language import tr
from duelkit.support.wording import BLANK


class RunState:
    """The state that the road and the spoils work on. `Run` adds the decisions."""

    def __init__(self, world: World, seed: int = 0, events: bool = True, classes: Classes | None = None) -> None:
        if not world.has_campaign:
            raise DuelkitError("this pack has no campaign")
        self.world, self.seed, self.events = world, seed, events
        self.dice = Dice(derive_seed(seed, "run"))
        self.classes = classes or Classes()
        self.party = self.classes.party_class.create(world, world.campaign.hero)
        self.party.art = world.campaign.art
        self.tasks: list[Task] = []
        self.notices: list[Notice] = []  # since the last choice
        self.at: str | None = None  # the latest encounter
        self.battle: Battle | None = None
        self.shelved: list[tuple[str, float, int]] = []  # gear that was taken off, with its stacks and turns left
        self.wins = self.stops = 0
        self.depth: int | None = None  # wins since the last encounter, once the run is endless
        self.result: str | None = None  # won, lost, or stuck where no way is open
        self.ending = ""
        self.story = StoryState(variables={name: kept.start for name, kept in world.rules.book.variables.items()})
        self.label = ""  # the player's note on the run, such as the day of a daily seed

    @property
    def decision(self) -> Task | None:
        return self.tasks[0] if self.result is None else None

    @property
    def encounter(self) -> Encounter:
        return self.world.encounters[self.at or self.world.campaign.start[0]]

    @property
    def variables(self) -> dict[str, float]:
        return self.story.variables

    @property
    def level(self) -> int:
        return max((member.level for member in self.party.team), default=1)

    @property
    def money(self) -> int:
        return self.party.inventory[self.world.campaign.currency or ""]

    @property
    def health(self) -> float:
        """In percent, on average."""
        return 100 * total(member.hp / member.max_hp for member in self.party.team) / max(1, len(self.party.team))

    @property
    def circumstances(self) -> dict[str, float]:
        """What battles read as `story`, where it differs from the start."""
        now = self.variables | {
            "floor": len(self.story.chart.trail) if self.story.chart else 0,
            "tier": self.story.tier,
        }
        return {name: value for name, value in now.items() if value != self.world.rules.index.story[name]}

    def amount(self, source: float | str, enemy_levels: int = 0) -> int:
        return int(
            self.world.formulas[source].run(FormulaContext(self, enemy_levels)) if isinstance(source, str) else source
        )

    def holds(self, condition: str | None, floor: int | None = None, who: int = 0) -> bool:
        return condition is None or bool(self.world.formulas[condition].run(FormulaContext(self, 0, floor, who)))

    def camp(self) -> Battle:
        """The party on a field with no foe."""
        if not self.party.team:
            raise RuleError("a scene or a condition needs the party, before it has anyone in it")
        members = [member.as_member() for member in self.party.team]
        return line_up(self.world, members, story=self.circumstances, pools=self.party.inventory.pools)

    def agents(self, player: str = HUMAN) -> list[Agent | None]:
        """Who plays each seat of the current battle."""
        assert self.battle is not None
        return seat_agents([player if name == HUMAN else name for name in self.battle.roster.agents], self.battle.seed)

    @property
    def setting(self) -> Setting:
        party = tuple(MemberView(m.name, m.art, m.hp, m.max_hp, m.meters_text) for m in self.party.team)
        return Setting(self.encounter.id, self.story.backdrop or self.encounter.backdrop, self.story.tune, party)

    def tell(self, kind: str, what: str = "", who: int = -1, amount: float = 0, speech: Speech | None = None) -> None:
        self.notices.append(Notice(kind, what, who, amount, speech, self.setting if self.events else None))

    def worded(self, text: str) -> str:
        """In the player's language, with its blanks filled."""
        names = {"hero": self.party.name, "leader": next((m.name for m in self.party.team), self.party.name)}
        counts = {blank[1] for blank in BLANK.finditer(text) if blank[1] in self.world.names["blank"]} - names.keys()
        return tr(
            text, **names, **{name: f"{round(self.world.blank(name)(FormulaContext(self)), 2):.15g}" for name in counts}
        )

    def say(self, scene: Iterable[Speech]) -> None:
        for speech in scene:
            self.story.prompt = speech.model_copy(update={"say": self.worded(speech.say)})
            self.tell("speech", speech=self.story.prompt)

    def scene(self, script: SceneScript | None, index: int = 0) -> list[Task]:
        """The task that plays it from a step, if anything is left."""
        step = script.landing(index) if script else None
        if script is None or step is None:
            return []
        return [Task("scene", script.id, script.anchors[step.anchor], script.shape, (step.anchor,))]

    def legacy_after(self, old: MetaProgress) -> MetaProgress:
        book, story = self.world.rules.book, self.story
        lasting = {name: value for name, value in self.variables.items() if book.variables[name].lasts == "always"}
        has_won = self.result == "won" or self.depth is not None or self.tasks[:1] == [Task("finale")]
        return MetaProgress(
            opened=old.opened,
            variables=old.variables | lasting,
            tiers=max(old.tiers, story.tier + 1 if has_won and self.world.story.tiers else 0),
            endings=tuple(dict.fromkeys(filter(None, (*old.endings, self.ending)))),
            seen=tuple(dict.fromkeys((*old.seen, *story.seen))) if self.world.campaign.book else old.seen,
            caught=tuple(dict.fromkeys((*old.caught, *story.caught))) if self.world.campaign.book else old.caught,
        )

    def next(self, *tasks: Task) -> None:
        self.tasks[:0] = tasks

    def newcomer(self, unit: str, level: int | None) -> Character:
        return self.classes.character_class(unit).create(self.world, unit, level or self.world.campaign.level)

    def enlist(self, member: Member) -> None:
        assert member.unit is not None
        self.party.add(self.newcomer(member.unit, member.level).become(member))
        self.collect(member.unit)

    def collect(self, unit: str, is_owned: bool = True) -> None:
        """Enter it in the book."""
        tag = self.world.campaign.book_tag
        if tag is None or tag in self.world.rules.book.units[unit].tags:
            note(self.story.seen, unit)
            if is_owned:
                note(self.story.caught, unit)


class FormulaContext:
    """The one argument of a campaign's formulas. A fighter's parts are read from a battle, set up only if need be."""

    def __init__(self, run: RunState, enemy_levels: int = 0, floor: int | None = None, who: int = 0) -> None:
        self.run, self.variables, self.enemy_levels, self._who = run, run.variables, enemy_levels, who
        self.floor = floor or (len(run.story.chart.trail) if run.story.chart else 0)

    @cached_property
    def _context(self) -> Context:
        camp = self.run.camp()
        return Context(camp, camp.fighters[self._who], camp.fighters[self._who], camp.rules.wait)

    def __getattr__(self, name: str) -> object:
        return getattr(self._context, name)
