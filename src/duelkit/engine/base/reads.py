"""What a rule reads of a battle, which decides what its results are cached on.

A *read* is Python source for one value, in terms of the context `c`, such as `"c.battle.round"`. Every cache is keyed
on the derived stats of the fighters concerned, on the turn order, and on the values of its rules' reads.

Declaring nothing costs speed, but never gives a stale number. A name in a formula is its own read unless it says
otherwise, and an effect counts as reading anything unless it says otherwise.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Final

Reads = frozenset[str]

UNKNOWN_READ: Final = "unknown"  # stands for a value that no key can capture, so that nothing is cached
# A fighter's attribute is always written for `c.user`. Keys are made with each fighter concerned as the user in turn.
HEALTH_READ: Final = "c.user.hp"
ALL_FIGHTERS_READ: Final = "tuple([(f.derived, f.side, f.standing) for f in c.battle.fighters])"

READS_NOTHING: Final[Reads] = frozenset()
READS_ANYTHING: Final[Reads] = frozenset([UNKNOWN_READ])


@lru_cache(maxsize=4096)
def compile_reads(reads: Reads) -> Callable[[Any], object]:
    """Build the function that takes a context and returns the values of these reads, for use in a cache key."""
    read_values: Callable[[Any], object] = eval(f"lambda c: ({', '.join(sorted(reads))},)")
    return read_values
