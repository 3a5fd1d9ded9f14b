import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from duelkit.cli import common
from duelkit.packs import load


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: worker processes are forked while the bar is up.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Simulating", total=total)
        yield lambda done: bar.update(task, completed=done, refresh=True)


def _rate(rate: dict[str, float]) -> str:
    return f"{rate['value']:.1%} (95% interval {rate['low']:.1%} to {rate['high']:.1%})"


def _print_battles(result: dict[str, Any]) -> None:
    rows = [
        ("Win rate", f"{_rate(result['win_rate'])} for the first side"),
        ("Wins", f"{result['wins'][0]:,} to {result['wins'][1]:,}, with {result['draws']:,} draws"),
        ("Length", f"{result['mean_rounds']:.1f} rounds on average"),
    ]
    if result["first_mover_win_rate"]:
        rows.append(("First mover", f"wins {_rate(result['first_mover_win_rate'])}"))
    rows += [("Finding", finding["message"]) for finding in result["findings"]]
    title = (
        f"{result['pack']} {result['scenario']}: {result['games']:,} battles, played by {', '.join(result['agents'])}"
    )
    common.print_table(rows, title)


def _print_runs(result: dict[str, Any]) -> None:
    rows = [("Finished", _rate(result["win_rate"]))]
    if "median_rounds" in result:
        rows.append(("Fights", f"last {result['median_rounds']} rounds at the median"))
    rows += [("Finding", finding["message"]) for finding in result["findings"]]
    common.print_table(rows, f"{result['pack']}: {result['games']:,} playthroughs by {result['agents'][0]}")
    print()
    if stages := result.get("stages"):
        common.print_table([[key.replace("_", " ").title() for key in stages[0]], *(row.values() for row in stages)])
        return
    table = [("Encounter", "Fought", "Runs ended", "Level", "Rounds")]
    for row in result["encounters"]:
        ended = f"{row['ended']:,} ({row['ended'] / row['fought']:.0%})"
        table.append((row["id"], f"{row['fought']:,}", ended, f"{row['mean_level']:.1f}", f"{row['mean_rounds']:.1f}"))
    common.print_table(table)


def command(
    pack: common.PackArgument,
    scenario: common.ScenarioArgument = None,
    games: Annotated[int, typer.Option("-n", "--games", min=1, help="How many to play.")] = 1000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same result.")] = 0,
    agents: common.AgentsOption = "",
    workers: Annotated[int | None, typer.Option(min=1, help="Processes to use. Default: one a core.")] = None,
    campaign: Annotated[bool, typer.Option("--campaign", help="Play whole runs of the pack's campaign.")] = False,
    json: common.JsonOption = False,
) -> None:
    """Play many battles, or whole playthroughs, and report the win rate."""
    from duelkit.lab import simulate, simulate_campaign

    game, names = load(pack), common.agent_list(agents)
    with _progress_bar(games) as progress:
        if campaign:
            result = simulate_campaign(game, games, seed, names, workers, progress, scenario)
        else:
            result = simulate(game, scenario, games, seed, names, workers, progress)
    (common.print_json if json else _print_runs if campaign else _print_battles)(result)
