"""Agents against each other: every pair, from both seats, on the same seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from duelkit.agents import HUMAN
from duelkit.agents.registry import may_read_events
from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.lab.measures.ratings import elo
from duelkit.lab.measures.statistics import mean_of
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.jobs import fight, game_seed
from duelkit.lab.running.workers import Workers
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName

SEEDS = 100
USUAL = ("random", "greedy", "planner")


@dataclass(frozen=True)
class MatchJob:
    """A game is two battles on one seed, sides swapped. An agent plays every seat of its side."""

    pack: Pack
    scenario: Scenario
    agents: tuple[str, str]
    seed: int

    def __call__(self, game: int, tally: Tally) -> None:
        points = 0
        for side in (0, 1):
            battle = self.pack.battle(self.scenario, game_seed(self.seed, game), may_read_events(self.agents))
            fight(battle, tuple(self.agents[seated != side] for seated in battle.roster.seat_sides), Tally())
            assert battle.outcome is not None
            points += {side: 2, None: 1}.get(battle.outcome.winner, 0)
        tally["points", points] += 1


def tournament(
    pack: Pack | PackName,
    scenario: str | None = None,
    games: int = SEEDS,
    *,
    agents: Sequence[str] = USUAL,
    seed: int = 0,
    workers: int | Workers | None = None,
) -> Report:
    """The result as `duelkit tournament --json` prints it. Each pair plays `games` seeds."""
    pack, workers, names = (
        as_pack(pack),
        Workers.of(workers),
        agents.split(",") if isinstance(agents, str) else list(agents),
    )
    if len(names) < 2 or len(set(names)) < len(names) or HUMAN in names or games < 1:
        raise DuelkitError("a tournament needs at least one game, and two or more different agents, none of them human")
    pack.check_agents(names)
    setup, pairs = BattleSetup(scenario).setup(pack), list(combinations(range(len(names)), 2))
    tallies = workers.run([(MatchJob(pack, setup, (names[a], names[b]), seed), range(games)) for a, b in pairs])
    shares = {
        pair: [points / 4 for points, count in tally.under("points").items() for _ in range(count)]
        for pair, tally in zip(pairs, tallies, strict=True)
    }
    rows: list[Report] = [
        {"agent": name, **rating, "against": {}} for name, rating in zip(names, elo(len(names), shares), strict=True)
    ]
    for (first, second), won in ((pair, won) for pair, won in shares.items() if won):
        for ours, theirs, scores in ((first, second, won), (second, first, [1 - share for share in won])):
            rows[ours]["against"][names[theirs]] = {key: min(1, max(0, end)) for key, end in mean_of(scores).items()}
    return {
        "pack": pack.id,
        "scenario": setup.id,
        "seed": seed,
        "games": 2 * sum(tally.games for tally in tallies),
        "ratings": sorted(rows, key=lambda row: -row["value"]),
        "interrupted": workers.interrupted,
    }
