"""What many games add up to."""

from collections import Counter
from collections.abc import Hashable
from typing import Any


class Tally:
    """Counts are whole numbers and records are maxima, so the order in which games are added never matters."""

    def __init__(self) -> None:
        self.counts: Counter[Hashable] = Counter()
        self._index: tuple[int, dict[Hashable, list[tuple[Any, ...]]]] = (0, {})  # keys by each start, for this many
        self.records: dict[str, tuple[int, ...]] = {}

    def __getitem__(self, key: Hashable) -> int:
        return self.counts[key]

    def __setitem__(self, key: Hashable, count: int) -> None:
        self.counts[key] = count

    @property
    def games(self) -> int:
        return self.counts["games"]

    def record(self, name: str, *entry: int) -> None:
        self.records[name] = max(entry, self.records.get(name, entry))

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        for name, entry in other.records.items():
            self.record(name, *entry)

    def under(self, *prefix: Hashable) -> dict[Any, int]:
        """The counts whose keys start so, by the rest of the key, sorted."""
        if self._index[0] != len(self.counts):  # keys are only ever added
            self._index = (len(self.counts), {})
            for key in (key for key in self.counts if isinstance(key, tuple)):
                for length in range(1, len(key)):
                    self._index[1].setdefault(key[:length], []).append(key)
        size, keys = len(prefix), self._index[1].get(prefix, ())
        found = {
            key[size] if len(key) == size + 1 else key[size:]: self.counts[key] for key in keys if self.counts[key]
        }
        return dict(sorted(found.items()))

    def part(self, name: Hashable) -> "Tally":
        """What `absorb` put under this name."""
        part = Tally()
        part.counts.update({key[1]: n for key, n in self.counts.items() if isinstance(key, tuple) and key[0] == name})
        return part

    def absorb(self, name: Hashable, other: "Tally") -> None:
        self.counts.update({(name, key): count for key, count in other.counts.items()})
