"""A file in the user's folder with a last good copy and one writer at a time."""

import contextlib
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

from duelkit.engine.base.schema import Definition
from duelkit.storage import backend, files
from duelkit.storage.files import NewerFormat, StorageError

D = TypeVar("D", bound=Definition)


class Slot(Generic[D]):
    def __init__(self, name: str, kind: str, model: type[D]) -> None:
        self.path = files.home() / f"{name}.json"
        self.backup = self.path.with_suffix(".backup.json")
        self.kind, self.model = kind, model
        self._shelf = backend.current
        self._unlock: Callable[[], None] | None = None
        self._last_good: bytes | None = None

    def exists(self) -> bool:
        return self._shelf.has(self.path)

    def has_backup(self) -> bool:
        return self._shelf.has(self.backup)

    def claim(self, wait: float = 0) -> None:
        """Become the one writer, until `release` or the end of the process."""
        self._unlock = self._unlock or self._shelf.lock(self.path, wait)

    def release(self) -> None:
        if self._unlock is not None:
            self._unlock()
            self._unlock = self._last_good = None

    def read(self) -> D:
        return files.decode(self.path, self._shelf.read(self.path), self.kind, self.model)

    def read_backup(self) -> D | None:
        try:
            return files.decode(self.backup, self._shelf.read(self.backup), self.kind, self.model)
        except StorageError:
            return None

    def write(self, body: dict[str, Any]) -> None:
        """What was there becomes the last good copy or, if it cannot be read, is set aside."""
        self.claim()
        if self._last_good is None and self.exists():
            try:
                self._last_good = files.encode(self.kind, self.read().to_json())
            except StorageError:
                self.set_aside()
        content = files.checked(self.path, self.kind, body)
        if self._last_good is not None:
            with contextlib.suppress(StorageError):  # if there is room for one only, let it be the new one
                self._shelf.write(self.backup, self._last_good)
        self._shelf.write(self.path, content)
        self._last_good = content

    def recover(self, backup: D) -> Path | None:
        """Put the last good copy in the file's place, and give where any unreadable file has gone."""
        kept = self.set_aside() if self.exists() else None
        self._shelf.write(self.path, files.encode(self.kind, backup.to_json()))
        return kept

    def set_aside(self, path: Path | None = None) -> Path:
        """Move the file to a name that is never written again."""
        self.claim()
        path = path or self.path
        kept = next(name for n in count(1) if not self._shelf.has(name := self.path.with_suffix(f".kept-{n}.json")))
        self._shelf.move(path, kept)
        self._last_good = None
        return kept

    def set_both_aside(self) -> Path:
        """For a fresh start, which would soon overwrite the last good copy too."""
        kept = [self.set_aside(path) for path in (self.path, self.backup) if self._shelf.has(path)]
        return kept[0]

    def read_or_backup(self) -> tuple[D | None, str]:
        """What is stored, or else the last good copy, which is written back; and what was wrong, if anything."""
        if not self.exists() and not self.has_backup():
            return None, ""
        try:
            return self.read(), ""
        except StorageError as error:
            backup = self.read_backup()
            if backup and not isinstance(error, NewerFormat):
                with contextlib.suppress(StorageError):  # the copy is still there for next time
                    self.recover(backup)
            return backup, str(error)
        finally:
            self.release()

    def delete(self) -> None:
        self.claim()
        self._last_good = None
        for path in (self.backup, self.path):
            self._shelf.remove(path)
