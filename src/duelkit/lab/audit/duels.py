"""One-on-one duels, played from both seats: who beats whom, and what each stat is worth."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import chain, combinations
from typing import NamedTuple

from duelkit.agents.registry import may_read_events
from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.dice import Dice
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.lab.audit.matchups import SCREENING_SEED
from duelkit.lab.audit.peers import peer_groups, scenario_members
from duelkit.lab.measures.census import health_lead
from duelkit.lab.measures.outcomes import FIRST_SIDE, SECOND_SIDE, half_points
from duelkit.lab.measures.statistics import Estimate, divide_estimate, mean, share, wilson_interval
from duelkit.lab.measures.tally import MILLI, Tally
from duelkit.lab.report.schema import DuelMatrix, DuelRow, StatGain, UnitRating
from duelkit.lab.running.experiments import Experiment, play, together
from duelkit.lab.running.jobs import game_seed, play_battle
from duelkit.packs import Pack
from duelkit.packs.battle_setups import duel_scenario

_DUELS_PER_GAME = 2  # one from each seat
_EVEN_HALF_POINTS = 2  # from a game in which each wins one duel
_MAX_HALF_POINTS = 4

_MAX_MATRIX_UNITS = 20
_MATRIX_DUELS = 5000  # in all
_MAX_DUELS_PER_PAIR = 200
# A pack with more units than the matrix holds also has rounds of sampled duels. Each gives a unit two opponents.
_SAMPLED_DUELS = 6000
_MIN_SAMPLED_ROUNDS = 3
_MAX_SAMPLED_ROUNDS = 20
_DUELS_PER_STAT = 600
_STAT_RAISE = 0.1


class _Count(StrEnum):
    """The counters of a `DuelJob`, all from the point of view of the first of a pair."""

    DUELS = auto()  # the pair's index
    HALF_POINTS = auto()  # likewise
    LEAD = auto()  # likewise; in thousandths
    HALF_POINTS_OVER_EVEN = auto()  # from -2 to 2; a histogram of the games of every pair


def _duel_roster(pack: Pack, first: Member, second: Member) -> Roster:
    """The roster for a duel between two members, which is cached because each pair duels many times."""
    rosters: BoundedCache[Roster] = pack.world.cache("duel rosters", 2 * _MAX_MATRIX_UNITS**2)
    if (roster := rosters.get((first, second))) is not None:
        return roster
    return rosters.put((first, second), Roster(pack.rules, duel_scenario(pack, [first], [second]), is_closed=True))


@dataclass(frozen=True)
class DuelJob:
    """Plays one pair's two duels on one seed, with the seats swapped. The games take the pairs in turn."""

    pack: Pack
    pairs: tuple[tuple[Member, Member], ...]
    agent: str  # for both sides
    census: bool = False

    def games_for(self, duels_per_pair: int) -> range:
        """The games in which each pair fights about this many duels, and at least two."""
        return range(len(self.pairs) * max(1, duels_per_pair // _DUELS_PER_GAME))

    def __call__(self, game: int, tally: Tally) -> None:
        pair_index = game % len(self.pairs)
        first, second = self.pairs[pair_index]
        rosters = {
            FIRST_SIDE: _duel_roster(self.pack, first, second),
            SECOND_SIDE: _duel_roster(self.pack, second, first),
        }
        needs_events = self.census or may_read_events([self.agent])
        score = 0
        for side, roster in rosters.items():
            battle = Battle.start(roster, game_seed(SCREENING_SEED, game), events=needs_events)
            outcome, _ = play_battle(battle, (self.agent, self.agent), tally)
            score += half_points(outcome.winner, side)
            lead = round(MILLI * health_lead(battle))
            tally[_Count.LEAD, pair_index] += lead if side == FIRST_SIDE else -lead
        tally[_Count.DUELS, pair_index] += _DUELS_PER_GAME
        tally[_Count.HALF_POINTS, pair_index] += score
        tally[_Count.HALF_POINTS_OVER_EVEN, score - _EVEN_HALF_POINTS] += 1


class DuelRecord(NamedTuple):
    """How a unit did in some duels."""

    wins: float = 0  # a draw is half a win
    duels: int = 0
    total_lead: float = 0

    @staticmethod
    def sum_of(records: Sequence["DuelRecord"]) -> "DuelRecord":
        """Several records as one."""
        return DuelRecord(
            wins=sum(record.wins for record in records),
            duels=sum(record.duels for record in records),
            total_lead=sum(record.total_lead for record in records),
        )

    def for_the_foe(self) -> "DuelRecord":
        """The same duels, as the other unit saw them."""
        return DuelRecord(self.duels - self.wins, self.duels, -self.total_lead)

    @property
    def win_estimate(self) -> Estimate:
        """The share of the duels that it won."""
        return wilson_interval(self.wins, self.duels)

    @property
    def lead(self) -> float:
        """Its mean lead in health at the end of a duel."""
        return self.total_lead / max(1, self.duels)


class DuelResults:
    """Each unit's record against each unit that it met."""

    def __init__(self, pack: Pack, matrix_units: list[str], census: Tally) -> None:
        self.pack = pack
        self.matrix_units = matrix_units  # every two of these have met
        self.census = census  # of the duels between them
        self._records: dict[str, dict[str, DuelRecord]] = {unit: {} for unit in pack.units}

    def add(self, pairs: Sequence[tuple[str, str]], tally: Tally) -> None:
        """Add the duels that a `DuelJob` played between these pairs of units."""
        for index, (first, second) in enumerate(pairs):
            record = DuelRecord(
                wins=tally[_Count.HALF_POINTS, index] / 2,
                duels=tally[_Count.DUELS, index],
                total_lead=tally[_Count.LEAD, index] / MILLI,
            )
            self._add_record(first, second, record)
            self._add_record(second, first, record.for_the_foe())

    def _add_record(self, unit: str, foe: str, record: DuelRecord) -> None:
        so_far = self._records[unit].get(foe, DuelRecord())
        self._records[unit][foe] = DuelRecord.sum_of([so_far, record])

    def record_against(self, unit: str, foes: Collection[str]) -> DuelRecord:
        """A unit's record against all of these foes together."""
        return DuelRecord.sum_of([record for foe, record in self._records[unit].items() if foe in foes])

    def to_json(self) -> DuelMatrix:
        """The matrix of win rates, and a rating for every unit of the pack."""
        pair_records = [self.record_against(unit, [foe]) for unit, foe in combinations(self.matrix_units, 2)]
        return DuelMatrix(
            units=[self._matrix_row(unit) for unit in self.matrix_units],
            units_left_out=len(self.pack.units) - len(self.matrix_units),
            duels_each=min((record.duels for record in pair_records), default=0),
            ratings=self._ratings(),
        )

    def _matrix_row(self, unit: str) -> DuelRow:
        """One unit's win rates against the other units of the matrix."""
        records = {foe: self.record_against(unit, [foe]) for foe in self.matrix_units if foe != unit}
        return DuelRow(
            id=unit,
            name=self.pack.units[unit].name,
            win_rate=self.record_against(unit, self.matrix_units).win_estimate,
            against={foe: share(record.wins, record.duels) for foe, record in records.items()},
            intervals={foe: record.win_estimate for foe, record in records.items()},
        )

    def _ratings(self) -> list[UnitRating]:
        """Every unit's record over all its duels, the best first. The lead in health breaks ties."""
        units = self.pack.units
        records = {unit: self.record_against(unit, units) for unit in units}
        ranked = sorted(units, key=lambda unit: (-records[unit].win_estimate["value"], -records[unit].lead))
        return [
            UnitRating(id=unit, name=units[unit].name, win_rate=records[unit].win_estimate, duels=records[unit].duels)
            for unit in ranked
        ]


def play_duels(pack: Pack, agent: str, games_divisor: float) -> Experiment[DuelResults]:
    """Play every pair of the matrix's units and, in a larger pack, each unit against a sample of its peers.

    `games_divisor` cuts the number of duels in the matrix, for an agent that takes longer.
    """
    units = _matrix_units(pack)
    matrix_pairs = list(combinations(units, 2))
    duels_per_pair = min(_MAX_DUELS_PER_PAIR, _MATRIX_DUELS / max(1, len(matrix_pairs)))
    matrix_job = DuelJob(pack, _as_members(matrix_pairs), agent, census=True)
    experiments = [play(matrix_job, matrix_job.games_for(int(duels_per_pair / games_divisor)))]
    pair_lists = [matrix_pairs]
    if len(units) < len(pack.units):
        sampled_pairs = list(_sample_pairs(pack))
        sampled_job = DuelJob(pack, _as_members(sampled_pairs), agent)
        experiments.append(play(sampled_job, sampled_job.games_for(_DUELS_PER_GAME)))
        pair_lists.append(sampled_pairs)

    tallies = yield from together(experiments)
    results = DuelResults(pack, units, census=tallies[0])
    for pairs, tally in zip(pair_lists, tallies, strict=True):
        results.add(pairs, tally)
    return results


def _as_members(pairs: Iterable[tuple[str, str]]) -> tuple[tuple[Member, Member], ...]:
    return tuple((Member(unit=first), Member(unit=second)) for first, second in pairs)


def _matrix_units(pack: Pack) -> list[str]:
    """The units of the matrix, in the pack's order. If not all fit, peers are preferred, and then scenarios' units."""
    peers = chain.from_iterable(peer_groups(pack))
    fielded = [member.unit for member in scenario_members(pack) if member.unit]
    by_priority = list(dict.fromkeys([*peers, *fielded, *pack.units]))
    kept = set(by_priority[:_MAX_MATRIX_UNITS])
    return [unit for unit in pack.units if unit in kept]


def _sample_pairs(pack: Pack) -> Iterator[tuple[str, str]]:
    """Pairs that give each unit a few opponents. In each round, every group is shuffled into a ring of neighbours."""
    groups = _groups_of_every_unit(pack)
    duels_per_round = _DUELS_PER_GAME * sum(len(group) for group in groups)
    rounds = max(_MIN_SAMPLED_ROUNDS, min(_MAX_SAMPLED_ROUNDS, _SAMPLED_DUELS // duels_per_round))
    dice = Dice(0)
    for _ in range(rounds):
        for group in groups:
            ring = dice.shuffled("ring", group)
            yield from zip(ring, [*ring[1:], ring[0]], strict=True)


def _groups_of_every_unit(pack: Pack) -> list[list[str]]:
    """The different groups of peers, and one more group for the units that are in none."""
    groups: list[list[str]] = []
    for group in peer_groups(pack):
        if group not in groups:
            groups.append(group)
    grouped = set(chain.from_iterable(groups))
    ungrouped = [unit for unit in pack.units if unit not in grouped]
    if len(ungrouped) == 1:
        ungrouped.append(next(iter(grouped)))  # it needs someone to fight
    if ungrouped:
        groups.append(ungrouped)
    return groups


def measure_stat_gains(pack: Pack, agent: str, games_divisor: float) -> Experiment[list[StatGain]]:
    """Measure the win rate that a little more of each visible stat adds, with the best stat first.

    Each unit duels a copy of itself that has the raise. `games_divisor` cuts the number of duels.
    """
    units = _matrix_units(pack)
    stats = [stat_id for stat_id, stat in pack.rules.stats.items() if not stat.hidden]
    experiments = []
    for stat in stats:
        pairs = tuple((_with_raised_stat(pack, unit, stat), Member(unit=unit)) for unit in units)
        job = DuelJob(pack, pairs, agent)
        experiments.append(play(job, job.games_for(int(_DUELS_PER_STAT / games_divisor / len(units)))))
    tallies = yield from together(experiments)

    gains = []
    for stat, tally in zip(stats, tallies, strict=True):
        gain = divide_estimate(mean(tally.breakdown(_Count.HALF_POINTS_OVER_EVEN)), _MAX_HALF_POINTS)
        gains.append(StatGain(id=stat, name=pack.rules.stats[stat].name, gain=gain))
    return sorted(gains, key=lambda entry: -entry["gain"]["value"])


def _with_raised_stat(pack: Pack, unit: str, stat: str) -> Member:
    """A fighter of this unit whose base for one stat is a tenth higher, or 1 higher if that is more."""
    base = pack.units[unit].stats.get(stat, pack.rules.stats[stat].default)
    return Member(unit=unit, stats={stat: base + max(1, _STAT_RAISE * abs(base))})
