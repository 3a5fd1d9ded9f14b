"""A bounded cache for results that can always be worked out again."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, Generic, TypeVar

V = TypeVar("V")

# One item for each open `caching_disabled` block. Compiled code reads a final list much faster than a mutable global.
_disabling_blocks: Final[list[bool]] = []


@contextmanager
def caching_disabled() -> Iterator[None]:
    """Stop every `BoundedCache` from storing values inside the block. Tests use it to show that no result needs one."""
    _disabling_blocks.append(True)
    try:
        yield
    finally:
        _disabling_blocks.pop()


class BoundedCache(Generic[V]):
    """A cache of at most `max_size` values. When it is full it is emptied, which costs less than tracking use."""

    def __init__(self, max_size: int) -> None:
        self._max_size = max_size
        self._values: dict[object, V] = {}

    def get(self, key: object) -> V | None:
        """The value stored under this key, or None if there is none."""
        return self._values.get(key)

    def put(self, key: object, value: V) -> V:
        """Store a value and return it, so that a caller can write `cache.get(key) or cache.put(key, compute())`."""
        if len(self._values) >= self._max_size:
            self._values.clear()
        if not _disabling_blocks:
            self._values[key] = value
        return value

    def clear(self) -> None:
        """Drop every value."""
        self._values.clear()
