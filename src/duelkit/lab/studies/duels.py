"""Units set against each other one on one: the matchup matrix, and what each stat is worth."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations

from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.lab.measures.statistics import Estimate, mean, share, wilson
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.jobs import fight, game_seed
from duelkit.packs import Pack

MOST_UNITS = 20
DUEL_ROUNDS = 50  # then it is a draw, and half a win each
MATRIX_DUELS = 5000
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


@dataclass(frozen=True)
class DuelJob:
    """Goes round its `pairs`. A game is two duels on one seed, seats swapped; a win is 2 points and a draw 1."""

    pack: Pack
    pairs: tuple[tuple[Member, Member], ...]
    census: bool = False
    _rosters: dict[tuple[int, int], Roster] = field(default_factory=dict, init=False, compare=False)

    def games(self, duels_each: int) -> range:
        return range(len(self.pairs) * max(1, duels_each // 2))

    def _roster(self, pair: int, seat: int) -> Roster:
        if (pair, seat) not in self._rosters:
            given = self.pack.scenario().sides[0].pools
            pools = {name: count for name, count in given.items() if name in self.pack.rules.book.pools}  # no items
            sides = [Side(team=(member,), pools=pools) for member in self.pairs[pair]]
            setup = Scenario(id="duel", sides=tuple(sides[::-1] if seat else sides), round_limit=DUEL_ROUNDS)
            self._rosters[pair, seat] = Roster(self.pack.rules, setup)
        return self._rosters[pair, seat]

    def __call__(self, game: int, tally: Tally) -> None:
        pair, points = game % len(self.pairs), 0
        for seat in (0, 1):
            battle = Battle.start(self._roster(pair, seat), game_seed(0, game), events=self.census)
            fight(battle, ("greedy", "greedy"), tally)
            assert battle.outcome is not None
            points += {seat: 2, None: 1}.get(battle.outcome.winner, 0)
        tally["points", pair] += points
        tally["duels", pair] += 2
        tally["lead", points - 2] += 1


def matrix_job(pack: Pack, units: list[str]) -> tuple[DuelJob, range]:
    pairs = tuple((Member(unit=first), Member(unit=second)) for first, second in combinations(units, 2))
    job = DuelJob(pack, pairs, census=True)
    return job, job.games(min(200, MATRIX_DUELS // max(1, len(pairs))))


class Matrix:
    def __init__(self, job: DuelJob, tally: Tally, units: list[str]) -> None:
        self.pack, self.units = job.pack, units
        self._scores: dict[tuple[str | None, str | None], tuple[float, int]] = {}
        for index, (first, second) in enumerate(job.pairs):
            wins, duels = tally["points", index] / 2, tally["duels", index]
            self._scores[first.unit, second.unit], self._scores[second.unit, first.unit] = (
                (wins, duels),
                (duels - wins, duels),
            )

    def score(self, unit: str, foes: Iterable[str]) -> tuple[float, int]:
        """Its wins against these foes, and the number of duels."""
        scores = [self._scores[unit, foe] for foe in foes if (unit, foe) in self._scores]
        return sum(wins for wins, _ in scores), sum(duels for _, duels in scores)

    def to_json(self) -> Report:
        rows = [
            {
                "id": unit,
                "name": self.pack.units[unit].name,
                "win_rate": wilson(*self.score(unit, self.units)),
                "against": {foe: share(*self.score(unit, [foe])) for foe in self.units if foe != unit},
            }
            for unit in self.units
        ]
        duels_each = min((duels for _, duels in self._scores.values()), default=0)
        return {"units": rows, "units_left_out": len(self.pack.units) - len(rows), "duels_each": duels_each}


def stat_jobs(pack: Pack, units: list[str]) -> dict[str, tuple[DuelJob, range]]:
    """For each stat, every unit against a copy of itself whose base is higher by a tenth, or by 1 if that is more."""
    jobs = {}
    for name, stat in pack.rules.stats.items():
        if stat.hidden:
            continue
        bases = {unit: pack.units[unit].stats.get(name, stat.default) for unit in units}
        raised = {unit: base + max(1, STAT_RAISE * abs(base)) for unit, base in bases.items()}
        job = DuelJob(pack, tuple((Member(unit=u, stats={name: raised[u]}), Member(unit=u)) for u in units))
        jobs[name] = job, job.games(STAT_DUELS // len(units))
    return jobs


def stat_gain(tally: Tally) -> Estimate:
    """Over the even chance that two equal copies have."""
    return {key: round(value / 4, 6) for key, value in mean(tally.under("lead")).items()}
