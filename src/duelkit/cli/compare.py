from typing import Annotated, Any

import typer

from duelkit.cli import common, measuring
from duelkit.packs import load


def _show(result: dict[str, Any], before: str, after: str) -> None:
    from duelkit.lab.report import tables

    change, longer = result["difference"], result["rounds_difference"]
    if result["significant"]:
        verdict = f"The first side wins {'more' if change['value'] > 0 else 'less'} often in {after}."
    elif result["gained"] or result["lost"]:
        verdict = "That could be chance. More games (-n) would narrow it."
    else:
        verdict = "Every game had the same winner in both. Does this scenario use what you changed?"
    rows = [
        ("Before", f"{tables.rate(result['before']['win_rate'])} in {before}"),
        ("After", f"{tables.rate(result['after']['win_rate'])} in {after}"),
        ("Difference", f"{tables.points(change)} points of win rate. {verdict}"),
        ("Turned", f"{result['gained']:,} games into wins, and {result['lost']:,} out of them"),
        ("Length", "{value:+.2f} ({low:+.2f} to {high:+.2f}) rounds".format_map(longer)),
    ]
    common.print_table(
        rows, f"{result['scenario'] or 'Campaign'}: {result['games']:,} pairs of games on the same seeds"
    )


def command(
    before: Annotated[str, typer.Argument(metavar="PACK_A", help="The pack before the change.")],
    after: Annotated[str, typer.Argument(metavar="PACK_B", help="The pack after it.")],
    scenario: common.ScenarioArgument = None,
    games: Annotated[int, typer.Option("-n", "--games", min=1, help="How many pairs to play.")] = 1000,
    seed: measuring.FixedSeedOption = 0,
    agents: common.AgentsOption = "",
    workers: measuring.WorkersOption = None,
    campaign: measuring.CampaignOption = False,
    cluster: measuring.ClusterOption = None,
    json: common.JsonOption = False,
    allow_code: common.CodeOption = False,
) -> None:
    """What a change did to the win rate, on paired seeds."""
    from duelkit.lab import compare

    first, second, names = load(before, allow_code), load(after, allow_code), common.agent_list(agents)
    with measuring.workers(workers, cluster) as crew:
        result = compare(first, second, scenario, games, seed=seed, agents=names, campaign=campaign, workers=crew)
    measuring.report(result, json, lambda: _show(result, before, after))
