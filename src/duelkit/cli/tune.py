import re
from typing import Annotated, Any

import typer

from duelkit.cli import common, measuring
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import load
from duelkit.packs.read import key_paths
from duelkit.packs.read.lookup import open_pack


def _show(result: dict[str, Any]) -> None:
    from duelkit.lab.report import tables

    table = tables.tried(result)
    common.print_table(table.rows, table.title, table.header, table.words)
    if result["target"] is None:
        if result["refused"]:
            common.say(f"The rules do not allow {', '.join(f'{value:g}' for value in result['refused'])}.")
        return
    key, target = result["key"], f"{100 * result['target']:g}%"
    print()
    if result["found"]:
        common.say(
            f"{key} = {result['value']:g} gives {tables.rate(result['confirmed'])} on {result['games']:,} fresh seeds."
        )
    elif result["reason"]:
        verdict = "was confirmed to give" if result["confirmed"] else "gives"
        common.say(f"No value of {key} {verdict} a win rate of {target}: {result['reason']}.")
    if result["written"]:
        common.say(f"Written to {result['written'][0]}")
    elif result["found"]:
        print(
            "It has that value already." if result["value"] == result["was"] else "Add --write to put it in the pack."
        )


def _ends(span: str) -> tuple[float, float]:
    try:
        low, high = (float(end.replace(",", ".")) for end in re.split(r":|\.\.", span))
    except ValueError:
        raise DuelkitError(f"--sweep {span}: write two numbers, as in 10:30") from None
    return low, high


def command(
    pack: common.PackArgument,
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario's id, or `campaign`.")],
    key: Annotated[str, typer.Argument(metavar="KEY", help="A dotted path, such as units.goblin.stats.hp.")],
    target: Annotated[str, typer.Option(metavar="RATE", help="The first side's win rate: 0.6 or 60%.")] = "",
    span: Annotated[
        str, typer.Option("--sweep", metavar="LOW:HIGH", help="Instead, draw the curve over these values.")
    ] = "",
    write: Annotated[bool, typer.Option("--write", help="Put the value in the pack, keeping its comments.")] = False,
    step: Annotated[float | None, typer.Option(help="The finest change to try. Default: 1 for a whole number.")] = None,
    games: Annotated[int | None, typer.Option("-n", "--games", min=1, help="How many to play for each value.")] = None,
    seed: measuring.FixedSeedOption = 0,
    agents: common.AgentsOption = "",
    workers: measuring.WorkersOption = None,
    cluster: measuring.ClusterOption = None,
    json: common.JsonOption = False,
    html: measuring.HtmlOption = None,
    allow_code: common.CodeOption = False,
) -> None:
    """Find the value of one number that gives a win rate. Exit 1 if there is none."""
    from duelkit.lab import sweep, tune
    from duelkit.workshop import editing

    if bool(target) == bool(span) or (span and write):
        raise DuelkitError("give either --target RATE, to find a value, or --sweep LOW:HIGH, which writes nothing")
    game, names = load(pack, allow_code), common.agent_list(agents)
    measuring.check_page(html)
    if span:
        with measuring.workers(workers, cluster) as crew:
            result = sweep(
                game, scenario, key, *_ends(span), step=step, games=games, seed=seed, agents=names, workers=crew
            )
        return measuring.report(result, json, lambda: _show(result), game, html)
    rate = measuring.rate("--target", target)
    if write:
        editing.require_writable(open_pack(pack))
    with measuring.workers(workers, cluster) as crew:
        result = tune(game, scenario, key, rate, step=step, games=games, seed=seed, agents=names, workers=crew)
    result["written"] = []
    if write and result["found"] and result["value"] != result["was"]:
        documents = open_pack(pack)  # afresh, in case it was edited in the meantime
        texts = editing.edited(documents, {key_paths.parse_key(result["key"]): result["value"]}, allow_code)
        result["written"] = list(map(str, editing.save(documents, texts)))
    measuring.report(result, json, lambda: _show(result), game, html)
    if not result["found"]:
        raise typer.Exit(1)
