"""What the lab's commands share: their options, the progress bar, and the printing of a result."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from duelkit.cli.output import ExitStatus, check_output_file, print_error, print_json, print_line, print_table
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import Pack
from duelkit.support.extras import require_extra

if TYPE_CHECKING:
    from duelkit.lab import Workers
    from duelkit.lab.report.tables import TextTable

LabResult = dict[str, Any]  # what a function of `duelkit.lab` returns and `--json` prints, or one part of that

FixedSeedOption = Annotated[int, typer.Option(help="The same seed gives the same result.")]
WorkersOption = Annotated[int | None, typer.Option(min=1, help="Processes to use. Default: one a core.")]
ClusterOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]
CampaignOption = Annotated[bool, typer.Option("--campaign", help="Play whole runs of the pack's campaign.")]
HtmlOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a page with charts.")]

_SHARE = re.compile(r"\s*(?P<number>[0-9]*[.,]?[0-9]+)\s*(?P<percent>%?)\s*")
_DECIMAL_PLACES = 12  # rounding to these hides the error of dividing by 100
_COMMAND_INDENT = " " * 9  # lines a command up with the message of its finding


def parse_share(option: str, text: str) -> float:
    """Read the value of an option as a share from 0 to 1, written `0.6` or `60%`. Raises `DuelkitError`."""
    match = _SHARE.fullmatch(text)
    if match is None:
        raise DuelkitError(f"{option} {text}: write a share such as 0.6 or 60%")
    share = float(match["number"].replace(",", "."))
    if match["percent"]:
        share /= 100
    share = round(share, _DECIMAL_PLACES)
    if share > 1:
        message = f"{option} {text}: a share is at most 1"
        if not match["percent"] and share <= 100:
            message += f"; for a percentage write {match['number']}%"
        raise DuelkitError(message)
    return share


def check_html_option(html: Path | None) -> None:
    """Refuse an `--html` page that could not be written. Call it before measuring, so that no work is lost."""
    if html:
        require_extra("report", "--html")
        check_output_file(html, "report", signature=b"<!doctype html>")


@contextmanager
def workers_with_progress(count: int | None, cluster: str | None) -> Iterator["Workers"]:
    """Give the `Workers` for a study, and show their progress meanwhile if standard error is a terminal.

    A study deals with Ctrl-C itself once it has something to report. Before that, Ctrl-C ends the command here.
    """
    from duelkit.lab import Workers

    try:
        if sys.stderr.isatty():
            with _progress_bar() as show_progress:
                yield Workers(count, cluster, show_progress)
        else:
            yield Workers(count, cluster)
    except KeyboardInterrupt:
        print_error("Interrupted before anything was measured.")
        raise typer.Exit(ExitStatus.INTERRUPTED) from None


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Show a bar on standard error, and give the function that moves it: it takes the games done and the total."""
    from rich.console import Console
    from rich.progress import Progress

    # It must have no thread to refresh it, because worker processes are forked while the bar is up.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Playing")
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def report_result(
    result: LabResult,
    print_text: Callable[[LabResult], None],
    *,
    as_json: bool,
    pack: Pack | None = None,
    html: Path | None = None,
) -> None:
    """Print a study's result, as JSON or through `print_text`, and write the pack's `html` page if one is asked for.

    The result of an interrupted study is reported all the same, and then the command exits.
    """
    if result["interrupted"]:
        print_error("Interrupted. This is what had been measured so far.")
    if as_json:
        print_json(result)
    else:
        print_text(result)
    if pack and html:
        from duelkit.lab.report.page import write_page

        write_page(html, pack, result)
        if not as_json:
            print(f"\nThe report is in {html}")
    if result["interrupted"]:
        raise typer.Exit(ExitStatus.INTERRUPTED)


def print_section(table: "TextTable") -> None:
    """Print one of the lab's tables after a blank line, unless it has no rows."""
    if table.rows:
        print()
        print_table(table.rows, table.title, table.header, table.text_columns)


def print_findings(findings: list[LabResult]) -> None:
    """Print each finding with its severity, the command that reproduces it, and any command to watch it with."""
    print()
    print_line("Findings" if findings else "Findings: none.")
    for finding in findings:
        print_table([(f"{finding['severity']:6}", finding["message"])])
        # The commands stay out of the table, which would wrap them, so that they can be pasted.
        print_line(_COMMAND_INDENT + finding["reproduce"])
        if "watch" in finding:
            print_line(_COMMAND_INDENT + finding["watch"])
