"""One try at a stage or at the endless run, and the only code that moves rings from a stage to the wallet."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from duelkit.agents import Agent, seat_agents
from duelkit.campaign.save import StoredBattle
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.events import Event
from duelkit.engine.base.requests import Option
from duelkit.engine.definitions.scenarios import Scenario, Side
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.games.dash.definitions import RED_RINGS, RINGS, Edge, Stage, Tile, Zone
from duelkit.games.dash.earnings import Earning, settle_up
from duelkit.games.dash.garden import Pet
from duelkit.games.dash.profile import Profile, StoredAttempt
from duelkit.games.dash.running.chase import Chase, ChaseEvent
from duelkit.games.dash.running.track import endless_leg, stage_track
from duelkit.games.dash.stage_stats import StageStats
from duelkit.games.dash.team import Team, members, supporters
from duelkit.support.language import tr

_COUNTED = {"hits": "hit", "robots": "robot", "homings": "home", "springs": "spring", "dashes": "dash"}


class RunSession:
    """Banked rings stay behind. Red rings come along, and each gain or spending is saved at once."""

    chase: Chase

    def __init__(self, profile: Profile, team: Team, seed: int, zone: Zone) -> None:
        self.profile, self.catalogue, self.team, self.seed, self.zone = profile, profile.catalogue, team, seed, zone
        self.banked = 0
        self.freed: list[str] = []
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

    def _bank(self, money: Mapping[str, int]) -> None:
        self.banked += money.get(RINGS, 0)
        self.profile.wallet.update(money)

    def _free(self, robot: str | None) -> None:
        self.freed += filter(None, [robot and self.profile.zoo.free(robot, self.zone.id)])

    def _notice(self, happening: ChaseEvent) -> None:
        if happening.kind == "robot":  # saved with whatever comes next, as a save would cost a frame
            self._free(self.zone.flyer if happening.amount else self.zone.walker)
        elif happening.kind == "crash":
            self.profile.changed()

    def use_continue(self) -> None:
        self.chase.use_continue()
        self._keep_red_rings(self.chase.battle.pools[0])


class Attempt(RunSession):
    """`begin_chase`, `begin_duel` and `end_duel`, in turn, until `won` is set or a crash is not continued from."""

    battle: Battle

    def __init__(
        self, profile: Profile, team: Team, stage: Stage, seed: int, tiles: dict[str, Tile] | None = None
    ) -> None:
        super().__init__(profile, team, seed, profile.catalogue.zones[stage.zone])
        self.stage, self.tiles, self.enemies = stage, tiles, stage.enemies
        self.showing, self.chases = StageStats(stage.id, profile.cleared), 0
        self.won: bool | None = None
        self.edge: Edge | None = None
        self.earnings: list[Earning] = []
        self._health: dict[str, float] = {}

    @classmethod
    def resume(cls, profile: Profile) -> "Attempt":
        """In its duel. Raises `DuelkitError` if the pack no longer has what that needs."""
        stored, catalogue = StoredAttempt.model_validate(profile.under_way), profile.catalogue
        stage, tiles = catalogue.stages.get(stored.stage.id, stored.stage), {tile.id: tile for tile in stored.tiles}
        catalogue.check_tracks(check := catalogue.pack.rules.checker(), tiles, {stage.id: stage})
        check.raise_problems()
        battle = stored.duel.resumed(catalogue.pack.world)
        attempt = cls(profile, stored.team._replace(goods=()), stage, stored.seed, tiles)  # which are paid for
        attempt.team, attempt.chases, attempt.battle = stored.team, stored.chases, battle
        counts: dict[str, Any] = {name: count for name, count in stored.showing.items() if name in asdict(StageStats())}
        attempt.showing, attempt.freed = replace(attempt.showing, **counts), list(stored.freed)
        attempt.enemies = battle.roster.scenario.sides[1].team
        return attempt

    def _save(self) -> None:
        """From its first duel's start to its last one's end, a stage can be left and taken up again."""
        counts = {name: float(n) for name, n in vars(self.showing).items() if isinstance(n, int | float)}
        self.profile.under_way = {
            "stage": self.stage.to_json(),
            "tiles": [tile.to_json() for tile in (self.tiles or {}).values()],
            "team": self.team,
            "seed": self.seed,
            "chases": self.chases,
            "showing": counts,
            "freed": self.freed,
            "duel": StoredBattle.of(self.battle),
        }
        self.profile.changed()

    @property
    def has_egg(self) -> bool:
        return bool(self.stage.egg) and all(pet.found_in != self.stage.id for pet in self.profile.garden.pets)

    def begin_chase(self) -> Chase:
        stage, running, taken = self.stage, self.catalogue.running, self.profile.red_rings_taken.get(self.stage.id, ())
        rows = stage_track(self.catalogue, stage, self.chases, taken, self.tiles, self.has_egg)
        speed = running.quarry_speed if stage.quarry_speed is None else stage.quarry_speed
        self.chase = Chase(self.catalogue, self.team, rows, self.pools, speed)
        if self.chases and running.time_bonus:  # a repeat only makes good what was spent
            self.chase.most_rings = self.showing.rings
        self.chase.listener = self._notice
        self.chases += 1
        return self.chase

    def _notice(self, happening: ChaseEvent) -> None:
        super()._notice(happening)
        if happening.kind == "red_ring":
            taken = self.profile.red_rings_taken
            taken[self.stage.id] = (*taken.get(self.stage.id, ()), happening.amount)
            self._keep_red_rings(self.chase.battle.pools[0])
        elif happening.kind == "egg":
            self.profile.garden.pets.append(Pet(egg=self.stage.egg or "", found_in=self.stage.id))
            self.profile.changed()

    def _take_stock(self) -> None:
        showing, chase = self.showing, self.chase
        for name, kind in _COUNTED.items():
            setattr(showing, name, getattr(showing, name) + chase.counts[kind])
        showing.hits += chase.counts["crash"]
        self.edge = None
        if self.chases == 1:
            showing.catch, showing.rings = min(1, chase.position / len(chase.rows)), chase.rings
            self.edge = next((e for e in self.catalogue.edges.values() if self.catalogue.holds(e.when, showing)), None)

    def begin_duel(self, events: bool = True) -> Battle:
        """Forms carry over from the chase, and wounds from any earlier duel. One with no events is not saved."""
        self._take_stock()
        running, runners, edge = self.catalogue.running, self.chase.battle, self.edge
        runs = (fighter for fighter in runners.fighters if not fighter.side)
        carried = {
            f.unit: {"hp": self._health.get(f.unit), "traits": (*f.derived.traits, *(edge.ours if edge else ()))}
            for f in runs
        }
        ours = Side(
            name=tr("Team {name}", name=self.catalogue.cards[self.team.main[0]].name.removeprefix("Team ")),
            team=tuple(members(self.catalogue, self.team, carried)),
            support=supporters(self.catalogue, self.team),
            pools=dict(runners.pools[0]),
            rescue=running.rescue,
        )
        foes = tuple(foe.replace(traits=(*foe.traits, *edge.theirs)) if edge else foe for foe in self.enemies)
        theirs = Side(name=self.stage.foes, agents=("habit",), team=foes, aim=running.aim, telegraph=True)
        setup = Scenario(id="duel", sides=(ours, theirs), round_limit=self.stage.turn_limit)
        self.battle = Battle.start(
            Roster(self.catalogue.pack.rules, setup), derive_seed(self.seed, self.chases), events
        )
        if events:
            self._save()
        return self.battle

    def agents(self, player: str) -> list[Agent | None]:
        """Who plays each seat of the duel."""
        return seat_agents([player, *self.battle.roster.scenario.sides[1].agents], self.battle.seed)

    def choose(self, option: Option) -> list[Event]:
        happened = self.battle.choose(option)
        if self.battle.outcome:  # at once: quitting on the last message loses nothing
            self._conclude()
        else:
            self.profile.wallet[RED_RINGS] = int(self.battle.pools[0].get(RED_RINGS, 0)) + self._red_rings_at_home
            self._save() if self.battle.log is not None else self.profile.changed()
        return happened

    def _conclude(self) -> None:
        profile, battle, showing, outcome = self.profile, self.battle, self.showing, self.battle.outcome
        assert outcome is not None
        profile.under_way, showing.turns = None, showing.turns + battle.round
        profile.wallet[RED_RINGS] = int(battle.pools[0].get(RED_RINGS, 0)) + self._red_rings_at_home
        for foe in (f for f in battle.fighters if f.side and not f.standing and not f.notes.exit):
            self._free(foe.unit)
        if outcome.reason != "round_limit":
            profile.garden.pass_a_stage()
        if outcome.winner == 0:
            showing.fallen = sum(not fighter.standing for fighter in battle.fighters if not fighter.side)
            showing.in_time = self.chases == 1 and battle.round <= (
                self.stage.turn_limit or self.catalogue.running.par_turns
            )
            profile.cleared += [self.stage.id] if self.stage.id not in profile.cleared else []
            left = int(battle.pools[0].get(RINGS, 0))
            self.earnings = settle_up(profile, showing, left, self.stage.id in self.catalogue.stages)
            for earning in self.earnings:
                self._bank(earning.pays)
        profile.changed()

    def end_duel(self) -> None:
        outcome, fighters, edges = self.battle.outcome, self.battle.fighters, self.catalogue.edges.values()
        assert outcome is not None
        if outcome.reason != "round_limit":
            self.won = outcome.winner == 0
            return
        self.pools = dict(self.battle.pools[0])
        self._health = {fighter.unit: fighter.hp for fighter in fighters if fighter.side == 0}
        left = [f for f in fighters if f.side == 1 and f.standing]
        left, spent = [f for f in left if not f.spec.summoned] or left, {t for edge in edges for t in edge.theirs}
        foes = ((self.battle.roster.members[fighter.index], fighter.hp) for fighter in left)
        self.enemies = tuple(
            foe.replace(hp=hp, partners=(), traits=tuple(name for name in foe.traits if name not in spent))
            for foe, hp in foes
        )


class EndlessRun(RunSession):
    """Each checkpoint banks the rings in hand but one, so that the next hit is not the last, and quickens the pace."""

    def __init__(self, profile: Profile, team: Team, seed: int) -> None:
        zones = list(profile.catalogue.zones.values())
        super().__init__(profile, team, seed, zones[seed % len(zones)])
        self.leg, self._needs = 0, self.catalogue.types_of(list(team.main))
        rows = [row for leg in (0, 1) for row in endless_leg(self.catalogue, self._needs, leg, seed, self.zone.winding)]
        self.chase = Chase(self.catalogue, team, rows, self.pools)
        self.chase.listener = self._notice

    @property
    def distance(self) -> int:
        return int(self.chase.next_row * self.catalogue.running.row_metres)

    def _notice(self, happening: ChaseEvent) -> None:
        super()._notice(happening)
        chase = self.chase
        if happening.kind in ("checkpoint", "crash"):
            self.profile.best_distance = max(self.profile.best_distance, self.distance)
            rings = max(0, chase.rings - 1) if happening.kind == "checkpoint" else 0
            chase.add(RINGS, -rings)
            self._bank({RINGS: rings})
            self.profile.changed()
        if happening.kind == "checkpoint":
            self.leg += 1
            ahead = chase.rows[happening.row - chase.first_row :]
            chase.rows = ahead + endless_leg(self.catalogue, self._needs, self.leg + 1, self.seed, self.zone.winding)
            chase.first_row, chase.pace = happening.row, 1 + self.leg * self.catalogue.running.leg_speed_up
