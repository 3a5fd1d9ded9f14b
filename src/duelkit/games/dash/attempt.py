"""One try at a stage, and one try at the endless run. Only these move rings from a track to the wallet."""

from collections.abc import Mapping

from duelkit.agents import Agent, seat_agents
from duelkit.campaign.save import StoredBattle
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.events import Event
from duelkit.engine.base.requests import Option, Outcome
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.games.dash.checks import check_tracks
from duelkit.games.dash.definitions import RED_RINGS, RINGS, Edge, Stage, Tile
from duelkit.games.dash.earnings import Earning, record_win
from duelkit.games.dash.garden import Pet
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.run_session import RunSession
from duelkit.games.dash.running.cells import Row
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.events import ChaseEvent, ChaseEventKind
from duelkit.games.dash.running.track import endless_leg, stage_track
from duelkit.games.dash.save import StoredAttempt
from duelkit.games.dash.stage_stats import StageStats
from duelkit.games.dash.team import CarryOver, Team, main_members, support_members
from duelkit.support.language import tr

_PLAYER_SIDE = 0
_ENEMY_SIDE = 1
_ENEMY_AGENT = "habit"


class Attempt(RunSession):
    """One try at a stage: a chase and a duel, repeated for as long as the enemies escape at the turn limit.

    Its caller runs this loop, and also stops at a crash that the player does not continue from:

        while attempt.won is None:
            chase = attempt.begin_chase()  # then run the chase to its end
            battle = attempt.begin_duel()  # then call `attempt.choose` until the battle has an outcome
            attempt.end_duel()
    """

    battle: Battle  # the latest duel

    def __init__(
        self, profile: Profile, team: Team, stage: Stage, seed: int, own_tiles: Mapping[str, Tile] | None = None
    ) -> None:
        """`own_tiles` are those in the file of a Fan stage."""
        super().__init__(profile, team, seed, profile.catalogue.zones[stage.zone])
        self.stage = stage
        self.own_tiles = own_tiles or {}
        self.enemies = stage.enemies  # after an escape, only those that got away
        self.stats = StageStats(stage.id, cleared=profile.cleared_stages)  # shared, so that missions see this win too
        self.chase_count = 0
        self.edge: Edge | None = None  # for the current duel
        self.won: bool | None = None  # None until a duel has been won or lost
        self.earnings: list[Earning] = []
        self._hp_by_unit: dict[str, float] = {}  # of the player's units, as the last duel left them

    @classmethod
    def resume(cls, profile: Profile) -> "Attempt":
        """The profile's saved attempt, in its duel. Raises `DuelkitError` if the pack lacks something that it needs."""
        catalogue = profile.catalogue
        stored = StoredAttempt.model_validate(profile.saved_attempt)
        stage = catalogue.stages.get(stored.stage.id, stored.stage)
        own_tiles = {tile.id: tile for tile in stored.tiles}
        checker = catalogue.pack.rules.checker()
        check_tracks(catalogue, checker, own_tiles, {stage.id: stage})
        checker.raise_problems()
        battle = stored.duel.resume(catalogue.pack.world)

        # The goods were used up when the attempt began, and must not be taken from the profile again.
        attempt = cls(profile, stored.team._replace(goods=()), stage, stored.seed, own_tiles)
        attempt.team = stored.team
        attempt.battle = battle
        attempt.enemies = battle.roster.scenario.sides[_ENEMY_SIDE].team
        attempt.chase_count = stored.chases
        attempt.stats.restore(stored.showing)
        attempt.freed_animals = list(stored.freed)
        return attempt

    def _save(self) -> None:
        """Store the attempt in the profile, as the JSON of a `StoredAttempt`, so that `resume` can take it up."""
        self.profile.saved_attempt = {
            "stage": self.stage.to_json(),
            "tiles": [tile.to_json() for tile in self.own_tiles.values()],
            "team": self.team,
            "seed": self.seed,
            "chases": self.chase_count,
            "showing": self.stats.to_numbers(),
            "freed": self.freed_animals,
            "duel": StoredBattle.dump(self.battle),
        }
        self.profile.on_change()

    # The chase

    def begin_chase(self) -> Chase:
        """Lay the next track, and put the team on it."""
        rules = self.catalogue.chase_rules
        rows = stage_track(
            self.catalogue,
            self.stage,
            earlier_chases=self.chase_count,
            red_rings_taken=self.profile.red_rings_taken.get(self.stage.id, ()),
            own_tiles=self.own_tiles,
            has_egg=self.profile.is_egg_waiting_in(self.stage),
        )
        quarry_speed = rules.quarry_speed if self.stage.quarry_speed is None else self.stage.quarry_speed
        self.chase = Chase(self.catalogue, self.team, rows, self._starting_pools, quarry_speed)
        if self.chase_count > 0 and rules.time_bonus:
            self.chase.max_rings = self.stats.rings  # a repeat only makes good what was spent
        self.chase.events.listener = self._on_chase_event
        self.chase_count += 1
        return self.chase

    def _on_chase_event(self, event: ChaseEvent) -> None:
        super()._on_chase_event(event)
        profile = self.profile
        if event.kind is ChaseEventKind.RED_RING:
            taken_before = profile.red_rings_taken.get(self.stage.id, ())
            profile.red_rings_taken[self.stage.id] = (*taken_before, self.chase.row(event.row).red_ring)
            self._save_red_rings_from_chase()
        elif event.kind is ChaseEventKind.EGG:
            profile.garden.pets.append(Pet(egg=self.stage.egg or "", found_in=self.stage.id))
            profile.on_change()

    def _add_chase_to_stats(self) -> None:
        """Count what happened in the chase that has just ended. Only the first chase sets the catch and its rings."""
        counts = self.chase.events.counts
        self.stats.hits += counts[ChaseEventKind.HIT] + counts[ChaseEventKind.CRASH]
        self.stats.robots += counts[ChaseEventKind.ROBOT_BEATEN]
        self.stats.homings += counts[ChaseEventKind.HOMING_ATTACK]
        self.stats.springs += counts[ChaseEventKind.SPRING]
        self.stats.dashes += counts[ChaseEventKind.DASH]
        if self.chase_count == 1:
            self.stats.catch = min(1, self.chase.position / len(self.chase.rows))
            self.stats.rings = self.chase.rings

    def _edge_earned(self) -> Edge | None:
        """The first edge whose condition the catch meets. Only the first chase can earn one."""
        if self.chase_count == 1:
            for edge in self.catalogue.edges.values():
                if self.catalogue.condition_holds(edge.when, self.stats):
                    return edge
        return None

    # The duel

    def begin_duel(self, events: bool = True) -> Battle:
        """Start the duel that follows a finished chase.

        From now until its last duel ends, the attempt can be left and resumed. A duel without `events` is for the lab,
        and is not saved.
        """
        self._add_chase_to_stats()
        self.edge = self._edge_earned()
        sides = (self._player_side(), self._enemy_side())
        scenario = Scenario(id="duel", sides=sides, round_limit=self.stage.turn_limit)
        roster = Roster(self.catalogue.pack.rules, scenario)
        self.battle = Battle.start(roster, derive_seed(self.seed, self.chase_count), events)
        if events:
            self._save()
        return self.battle

    def _player_side(self) -> Side:
        """The team with its forms and rings from the chase, its wounds from any earlier duel, and any edge."""
        edge_traits = self.edge.ours if self.edge else ()
        carried = {}
        for fighter in self.chase.fighters:
            traits = (*fighter.derived.traits, *edge_traits)
            carried[fighter.unit] = CarryOver(traits, hp=self._hp_by_unit.get(fighter.unit))
        first_card = self.catalogue.cards[self.team.main[0]]
        return Side(
            name=tr("Team {name}", name=first_card.name.removeprefix("Team ")),
            team=tuple(main_members(self.catalogue, self.team, carried)),
            support=support_members(self.catalogue, self.team),
            pools=dict(self.chase.pools),
            rescue=self.catalogue.chase_rules.rescue,
        )

    def _enemy_side(self) -> Side:
        """The enemies, which show their moves in advance, with whatever the player's edge does to them."""
        enemies = self.enemies
        if self.edge:
            enemies = tuple(enemy.replace(traits=(*enemy.traits, *self.edge.theirs)) for enemy in enemies)
        aim = self.catalogue.chase_rules.aim
        return Side(name=self.stage.foes, agents=(_ENEMY_AGENT,), team=enemies, aim=aim, telegraph=True)

    def duel_agents(self, player_agent: str) -> list[Agent | None]:
        """Who plays each seat of the duel, given the name of the agent for the player's seat."""
        enemy_agents = self.battle.roster.scenario.sides[_ENEMY_SIDE].agents
        return seat_agents([player_agent, *enemy_agents], self.battle.seed)

    def choose(self, option: Option) -> list[Event]:
        """Make a choice in the duel and save the result, returning the battle's events."""
        events = self.battle.choose(option)
        self.profile.wallet[RED_RINGS] = self._red_rings_owned(self.battle.pools[_PLAYER_SIDE])
        if self.battle.outcome:
            # This does not wait for `end_duel`, so that quitting on the duel's last message loses nothing.
            self._record_outcome(self.battle.outcome)
        elif self.battle.log is not None:
            self._save()
        else:
            self.profile.on_change()
        return events

    def _record_outcome(self, outcome: Outcome) -> None:
        """Update and save the profile for a duel that has just ended."""
        self.profile.saved_attempt = None
        self.stats.turns += self.battle.round
        for enemy in self._fighters_on(_ENEMY_SIDE):
            has_left = bool(enemy.extras.exit)
            if not enemy.standing and not has_left:
                self._free_animal_from(enemy.unit)
        if not _is_an_escape(outcome):
            self.profile.garden.age_pets()
        if outcome.winner == _PLAYER_SIDE:
            self._reward_win()
        self.profile.on_change()

    def _reward_win(self) -> None:
        """Complete the stats, mark the stage as cleared, and bank what the win pays."""
        turns_allowed = self.stage.turn_limit or self.catalogue.chase_rules.par_turns
        self.stats.in_time = self.chase_count == 1 and self.battle.round <= turns_allowed
        self.stats.fallen = len([fighter for fighter in self._fighters_on(_PLAYER_SIDE) if not fighter.standing])
        if self.stage.id not in self.profile.cleared_stages:
            self.profile.cleared_stages.append(self.stage.id)
        rings_left = int(self.battle.pools[_PLAYER_SIDE].get(RINGS, 0))
        self.earnings = record_win(self.profile, self.stats, rings_left)
        for earning in self.earnings:
            self._bank(earning.money)

    def end_duel(self) -> None:
        """Set `won` from a finished duel or, if the enemies escaped, keep both sides' state for the next chase."""
        outcome = self.battle.outcome
        assert outcome is not None
        if _is_an_escape(outcome):
            self._starting_pools = dict(self.battle.pools[_PLAYER_SIDE])
            self._hp_by_unit = {fighter.unit: fighter.hp for fighter in self._fighters_on(_PLAYER_SIDE)}
            self.enemies = self._escaped_enemies()
        else:
            self.won = outcome.winner == _PLAYER_SIDE

    def _escaped_enemies(self) -> tuple[Member, ...]:
        """The enemies still standing, with their wounds but rid of the player's edge.

        Summoned helpers stay behind, unless nobody else is left.
        """
        standing = [fighter for fighter in self._fighters_on(_ENEMY_SIDE) if fighter.standing]
        originals = [fighter for fighter in standing if not fighter.spec.summoned]
        edge_traits: set[str] = set()
        for edge in self.catalogue.edges.values():
            edge_traits.update(edge.theirs)

        escaped = []
        for fighter in originals or standing:
            member = self.battle.roster.members[fighter.index]
            traits = tuple(trait_id for trait_id in member.traits if trait_id not in edge_traits)
            escaped.append(member.replace(hp=fighter.hp, partners=(), traits=traits))
        return tuple(escaped)

    def _fighters_on(self, side: int) -> list[Fighter]:
        return [fighter for fighter in self.battle.fighters if fighter.side == side]


