from typing import Any

import typer

from duelkit.cli import common, measuring
from duelkit.packs import load


def _show(result: dict[str, Any], name: str) -> None:
    from duelkit.lab.report import tables

    common.say(f"{name}: {tables.verdict(result)}")
    measuring.print_findings(result["findings"])
    measuring.print_section(tables.targets(result))
    for study in filter(None, (*result["scenarios"], result["campaign"])):
        measuring.print_section(tables.overview(study))
    if result["campaign"]:
        measuring.print_section(tables.encounters(result["campaign"]))
    if (matrix := tables.matchups(result)).rows:
        print()
        common.say(matrix.title)
        width = max(len(row[0]) for row in matrix.rows)
        for first, *cells in (matrix.header, *matrix.rows):  # by hand, as a table this wide must not be squeezed
            common.say(f" {first:<{width}}" + "".join(f"{cell:>4}" for cell in cells))
    measuring.print_section(tables.stats(result))


def command(
    pack: common.PackArgument,
    workers: measuring.WorkersOption = None,
    cluster: measuring.ClusterOption = None,
    json: common.JsonOption = False,
    html: measuring.HtmlOption = None,
    allow_code: common.CodeOption = False,
) -> None:
    """Matchups, findings and the pack's own balance targets. Exit 1 if a target is missed."""
    from duelkit.lab import balance

    game = load(pack, allow_code)
    measuring.check_page(html)
    with measuring.workers(workers, cluster) as crew:
        result = balance(game, workers=crew)
    measuring.report(result, json, lambda: _show(result, game.name), game, html)
    if not result["passed"]:
        raise typer.Exit(1)
