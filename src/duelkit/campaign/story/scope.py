"""The names and functions that a campaign's formulas can use.

A formula is compiled to Python source, in which `c` is a `FormulaContext`. The strings here are pieces of that source.
It runs with no built-in functions, which is why they call `__len__` in place of `len`.
"""

from dataclasses import replace
from typing import NamedTuple

from duelkit.engine.base.formulas import FormulaFunction, Scope, Term, ValueType
from duelkit.engine.compiler.names import NameIndex, Names
from duelkit.engine.compiler.scopes import battle_scopes


class RunFunction(NamedTuple):
    """A function of one id, such as `has('lamp')`."""

    source: str  # with `{0}` for the id
    kind_of_id: str


# The scope of `level_formula`, which reads nothing but the level.
LEVEL_SCOPE = Scope({"level": Term("c.level")})
RUN_NAMES = {
    "level": "c.run.level",
    "wins": "c.run.wins",
    "enemy_levels": "c.enemy_levels",
    "depth": "(c.run.depth or 0)",
    "defeats": "c.run.story.defeats",
    "won": "c.run.story.won",
    "party_size": "c.run.party.team.__len__()",
    "health": "c.run.health",
    "seen": "c.run.story.seen.__len__()",
    "caught": "c.run.story.caught.__len__()",
    "floor": "c.floor",
    "tier": "c.run.story.tier",
}
RUN_FUNCTIONS = {
    "has": RunFunction("c.run.party.count({0})", "item or gear"),
    "in_party": RunFunction("c.run.party.headcount({0})", "unit"),
    "visits": RunFunction("c.run.story.visits.get({0}, 0)", "encounter"),
    "done": RunFunction("({0} in c.run.story.done)", "encounter"),
    "has_caught": RunFunction("({0} in c.run.story.caught)", "unit"),
}
# No story variable may have one of these names.
RESERVED_NAMES = (*RUN_NAMES, "user", "story", "hero", "leader", "true", "false")


def story_scope(index: NameIndex, names: Names) -> Scope:
    """Build the scope of a campaign's formulas.

    It has the party's pools, the story's variables and the run's own names. From the scope of a battle it borrows
    `user`, who is normally the party's leader, and `story`.
    """
    battle_scope = battle_scopes(index)["order"]
    side_pools = [name for name, pool in index.pools.items() if pool.owner == "side"]
    pool_terms = {name: Term(f"c.run.party.inventory[{name!r}]") for name in side_pools}
    variable_terms = {name: Term(f"c.variables[{name!r}]") for name in index.book.variables}
    run_terms = {name: Term(source) for name, source in RUN_NAMES.items()}
    story_members = {**variable_terms, "floor": run_terms["floor"], "tier": run_terms["tier"]}
    terms = {
        **pool_terms,
        **variable_terms,
        **run_terms,
        "user": battle_scope.names["user"],
        "story": replace(battle_scope.names["story"], members=story_members),
    }

    functions = {name: battle_scope.functions[name] for name in ("chart", "stacks_of")}
    one_text_argument = ((ValueType.TEXT,),)
    for name, function in RUN_FUNCTIONS.items():
        functions[name] = FormulaFunction(function.source, one_text_argument, choices=names[function.kind_of_id])
    return Scope(terms, functions, battle_scope.helpers)