def _is_an_escape(outcome: Outcome) -> bool:
    """Whether the enemies outlasted the turn limit, and so must be chased again."""
    return outcome.reason == "round_limit"


class EndlessRun(RunSession):
    """A chase with no quarry and no end, whose track is laid one leg at a time. A leg ends at a checkpoint.

    Each checkpoint quickens the pace, and banks all the rings in hand but one, so that the next hit is not the last.
    """

    def __init__(self, profile: Profile, team: Team, seed: int) -> None:
        zones = list(profile.catalogue.zones.values())
        super().__init__(profile, team, seed, zone=zones[seed % len(zones)])
        self.leg = 0  # the one that the runner is on; the next is always laid too, so that it can be seen ahead
        self._section_types = self.catalogue.types_of(team.main)  # only sections that this team can pass appear
        rows = self._lay_leg(0) + self._lay_leg(1)
        self.chase = Chase(self.catalogue, team, rows, self._starting_pools)
        self.chase.events.listener = self._on_chase_event

    @property
    def distance(self) -> int:
        """How far the runner has come, in metres."""
        return int(self.chase.next_row * self.catalogue.chase_rules.row_metres)

    def _lay_leg(self, leg: int) -> list[Row]:
        """The rows of one leg, which follow from the run's seed and the leg's number."""
        return endless_leg(self.catalogue, self._section_types, leg=leg, seed=self.seed, winding=self.zone.winding)

    def _on_chase_event(self, event: ChaseEvent) -> None:
        super()._on_chase_event(event)
        if event.kind is ChaseEventKind.CHECKPOINT:
            self._save_progress(rings_to_bank=max(0, self.chase.rings - 1))
            self._begin_next_leg(checkpoint_row=event.row)
        elif event.kind is ChaseEventKind.CRASH:
            self._save_progress(rings_to_bank=0)

    def _save_progress(self, rings_to_bank: int) -> None:
        """Keep the distance if it is a new best, and move some rings from the runner to the wallet."""
        self.profile.best_distance = max(self.profile.best_distance, self.distance)
        self.chase.remove_rings(rings_to_bank)
        self._bank({RINGS: rings_to_bank})
        self.profile.on_change()

    def _begin_next_leg(self, checkpoint_row: int) -> None:
        """Drop the track behind a checkpoint, lay one more leg ahead, and quicken the pace."""
        self.leg += 1
        self.chase.extend_track(self._lay_leg(self.leg + 1), keep_from=checkpoint_row)
        self.chase.pace = 1 + self.leg * self.catalogue.chase_rules.leg_speed_up
