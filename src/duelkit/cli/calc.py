from typing import Annotated, Any

import typer

from duelkit.cli import common
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import load

FighterArgument = Annotated[str, typer.Argument(help="id[@level][+gear..]")]


def _setting(text: str) -> tuple[str, float]:
    key, _, value = text.partition("=")
    try:
        return key.strip(), float(value)
    except ValueError:
        raise DuelkitError(f"--set {text}: write a stat and a number, as in user.attack=12") from None


def _span(span: dict[str, float]) -> str:
    return f"{span['min']:g}" if span["min"] == span["max"] else f"{span['min']:g} to {span['max']:g}"


def _stats(card: dict[str, Any]) -> str:
    return f"{card['id']}: " + ", ".join(f"{name} {value:g}" for name, value in card.items() if name != "id")


def command(
    pack: common.PackArgument,
    user: FighterArgument,
    action: str,
    target: FighterArgument,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="user.STAT=V", help="A stat's final value, or the current hp.")
    ] = None,
    json: common.JsonOption = False,
    allow_code: common.CodeOption = False,
) -> None:
    """The exact odds and damage of one action."""
    from duelkit.lab import calc

    result = calc(load(pack, allow_code), user, action, target, dict(map(_setting, settings or ())))
    if json:
        common.print_json(result)
        return
    rows = [("Hit chance", f"{result['hit_chance']:.1%}")]
    if result["damage"]["max"] or result["damage"]["min"] or not result["healing"]["max"]:
        rows.append(("Damage", _span(result["damage"])))
        if result["crit_chance"]:
            rows.append(("Critical", f"{result['crit_chance']:.1%} of hits, for {_span(result['crit_damage'])}"))
        rows += [("On average", f"{result['expected_damage']:.4g}"), ("Knockout", f"{result['knockout_chance']:.1%}")]
    if result["healing"]["max"]:
        rows.append(("Healing", _span(result["healing"])))
    if "reflected_damage" in result:
        rows.append(("Reflected", f"{result['reflected_damage']:.4g} to the user, on average"))
    if "catch_chance" in result:
        rows.append(("Catch", f"{result['catch_chance']:.1%}"))
    rows += [("User", _stats(result["user"])), ("Target", _stats(result["target"]))]
    common.print_table(rows, f"{user} uses {action} on {target}" + ("" if result["exact"] else " (sampled)"))
