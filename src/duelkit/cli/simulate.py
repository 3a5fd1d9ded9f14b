from typing import Annotated, Any

import typer

from duelkit.cli import common, measuring
from duelkit.packs import load

ACTIONS_SHOWN = 12  # for each side


def _show(result: dict[str, Any], pack: str, allow_code: bool) -> None:
    from duelkit.lab.report import tables

    overview = tables.overview(result)
    common.print_table(overview.rows, overview.title)
    if result["findings"]:
        measuring.print_findings(result["findings"])
    if "encounters" in result:
        measuring.print_section(tables.encounters(result))
        measuring.print_section(tables.money(result, ACTIONS_SHOWN))
        return
    for table in (tables.units(result), tables.actions(result, ACTIONS_SHOWN), tables.statuses(result)):
        measuring.print_section(table)
    print()
    for what, watch in tables.worth_watching(result, pack, allow_code):
        common.say(f"{what}\n  {watch}")


def command(
    pack: common.PackArgument,
    scenario: common.ScenarioArgument = None,
    games: Annotated[int | None, typer.Option("-n", "--games", min=1, help="How many to play. Default: 1000.")] = None,
    precision: Annotated[
        str | None, typer.Option(metavar="P", help="Play until the win rate is known to this, such as 1%; -n is a cap.")
    ] = None,
    seed: measuring.FixedSeedOption = 0,
    agents: common.AgentsOption = "",
    team: common.TeamOption = "",
    foes: common.FoesOption = "",
    workers: measuring.WorkersOption = None,
    campaign: measuring.CampaignOption = False,
    cluster: measuring.ClusterOption = None,
    json: common.JsonOption = False,
    html: measuring.HtmlOption = None,
    allow_code: common.CodeOption = False,
) -> None:
    """Play many battles, or whole playthroughs, and report what happened."""
    from duelkit.lab import simulate

    game, names = load(pack, allow_code), common.agent_list(agents)
    reach = None if precision is None else measuring.rate("--precision", precision)
    measuring.check_page(html)
    with measuring.workers(workers, cluster) as crew:
        sides: dict[str, Any] = {"agents": names, "team": common.listed(team), "foes": common.listed(foes)}
        result = simulate(game, scenario, games, seed=seed, precision=reach, campaign=campaign, workers=crew, **sides)
    measuring.report(result, json, lambda: _show(result, pack, allow_code), game, html)
