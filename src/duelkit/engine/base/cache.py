"""A bounded cache of results that can always be worked out again."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, Generic, TypeVar

V = TypeVar("V")
_off: Final[list[bool]] = []


@contextmanager
def caching_disabled() -> Iterator[None]:
    """No memo keeps anything meanwhile. Tests use it to show that no result depends on one."""
    _off.append(True)
    try:
        yield
    finally:
        _off.pop()


class BoundedCache(Generic[V]):
    """When it is full it starts afresh, which costs less than tracking use."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[object, V] = {}

    def get(self, key: object) -> V | None:
        return self._values.get(key)

    def clear(self) -> None:
        self._values.clear()

    def put(self, key: object, value: V) -> V:
        if len(self._values) >= self._size:
            self._values.clear()
        if not _off:
            self._values[key] = value
        return value
