"""Whole campaigns, played by an agent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from duelkit.agents import play_out, seat_agents, seat_names
from duelkit.campaign.autopilot import choose_between_battles
from duelkit.campaign.run import Run
from duelkit.engine.dice import derive_seed
from duelkit.engine.errors import DuelkitError
from duelkit.lab.batches import Tally, run_games
from duelkit.lab.simulation import simulate
from duelkit.lab.statistics import wilson
from duelkit.packs import Pack

MOST_STOPS = 1000  # a campaign's paths may loop


@dataclass(frozen=True)
class _RunJob:
    pack: Pack
    agent: str
    seed: int

    def __call__(self, game: int, tally: Tally) -> None:
        run = Run.begin(self.pack.world, derive_seed(self.seed, 2, game), events=False)
        while run.result is None and run.stops <= MOST_STOPS:
            if run.battle is not None:
                rounds = play_out(run.battle, run.agents(self.agent)).rounds
                tally["fought", run.at] += 1
                tally["levels", run.at] += run.level
                tally["rounds", run.at] += rounds
                tally["length", rounds] += 1
            run.choose(choose_between_battles(run))
        tally[run.result] += 1
        tally["ended", run.at] += run.result == "lost"


def _median_length(tally: Tally) -> int:
    lengths = sorted((key[1], n) for key, n in tally.items() if isinstance(key, tuple) and key[0] == "length")
    left = sum(count for _, count in lengths) / 2
    for rounds, count in lengths:
        if (left := left - count) <= 0:
            return int(rounds)
    return 0


def simulate_campaign(
    pack: Pack,
    games: int = 1000,
    seed: int = 0,
    agents: Sequence[str] = (),
    workers: int | None = None,
    progress: Callable[[int], None] | None = None,
    scenario: str | None = None,
) -> dict[str, Any]:
    """The result as `duelkit simulate --campaign --json` prints it. With no campaign, a playthrough is one battle."""
    own = pack.plugin.playthroughs()
    if not (own or pack.world.has_campaign):
        result = simulate(pack, scenario, games, seed, agents, workers, progress)
        level = pack.battle(scenario, events=False).fighters[0].level
        row = {"id": result["scenario"], "name": pack.scenario(scenario).name, "fought": games, "mean_level": level}
        row |= {"ended": games - result["wins"][0], "mean_rounds": result["mean_rounds"]}
        return {**result, "encounters": [row]}
    if scenario:
        raise DuelkitError(f"--campaign plays the whole campaign, so it takes no scenario such as {scenario!r}")
    names = seat_names(["greedy"], agents, unattended=True)
    seat_agents(names, seed)
    heading = {"pack": pack.id, "agents": names, "seed": seed, "games": games}
    if own:
        return {**heading, **own(pack, games, seed, names[0], workers, progress), "findings": []}
    tally = run_games(_RunJob(pack, names[0], seed), games, workers, progress)
    encounters = [
        {
            "id": name,
            "name": encounter.name,
            "fought": fought,
            "ended": tally["ended", name],
            "mean_level": round(tally["levels", name] / fought, 2),
            "mean_rounds": round(tally["rounds", name] / fought, 2),
        }
        for name, encounter in pack.world.encounters.items()
        if (fought := tally["fought", name])
    ]
    findings = []
    if tally[None]:
        message = f"{tally[None]:,} of {games:,} runs were still going after {MOST_STOPS:,} encounters."
        findings.append({"kind": "endless_campaign", "message": message})
    return {
        **heading,
        "wins": [tally["won"], tally["lost"]],
        "draws": tally[None],
        "win_rate": wilson(tally["won"], games),
        "median_rounds": _median_length(tally),
        "encounters": encounters,
        "findings": findings,
    }
