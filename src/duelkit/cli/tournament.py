from typing import Annotated

import typer

from duelkit.cli import common, measuring
from duelkit.packs import load


def command(
    pack: common.PackArgument,
    scenario: common.ScenarioArgument = None,
    agents: Annotated[str, typer.Option(metavar="A,B,..", help="Who takes part.")] = "random,greedy,planner",
    games: Annotated[
        int, typer.Option("-n", "--games", min=1, help="Seeds for each pair, played from both sides.")
    ] = 100,
    seed: measuring.FixedSeedOption = 0,
    workers: measuring.WorkersOption = None,
    cluster: measuring.ClusterOption = None,
    json: common.JsonOption = False,
    allow_code: common.CodeOption = False,
) -> None:
    """Play agents against each other, and rate them."""
    from duelkit.lab import tournament
    from duelkit.lab.report import tables

    game, names = load(pack, allow_code), common.agent_list(agents)
    with measuring.workers(workers, cluster) as crew:
        result = tournament(game, scenario, games, agents=names, seed=seed, workers=crew)
    measuring.report(result, json, lambda: measuring.print_section(tables.ratings(result)))
