"""How strong `search` is at its default budget, and how long it thinks. Name some of the studies to run only those."""

import sys
import time
from pathlib import Path

import duelkit
from duelkit.agents import decide, seat_agents
from duelkit.engine.definitions.content import Trait
from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.playthroughs import play_stage
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.team import line_ups
from duelkit.lab import Workers
from duelkit.lab.measures.statistics import paired_difference, wilson
from duelkit.lab.report.tables import points, rate
from duelkit.lab.running.jobs import PairJob, battle_job, run_job

POKEMON = duelkit.load("pokemon")
BARROW = duelkit.load(Path(__file__).parent.parent / "examples" / "barrow")
ATTACKS = [name for name, action in POKEMON.rules.actions.items() if action.is_attack]
MUZZLED = POKEMON.including(Trait(id="attacks_only", blocks=["all"], allows=ATTACKS))


def play_timed(battle, seat, foe, tally):
    agents = seat_agents([foe, "search"] if seat else ["search", foe], battle.seed)
    while battle.outcome is None:
        start, is_ours = time.process_time(), battle.request.seat == seat
        choice = decide(battle, agents)
        if is_ours:
            micros = round(1e6 * (time.process_time() - start))
            tally["decisions"] += 1
            tally["micros"] += micros
            tally.record("slowest", micros)
        battle.choose(choice)
    tally["wins"] += battle.outcome.winner == seat


def against_greedy(game, tally):
    play_timed(POKEMON.battle("mirror", game // 2, events=False), game % 2, "greedy", tally)


def against_attacks_only(game, tally):
    seat, setup = game % 2, MUZZLED.scenario("mirror")
    sides = list(setup.sides)
    sides[1 - seat] = sides[1 - seat].replace(team=[m.replace(traits=["attacks_only"]) for m in sides[1 - seat].team])
    play_timed(MUZZLED.battle(setup.replace(sides=sides), game // 2, events=False), seat, "search", tally)


def four_against_four(game, tally):
    play_timed(BARROW.battle(seed=game, events=False), 0, "greedy", tally)


def dash_challenge(game, tally):
    catalogue = catalogue_of(duelkit.load("dash"))
    stage, team = line_ups(catalogue)["no_brakes"]
    attempts = {agent: Attempt(Profile(catalogue), team, stage, game) for agent in ("greedy", "search")}
    for agent, attempt in attempts.items():
        play_stage(attempt, agent)
    tally["gained"] += bool(attempts["search"].won and not attempts["greedy"].won)
    tally["lost"] += bool(attempts["greedy"].won and not attempts["search"].won)


def head_to_head(title, job, games, least):
    tally = Workers().run_one(job, range(games))
    won, mean = wilson(tally["wins"], games), tally["micros"] / tally["decisions"] / 1e6
    slowest = tally.records["slowest"][0] / 1e6
    print(f"{title}, {games} games: {rate(won)}, target {least:.0%}; {mean:.3f} s a decision, {slowest:.3f} at most")
    return won["value"] >= least and slowest <= 0.5


def lead_over_greedy(title, job, games):
    tally = Workers().run_one(job, range(games))
    lead = paired_difference(tally["gained"], tally["lost"], games)
    print(f"{title}, {games} pairs: search leads greedy by {points(lead)} points")
    return lead["value"] >= 0


def paired(game, scenario=None):
    pack = duelkit.load(game)
    return PairJob(
        *(battle_job(pack, scenario, (a,)) if scenario else run_job(pack, (a,)) for a in ("greedy", "search"))
    )


STUDIES = {
    "mirror": lambda: head_to_head("pokemon mirror against greedy", against_greedy, 400, 0.75),
    "attacks": lambda: head_to_head(
        "pokemon mirror against a search that only attacks", against_attacks_only, 200, 0.6
    ),
    "barrow": lambda: head_to_head("examples/barrow against greedy", four_against_four, 10, 0.5),
    "flyflyfly": lambda: lead_over_greedy("monsters flyflyfly", paired("monsters", "flyflyfly"), 200),
    "clearic": lambda: lead_over_greedy("monsters clearic", paired("monsters", "clearic"), 200),
    "fighter": lambda: lead_over_greedy("fighter, whole runs", paired("fighter"), 60),
    "dash": lambda: lead_over_greedy("dash, No brakes with the first team", dash_challenge, 30),
}

if __name__ == "__main__":
    sys.exit(not all([STUDIES[name]() for name in sys.argv[1:] or STUDIES]))
