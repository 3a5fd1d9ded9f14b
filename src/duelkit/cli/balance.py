"""`duelkit balance`: hunts for flaws in a pack's balance, and measures its targets."""

from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from duelkit.cli import measuring, options
from duelkit.cli.measuring import LabResult, print_findings, print_section
from duelkit.cli.output import ExitStatus, print_line, print_table
from duelkit.packs import load

_MAX_ROWS = 12
_MAX_PAIRS = 6
_MAX_STANDINGS = 5


class Severity(StrEnum):
    """How grave a finding is, the gravest first."""

    SEVERE = "severe"
    MINOR = "minor"
    NOTE = "note"


def command(
    pack_name: options.PackArgument,
    agents: Annotated[
        str,
        typer.Option(metavar="A[,B]", help="Who plays the first side, and the second. Default: greedy, and its own."),
    ] = "",
    effort: Annotated[
        float | None, typer.Option(min=0, help="How hard to look for flaws: 1 is usual, and 0 only plays.")
    ] = None,
    fail_on: Annotated[
        Severity | None,
        typer.Option(
            metavar="SEVERITY", case_sensitive=False, help="Also exit 1 on a finding this grave: severe, minor or note."
        ),
    ] = None,
    workers: measuring.WorkersOption = None,
    cluster: measuring.ClusterOption = None,
    as_json: options.JsonOption = False,
    html: measuring.HtmlOption = None,
    allow_code: options.CodeOption = False,
) -> None:
    """Hunt for exploits and other flaws, and measure the pack's own targets. Exit 1 if a target is missed."""
    from duelkit.lab import balance

    pack = load(pack_name, allow_code=allow_code)
    measuring.check_html_option(html)
    agent_names = options.parse_agents(agents)
    with measuring.workers_with_progress(workers, cluster) as lab_workers:
        result = balance(pack, workers=lab_workers, agents=agent_names, effort=effort)
    print_text = partial(_print_audit, game_name=pack.name)
    measuring.report_result(result, print_text, as_json=as_json, pack=pack, html=html)

    has_grave_finding = fail_on is not None and _has_finding_as_grave_as(fail_on, result)
    if not result["passed"] or has_grave_finding:
        raise typer.Exit(ExitStatus.CHECK_FAILED)


def _has_finding_as_grave_as(threshold: Severity, result: LabResult) -> bool:
    """Whether any finding has this severity, or a graver one."""
    severities = list(Severity)
    grave_enough = severities[: severities.index(threshold) + 1]
    return any(finding["severity"] in grave_enough for finding in result["findings"])


def _print_audit(result: LabResult, game_name: str) -> None:
    """Print the verdict and the findings, and then the tables that they rest on."""
    from duelkit.lab.report import tables

    print_line(f"{game_name}: {tables.describe_findings(result)}; {tables.describe_targets(result)}")
    print_findings(result["findings"])
    _print_bullets("Not tested", result["not_tested"])
    _print_bullets("Good play, which is no exploit", [play["message"] for play in result["good_play"]])
    print_section(tables.targets(result))
    print_section(tables.scenarios(result))
    if result["campaign"]:
        print_section(tables.encounters(result["campaign"]))
        print_section(tables.money(result["campaign"], _MAX_ROWS))
    print_section(tables.worth(result, _MAX_ROWS))
    print_section(tables.pairs(result, _MAX_PAIRS))
    print_section(tables.standings(result, _MAX_STANDINGS))
    _print_matchups(result)
    print_section(tables.stats(result))


def _print_bullets(title: str, lines: list[str]) -> None:
    """Print a list under a title, unless it is empty."""
    if lines:
        print()
        print_table([("-", line) for line in lines], title)


def _print_matchups(result: LabResult) -> None:
    """Print the matrix of unit against unit. It is laid out by hand, as `print_table` would squeeze it to fit."""
    from duelkit.lab.report import tables

    matrix = tables.matchups(result)
    if not matrix.rows:
        return
    print()
    print_line(matrix.title)
    label_width = max(len(row[0]) for row in matrix.rows)
    for label, *cells in (matrix.header, *matrix.rows):
        columns = "".join(f"{cell:>4}" for cell in cells)
        print_line(f" {label:<{label_width}}{columns}")
