"""A slot: a file in the user's folder that has a backup, and only one writer at a time.

A file that cannot be read is never overwritten. It is *set aside*: moved to a name such as `pokemon.kept-1.json`.
"""

import contextlib
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, Generic

from duelkit.storage import backend, files
from duelkit.storage.files import ModelT, NewerFormat, StorageError

# Another copy of the game holds the lock on unlocks, records or settings only for a moment, so it is worth waiting for.
_BRIEF_LOCK_WAIT_SECONDS = 1


class Slot(Generic[ModelT]):
    """The file `name`, such as `saves/pokemon`, which is of the given kind and whose body validates as `model`.

    Its backup is the last good copy: what the file held before the latest write. Any method that changes the file
    takes its lock, and keeps it until `release`.
    """

    def __init__(self, name: str, kind: str, model: type[ModelT]) -> None:
        self.path = files.user_folder() / f"{name}.json"
        self.backup_path = self.path.with_suffix(".backup.json")
        self.kind = kind
        self.model = model
        self._backend = backend.current
        self._unlock: Callable[[], None] | None = None
        # What the file is known to hold while it is locked, which saves reading it again before each write.
        self._known_content: bytes | None = None

    def exists(self) -> bool:
        """Whether the file is there, readable or not."""
        return self._backend.has(self.path)

    def has_backup(self) -> bool:
        """Whether the backup is there, readable or not."""
        return self._backend.has(self.backup_path)

    def claim(self, wait: float = 0) -> None:
        """Take the lock, until `release` or the end of the process. Raises `FileInUse` after waiting `wait` seconds."""
        if self._unlock is None:
            self._unlock = self._backend.lock(self.path, wait)

    def release(self) -> None:
        """Give up the lock, if this slot has it."""
        if self._unlock is not None:
            self._unlock()
            self._unlock = None
            self._known_content = None

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the lock for one short update, after waiting a little for it if need be."""
        try:
            self.claim(wait=_BRIEF_LOCK_WAIT_SECONDS)
            yield
        finally:
            self.release()

    def read(self) -> ModelT:
        """Return what the file holds. Raises `StorageError` if it is missing or cannot be read."""
        return self._read_from(self.path)

    def read_backup(self) -> ModelT | None:
        """Return what the backup holds, or None if it is missing or cannot be read."""
        try:
            return self._read_from(self.backup_path)
        except StorageError:
            return None

    def _read_from(self, path: Path) -> ModelT:
        return files.decode(path, self._backend.read(path), self.kind, self.model)

    def read_for_update(self) -> ModelT | None:
        """Return what the file holds, or else the backup, or else None. The next write sets a bad file aside."""
        try:
            return self.read()
        except StorageError:
            return self.read_backup()

    def read_or_backup(self) -> tuple[ModelT | None, str]:
        """Return what the file holds, or else the backup, or else None; and what was wrong, if anything was.

        A backup that had to be used is put in the file's place, unless the file is only from a newer version.
        """
        if not self.exists() and not self.has_backup():
            return None, ""
        try:
            return self.read(), ""
        except StorageError as error:
            backup = self.read_backup()
            if backup and not isinstance(error, NewerFormat):
                with contextlib.suppress(StorageError):  # the backup is still there for next time
                    self.recover(backup)
            return backup, str(error)
        finally:
            self.release()

    def write(self, body: dict[str, Any]) -> None:
        """Write the file. What it held becomes the backup or, if that cannot be read, is set aside."""
        self.claim()
        if self._known_content is None and self.exists():
            try:
                self._known_content = files.encode(self.kind, self.read().to_json())
            except StorageError:
                self._set_aside(self.path)
        content = files.encode_within_limit(self.path, self.kind, body)
        if self._known_content is not None:
            with contextlib.suppress(StorageError):  # if there is room for only one, let it be the new one
                self._backend.write(self.backup_path, self._known_content)
        self._backend.write(self.path, content)
        self._known_content = content

    def recover(self, backup: ModelT) -> Path | None:
        """Put the backup's content in the file's place. Return where the file was set aside, if there was one."""
        kept_path = self._set_aside(self.path) if self.exists() else None
        self._backend.write(self.path, files.encode(self.kind, backup.to_json()))
        return kept_path

    def set_both_aside(self) -> Path:
        """Set the file and its backup aside, and return where the first of them that exists has gone.

        This is for a fresh start, which would soon overwrite the backup too.
        """
        kept_paths = [self._set_aside(path) for path in (self.path, self.backup_path) if self._backend.has(path)]
        return kept_paths[0]

    def _set_aside(self, path: Path) -> Path:
        """Move the file or its backup to a new name that is never written again, and return that."""
        self.claim()
        candidates = (self.path.with_suffix(f".kept-{number}.json") for number in count(1))
        kept_path = next(candidate for candidate in candidates if not self._backend.has(candidate))
        self._backend.move(path, kept_path)
        self._known_content = None
        return kept_path

    def delete(self) -> None:
        """Delete the file and its backup."""
        self.claim()
        self._known_content = None
        self._backend.remove(self.backup_path)
        self._backend.remove(self.path)
