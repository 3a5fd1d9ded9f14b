"""Stages played by the autopilot and an agent, for `simulate --campaign`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from duelkit.agents import decide, seat_agents
from duelkit.engine.dice import derive_seed
from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.autopilot import Autopilot
from duelkit.games.dash.catalogue import Catalogue, catalogue_of
from duelkit.games.dash.definitions import Stage
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.team import Team
from duelkit.lab.batches import Tally, run_games
from duelkit.lab.statistics import wilson
from duelkit.packs import Pack

MOST_CHASES = 20


def play_stage(attempt: Attempt, agent: str = "greedy") -> None:
    while attempt.won is None and attempt.chases < MOST_CHASES:
        pilot = Autopilot(chase := attempt.begin_chase())
        while not chase.finished:
            pilot.run()
            if chase.crash and not chase.red_rings:
                attempt.won = False
                return
            attempt.use_continue()
        battle = attempt.begin_duel(events=False)
        agents = seat_agents([agent, "habit"], battle.seed)
        while battle.outcome is None:
            attempt.choose(decide(battle, agents))
        attempt.end_duel()


def _line_ups(catalogue: Catalogue) -> list[tuple[Stage, str, Team]]:
    stages = catalogue.stages.values()
    first = [(stage, "first", Team(tuple(catalogue.first_team))) for stage in stages]
    return first + [(s, "reference", Team(s.reference, s.reference_support)) for s in stages if s.reference]


@dataclass(frozen=True)
class _Job:
    pack: Pack
    agent: str
    seed: int

    def __call__(self, game: int, tally: Tally) -> None:
        catalogue, finished = catalogue_of(self.pack), True
        for stage, label, team in _line_ups(catalogue):
            attempt = Attempt(Profile(catalogue), team, stage, derive_seed(self.seed, game, stage.id))
            play_stage(attempt, self.agent)
            tally["wins", stage.id, label] += bool(attempt.won)
            tally["rings", stage.id, label] += attempt.banked
            tally["chases", stage.id, label] += attempt.chases
            finished &= bool(attempt.won) or stage.group != "story"
        tally["finished"] += finished


def simulate_stages(
    pack: Pack, games: int, seed: int, agent: str, workers: int | None, progress: Callable[[int], None] | None
) -> dict[str, Any]:
    """A playthrough tries each stage once, with nothing bought. It is finished if it wins all of Story."""
    tally = run_games(_Job(pack, agent, seed), games, workers, progress)
    stages = [
        {
            "id": stage.id,
            "group": stage.group,
            "team": label,
            "wins": tally["wins", stage.id, label],
            "mean_rings": round(tally["rings", stage.id, label] / games, 1),
            "mean_chases": round(tally["chases", stage.id, label] / games, 2),
        }
        for stage, label, _ in _line_ups(catalogue_of(pack))
    ]
    finished = tally["finished"]
    return {"wins": [finished, games - finished], "draws": 0, "win_rate": wilson(finished, games), "stages": stages}
