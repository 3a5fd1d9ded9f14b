"""What the censuses of many battles add up to, as typed records. Damage and healing are in thousandths."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from duelkit.lab.measures import rows
from duelkit.lab.measures.tally import Tally


class UnitTotals(NamedTuple):
    """What the fighters of one unit did on one side."""

    side: int
    unit: str
    battles: int = 0  # one for each fighter in each battle, summons included and support left out
    wins: int = 0
    turns: int = 0
    contested_turns: int = 0  # those in which it had more than one attack to choose from
    faints: int = 0
    battles_carried: int = 0  # those in which it dealt nearly all of its team's damage
    battles_idle: int = 0  # those in which it dealt almost none, and did not help in any other way
    damage: int = 0  # health really taken from foes, by its statuses too
    damage_taken: int = 0
    times_attacked: int = 0
    times_hurt: int = 0  # the attacks on it that did any damage


class ActionTotals(NamedTuple):
    """What the fighters of one unit did with one action on one side."""

    side: int
    unit: str
    action: str
    offered: int = 0  # the decisions in which it was an option
    chosen: int = 0
    chosen_when_contested: int = 0  # with more than one attack to choose from
    uses: int = 0  # the times that it was carried out
    effective_uses: int = 0  # those that changed anything
    checks: int = 0  # its hit checks, and the saving throws against it
    misses: int = 0  # failed hit checks and passed saving throws
    hits: int = 0  # the blows that it struck
    criticals: int = 0
    damage: int = 0  # health really taken from foes, leaving out the statuses that it applied
    healing: int = 0


class TraitTotals(NamedTuple):
    """What one trait did, whoever held it."""

    trait: str
    applied: int = 0
    rounds: int = 0  # those in which someone on the field had it
    damage: int = 0


def _counters_by_subject(tally: Tally, table: str) -> dict[tuple[Any, ...], dict[str, int]]:
    """Group one table of a census by all of the key but its last part, which names the counter."""
    counters: defaultdict[tuple[Any, ...], dict[str, int]] = defaultdict(dict)
    for (*subject, counter), count in tally.breakdown(table).items():
        counters[tuple(subject)][counter] = count
    return counters


def unit_totals(tally: Tally) -> list[UnitTotals]:
    """The totals of each unit in a tally, in order of side and id."""
    by_subject = _counters_by_subject(tally, rows.UNIT)
    return [UnitTotals(side, unit, **counters) for (side, unit), counters in by_subject.items()]


def action_totals(tally: Tally) -> list[ActionTotals]:
    """The totals of each action in a tally, in order of side, unit and id."""
    by_subject = _counters_by_subject(tally, rows.ACTION)
    return [ActionTotals(side, unit, action, **counters) for (side, unit, action), counters in by_subject.items()]


def trait_totals(tally: Tally) -> list[TraitTotals]:
    """The totals of each trait in a tally, in order of id."""
    by_subject = _counters_by_subject(tally, rows.TRAIT)
    return [TraitTotals(trait, **counters) for (trait,), counters in by_subject.items()]


def owner_of(tally: Tally, action: ActionTotals) -> UnitTotals:
    """The totals of the unit that an action's totals belong to."""
    return UnitTotals(action.side, action.unit, **tally.breakdown(rows.UNIT, action.side, action.unit))


def sum_by_action(actions: Iterable[ActionTotals], counter: Callable[[ActionTotals], int]) -> Counter[str]:
    """Add up one counter for each action, whoever had it. Actions for which it is zero are left out."""
    sums: Counter[str] = Counter()
    for totals in actions:
        if counter(totals):
            sums[totals.action] += counter(totals)
    return sums
