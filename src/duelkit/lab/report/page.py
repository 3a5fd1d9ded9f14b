"""One self-contained HTML page for the result of `simulate`, `balance` or `tune`."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from duelkit.lab.report import charts, tables
from duelkit.lab.report.summaries import Report
from duelkit.packs import Pack
from duelkit.storage.files import write_bytes


def write_page(path: Path, pack: Pack, result: Report) -> None:
    is_balance = "matchups" in result
    studies = [result["campaign"], *result["scenarios"]] if is_balance else [] if "tried" in result else [result]
    folder = FileSystemLoader(Path(__file__).parent)
    jinja = Environment(loader=folder, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = jinja.get_template("page.html").render(
        pack=pack,
        result=result,
        is_balance=is_balance,
        studies=[study for study in studies if study and study["games"]],
        tables=tables,
        charts=charts,
    )
    write_bytes(path, page.encode(errors="replace"))
