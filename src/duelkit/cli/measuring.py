"""What the lab's commands share: their options, the progress bar, and the way out."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from duelkit.cli import common
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import Pack
from duelkit.support.extras import require

if TYPE_CHECKING:
    from duelkit.lab import Workers
    from duelkit.lab.report.tables import Listing

INTERRUPTED = 130
FixedSeedOption = Annotated[int, typer.Option(help="The same seed gives the same result.")]
WorkersOption = Annotated[int | None, typer.Option(min=1, help="Processes to use. Default: one a core.")]
ClusterOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]
CampaignOption = Annotated[bool, typer.Option("--campaign", help="Play whole runs of the pack's campaign.")]
HtmlOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a page with charts.")]


def rate(option: str, text: str) -> float:
    """A share written 0.6 or 60%."""
    if not (match := re.fullmatch(r"\s*([0-9]*[.,]?[0-9]+)\s*(%?)\s*", text)):
        raise DuelkitError(f"{option} {text}: write a share such as 0.6 or 60%")
    value = round(float(match[1].replace(",", ".")) / (100 if match[2] else 1), 12)
    if value > 1:
        hint = f"; for a percentage write {match[1]}%" if not match[2] and value <= 100 else ""
        raise DuelkitError(f"{option} {text}: a share is at most 1{hint}")
    return value


def check_page(html: Path | None) -> None:
    """Before anything is measured, so that no work is lost."""
    if html:
        require("report", "--html")
        common.check_output(html, "report", b"<!doctype html>")


@contextmanager
def workers(count: int | None, cluster: str | None) -> Iterator["Workers"]:
    from duelkit.lab import Workers

    try:
        if not sys.stderr.isatty():
            yield Workers(count, cluster)
            return
        from rich.console import Console
        from rich.progress import Progress

        # No refresh thread: worker processes are forked while the bar is up.
        with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
            task = bar.add_task("Playing")
            yield Workers(count, cluster, lambda done, of: bar.update(task, completed=done, total=of, refresh=True))
    except KeyboardInterrupt:
        common.complain("Interrupted before anything was measured.")
        raise typer.Exit(INTERRUPTED) from None


def report(
    result: dict[str, Any], json: bool, show: Callable[[], None], pack: Pack | None = None, html: Path | None = None
) -> None:
    if result["interrupted"]:
        common.complain("Interrupted. This is what had been measured so far.")
    if json:
        common.print_json(result)
    else:
        show()
    if pack and html:
        from duelkit.lab.report.page import write_page

        write_page(html, pack, result)
        if not json:
            print(f"\nThe report is in {html}")
    if result["interrupted"]:
        raise typer.Exit(INTERRUPTED)


def print_section(table: "Listing") -> None:
    if table.rows:
        print()
        common.print_table(table.rows, table.title, table.header, table.words)


def print_findings(findings: list[dict[str, Any]]) -> None:
    print()
    common.say("Findings" if findings else "Findings: none.")
    for finding in findings:
        common.print_table([(f"{finding['severity']:6}", finding["message"])])
        common.say(f"         {finding['reproduce']}")  # unwrapped, so that it can be pasted
        if "watch" in finding:
            common.say(f"         {finding['watch']}")


def print_list(title: str, lines: list[str]) -> None:
    if lines:
        print()
        common.print_table([("-", line) for line in lines], title)
