"""Where saves, records and settings are kept: on the disk, unless a back end puts another shelf in its place."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from duelkit.storage import files
from duelkit.storage.files import StorageError


class InUse(StorageError):
    """Another copy of the game is writing this file."""


class StorageBackend:
    """Each method raises `StorageError`, and then has changed nothing."""

    def has(self, path: Path) -> bool:
        return path.is_file()

    def read(self, path: Path) -> bytes:
        return files.read_bytes(path)

    def write(self, path: Path, content: bytes) -> None:
        files.write_bytes(path, content)

    def move(self, path: Path, to: Path) -> None:
        try:
            path.rename(to)
        except OSError as error:
            raise StorageError(f"{path}: cannot be moved: {error.strerror}") from None

    def remove(self, path: Path) -> None:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"{path}: cannot be removed: {error.strerror}") from None

    def lock(self, path: Path, wait: float) -> Callable[[], None]:
        """Become the file's one writer, until what this gives is called or the process ends."""
        from filelock import FileLock, Timeout  # slow to import, and not needed for a first screen

        files.make_folder(path.parent)
        lock = FileLock(path.with_suffix(".lock"))
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise InUse(f"another copy of the game is using {path}") from None
        except OSError as error:
            raise StorageError(f"{path}: cannot be locked: {error.strerror}") from None
        for draft in path.parent.glob(f".{path.stem}.*.tmp"):  # left by a writer that was killed
            with contextlib.suppress(OSError):
                draft.unlink()
        return lock.release


current = StorageBackend()
