"""`duelkit calc`: works out the odds and the damage of one action."""

from typing import Annotated

import typer

from duelkit.cli import options
from duelkit.cli.measuring import LabResult
from duelkit.cli.output import print_json, print_table
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import load

FighterArgument = Annotated[str, typer.Argument(help="id[@level][+gear..]")]


def command(
    pack_name: options.PackArgument,
    user: FighterArgument,
    action: str,
    target: FighterArgument,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="user.STAT=V", help="A stat's final value, or the current hp.")
    ] = None,
    as_json: options.JsonOption = False,
    allow_code: options.CodeOption = False,
) -> None:
    """The exact odds and damage of one action."""
    from duelkit.lab import calc

    pack = load(pack_name, allow_code=allow_code)
    stat_values = dict(_parse_setting(setting) for setting in settings or ())
    result = calc(pack, user, action, target, stat_values)
    if as_json:
        print_json(result)
        return
    title = f"{user} uses {action} on {target}"
    if not result["exact"]:
        title += " (sampled)"
    print_table(_table_rows(result).items(), title)


def _parse_setting(text: str) -> tuple[str, float]:
    """Split the value of a `--set`, such as `user.attack=12`, into its key and its number."""
    key, _, value = text.partition("=")
    try:
        return key.strip(), float(value)
    except ValueError:
        raise DuelkitError(f"--set {text}: write a stat and a number, as in user.attack=12") from None


def _table_rows(result: LabResult) -> dict[str, str]:
    """Word the figures that matter for this action, by their labels."""
    deals_damage = bool(result["damage"]["max"] or result["damage"]["min"])
    heals = bool(result["healing"]["max"])

    rows = {"Hit chance": f"{result['hit_chance']:.1%}"}
    if deals_damage or not heals:
        rows["Damage"] = _format_range(result["damage"])
        if result["crit_chance"]:
            rows["Critical"] = f"{result['crit_chance']:.1%} of hits, for {_format_range(result['crit_damage'])}"
        rows["On average"] = f"{result['expected_damage']:.4g}"
        rows["Knockout"] = f"{result['knockout_chance']:.1%}"
    if heals:
        rows["Healing"] = _format_range(result["healing"])
    if "reflected_damage" in result:
        rows["Reflected"] = f"{result['reflected_damage']:.4g} to the user, on average"
    if "catch_chance" in result:
        rows["Catch"] = f"{result['catch_chance']:.1%}"
    rows["User"] = _format_fighter(result["user"])
    rows["Target"] = _format_fighter(result["target"])
    return rows


def _format_range(amounts: dict[str, float]) -> str:
    """Word a `min` and a `max`, as in "98 to 116", or as one number if they are the same."""
    if amounts["min"] == amounts["max"]:
        return f"{amounts['min']:g}"
    return f"{amounts['min']:g} to {amounts['max']:g}"


def _format_fighter(fighter: LabResult) -> str:
    """Word a fighter's id and its stats, as in "goblin: hp 12, attack 3"."""
    stats = ", ".join(f"{stat} {value:g}" for stat, value in fighter.items() if stat != "id")
    return f"{fighter['id']}: {stats}"
