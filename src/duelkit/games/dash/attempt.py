"""One try at a stage or at the endless run, and the only code that moves rings to or from the wallet."""

from collections import Counter
from collections.abc import Mapping

from duelkit.agents import Agent, seat_agents
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.events import Event
from duelkit.engine.base.requests import Option
from duelkit.engine.definitions.scenarios import Scenario, Side
from duelkit.engine.play.battle import Battle
from duelkit.games.dash.chase import Chase, Happening
from duelkit.games.dash.definitions import RED_RINGS, RINGS, Stage, Tile
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.team import Team, members, supporters
from duelkit.games.dash.track import endless_leg, stage_track
from duelkit.language import tr


class Outing:
    """Banked rings stay behind. Red rings come along, and each gain or spending is saved at once."""

    chase: Chase

    def __init__(self, profile: Profile, team: Team, seed: int) -> None:
        self.profile, self.catalogue, self.team, self.seed = profile, profile.catalogue, team, seed
        self.banked = 0
        brought: Counter[str] = Counter({RINGS: 0, RED_RINGS: profile.wallet[RED_RINGS]})
        for good in team.goods:
            brought.update(self.catalogue.goods[good].pools)
        self.pools: dict[str, float] = dict(brought)
        carried = int(self.catalogue.pack.rules.pools[RED_RINGS].bounded(brought[RED_RINGS]))
        self._red_rings_at_home = max(0, profile.wallet[RED_RINGS] - carried)  # more than can be carried
        profile.goods.subtract(team.goods)
        profile.changed()

    def _keep_red_rings(self, pools: Mapping[str, float]) -> None:
        if (count := int(pools.get(RED_RINGS, 0)) + self._red_rings_at_home) != self.profile.wallet[RED_RINGS]:
            self.profile.wallet[RED_RINGS] = count
            self.profile.changed()

    def _bank(self, rings: int) -> None:
        self.banked += rings
        self.profile.wallet[RINGS] += rings
        self.profile.changed()

    def use_continue(self) -> None:
        self.chase.use_continue()
        self._keep_red_rings(self.chase.battle.pools[0])


class Attempt(Outing):
    """`begin_chase`, `begin_duel` and `end_duel`, in turn, until `won` is set or a crash is not continued from."""

    battle: Battle

    def __init__(
        self, profile: Profile, team: Team, stage: Stage, seed: int, tiles: dict[str, Tile] | None = None
    ) -> None:
        super().__init__(profile, team, seed)
        self.stage, self.tiles, self.enemies = stage, tiles, stage.enemies
        self.chases = 0
        self.won: bool | None = None
        self._health: dict[str, float] = {}

    def begin_chase(self) -> Chase:
        taken = self.profile.red_rings_taken.get(self.stage.id, ())
        rows = stage_track(self.catalogue, self.stage, self.chases, taken, self.tiles)
        self.chase = Chase(self.catalogue, self.team, rows, self.pools)
        self.chase.listener = self._notice
        self.chases += 1
        return self.chase

    def _notice(self, happening: Happening) -> None:
        if happening.kind == "red_ring":
            taken = self.profile.red_rings_taken
            taken[self.stage.id] = (*taken.get(self.stage.id, ()), happening.amount)
            self._keep_red_rings(self.chase.battle.pools[0])

    def begin_duel(self, events: bool = True) -> Battle:
        """Forms carry over from the chase, and wounds from any earlier duel."""
        running, runners = self.catalogue.running, self.chase.battle
        carried = {
            f.unit: {"hp": self._health.get(f.unit), "traits": tuple(f.sheet.traits)}
            for f in runners.fighters
            if not f.side
        }
        ours = Side(
            name=tr("Team {name}", name=self.catalogue.cards[self.team.main[0]].name.removeprefix("Team ")),
            team=tuple(members(self.catalogue, self.team, carried)),
            support=supporters(self.catalogue, self.team),
            pools=dict(runners.pools[0]),
            rescue=running.rescue,
        )
        theirs = Side(name=self.stage.foes, agents=("habit",), team=self.enemies, aim=running.aim, telegraph=True)
        setup = Scenario(id="duel", sides=(ours, theirs), round_limit=self.stage.turn_limit)
        self.battle = self.catalogue.pack.battle(setup, derive_seed(self.seed, self.chases), events)
        return self.battle

    def agents(self, player: str) -> list[Agent | None]:
        """Who plays each seat of the duel."""
        return seat_agents([player, *self.battle.roster.scenario.sides[1].agents], self.battle.seed)

    def choose(self, option: Option) -> list[Event]:
        happened = self.battle.choose(option)
        self._keep_red_rings(self.battle.pools[0])
        if (
            self.battle.outcome and self.battle.outcome.winner == 0
        ):  # at once: quitting on the last message loses nothing
            if self.stage.id not in self.profile.cleared:
                self.profile.cleared.append(self.stage.id)
            self._bank(int(self.battle.pools[0].get(RINGS, 0)))
        return happened

    def end_duel(self) -> None:
        outcome, fighters = self.battle.outcome, self.battle.fighters
        assert outcome is not None
        if outcome.reason != "round_limit":
            self.won = outcome.winner == 0
            return
        self.pools = dict(self.battle.pools[0])
        self._health = {fighter.unit: fighter.hp for fighter in fighters if fighter.side == 0}
        left = (fighter for fighter in fighters if fighter.side == 1 and fighter.standing)
        self.enemies = tuple(self.battle.roster.members[f.index].replace(hp=f.hp, partners=()) for f in left)


class EndlessRun(Outing):
    """Each checkpoint banks the rings in hand but one, so that the next hit is not the last, and quickens the pace."""

    def __init__(self, profile: Profile, team: Team, seed: int) -> None:
        super().__init__(profile, team, seed)
        self.leg, self._needs = 0, self.catalogue.types_of(list(team.main))
        rows = [row for leg in (0, 1) for row in endless_leg(self.catalogue, self._needs, leg, seed)]
        self.chase = Chase(self.catalogue, team, rows, self.pools)
        self.chase.listener = self._notice

    @property
    def distance(self) -> int:
        return int(self.chase.next_row * self.catalogue.running.row_metres)

    def _notice(self, happening: Happening) -> None:
        chase = self.chase
        if happening.kind in ("checkpoint", "crash"):
            self.profile.best_distance = max(self.profile.best_distance, self.distance)
            rings = max(0, chase.rings - 1) if happening.kind == "checkpoint" else 0
            chase.add(RINGS, -rings)
            self._bank(rings)
        if happening.kind == "checkpoint":
            self.leg += 1
            ahead = chase.rows[happening.row - chase.first_row :]
            chase.rows = ahead + endless_leg(self.catalogue, self._needs, self.leg + 1, self.seed)
            chase.first_row, chase.pace = happening.row, 1 + self.leg * self.catalogue.running.leg_speed_up
