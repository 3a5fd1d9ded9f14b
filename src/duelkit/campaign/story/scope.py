"""The names that a campaign's formulas may read. They are worked out from a `FormulaContext`."""

from dataclasses import replace

from duelkit.engine.base.formulas import Function, Kind, Scope, Term
from duelkit.engine.compiler.names import Index, Names
from duelkit.engine.compiler.scopes import battle_scopes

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
    "has": ("c.run.party.count({0})", "item or gear"),
    "in_party": ("c.run.party.headcount({0})", "unit"),
    "visits": ("c.run.story.visits.get({0}, 0)", "encounter"),
    "done": ("({0} in c.run.story.done)", "encounter"),
    "has_caught": ("({0} in c.run.story.caught)", "unit"),
}
TAKEN = (*RUN_NAMES, "user", "story", "hero", "leader", "true", "false")


def story_scope(index: Index, names: Names) -> Scope:
    """A battle's own, with the leader for its `user`, and the run's names beside."""
    battle = battle_scopes(index)["order"]
    pools = {name: Term(f"c.run.party.inventory[{name!r}]") for name, p in index.pools.items() if p.owner == "side"}
    variables = {name: Term(f"c.variables[{name!r}]") for name in index.book.variables}
    run = {name: Term(code) for name, code in RUN_NAMES.items()}
    story = replace(battle.names["story"], members=variables | {name: run[name] for name in ("floor", "tier")})
    functions = {name: battle.functions[name] for name in ("chart", "stacks_of")}
    for name, (code, kind) in RUN_FUNCTIONS.items():
        functions[name] = Function(code, ((Kind.TEXT,),), choices=names[kind])
    terms = pools | variables | run | {"user": battle.names["user"], "story": story}
    return Scope(terms, functions, battle.helpers)
