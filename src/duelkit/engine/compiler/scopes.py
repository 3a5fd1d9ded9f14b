"""The names that formulas may read, in each place where a pack can write one."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache

from duelkit.engine.base.formulas import Function, Kind, Scope, Term
from duelkit.engine.base.reads import HEALTH, NOTHING
from duelkit.engine.compiler.names import Index
from duelkit.engine.turn_orders import TURN_ORDERS

STAT_SCOPE = Scope({"base": Term("c.base"), "level": Term("c.level")})
FIGHTER_NAMES = ("hp", "max_hp", "level", "id", "types", "tags", "traits", "slots", "spent", "allies", "enemies")


def _settled(code: str, kind: Kind = Kind.NUMBER, choices: Collection[str] | None = None) -> Term:
    """One that follows from what every cache is keyed on anyway, or that the action itself works out."""
    return Term(code, kind, choices, NOTHING)


def _live(code: str, fighter: str) -> Term:
    """A part of `fighter` that can change while its sheet stays the same."""
    return Term(code.format(fighter), reads=frozenset([code.format("c.user")]))


def _fields(code: str, fields: Mapping[str, object]) -> dict[str, Term]:
    terms = {}
    for name, default in fields.items():
        kind = Kind.TEXT if isinstance(default, str | tuple) else Kind.NUMBER
        terms[name] = _settled(f"{code}[{name!r}]", kind, default if isinstance(default, tuple) else None)
    return terms


def _fighter(code: str, index: Index) -> Term:
    names = index.names
    members = _fields(f"{code}.place.baseline.fields", index.book.ruleset.unit_fields)
    for pool in index.pools.values():
        table = "{0}.own_pools" if pool.owner == "fighter" else "c.battle.pools[{0}.side]"
        members[pool.id] = _live(f"{table}.get({pool.id!r}, 0)", code)
    members |= {stat: _settled(f"{code}.sheet.stats[{number}]") for number, stat in enumerate(index.stats)}
    members |= {
        "hp": Term(f"{code}.hp", reads=frozenset([HEALTH])),
        "max_hp": _settled(f"{code}.sheet.stats[0]"),
        "level": _settled(f"{code}.sheet.level"),
        "id": _settled(f"{code}.unit", Kind.TEXT, names["unit"]),
        "types": _settled(f"{code}.sheet.types", Kind.LIST, names["type"]),
        "tags": _settled(f"{code}.sheet.tags", Kind.LIST, names["tag"]),
        "traits": _settled(f"{code}.sheet.traits", Kind.LIST, names["trait"]),
        "slots": _settled(f"{code}.sheet.slots", Kind.LIST, names["slot"]),
        "spent": _live("sum({0}.spent.values())", code),
        "allies": _live("c.battle.standing_on({0}.side)", code),
        "enemies": _live("c.battle.standing_on(1 - {0}.side)", code),
    }
    return Term(code, Kind.THING, members=members)


def _action(index: Index) -> Term:
    names = index.names
    members = _fields("c.action.fields", index.book.ruleset.action_fields) | {
        "id": _settled("c.action.id", Kind.TEXT, names["action"]),
        "type": _settled("c.action.type", Kind.TEXT, names["type"]),
        "group": _settled("c.action.group", Kind.TEXT, names["group"]),
        "tags": _settled("c.action.tags", Kind.LIST, names["tag"]),
        "priority": _settled("c.action.priority"),
    }
    return Term("c.action", Kind.THING, members=members)


def battle_scopes(index: Index) -> dict[str, Scope]:
    chart = index.book.chart

    @lru_cache(maxsize=4096)
    def look_up_chart(attacking: str, defending: str | Collection[str]) -> float:
        row, product = chart.get(attacking, {}), 1.0
        for name in (defending,) if isinstance(defending, str) else defending:
            product *= row.get(name, 1)
        return product

    user, target = _fighter("c.user", index), _fighter("c.target", index)
    always = {
        "round": Term("c.battle.round"),
        "turn_order": _settled("c.battle.roster.turn_order", Kind.TEXT, TURN_ORDERS),
    }
    acting = always | {"user": user, "target": target, "action": _action(index)}
    blow = {name: _settled(f"c.{name}") for name in ("roll", "natural", "critical", "effectiveness")}
    effect = acting | blow | {"other": _fighter("c.other", index), "amount": _settled("c.amount")}
    attack = acting | blow | {"power": _settled("c.power"), "accuracy": _settled("c.accuracy")}
    # A trait gained in its holder's own turn starts with one more turn left.
    held = {
        "stacks": _settled("c.held.stacks"),
        "turns_left": Term("c.held.turns_left", reads=frozenset(["c.battle.acting == c.user.index"])),
    }
    text, texts = (Kind.TEXT,), (Kind.TEXT, Kind.LIST)
    base = Scope(
        {},
        functions={
            "chart": Function("chart({all})", (text, texts), choices=index.names["chart entry"]),
            "stacks_of": Function("{0}.stacks({1})", ((Kind.THING,), text), choices=index.names["trait"]),
        },
        helpers={"chart": look_up_chart, "sum": sum},
    )
    drawing = replace(base, dice="c.battle.dice")
    return {
        "stat": STAT_SCOPE,
        "order": replace(drawing, names=always | {"user": user}),
        "action": replace(drawing, names=effect),
        "trigger": replace(drawing, names=effect | held | {"holder": user, "reaction": Term("c.reaction")}),
        "attack": replace(drawing, names=attack),
        "gaining": replace(drawing, names=always | {"user": user, "holder": target}),
        "holding": replace(base, names=always | held | {"holder": user}),
        "aura": replace(base, names=always | {"holder": user, "target": target}),
        "attacking": replace(base, names=attack | held | {"holder": user}),
        "attacked": replace(base, names=attack | held | {"holder": target}),
    }
