"""How a stage went, as the formulas of edges, ranks, missions and locked cards read it."""

from collections.abc import Collection
from dataclasses import dataclass, fields

from duelkit.engine.base.formulas import Function, Kind, Scope, Term


@dataclass
class StageStats:
    """`catch` is the share of the first track that it took, and `rings` are those in hand then."""

    stage: str = ""
    cleared: Collection[str] = ()
    catch: float = 1
    rings: int = 0
    hits: int = 0
    robots: int = 0
    homings: int = 0
    springs: int = 0
    dashes: int = 0
    turns: int = 0
    fallen: int = 0
    in_time: bool = False


def showing_scope(stages: Collection[str]) -> Scope:
    names = {field.name: Term(f"c.{field.name}") for field in fields(StageStats) if field.name != "cleared"}
    cleared = Function("({0} in c.cleared)", ((Kind.TEXT,),), choices=stages)
    return Scope(names | {"stage": Term("c.stage", Kind.TEXT, stages)}, {"cleared": cleared})
