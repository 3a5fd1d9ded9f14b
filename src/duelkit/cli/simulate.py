"""`duelkit simulate`: has agents play many battles or runs, and reports what happened."""

from functools import partial
from typing import Annotated

import typer

from duelkit.cli import measuring, options
from duelkit.cli.measuring import LabResult, print_findings, print_section
from duelkit.cli.output import print_line, print_table
from duelkit.packs import load

_MAX_ACTIONS = 12  # for each side
_MAX_MONEY_ROWS = 12


def command(
    pack_name: options.PackArgument,
    scenario: options.ScenarioArgument = None,
    games: Annotated[int | None, typer.Option("-n", "--games", min=1, help="How many to play. Default: 1000.")] = None,
    precision: Annotated[
        str | None, typer.Option(metavar="P", help="Play until the win rate is known to this, such as 1%; -n is a cap.")
    ] = None,
    seed: measuring.FixedSeedOption = 0,
    agents: options.AgentsOption = "",
    team: options.TeamOption = "",
    foes: options.FoesOption = "",
    workers: measuring.WorkersOption = None,
    campaign: measuring.CampaignOption = False,
    cluster: measuring.ClusterOption = None,
    as_json: options.JsonOption = False,
    html: measuring.HtmlOption = None,
    allow_code: options.CodeOption = False,
) -> None:
    """Play many battles, or whole playthroughs, and report what happened."""
    from duelkit.lab import simulate

    pack = load(pack_name, allow_code=allow_code)
    agent_names = options.parse_agents(agents)
    margin = None if precision is None else measuring.parse_share("--precision", precision)
    measuring.check_html_option(html)
    with measuring.workers_with_progress(workers, cluster) as lab_workers:
        result = simulate(
            pack,
            scenario,
            games,
            seed=seed,
            agents=agent_names,
            precision=margin,
            campaign=campaign,
            workers=lab_workers,
            team=options.parse_list(team),
            foes=options.parse_list(foes),
        )
    print_text = partial(_print_simulation, pack_name=pack_name, allow_code=allow_code)
    measuring.report_result(result, print_text, as_json=as_json, pack=pack, html=html)


def _print_simulation(result: LabResult, *, pack_name: str, allow_code: bool) -> None:
    """Print the overview and the findings, and then the tables for a campaign or for a battle.

    For a battle it ends with commands to watch some of the games, which need `pack_name` and `allow_code`.
    """
    from duelkit.lab.report import tables

    overview = tables.overview(result)
    print_table(overview.rows, overview.title)
    if result["findings"]:
        print_findings(result["findings"])

    is_campaign = "encounters" in result
    if is_campaign:
        print_section(tables.encounters(result))
        print_section(tables.money(result, _MAX_MONEY_ROWS))
        return

    print_section(tables.units(result))
    print_section(tables.actions(result, _MAX_ACTIONS))
    print_section(tables.statuses(result))
    print()
    for description, watch_command in tables.notable_battles(result, pack_name, allow_code):
        print_line(f"{description}\n  {watch_command}")
