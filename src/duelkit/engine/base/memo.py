"""A bounded cache of results that can always be worked out again."""

from typing import Generic, TypeVar

V = TypeVar("V")


class Memo(Generic[V]):
    """When it is full it starts afresh, which costs less than tracking use."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[object, V] = {}

    def get(self, key: object) -> V | None:
        return self._values.get(key)

    def keep(self, key: object, value: V) -> V:
        if len(self._values) >= self._size:
            self._values.clear()
        self._values[key] = value
        return value
