"""Warns of values that are valid, but are unlikely to do what their designer expects."""

from collections.abc import Iterator

from duelkit.engine.base.errors import KeyPath, Problem
from duelkit.engine.turn_orders import TURN_ORDERS
from duelkit.packs import Pack
from duelkit.packs.read.key_paths import TomlValue
from duelkit.workshop.lint.context import LintContext

_PERCENT_KEYS = ("accuracy", "chance")
_AMOUNT_KEYS = ("power", "damage", "heal")
_MAX_LIKELY_PERCENT = 200


def check_odd_numbers(context: LintContext) -> Iterator[Problem]:
    """Report units with no health, percentages that look like fractions, and amounts below zero."""
    yield from _units_without_health(context)
    for path, value in context.own_values():
        if not isinstance(value, int | float):
            continue
        key = path[-1]
        if key in _PERCENT_KEYS and _is_unlikely_percentage(value):
            yield Problem(path, f"this is in percent, so it means {value:g}%")
        elif key in _AMOUNT_KEYS and value < 0:
            yield Problem(path, "this is below 0, so it is likely to do nothing")


def check_ineffective_rules(context: LintContext) -> Iterator[Problem]:
    """Report a `delay` that no turn order heeds, and weather that is written in a way that players will not see."""
    pack = context.pack
    delay_has_a_meaning = _uses_gauges(pack) or "delay" in pack.rules.ruleset.action_fields
    for path, value in context.own_values():
        if path[-1] == "delay" and value and not delay_has_a_meaning:
            yield Problem(path, 'this does nothing unless `turn_order` is "gauge"')
        elif _is_reach_of_hidden_weather(pack, path, value):
            yield Problem(path, 'for weather, drop this and apply it with to = "field", so that it is shown')


def _units_without_health(context: LintContext) -> Iterator[Problem]:
    """Report each of the pack's own units that has no health above zero, either written or from a useful default."""
    health_stat = context.pack.rules.stats["hp"]
    if health_stat.formula:  # which may make health out of anything
        return
    for unit_id, unit in context.pack.units.items():
        if ("units", unit_id) not in context.documents.defining_files:
            continue
        has_health = unit.stats["hp"] > 0 if "hp" in unit.stats else health_stat.default > 1
        if not has_health:
            yield Problem(("units", unit_id, "stats", "hp"), "with no health above 0, this unit gets 1")


def _is_unlikely_percentage(value: float) -> bool:
    """Whether a percentage looks like a fraction, as 0.8 does, or is far out of range."""
    return 0 < value < 1 or not 0 <= value <= _MAX_LIKELY_PERCENT


def _uses_gauges(pack: Pack) -> bool:
    """Whether the pack's turn order, or that of any scenario, has the gauges that `delay` acts on."""
    turn_orders = {scenario.turn_order for scenario in pack.scenarios.values() if scenario.turn_order}
    turn_orders.add(pack.rules.ruleset.turn_order)
    return any(TURN_ORDERS[name].has_gauges for name in turn_orders)


def _is_reach_of_hidden_weather(pack: Pack, path: KeyPath, value: TomlValue) -> bool:
    """Whether this value makes a passing trait reach everyone, so that it acts as weather but sits on one fighter."""
    match path:
        case ("traits", str(trait_id), "reach") | ("traits", str(trait_id), "reach", _):
            return value == "everyone" and bool(pack.traits[trait_id].duration)
        case _:
            return False
