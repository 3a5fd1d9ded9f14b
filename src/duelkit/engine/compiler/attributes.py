"""The attributes that a formula can read after a dot: those of a fighter, an action, a trait, the field and the story.

The functions here take Python source, such as `"c.user"`, and build the `Term` that a scope gives a name to.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from duelkit.engine.base.formulas import Term, ValueType
from duelkit.engine.base.needs import Need
from duelkit.engine.base.reads import HEALTH_READ, READS_ANYTHING, READS_NOTHING, Reads
from duelkit.engine.compiler.names import NameIndex
from duelkit.engine.definitions.rulebook import FieldDeclaration

_MEMORY_READS = frozenset(["c.user.extras[:6]"])  # the six fields that hold a fighter's memory
# `Context` has properties that lead straight to the derived stats of these two, which saves a formula some look-ups.
_FIGHTERS_WITH_SHORTCUTS = ("c.user", "c.target")


def stable_term(code: str, value_type: ValueType = ValueType.NUMBER, choices: Collection[str] | None = None) -> Term:
    """A term that adds nothing to a cache's key.

    Its value either follows from what every cache is keyed on anyway, or is worked out by the action itself.
    """
    return Term(code, value_type, choices, reads=READS_NOTHING)


def _changing_term(
    template: str, fighter: str, value_type: ValueType = ValueType.NUMBER, choices: Collection[str] | None = None
) -> Term:
    """A fighter's attribute that can change while its derived stats stay the same, so that caches must key on it.

    `template` is its source, with `{0}` for the fighter. As always, the read is written for `c.user`.
    """
    return Term(template.format(fighter), value_type, choices, reads=frozenset([template.format("c.user")]))


def _derived_code(fighter: str) -> str:
    """The source for a fighter's `DerivedStats`."""
    return f"{fighter}_derived" if fighter in _FIGHTERS_WITH_SHORTCUTS else f"{fighter}.derived"


def _stat_code(fighter: str, stat_index: int) -> str:
    """The source for one of a fighter's stats."""
    stats = f"{fighter}_stats" if fighter in _FIGHTERS_WITH_SHORTCUTS else f"{fighter}.derived.stats"
    return f"{stats}[{stat_index}]"


def fighter_term(fighter: str, index: NameIndex, *, with_attacker: bool = True) -> Term:
    """The term for the user or the target, with the built-in attributes and the pack's own stats, pools and fields.

    A pack's own name takes the place of a built-in attribute that came after format 1, so that older packs keep their
    meaning. It never takes the place of one that format 1 had.
    """
    format_1 = _format_1_attributes(fighter, index)
    members = format_1 | _newer_attributes(fighter, index, with_attacker=with_attacker)
    members |= _pack_attributes(fighter, index)
    members |= format_1
    return Term(fighter, ValueType.FIGHTER, reads=READS_NOTHING, members=members)


def bystander_term(fighter: str, index: NameIndex, needs: str = "") -> Term:
    """The term for a fighter who may be neither the user nor the target, so that no cache can be keyed on it."""
    return replace(fighter_term(fighter, index, with_attacker=False), reads=READS_ANYTHING, needs=needs)


def built_in_attributes(fighter: str, index: NameIndex) -> dict[str, Term]:
    """The attributes that a fighter has in every pack, for the reference to list."""
    return _format_1_attributes(fighter, index) | _newer_attributes(fighter, index, with_attacker=True)


def _format_1_attributes(fighter: str, index: NameIndex) -> dict[str, Term]:
    """The built-in attributes that a fighter has had since the first version of the pack format."""
    names = index.names
    derived = _derived_code(fighter)
    return {
        "hp": Term(f"{fighter}.hp", reads=frozenset([HEALTH_READ])),
        "max_hp": stable_term(_stat_code(fighter, index.stat_indexes["max_hp"])),
        "level": stable_term(f"{derived}.level"),
        "id": stable_term(f"{fighter}.unit", ValueType.TEXT, names["unit"]),
        "types": stable_term(f"{derived}.types", ValueType.LIST, names["type"]),
        "tags": stable_term(f"{derived}.tags", ValueType.LIST, names["tag"]),
        "traits": stable_term(f"{derived}.effective_traits", ValueType.LIST, names["trait"]),
        "slots": stable_term(f"{derived}.slots", ValueType.LIST, names["slot"]),
        "spent": _changing_term("sum({0}.spent.values())", fighter),
        "allies": _changing_term("c.battle.standing_on({0}.side)", fighter),
        "enemies": _changing_term("c.battle.standing_on(1 - {0}.side)", fighter),
    }


