"""Where a playthrough stands."""

from duelkit.agents import HUMAN, Agent, seat_agents
from duelkit.campaign.character import Character
from duelkit.campaign.choices import Notice, Task
from duelkit.campaign.definitions import Encounter, Speech
from duelkit.campaign.party import Classes
from duelkit.campaign.world import World
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.play.battle import Battle


class Progress:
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
        self.result: str | None = None  # won or lost
        self.label = ""  # the player's note on the run, such as the day of a daily seed

    @property
    def decision(self) -> Task | None:
        return self.tasks[0] if self.result is None else None

    @property
    def encounter(self) -> Encounter:
        return self.world.encounters[self.at or self.world.campaign.start[0]]

    @property
    def level(self) -> int:
        return max((member.level for member in self.party.team), default=1)

    @property
    def money(self) -> int:
        return self.party.inventory[self.world.campaign.currency or ""]

    def amount(self, source: float | str, enemy_levels: int = 0) -> int:
        values = {"level": self.level, "wins": self.wins, "depth": self.depth or 0, "enemy_levels": enemy_levels}
        return int(self.world.amount(source, **values))

    def agents(self, player: str = HUMAN) -> list[Agent | None]:
        """Who plays each seat of the current battle."""
        assert self.battle is not None
        return seat_agents([player, self.encounter.agent], self.battle.seed)

    def say(self, scene: tuple[Speech, ...]) -> None:
        self.notices += [Notice("speech", speech=speech) for speech in scene]

    def next(self, *tasks: Task) -> None:
        self.tasks[:0] = tasks

    def newcomer(self, unit: str, level: int | None) -> Character:
        return self.classes.character_class(unit).create(self.world, unit, level or self.world.campaign.level)

    def enlist(self, member: Member) -> None:
        assert member.unit is not None
        self.party.add(self.newcomer(member.unit, member.level).become(member))
