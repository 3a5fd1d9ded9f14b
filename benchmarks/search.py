"""Measures how strong the `search` agent is at its default budget, and how long it thinks.

    python benchmarks/search.py [mirror] [attacks] [barrow] [flyflyfly] [clearic] [fighter] [dash]

With no argument it runs every study. Exits with 1 if a target is missed.
"""

import time
from collections.abc import Callable
from enum import StrEnum, auto

from common import ROOT, exit_with_verdict, run_chosen_parts

import duelkit
from duelkit.agents import decide, seat_agents
from duelkit.engine.definitions.content import Trait
from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.playthroughs import autoplay_stage
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.team import stage_line_ups
from duelkit.lab import Workers
from duelkit.lab.measures.outcomes import PairedCount, win_rate_change
from duelkit.lab.measures.statistics import wilson_interval
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.tables import format_points, format_rate
from duelkit.lab.running.batches import Job
from duelkit.lab.running.jobs import PairedJob, make_battle_job, make_campaign_job

MAX_DECISION_SECONDS = 0.5
MICROSECONDS_PER_SECOND = 1e6  # a tally holds only whole numbers

POKEMON = duelkit.load("pokemon")
BARROW = duelkit.load(ROOT / "examples" / "barrow")
ATTACK_IDS = [action.id for action in POKEMON.rules.actions.values() if action.is_attack]
ATTACKS_ONLY = Trait(id="attacks_only", blocks=("all",), allows=tuple(ATTACK_IDS))
POKEMON_WITH_ATTACKS_ONLY = POKEMON.with_definitions(ATTACKS_ONLY)


class SearchCount(StrEnum):
    """What is tallied about the search agent."""

    WINS = auto()
    DECISIONS = auto()
    MICROSECONDS = auto()  # of CPU time, over all its decisions
    SLOWEST_DECISION = auto()  # a record, in microseconds


def play_timed_battle(battle: duelkit.Battle, search_seat: int, opponent: str, tally: Tally) -> None:
    """Play `search` against another agent, and tally whether it wins and how long it thinks."""
    names = [opponent, opponent]
    names[search_seat] = "search"
    agents = seat_agents(names, battle.seed)
    while (request := battle.request) is not None:
        start = time.process_time()
        choice = decide(battle, agents)
        if request.seat == search_seat:
            microseconds = round(MICROSECONDS_PER_SECOND * (time.process_time() - start))
            tally[SearchCount.DECISIONS] += 1
            tally[SearchCount.MICROSECONDS] += microseconds
            tally.record(SearchCount.SLOWEST_DECISION, microseconds)
        battle.choose(choice)
    assert battle.outcome is not None
    if battle.outcome.winner == search_seat:
        tally[SearchCount.WINS] += 1


def play_mirror_against_greedy(game: int, tally: Tally) -> None:
    """Play one game with equal teams. Each seed is played twice, with the seats swapped."""
    seed, search_seat = divmod(game, 2)
    battle = POKEMON.battle("mirror", seed, events=False)
    play_timed_battle(battle, search_seat, "greedy", tally)


def play_mirror_against_attacks_only(game: int, tally: Tally) -> None:
    """Play one game against a search that may only attack, which shows what the other actions are worth."""
    seed, search_seat = divmod(game, 2)
    opponent_seat = 1 - search_seat
    scenario = POKEMON_WITH_ATTACKS_ONLY.scenario("mirror")
    sides = list(scenario.sides)
    restricted_team = [member.replace(traits=[ATTACKS_ONLY.id]) for member in sides[opponent_seat].team]
    sides[opponent_seat] = sides[opponent_seat].replace(team=restricted_team)
    battle = POKEMON_WITH_ATTACKS_ONLY.battle(scenario.replace(sides=sides), seed, events=False)
    play_timed_battle(battle, search_seat, "search", tally)


def play_barrow_against_greedy(game: int, tally: Tally) -> None:
    """Play one game of four against four, where decisions are slowest."""
    battle = BARROW.battle(seed=game, events=False)
    play_timed_battle(battle, search_seat=0, opponent="greedy", tally=tally)


