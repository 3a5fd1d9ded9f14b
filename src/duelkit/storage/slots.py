"""A file in the user's folder with a last good copy and one writer at a time."""

import contextlib
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from duelkit.engine.base.schema import Definition
from duelkit.storage import files
from duelkit.storage.files import NewerFormat, StorageError

if TYPE_CHECKING:
    from filelock import BaseFileLock

D = TypeVar("D", bound=Definition)


class SlotInUse(StorageError):
    """Another copy of the game is writing this file."""


class Slot(Generic[D]):
    def __init__(self, name: str, kind: str, model: type[D]) -> None:
        self.path = files.home() / f"{name}.json"
        self.backup = self.path.with_suffix(".backup.json")
        self.kind, self.model = kind, model
        self._lock: BaseFileLock | None = None
        self._last_good: bytes | None = None

    def exists(self) -> bool:
        return self.path.is_file()

    def claim(self, wait: float = 0) -> None:
        """Become the one writer, until `release` or the end of the process."""
        if self._lock is not None:
            return
        from filelock import FileLock, Timeout  # slow to import, and not needed for a first screen

        files.make_folder(self.path.parent)
        lock = FileLock(self.path.with_suffix(".lock"))
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise SlotInUse(f"another copy of the game is using {self.path}") from None
        except OSError as error:
            raise StorageError(f"{self.path}: cannot be locked: {error.strerror}") from None
        self._lock = lock
        for draft in self.path.parent.glob(f".{self.path.stem}.*.tmp"):  # left by a writer that was killed
            with contextlib.suppress(OSError):
                draft.unlink()

    def release(self) -> None:
        if self._lock is not None:
            self._lock.release()
            self._lock = self._last_good = None

    def read(self) -> D:
        return files.read(self.path, self.kind, self.model)

    def read_backup(self) -> D | None:
        try:
            return files.read(self.backup, self.kind, self.model)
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
        if self._last_good is not None:
            files.write_bytes(self.backup, self._last_good)
        files.write(self.path, self.kind, body)
        self._last_good = files.encode(self.kind, body)

    def recover(self, backup: D) -> Path | None:
        """Put the last good copy in the file's place, and give where any unreadable file has gone."""
        kept = self.set_aside() if self.exists() else None
        files.write(self.path, self.kind, backup.to_json())
        return kept

    def set_aside(self, path: Path | None = None) -> Path:
        """Move the file to a name that is never written again."""
        self.claim()
        path = path or self.path
        kept = next(name for n in count(1) if not (name := self.path.with_suffix(f".kept-{n}.json")).exists())
        try:
            path.rename(kept)
        except OSError as error:
            raise StorageError(f"{path}: cannot be moved: {error.strerror}") from None
        self._last_good = None
        return kept

    def set_both_aside(self) -> Path:
        """For a fresh start, which would soon overwrite the last good copy too."""
        return [self.set_aside(path) for path in (self.path, self.backup) if path.is_file()][0]  # noqa: RUF015

    def read_or_backup(self) -> tuple[D | None, str]:
        """What is stored, or else the last good copy, which is written back; and what was wrong, if anything."""
        if not self.exists() and not self.backup.is_file():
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
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise StorageError(f"{path}: cannot be removed: {error.strerror}") from None
