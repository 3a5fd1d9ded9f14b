"""The names that formulas may read, in each place where a pack can write one."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, get_args

from duelkit.engine.base.formulas import Function, Kind, Scope, Term
from duelkit.engine.definitions.scenarios import TurnOrder

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker
    from duelkit.engine.play.battle import Battle

STAT_SCOPE = Scope({"base": Term("c.base"), "level": Term("c.level")})
FIGHTER_NAMES = ("hp", "max_hp", "level", "id", "types", "tags", "traits", "slots", "spent", "allies", "enemies")


def _standing(battle: Battle, side: int) -> int:
    return sum(fighter.standing for fighter in battle.fighters if fighter.side == side and fighter.zone == "active")


def _fields(code: str, fields: Mapping[str, object]) -> dict[str, Term]:
    terms = {}
    for name, default in fields.items():
        kind = Kind.TEXT if isinstance(default, str | tuple) else Kind.NUMBER
        terms[name] = Term(f"{code}[{name!r}]", kind, default if isinstance(default, tuple) else None)
    return terms


def _fighter(code: str, link: Linker) -> Term:
    names = link.names
    members = _fields(f"{code}.place.baseline.fields", link.book.ruleset.unit_fields)
    for pool in link.pools.values():
        table = f"{code}.pools" if pool.owner == "fighter" else f"c.battle.pools[{code}.side]"
        members[pool.id] = Term(f"{table}.get({pool.id!r}, 0)", volatile=True)
    members |= {stat: Term(f"{code}.sheet.stats[{index}]") for index, stat in enumerate(link.stats)}
    members |= {
        "hp": Term(f"{code}.hp", volatile=True),
        "max_hp": Term(f"{code}.sheet.stats[0]"),
        "level": Term(f"{code}.sheet.level"),
        "id": Term(f"{code}.unit", Kind.TEXT, names["unit"]),
        "types": Term(f"{code}.sheet.types", Kind.LIST, names["type"]),
        "tags": Term(f"{code}.sheet.tags", Kind.LIST, names["tag"]),
        "traits": Term(f"{code}.sheet.traits", Kind.LIST, names["trait"]),
        "slots": Term(f"{code}.sheet.slots", Kind.LIST, names["slot"]),
        "spent": Term(f"total_of({code}.spent.values())", volatile=True),
        "allies": Term(f"standing(c.battle, {code}.side)", volatile=True),
        "enemies": Term(f"standing(c.battle, 1 - {code}.side)", volatile=True),
    }
    return Term(code, Kind.THING, members=members)


def _action(link: Linker) -> Term:
    names = link.names
    members = _fields("c.action.fields", link.book.ruleset.action_fields) | {
        "id": Term("c.action.id", Kind.TEXT, names["action"]),
        "type": Term("c.action.type", Kind.TEXT, names["type"]),
        "group": Term("c.action.group", Kind.TEXT, names["group"]),
        "tags": Term("c.action.tags", Kind.LIST, names["tag"]),
        "priority": Term("c.action.priority"),
    }
    return Term("c.action", Kind.THING, members=members)


def battle_scopes(link: Linker) -> dict[str, Scope]:
    chart = link.book.chart

    @lru_cache(maxsize=4096)
    def look_up_chart(attacking: str, defending: str | Collection[str]) -> float:
        row, product = chart.get(attacking, {}), 1.0
        for name in (defending,) if isinstance(defending, str) else defending:
            product *= row.get(name, 1)
        return product

    user, target = _fighter("c.user", link), _fighter("c.target", link)
    always = {
        "round": Term("c.battle.round", volatile=True),
        "turn_order": Term("c.battle.roster.turn_order", Kind.TEXT, get_args(TurnOrder)),
    }
    acting = always | {"user": user, "target": target, "action": _action(link)}
    blow = {name: Term(f"c.{name}") for name in ("roll", "natural", "critical", "effectiveness")}
    effect = acting | blow | {"other": _fighter("c.other", link), "amount": Term("c.amount")}
    attack = acting | blow | {"power": Term("c.power"), "accuracy": Term("c.accuracy")}
    held = {"stacks": Term("c.held.stacks"), "turns_left": Term("c.held.turns_left")}
    text, texts = (Kind.TEXT,), (Kind.TEXT, Kind.LIST)
    base = Scope(
        {},
        functions={
            "chart": Function("chart({all})", (text, texts), choices=link.names["chart entry"]),
            "stacks_of": Function("{0}.stacks({1})", ((Kind.THING,), text), choices=link.names["trait"]),
        },
        helpers={"chart": look_up_chart, "standing": _standing, "total_of": sum},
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
