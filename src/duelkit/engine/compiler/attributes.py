"""The parts that a dot reads: of a fighter, an action, a trait and the field."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from duelkit.engine.base.formulas import Kind, Term
from duelkit.engine.base.reads import ANYTHING, HEALTH, NOTHING, Reads
from duelkit.engine.compiler.names import Index

_MEMORY = frozenset(["c.user.notes[:6]"])


def settled(code: str, kind: Kind = Kind.NUMBER, choices: Collection[str] | None = None) -> Term:
    """One that follows from what every cache is keyed on anyway, or that the action itself works out."""
    return Term(code, kind, choices, NOTHING)


def _live(code: str, fighter: str, kind: Kind = Kind.NUMBER, choices: Collection[str] | None = None) -> Term:
    """A part of `fighter` that can change while its sheet stays the same."""
    return Term(code.format(fighter), kind, choices, frozenset([code.format("c.user")]))


def _sheet(fighter: str) -> str:
    return f"{fighter}_sheet" if fighter in ("c.user", "c.target") else f"{fighter}.derived"


def _stats(fighter: str) -> str:
    return f"{fighter}_stats" if fighter in ("c.user", "c.target") else f"{fighter}.derived.stats"


def _fields(code: str, fields: Mapping[str, object]) -> dict[str, Term]:
    terms = {}
    for name, default in fields.items():
        kind = Kind.TEXT if isinstance(default, str | tuple) else Kind.NUMBER
        terms[name] = settled(f"{code}[{name!r}]", kind, default if isinstance(default, tuple) else None)
    return terms


def _memory(code: str, index: Index, with_attacker: bool) -> dict[str, Term]:
    parts = {
        name: action_term(f"c.battle.rules.actions[{code}.notes.{name} or 'wait']", index, _MEMORY)
        for name in ("last_action", "hit_by")
    }
    parts |= {name: Term(f"{code}.notes.{name}", reads=_MEMORY) for name in ("streak", "wounded_in", "wound")}
    if with_attacker:
        parts["attacker"] = bystander(f"c.battle.attacker_of({code})", index)
    return {name: replace(term, needs="memory") for name, term in parts.items()}


def built_in_parts(code: str, index: Index, with_attacker: bool = True) -> dict[str, Term]:
    names = index.names
    return {
        "hp": Term(f"{code}.hp", reads=frozenset([HEALTH])),
        "max_hp": settled(f"{_stats(code)}[0]"),
        "level": settled(f"{_sheet(code)}.level"),
        "id": settled(f"{code}.unit", Kind.TEXT, names["unit"]),
        "types": settled(f"{_sheet(code)}.types", Kind.LIST, names["type"]),
        "tags": settled(f"{_sheet(code)}.tags", Kind.LIST, names["tag"]),
        "traits": settled(f"{_sheet(code)}.felt", Kind.LIST, names["trait"]),
        "slots": settled(f"{_sheet(code)}.slots", Kind.LIST, names["slot"]),
        "spent": _live("sum({0}.spent.values())", code),
        "allies": _live("c.battle.standing_on({0}.side)", code),
        "enemies": _live("c.battle.standing_on(1 - {0}.side)", code),
        "side": _live("{0}.side", code),
        "row": _live("{0}.row", code, Kind.TEXT, ("front", "back")),
        "entered": _live("{0}.entered", code),
        "summoned": _live("{0}.spec.summoned", code),
        "hand": _live("c.battle.cards_in_hand({0})", code),
        **_memory(code, index, with_attacker),
    }


def fighter_term(code: str, index: Index, with_attacker: bool = True) -> Term:
    """A pack's own stats, pools and fields win over any part of that name that came after format 1."""
    built_in = built_in_parts(code, index, with_attacker)
    members = built_in | _fields(f"{code}.spec.baseline.fields", index.book.ruleset.unit_fields)
    for pool in index.pools.values():
        table = "{0}.own_pools" if pool.owner == "fighter" else "c.battle.pools[{0}.side]"
        members[pool.id] = _live(f"{table}.get({pool.id!r}, 0)", code)
    members |= {stat: settled(f"{_stats(code)}[{number}]") for number, stat in enumerate(index.stats)}
    members |= {name: built_in[name] for name in list(built_in)[: list(built_in).index("side")]}
    return Term(code, Kind.FIGHTER, reads=NOTHING, members=members)


def bystander(code: str, index: Index, needs: str = "") -> Term:
    """A fighter who may be neither the user nor the target, so that no cache can be keyed on it."""
    return replace(fighter_term(code, index, with_attacker=False), reads=ANYTHING, needs=needs)


def action_term(code: str, index: Index, reads: Reads = NOTHING) -> Term:
    names = index.names
    later = {name: settled(f"{code}.{name}") for name in ("area", "attacks", "power")}
    members = later | _fields(f"{code}.fields", index.book.ruleset.action_fields)
    members |= {
        "id": settled(f"{code}.id", Kind.TEXT, names["action"]),
        "type": settled(f"{code}.type", Kind.TEXT, names["type"]),
        "group": settled(f"{code}.group", Kind.TEXT, names["group"]),
        "tags": settled(f"{code}.tags", Kind.LIST, names["tag"]),
        "priority": settled(f"{code}.priority"),
    }
    return Term(code, Kind.ACTION, reads=reads, members=members)


def trait_term(code: str, index: Index) -> Term:
    members = {
        "id": settled(f"{code}.id", Kind.TEXT, index.names["trait"]),
        "slot": settled(f"{code}.definition.slot", Kind.TEXT, index.names["slot"]),
        "tags": settled(f"{code}.definition.tags", Kind.LIST, index.names["tag"]),
    }
    return Term(code, Kind.THING, reads=NOTHING, members=members)


def field_term(index: Index) -> Term:
    traits = Term("c.battle.field_traits", Kind.LIST, index.names["trait"])
    return Term("c.battle", Kind.THING, reads=NOTHING, members={"traits": traits})


def story_term(index: Index) -> Term:
    members = {name: Term(f"c.battle.roster.story[{name!r}]") for name in index.story}
    return Term("c.battle", Kind.THING, reads=NOTHING, members=members)
