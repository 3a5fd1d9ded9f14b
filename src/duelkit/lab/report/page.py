"""Writes the result of `simulate`, `balance` or `tune` as one self-contained HTML page."""

from pathlib import Path
from typing import Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from duelkit.lab.report import charts, tables
from duelkit.lab.report.schema import Report
from duelkit.packs import Pack
from duelkit.storage.files import write_bytes

_PageKind = Literal["balance", "tuning", "simulation"]  # as the page's title shows it


def _page_kind(result: Report) -> _PageKind:
    """Which command a result came from, told by a key that only that command gives."""
    if "matchups" in result:
        return "balance"
    if "tried" in result:
        return "tuning"
    return "simulation"


def _simulations_in(result: Report) -> list[Report]:
    """The summaries of battles or playthroughs that a result holds, each of which gets a section of the page."""
    match _page_kind(result):
        case "balance":
            summaries = [result["campaign"], *result["scenarios"]]
        case "simulation":
            summaries = [result]
        case "tuning":
            summaries = []
    return [summary for summary in summaries if summary and summary["games"]]


def write_page(path: Path, pack: Pack, result: Report) -> None:
    """Write a result to this file as a page with charts."""

    def notable_battles(summary: Report) -> list[tuple[str, str]]:
        pack_argument = pack.id if pack.bundled else str(pack.source.path)
        return tables.notable_battles(summary, pack_argument, allow_code=pack.has_code)

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("page.html").render(
        pack_name=pack.name,
        result=result,
        kind=_page_kind(result),
        simulations=_simulations_in(result),
        tables=tables,
        charts=charts,
        describe_findings=tables.describe_findings,
        describe_targets=tables.describe_targets,
        notable_battles=notable_battles,
    )
    write_bytes(path, page.encode(errors="replace"))