def wins_dash_challenge(agent: str, seed: int) -> bool:
    """Whether an agent wins Dash's stage No brakes with the first team."""
    catalogue = catalogue_of(duelkit.load("dash"))
    stage, team = stage_line_ups(catalogue)["no_brakes"]
    attempt = Attempt(Profile(catalogue), team, stage, seed)
    autoplay_stage(attempt, agent)
    return bool(attempt.won)


def play_dash_pair(game: int, tally: Tally) -> None:
    """Let greedy and search each play the same Dash stage, and tally it if only one of them wins."""
    greedy_won = wins_dash_challenge("greedy", seed=game)
    search_won = wins_dash_challenge("search", seed=game)
    if search_won and not greedy_won:
        tally[PairedCount.GAINED] += 1
    elif greedy_won and not search_won:
        tally[PairedCount.LOST] += 1


def battle_pair_job(game: str, scenario: str) -> PairedJob:
    """A job in which greedy and search each play the same battle, as the player."""
    pack = duelkit.load(game)
    return PairedJob(
        before=make_battle_job(pack, scenario, ["greedy"]), after=make_battle_job(pack, scenario, ["search"])
    )


def campaign_pair_job(game: str) -> PairedJob:
    """A job in which greedy and search each play the same whole run."""
    pack = duelkit.load(game)
    return PairedJob(before=make_campaign_job(pack, ["greedy"]), after=make_campaign_job(pack, ["search"]))


def study_win_rate(title: str, job: Job, games: int, min_win_rate: float) -> bool:
    """Print how often search wins a job's games and how long it thinks. Return whether both meet their targets."""
    tally = Workers().run_one(job, range(games))
    win_rate = wilson_interval(tally[SearchCount.WINS], games)
    mean_seconds = tally[SearchCount.MICROSECONDS] / tally[SearchCount.DECISIONS] / MICROSECONDS_PER_SECOND
    slowest_seconds = tally.records[SearchCount.SLOWEST_DECISION][0] / MICROSECONDS_PER_SECOND
    print(
        f"{title}, {games} games: {format_rate(win_rate)}, target {min_win_rate:.0%}; "
        f"{mean_seconds:.3f} s a decision, {slowest_seconds:.3f} at most"
    )
    return win_rate["value"] >= min_win_rate and slowest_seconds <= MAX_DECISION_SECONDS


def study_lead(title: str, job: Job, pairs: int) -> bool:
    """Print how much more often search wins than greedy, on the same seeds. Return whether it does at least as well."""
    lead = win_rate_change(Workers().run_one(job, range(pairs)))
    print(f"{title}, {pairs} pairs: search leads greedy by {format_points(lead)} points")
    return lead["value"] >= 0


STUDIES: dict[str, Callable[[], bool]] = {
    "mirror": lambda: study_win_rate(
        "pokemon mirror against greedy", play_mirror_against_greedy, games=400, min_win_rate=0.75
    ),
    "attacks": lambda: study_win_rate(
        "pokemon mirror against a search that only attacks",
        play_mirror_against_attacks_only,
        games=200,
        min_win_rate=0.6,
    ),
    "barrow": lambda: study_win_rate(
        "examples/barrow against greedy", play_barrow_against_greedy, games=10, min_win_rate=0.5
    ),
    "flyflyfly": lambda: study_lead("monsters flyflyfly", battle_pair_job("monsters", "flyflyfly"), pairs=200),
    "clearic": lambda: study_lead("monsters clearic", battle_pair_job("monsters", "clearic"), pairs=200),
    "fighter": lambda: study_lead("fighter, whole runs", campaign_pair_job("fighter"), pairs=60),
    "dash": lambda: study_lead("dash, No brakes with the first team", play_dash_pair, pairs=30),
}

if __name__ == "__main__":
    exit_with_verdict(run_chosen_parts(STUDIES))
