"""The record of how a stage went, which the conditions of edges, ranks, missions and locked cards read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields

from duelkit.engine.base.formulas import FormulaFunction, Scope, Term, ValueType


@dataclass
class StageStats:
    """How one attempt at a stage has gone so far. Field names are words in a pack's formulas, and keys in a save."""

    stage: str = ""
    cleared: Collection[str] = ()  # every stage that the player has ever won
    catch: float = 1  # the share of the first track that it took to catch the enemy
    rings: int = 0  # in hand at that catch
    hits: int = 0  # including those that ended in a crash
    robots: int = 0
    homings: int = 0
    springs: int = 0
    dashes: int = 0
    turns: int = 0  # over all of its duels
    fallen: int = 0  # the player's units that were down at the win
    in_time: bool = False  # whether it was won in the first duel, within the turns allowed

    def to_numbers(self) -> dict[str, float]:
        """The numeric fields, as a save stores them."""
        return {name: float(value) for name, value in vars(self).items() if isinstance(value, int | float)}

    def restore(self, numbers: Mapping[str, float]) -> None:
        """Take back what `to_numbers` gave, ignoring any name that is not a field."""
        for field in fields(self):
            if field.name in numbers:
                setattr(self, field.name, numbers[field.name])


def stage_stats_scope(stage_ids: Collection[str]) -> Scope:
    """The words that a condition may use, as in `hits == 0 and cleared("first_steps")`.

    Each word maps to the Python that it compiles to, in which `c` is the `StageStats`.
    """
    terms = {field.name: Term(f"c.{field.name}") for field in fields(StageStats) if field.name != "cleared"}
    terms["stage"] = Term("c.stage", ValueType.TEXT, stage_ids)
    cleared = FormulaFunction("({0} in c.cleared)", ((ValueType.TEXT,),), choices=stage_ids)
    return Scope(terms, {"cleared": cleared})
