"""What a rule reads of a battle, which decides what its results are cached on.

A read is Python source for one value, in terms of the context `c`. Every cache is keyed on the sheets of the fighters
concerned, on the turn order, and on the values of its rules' reads. So leaving something undeclared costs speed,
and never gives a stale number: a name in a formula is its own read unless it says otherwise, and an effect reads
`ANYTHING`.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Final

Reads = frozenset[str]
NOTHING: Final[Reads] = frozenset()
UNKNOWN: Final = "unknown"
ANYTHING: Final[Reads] = frozenset([UNKNOWN])  # no key would do, so nothing is cached
HEALTH: Final = "c.user.hp"  # a fighter's part is written for the user, and is read of each fighter concerned
EVERYONE: Final = "tuple([(f.derived, f.side, f.standing) for f in c.battle.fighters])"


@lru_cache(maxsize=4096)
def reader(reads: Reads) -> Callable[[Any], object]:
    """The function from a context to the values read."""
    read: Callable[[Any], object] = eval(f"lambda c: ({', '.join(sorted(reads))},)")
    return read
