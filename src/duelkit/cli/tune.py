"""`duelkit tune`: finds the value of one number that gives a win rate, or measures the win rate over a range."""

import re
from typing import Annotated

import typer

from duelkit.cli import measuring, options
from duelkit.cli.measuring import LabResult
from duelkit.cli.output import ExitStatus, print_line, print_table
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import load
from duelkit.packs.read import key_paths
from duelkit.packs.read.lookup import open_pack

_RANGE_SEPARATOR = re.compile(r":|\.\.")


def command(
    pack_name: options.PackArgument,
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario's id, or `campaign`.")],
    key: Annotated[str, typer.Argument(metavar="KEY", help="A dotted path, such as units.goblin.stats.hp.")],
    target: Annotated[str, typer.Option(metavar="RATE", help="The first side's win rate: 0.6 or 60%.")] = "",
    sweep_range: Annotated[
        str, typer.Option("--sweep", metavar="LOW:HIGH", help="Instead, draw the curve over these values.")
    ] = "",
    write: Annotated[bool, typer.Option("--write", help="Put the value in the pack, keeping its comments.")] = False,
    step: Annotated[float | None, typer.Option(help="The finest change to try. Default: 1 for a whole number.")] = None,
    games: Annotated[int | None, typer.Option("-n", "--games", min=1, help="How many to play for each value.")] = None,
    seed: measuring.FixedSeedOption = 0,
    agents: options.AgentsOption = "",
    workers: measuring.WorkersOption = None,
    cluster: measuring.ClusterOption = None,
    as_json: options.JsonOption = False,
    html: measuring.HtmlOption = None,
    allow_code: options.CodeOption = False,
) -> None:
    """Find the value of one number that gives a win rate. Exit 1 if there is none."""
    from duelkit.lab import sweep, tune
    from duelkit.workshop.editing import require_writable

    has_one_mode = bool(target) != bool(sweep_range)
    if not has_one_mode or (sweep_range and write):
        raise DuelkitError("give either --target RATE, to find a value, or --sweep LOW:HIGH, which writes nothing")
    pack = load(pack_name, allow_code=allow_code)
    agent_names = options.parse_agents(agents)
    measuring.check_html_option(html)

    if sweep_range:
        low, high = _parse_range(sweep_range)
        with measuring.workers_with_progress(workers, cluster) as lab_workers:
            result = sweep(
                pack,
                scenario,
                key,
                low,
                high,
                step=step,
                games=games,
                seed=seed,
                agents=agent_names,
                workers=lab_workers,
            )
        measuring.report_result(result, _print_sweep, as_json=as_json, pack=pack, html=html)
        return

    win_rate = measuring.parse_share("--target", target)
    if write:
        require_writable(open_pack(pack_name))  # before the search, so that no work is lost
    with measuring.workers_with_progress(workers, cluster) as lab_workers:
        result = tune(
            pack, scenario, key, win_rate, step=step, games=games, seed=seed, agents=agent_names, workers=lab_workers
        )
    result["written"] = []
    if write and result["found"] and result["value"] != result["was"]:
        result["written"] = _write_value(pack_name, result["key"], result["value"], allow_code=allow_code)
    measuring.report_result(result, _print_search, as_json=as_json, pack=pack, html=html)
    if not result["found"]:
        raise typer.Exit(ExitStatus.CHECK_FAILED)


def _parse_range(text: str) -> tuple[float, float]:
    """Read the value of `--sweep`, such as `10:30` or `0,5..2`, as its low end and its high end."""
    try:
        low, high = _RANGE_SEPARATOR.split(text)
        return float(low.replace(",", ".")), float(high.replace(",", "."))
    except ValueError:
        raise DuelkitError(f"--sweep {text}: write two numbers, as in 10:30") from None


def _write_value(pack_name: str, key: str, value: float, *, allow_code: bool) -> list[str]:
    """Put a value in a pack's TOML under a dotted key, and return the paths of the files that were written."""
    from duelkit.workshop.editing import edited_texts, save_texts

    documents = open_pack(pack_name)  # afresh, in case it was edited during the search
    texts = edited_texts(documents, {key_paths.parse_key(key): value}, allow_code=allow_code)
    return [str(path) for path in save_texts(documents, texts)]


def _print_values_tried(result: LabResult) -> None:
    from duelkit.lab.report import tables

    table = tables.tried(result)
    print_table(table.rows, table.title, table.header, table.text_columns)


def _print_sweep(result: LabResult) -> None:
    """Print the win rate at each value, and name the values that the pack could not be loaded with."""
    _print_values_tried(result)
    if result["refused"]:
        refused = ", ".join(f"{value:g}" for value in result["refused"])
        print_line(f"The rules do not allow {refused}.")


def _print_search(result: LabResult) -> None:
    """Print the values that were tried, the one that was found or why none was, and whether it is in the pack."""
    from duelkit.lab.report import tables

    _print_values_tried(result)
    print()
    key = result["key"]
    if result["found"]:
        confirmed_rate = tables.format_rate(result["confirmed"])
        print_line(f"{key} = {result['value']:g} gives {confirmed_rate} on {result['games']:,} fresh seeds.")
    elif result["reason"]:
        verb = "was confirmed to give" if result["confirmed"] else "gives"
        print_line(f"No value of {key} {verb} a win rate of {100 * result['target']:g}%: {result['reason']}.")

    if result["written"]:
        print_line(f"Written to {result['written'][0]}")
    elif result["found"] and result["value"] == result["was"]:
        print("It has that value already.")
    elif result["found"]:
        print("Add --write to put it in the pack.")
