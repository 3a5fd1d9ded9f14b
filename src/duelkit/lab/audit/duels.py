"""Duels, one on one from both seats: who beats whom, and what a stat is worth."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from duelkit.agents.registry import may_read_events
from duelkit.engine.base.dice import Dice
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.lab.measures.census import MILLI, health_lead
from duelkit.lab.measures.statistics import Estimate, mean, share, wilson
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.experiments import Experiment, played, together
from duelkit.lab.running.jobs import fight, game_seed
from duelkit.packs import Pack
from duelkit.packs.battle_setups import face_to_face

MOST_UNITS = 20  # in the matrix
MATRIX_DUELS = 5000
SAMPLED_DUELS = 6000  # where there are more units, or FEWEST_FOES each if that is more
FEWEST_FOES = 6
STAT_DUELS = 600
STAT_RAISE = 0.1


def peer_groups(pack: Pack) -> list[list[str]]:
    """Units that stand in for each other, and so should be about as strong. A boss is nobody's peer."""
    world, scenarios = pack.world, pack.scenarios.values()
    if pack.study.peers is not None:
        groups = [list(group) for group in pack.study.peers]
    else:
        teams = [side.team for setup in scenarios for side in setup.sides]
        tags = dict.fromkeys(member.tag for team in teams for member in team if member.unit is None)
        groups = [pack.rules.book.tagged[tag] for tag in tags]
        groups += [list(world.campaign.starters), *(list(reward.recruit) for reward in world.rewards.values())]
        if not pack.has_campaign and all(side.slot_count == 1 for setup in scenarios for side in setup.sides):
            levels = dict.fromkeys(unit.level for unit in pack.units.values())
            groups += [[name for name, unit in pack.units.items() if unit.level == level] for level in levels]
    return [group for group in groups if len(group) > 1]


def studied_units(pack: Pack) -> list[str]:
    """The units that are studied, in the pack's order. If there are too many, peers and scenarios' units come first."""
    fielded = [m.unit for setup in pack.scenarios.values() for side in setup.sides for m in side.team if m.unit]
    wanted = dict.fromkeys([*(unit for group in peer_groups(pack) for unit in group), *fielded, *pack.units])
    kept = set(list(wanted)[:MOST_UNITS])
    return [unit for unit in pack.units if unit in kept]


@lru_cache(maxsize=2 * MOST_UNITS**2)
def _roster(pack: Pack, first: Member, second: Member) -> Roster:
    return Roster(pack.rules, face_to_face(pack, [first], [second]), is_closed=True)


