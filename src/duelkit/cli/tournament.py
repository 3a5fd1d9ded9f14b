"""`duelkit tournament`: plays agents against each other, and rates them."""

from typing import Annotated

import typer

from duelkit.cli import measuring, options
from duelkit.cli.measuring import LabResult, print_section
from duelkit.packs import load


def command(
    pack_name: options.PackArgument,
    scenario: options.ScenarioArgument = None,
    agents: Annotated[str, typer.Option(metavar="A,B,..", help="Who takes part.")] = "random,greedy,planner",
    games: Annotated[
        int, typer.Option("-n", "--games", min=1, help="Seeds for each pair, played from both sides.")
    ] = 100,
    seed: measuring.FixedSeedOption = 0,
    workers: measuring.WorkersOption = None,
    cluster: measuring.ClusterOption = None,
    as_json: options.JsonOption = False,
    allow_code: options.CodeOption = False,
) -> None:
    """Play agents against each other, and rate them."""
    from duelkit.lab import tournament

    pack = load(pack_name, allow_code=allow_code)
    agent_names = options.parse_agents(agents)
    with measuring.workers_with_progress(workers, cluster) as lab_workers:
        result = tournament(pack, scenario, games, agents=agent_names, seed=seed, workers=lab_workers)
    measuring.report_result(result, _print_ratings, as_json=as_json)


def _print_ratings(result: LabResult) -> None:
    from duelkit.lab.report import tables

    print_section(tables.ratings(result))
