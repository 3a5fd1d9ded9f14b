"""Stages played by the autopilot and an agent, for the lab."""

from duelkit.agents import decide
from duelkit.campaign.choices import Journey, Visit
from duelkit.engine.base.dice import derive_seed
from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.autopilot import Autopilot
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.team import line_ups
from duelkit.packs import Pack

MOST_CHASES = 20


def play_stage(attempt: Attempt, agent: str = "greedy") -> int:
    """Gives the rounds that its duels lasted."""
    rounds = 0
    while attempt.won is None and attempt.chases < MOST_CHASES:
        pilot = Autopilot(chase := attempt.begin_chase())
        while not chase.finished:
            pilot.run()
            if chase.crash and not chase.red_rings:
                attempt.won = False
                return rounds
            attempt.use_continue()
        battle = attempt.begin_duel(events=False)
        agents = attempt.agents(agent)
        while battle.outcome is None:
            attempt.choose(decide(battle, agents))
        rounds += battle.round
        attempt.end_duel()
    return rounds


def play_through(pack: Pack, seed: int, agent: str) -> Journey:
    """Each stage is tried once, with nothing bought. It is won if all of Story is, and funds are what Story banks."""
    catalogue, visits, step, funds = catalogue_of(pack), [], 0, 0
    for stop, (stage, team) in line_ups(catalogue).items():
        attempt = Attempt(Profile(catalogue), team, stage, derive_seed(seed, stage.id))
        rounds = play_stage(attempt, agent)
        in_story = stage.group == "story" and stop == stage.id
        step, funds = step + in_story, funds + attempt.banked * in_story
        place, purse = (step, funds) if in_story else (0, attempt.banked)
        visits.append(Visit(stop, place, bool(attempt.won), not attempt.won, attempt.won is None, rounds, 1, purse))
    return Journey("lost" if any(visit.lost and visit.step for visit in visits) else "won", visits)
