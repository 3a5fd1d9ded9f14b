"""Saves and settings in the browser's own storage, as the same text that the desktop's files hold."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from duelkit.storage import files
from duelkit.storage.backend import InUse, StorageBackend
from duelkit.storage.files import StorageError


class Store(Protocol):
    """`page/store.js`. A change gives the reason why it was not kept, or nothing."""

    def get(self, name: str) -> str: ...

    def put(self, name: str, text: str) -> str: ...

    def isOurs(self) -> bool: ...


class BrowserStorage(StorageBackend):
    def __init__(self, store: Store) -> None:
        self.store = store

    def _name(self, path: Path) -> str:
        return path.relative_to(files.home()).as_posix()

    def has(self, path: Path) -> bool:
        return bool(self.store.get(self._name(path)))

    def read(self, path: Path) -> bytes:
        if not (text := self.store.get(self._name(path))):
            raise StorageError(f"{self._name(path)} is not in this browser")
        return text.encode(errors="replace")

    def write(self, path: Path, content: bytes) -> None:
        if fault := self.store.put(self._name(path), content.decode()):
            raise StorageError(fault)

    def move(self, path: Path, to: Path) -> None:
        self.write(to, self.read(path))
        self.remove(path)

    def remove(self, path: Path) -> None:
        self.write(path, b"")

    def lock(self, path: Path, wait: float) -> Callable[[], None]:
        if not self.store.isOurs():
            raise InUse("It is open in another tab; close that one to play here")
        return lambda: None
