"""The tally: the counters that any number of games add up to."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Any, Final

MILLI: Final = 1000  # a tally holds whole numbers, so health, money and shares are counted in thousandths
_GAMES: Final = "games"

_TupleKey = tuple[Hashable, ...]


class Tally:
    """Named counters and maxima, which games add their results to.

    A key is a counter's name, alone or followed by what it is broken down by:

        tally[GameCount.FIRST_MOVER_WINS] += 1
        tally[GameCount.LENGTH, 12] += 1  # a battle of 12 rounds
        tally.breakdown(GameCount.LENGTH)  # {12: 1}

    Whole numbers and maxima combine to the same result in any order. That is why the lab's results do not depend on
    how the games were split between workers.
    """

    def __init__(self) -> None:
        self.counts: Counter[Hashable] = Counter()
        self.records: dict[str, tuple[int, ...]] = {}  # the greatest entry that `record` was given, by name
        self._keys_by_prefix: defaultdict[_TupleKey, list[_TupleKey]] = defaultdict(list)
        self._indexed_key_count = 0

    def __getitem__(self, key: Hashable) -> int:
        return self.counts[key]

    def __setitem__(self, key: Hashable, count: int) -> None:
        self.counts[key] = count

    @property
    def games(self) -> int:
        """The number of games that were counted."""
        return self.counts[_GAMES]

    @games.setter
    def games(self, count: int) -> None:
        self.counts[_GAMES] = count

    def per_game(self, key: Hashable) -> float:
        """A counter's mean over the games, or 0 if there were none."""
        return self.counts[key] / max(1, self.games)

    def record(self, name: str, *entry: int) -> None:
        """Keep `entry` if it is the greatest so far under this name. Entries compare as tuples."""
        self.records[name] = max(entry, self.records.get(name, entry))

    def add(self, other: "Tally") -> None:
        """Add another tally's games to this one."""
        self.counts.update(other.counts)
        for name, entry in other.records.items():
            self.record(name, *entry)

    def breakdown(self, *prefix: Hashable) -> dict[Any, int]:
        """The non-zero counts whose keys start with `prefix`, keyed and sorted by the rest of the key.

        The rest is a bare value if it has one part, and a tuple if it has more.
        """
        self._update_index()
        counts = {}
        for key in self._keys_by_prefix.get(prefix, ()):
            if self.counts[key]:
                rest = key[len(prefix) :]
                counts[rest[0] if len(rest) == 1 else rest] = self.counts[key]
        return dict(sorted(counts.items()))

    def _update_index(self) -> None:
        """Index the keys by each of their prefixes, so that a breakdown need not scan them all."""
        if self._indexed_key_count == len(self.counts):  # keys are never removed, so nothing has changed
            return
        self._indexed_key_count = len(self.counts)
        self._keys_by_prefix.clear()
        for key in self.counts:
            if isinstance(key, tuple):
                for length in range(1, len(key)):
                    self._keys_by_prefix[key[:length]].append(key)

    def add_section(self, name: Hashable, other: "Tally") -> None:
        """Add another tally's counts under a name, which keeps them apart from this tally's own."""
        self.counts.update({(name, key): count for key, count in other.counts.items()})

    def section(self, name: Hashable) -> "Tally":
        """What `add_section` put under this name, as a tally of the same number of games."""
        section = Tally()
        for key, count in self.counts.items():
            if isinstance(key, tuple) and key[0] == name:
                section[key[1]] = count
        section.games = self.games
        return section