@dataclass(frozen=True)
class DuelJob:
    """Goes round its `pairs`. A game is two duels on one seed, seats swapped; a win is 2 points and a draw 1."""

    pack: Pack
    pairs: tuple[tuple[Member, Member], ...]
    agent: str
    census: bool = False

    def games(self, duels_each: int) -> range:
        return range(len(self.pairs) * max(1, duels_each // 2))

    def __call__(self, game: int, tally: Tally) -> None:
        pair, points = game % len(self.pairs), 0
        for seat in (0, 1):
            roster = _roster(self.pack, self.pairs[pair][seat], self.pairs[pair][1 - seat])
            battle = Battle.start(roster, game_seed(0, game), events=self.census or may_read_events([self.agent]))
            fight(battle, (self.agent, self.agent), tally)
            assert battle.outcome is not None
            points += {seat: 2, None: 1}.get(battle.outcome.winner, 0)
            tally["health", pair] += round(MILLI * health_lead(battle) * (1 - 2 * seat))
        tally["points", pair] += points
        tally["duels", pair] += 2
        tally["lead", points - 2] += 1


class Standing(NamedTuple):
    wins: float = 0
    duels: int = 0
    health: float = 0  # its leads, added up

    @property
    def win_rate(self) -> Estimate:
        return wilson(self.wins, self.duels)

    @property
    def lead(self) -> float:
        return self.health / max(1, self.duels)


class League:
    """Every pair of the `units`; and in a larger pack, each unit against a sample of its peers."""

    def __init__(self, pack: Pack, units: list[str], results: list[tuple[DuelJob, Tally]]) -> None:
        self.pack, self.units, self.census = pack, units, results[0][1]
        self._scores: dict[str, dict[str, Standing]] = {unit: {} for unit in pack.units}
        for job, tally in results:
            for index, (first, second) in enumerate(job.pairs):
                wins, duels, health = tally["points", index] / 2, tally["duels", index], tally["health", index] / MILLI
                self._note(first.unit or "", second.unit or "", Standing(wins, duels, health))
                self._note(second.unit or "", first.unit or "", Standing(duels - wins, duels, -health))

    def _note(self, unit: str, foe: str, score: Standing) -> None:
        self._scores[unit][foe] = _added([self._scores[unit].get(foe, Standing()), score])

    def standing(self, unit: str, foes: Collection[str]) -> Standing:
        return _added(score for foe, score in self._scores[unit].items() if foe in foes)

    def to_json(self) -> Report:
        pack, rows = self.pack, []
        for unit in self.units:
            cells = {foe: self.standing(unit, [foe]) for foe in self.units if foe != unit}
            rows.append(
                {
                    "id": unit,
                    "name": pack.units[unit].name,
                    "win_rate": self.standing(unit, self.units).win_rate,
                    "against": {foe: share(cell.wins, cell.duels) for foe, cell in cells.items()},
                    "intervals": {foe: cell.win_rate for foe, cell in cells.items()},
                }
            )
        overall = {unit: self.standing(unit, pack.units) for unit in pack.units}
        ratings = [
            {"id": unit, "name": pack.units[unit].name, "win_rate": score.win_rate, "duels": score.duels}
            for unit, score in sorted(overall.items(), key=lambda entry: (-entry[1].win_rate["value"], -entry[1].lead))
        ]
        each = min((self.standing(a, [b]).duels for a, b in combinations(self.units, 2)), default=0)
        return {"units": rows, "units_left_out": len(pack.units) - len(rows), "duels_each": each, "ratings": ratings}


def _added(scores: Iterable[Standing]) -> Standing:
    return Standing(*map(sum, zip(*scores, strict=True)))


def _sampled_pairs(pack: Pack) -> Iterator[tuple[str, str]]:
    """Each group is shuffled into a ring, again and again, and neighbours meet."""
    groups = [list(group) for group in dict.fromkeys(map(tuple, peer_groups(pack)))]
    grouped = {unit for group in groups for unit in group}
    rest = [unit for unit in pack.units if unit not in grouped]
    groups += [rest if len(rest) > 1 else [*rest, next(iter(grouped))]] if rest else []
    dice, size = Dice(0), sum(map(len, groups))
    for _ in range(max(FEWEST_FOES // 2, min(20, SAMPLED_DUELS // (2 * size)))):
        for ring in (dice.shuffled("ring", group) for group in groups):
            yield from zip(ring, [*ring[1:], ring[0]], strict=True)


def league(pack: Pack, agent: str, thrift: float) -> Experiment[League]:
    """`thrift` divides the number of duels, for an agent that takes longer."""

    def job(pairs: Iterable[tuple[str, str]], census: bool) -> DuelJob:
        return DuelJob(pack, tuple((Member(unit=first), Member(unit=second)) for first, second in pairs), agent, census)

    units = studied_units(pack)
    matrix = job(combinations(units, 2), census=True)
    work = [(matrix, matrix.games(int(min(200, MATRIX_DUELS / max(1, len(matrix.pairs))) / thrift)))]
    if len(units) < len(pack.units):
        work.append((sampled := job(_sampled_pairs(pack), census=False), sampled.games(2)))
    tallies = yield from together(played(*one) for one in work)
    return League(pack, units, [(job, tally) for (job, _), tally in zip(work, tallies, strict=True)])


def stat_gains(pack: Pack, agent: str, thrift: float) -> Experiment[list[Report]]:
    """Every unit against a copy of itself whose base is higher by a tenth, or by 1 if that is more."""
    units, stats = studied_units(pack), {name: stat for name, stat in pack.rules.stats.items() if not stat.hidden}
    jobs = []
    for name, stat in stats.items():
        bases = {unit: pack.units[unit].stats.get(name, stat.default) for unit in units}
        raised = {unit: base + max(1, STAT_RAISE * abs(base)) for unit, base in bases.items()}
        jobs.append(
            DuelJob(pack, tuple((Member(unit=u, stats={name: raised[u]}), Member(unit=u)) for u in units), agent)
        )
    tallies = yield from together(played(job, job.games(int(STAT_DUELS / thrift / len(units)))) for job in jobs)
    gains = ({key: round(value / 4, 6) for key, value in mean(tally.under("lead")).items()} for tally in tallies)
    rows: list[Report] = [
        {"id": name, "name": stats[name].name, "gain": gain} for name, gain in zip(stats, gains, strict=True)
    ]
    return sorted(rows, key=lambda row: -row["gain"]["value"])
