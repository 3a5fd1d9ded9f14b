"""`duelkit compare`: measures what a change to a pack did, by playing both versions on the same seeds."""

from functools import partial
from typing import Annotated

import typer

from duelkit.cli import measuring, options
from duelkit.cli.measuring import LabResult
from duelkit.cli.output import print_table
from duelkit.packs import load


def command(
    before_name: Annotated[str, typer.Argument(metavar="PACK_A", help="The pack before the change.")],
    after_name: Annotated[str, typer.Argument(metavar="PACK_B", help="The pack after it.")],
    scenario: options.ScenarioArgument = None,
    games: Annotated[int, typer.Option("-n", "--games", min=1, help="How many pairs to play.")] = 1000,
    seed: measuring.FixedSeedOption = 0,
    agents: options.AgentsOption = "",
    workers: measuring.WorkersOption = None,
    campaign: measuring.CampaignOption = False,
    cluster: measuring.ClusterOption = None,
    as_json: options.JsonOption = False,
    allow_code: options.CodeOption = False,
) -> None:
    """What a change did to the win rate, on paired seeds."""
    from duelkit.lab import compare

    before = load(before_name, allow_code=allow_code)
    after = load(after_name, allow_code=allow_code)
    agent_names = options.parse_agents(agents)
    with measuring.workers_with_progress(workers, cluster) as lab_workers:
        result = compare(
            before, after, scenario, games, seed=seed, agents=agent_names, campaign=campaign, workers=lab_workers
        )
    print_text = partial(_print_comparison, before_name=before_name, after_name=after_name)
    measuring.report_result(result, print_text, as_json=as_json)


def _print_comparison(result: LabResult, before_name: str, after_name: str) -> None:
    """Print the two win rates, the difference between them, and the change in the length of a battle."""
    from duelkit.lab.report import tables

    rounds = result["rounds_difference"]
    rows = [
        ("Before", f"{tables.format_rate(result['before']['win_rate'])} in {before_name}"),
        ("After", f"{tables.format_rate(result['after']['win_rate'])} in {after_name}"),
        (
            "Difference",
            f"{tables.format_points(result['difference'])} points of win rate. {_verdict(result, after_name)}",
        ),
        ("Turned", f"{result['gained']:,} games into wins, and {result['lost']:,} out of them"),
        ("Length", f"{rounds['value']:+.2f} ({rounds['low']:+.2f} to {rounds['high']:+.2f}) rounds"),
    ]
    subject = result["scenario"] or "Campaign"
    print_table(rows, f"{subject}: {result['games']:,} pairs of games on the same seeds")


def _verdict(result: LabResult, after_name: str) -> str:
    """Say in a sentence whether the difference in win rates is real."""
    if result["significant"]:
        direction = "more" if result["difference"]["value"] > 0 else "less"
        return f"The first side wins {direction} often in {after_name}."
    if result["gained"] or result["lost"]:
        return "That could be chance. More games (-n) would narrow it."
    return "Every game had the same winner in both. Does this scenario use what you changed?"
