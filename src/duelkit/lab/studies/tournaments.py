"""`tournament`: rates agents by playing every pair of them, from both sides, on the same seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from duelkit.agents import HUMAN
from duelkit.agents.registry import may_read_events
from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.lab.measures.outcomes import FIRST_SIDE, SECOND_SIDE, half_points
from duelkit.lab.measures.ratings import SeedScores, elo_ratings
from duelkit.lab.measures.statistics import Estimate, map_estimate, mean_of
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.schema import AgentRating, Report
from duelkit.lab.running.batches import Work
from duelkit.lab.running.jobs import game_seed, play_battle
from duelkit.lab.running.workers import Workers, prepare_workers
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName

_DEFAULT_SEEDS = 100
_DEFAULT_AGENTS = ("random", "greedy", "planner")
_BATTLES_PER_SEED = 2
_MAX_HALF_POINTS = 4  # from one seed
_SCORE = "score"  # in a tally: a histogram of the first agent's half points from each seed


@dataclass(frozen=True)
class MatchJob:
    """Plays two battles on one seed, with the agents' sides swapped. An agent plays every seat of its side."""

    pack: Pack
    scenario: Scenario
    agents: tuple[str, str]
    seed: int

    def __call__(self, game: int, tally: Tally) -> None:
        first, second = self.agents
        needs_events = may_read_events(self.agents)
        score = 0
        for first_agents_side in (FIRST_SIDE, SECOND_SIDE):
            battle = self.pack.battle(self.scenario, game_seed(self.seed, game), events=needs_events)
            seated = [first if side == first_agents_side else second for side in battle.roster.seat_sides]
            outcome, _ = play_battle(battle, seated, Tally())  # any census is thrown away
            score += half_points(outcome.winner, first_agents_side)
        tally[_SCORE, score] += 1


def tournament(
    pack: Pack | PackName,
    scenario: str | None = None,
    games: int = _DEFAULT_SEEDS,
    *,
    agents: Sequence[str] = _DEFAULT_AGENTS,
    seed: int = 0,
    workers: int | Workers | None = None,
) -> Report:
    """Play each pair of agents on `games` seeds, and return the ratings that `duelkit tournament --json` prints."""
    pack = as_pack(pack)
    workers = prepare_workers(workers)
    names = agents.split(",") if isinstance(agents, str) else list(agents)
    has_repeats = len(set(names)) < len(names)
    if games < 1 or len(names) < 2 or has_repeats or HUMAN in names:
        raise DuelkitError("a tournament needs at least one game, and two or more different agents, none of them human")
    pack.check_agents(names)
    played_scenario = BattleSetup(scenario).to_scenario(pack)

    pairs = list(combinations(range(len(names)), 2))
    jobs = [MatchJob(pack, played_scenario, (names[first], names[second]), seed) for first, second in pairs]
    tallies = workers.run([Work(job, range(games)) for job in jobs])
    scores = {pair: _seed_scores(tally) for pair, tally in zip(pairs, tallies, strict=True)}
    return {
        "pack": pack.id,
        "scenario": played_scenario.id,
        "seed": seed,
        "games": _BATTLES_PER_SEED * sum(tally.games for tally in tallies),
        "ratings": _rate_agents(names, scores),
        "interrupted": workers.interrupted,
    }


def _seed_scores(tally: Tally) -> list[float]:
    """The first agent's score on each seed of a match, from 0 to 1."""
    scores = []
    for score, seeds in tally.breakdown(_SCORE).items():
        scores += [score / _MAX_HALF_POINTS] * seeds
    return scores


def _rate_agents(names: list[str], scores: SeedScores) -> list[AgentRating]:
    """Each agent's Elo rating and its score against each other, the best first."""
    ratings: list[AgentRating] = [
        {"agent": name, **rating, "against": {}}
        for name, rating in zip(names, elo_ratings(len(names), scores), strict=True)
    ]
    for (first, second), first_scores in scores.items():
        if first_scores:  # Ctrl-C may have come before the two met
            ratings[first]["against"][names[second]] = _mean_score(first_scores)
            ratings[second]["against"][names[first]] = _mean_score([1 - score for score in first_scores])
    return sorted(ratings, key=lambda rating: -rating["value"])


def _mean_score(scores: list[float]) -> Estimate:
    """The mean of some scores, with its interval cut off at 0 and 1."""
    return map_estimate(mean_of(scores), lambda score: min(1, max(0, score)))