def _newer_attributes(fighter: str, index: NameIndex, *, with_attacker: bool) -> dict[str, Term]:
    """The built-in attributes of a fighter that came after format 1."""
    return {
        "side": _changing_term("{0}.side", fighter),
        "row": _changing_term("{0}.row", fighter, ValueType.TEXT, ("front", "back")),
        "entered": _changing_term("{0}.entry_round", fighter),
        "summoned": _changing_term("{0}.spec.summoned", fighter),
        "hand": _changing_term("c.battle.cards_in_hand({0})", fighter),
        **_memory_attributes(fighter, index, with_attacker=with_attacker),
    }


def _memory_attributes(fighter: str, index: NameIndex, *, with_attacker: bool) -> dict[str, Term]:
    """What a fighter remembers of its last action and its last wound. Battles record it only if a formula asks."""
    attributes = {}
    for name in ("last_action", "hit_by"):
        action = f"c.battle.rules.actions[{fighter}.extras.{name} or 'wait']"
        attributes[name] = action_term(action, index, _MEMORY_READS)
    for name in ("streak", "wounded_in", "wound"):
        attributes[name] = Term(f"{fighter}.extras.{name}", reads=_MEMORY_READS)
    if with_attacker:
        attributes["attacker"] = bystander_term(f"c.battle.attacker_of({fighter})", index)
    return {name: replace(term, needs=Need.MEMORY) for name, term in attributes.items()}


def _pack_attributes(fighter: str, index: NameIndex) -> dict[str, Term]:
    """The attributes that the pack gives a fighter. Of several with one name, a stat wins, and then a pool."""
    attributes = _custom_field_attributes(f"{fighter}.spec.base_stats.fields", index.book.ruleset.unit_fields)
    for pool in index.pools.values():
        pools = "{0}.own_pools" if pool.owner == "fighter" else "c.battle.pools[{0}.side]"
        attributes[pool.id] = _changing_term(f"{pools}.get({pool.id!r}, 0)", fighter)
    for stat_index, stat_id in enumerate(index.stats):
        attributes[stat_id] = stable_term(_stat_code(fighter, stat_index))
    return attributes


def _custom_field_attributes(fields: str, declared: Mapping[str, FieldDeclaration]) -> dict[str, Term]:
    """An attribute for each key that the ruleset declares. `fields` is the source for the dict of their values."""
    attributes = {}
    for name, declaration in declared.items():
        code = f"{fields}[{name!r}]"
        if isinstance(declaration, tuple):
            attributes[name] = stable_term(code, ValueType.TEXT, choices=declaration)
        elif isinstance(declaration, str):
            attributes[name] = stable_term(code, ValueType.TEXT)
        else:
            attributes[name] = stable_term(code, ValueType.NUMBER)
    return attributes


def action_term(action: str, index: NameIndex, reads: Reads = READS_NOTHING) -> Term:
    """The term for an action, where `reads` is whatever decides which action it is.

    As with a fighter, a pack's own field takes the place of only those attributes that came after format 1.
    """
    names = index.names
    newer = {
        "area": stable_term(f"{action}.area"),
        "attacks": stable_term(f"{action}.attacks"),
        "power": stable_term(f"{action}.power"),
    }
    custom = _custom_field_attributes(f"{action}.fields", index.book.ruleset.action_fields)
    format_1 = {
        "id": stable_term(f"{action}.id", ValueType.TEXT, names["action"]),
        "type": stable_term(f"{action}.type", ValueType.TEXT, names["type"]),
        "group": stable_term(f"{action}.group", ValueType.TEXT, names["group"]),
        "tags": stable_term(f"{action}.tags", ValueType.LIST, names["tag"]),
        "priority": stable_term(f"{action}.priority"),
    }
    return Term(action, ValueType.ACTION, reads=reads, members=newer | custom | format_1)


def trait_term(trait: str, index: NameIndex) -> Term:
    """The term for a trait, given the source for its `TraitRule`."""
    members = {
        "id": stable_term(f"{trait}.id", ValueType.TEXT, index.names["trait"]),
        "slot": stable_term(f"{trait}.definition.slot", ValueType.TEXT, index.names["slot"]),
        "tags": stable_term(f"{trait}.definition.tags", ValueType.LIST, index.names["tag"]),
    }
    return Term(trait, ValueType.THING, reads=READS_NOTHING, members=members)


def field_term(index: NameIndex) -> Term:
    """The term for the field, whose one attribute is the list of its traits: `'rain' in field.traits`."""
    traits = Term("c.battle.field_traits", ValueType.LIST, index.names["trait"])
    return Term("c.battle", ValueType.THING, reads=READS_NOTHING, members={"traits": traits})


def story_term(index: NameIndex) -> Term:
    """The term for the story, whose attributes are its variables: `story.trust`."""
    members = {name: Term(f"c.battle.roster.story[{name!r}]") for name in index.story_defaults}
    return Term("c.battle", ValueType.THING, reads=READS_NOTHING, members=members)
