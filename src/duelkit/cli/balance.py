from enum import StrEnum
from typing import Annotated, Any

import typer

from duelkit.cli import common, measuring
from duelkit.packs import load

ROWS_SHOWN = 12


class Grade(StrEnum):
    severe, minor, note = "severe", "minor", "note"


def _show(result: dict[str, Any], name: str) -> None:
    from duelkit.lab.report import tables

    common.say(f"{name}: {tables.flaws(result)}; {tables.verdict(result)}")
    measuring.print_findings(result["findings"])
    measuring.print_list("Not tested", result["not_tested"])
    measuring.print_list("Good play, which is no exploit", [play["message"] for play in result["good_play"]])
    for table in (tables.targets(result), tables.scenarios(result)):
        measuring.print_section(table)
    if result["campaign"]:
        measuring.print_section(tables.encounters(result["campaign"]))
        measuring.print_section(tables.money(result["campaign"], ROWS_SHOWN))
    for table in (tables.worth(result, ROWS_SHOWN), tables.pairs(result, ROWS_SHOWN // 2), tables.standings(result, 5)):
        measuring.print_section(table)
    if (matrix := tables.matchups(result)).rows:
        print()
        common.say(matrix.title)
        width = max(len(row[0]) for row in matrix.rows)
        for first, *cells in (matrix.header, *matrix.rows):  # by hand, as a table this wide must not be squeezed
            common.say(f" {first:<{width}}" + "".join(f"{cell:>4}" for cell in cells))
    measuring.print_section(tables.stats(result))


def command(
    pack: common.PackArgument,
    agents: Annotated[
        str,
        typer.Option(metavar="A[,B]", help="Who plays the first side, and the second. Default: greedy, and its own."),
    ] = "",
    effort: Annotated[
        float | None, typer.Option(min=0, help="How hard to look for flaws: 1 is usual, and 0 only plays.")
    ] = None,
    fail_on: Annotated[
        Grade | None,
        typer.Option(
            metavar="SEVERITY", case_sensitive=False, help="Also exit 1 on a finding this grave: severe, minor or note."
        ),
    ] = None,
    workers: measuring.WorkersOption = None,
    cluster: measuring.ClusterOption = None,
    json: common.JsonOption = False,
    html: measuring.HtmlOption = None,
    allow_code: common.CodeOption = False,
) -> None:
    """Hunt for exploits and other flaws, and measure the pack's own targets. Exit 1 if a target is missed."""
    from duelkit.lab import balance

    game = load(pack, allow_code)
    measuring.check_page(html)
    with measuring.workers(workers, cluster) as crew:
        result = balance(game, workers=crew, agents=common.agent_list(agents), effort=effort)
    measuring.report(result, json, lambda: _show(result, game.name), game, html)
    failing = list(Grade)[: list(Grade).index(fail_on) + 1] if fail_on else []
    if not result["passed"] or any(finding["severity"] in failing for finding in result["findings"]):
        raise typer.Exit(1)
