"""Where slots are kept. That is the disk, unless the browser's host has replaced `current` with its own storage."""

from collections.abc import Callable
from pathlib import Path

from duelkit.storage import files
from duelkit.storage.files import StorageError


class FileInUse(StorageError):
    """Another copy of the game holds the lock on a file."""


class StorageBackend:
    """Keeps files on the disk. A subclass may keep them elsewhere.

    A method that fails raises `StorageError`, and has then changed nothing.
    """

    def has(self, path: Path) -> bool:
        """Whether the file exists."""
        return path.is_file()

    def read(self, path: Path) -> bytes:
        """Return the whole content of a file."""
        return files.read_bytes(path)

    def write(self, path: Path, content: bytes) -> None:
        """Replace the whole content of a file, or create it."""
        files.write_bytes(path, content)

    def move(self, path: Path, to: Path) -> None:
        """Give a file another name."""
        try:
            path.rename(to)
        except OSError as error:
            raise StorageError(f"{path}: cannot be moved: {error.strerror}") from None

    def remove(self, path: Path) -> None:
        """Delete a file, if it exists."""
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"{path}: cannot be removed: {error.strerror}") from None

    def lock(self, path: Path, wait: float) -> Callable[[], None]:
        """Become a file's only writer, and return the function that unlocks it. The end of the process does so too.

        Raises `FileInUse` if another process still holds the lock after `wait` seconds.
        """
        from filelock import FileLock, Timeout  # slow to import, and not needed for a first screen

        files.make_folder(path.parent)
        lock = FileLock(path.with_suffix(".lock"))
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise FileInUse(f"another copy of the game is using {path}") from None
        except OSError as error:
            raise StorageError(f"{path}: cannot be locked: {error.strerror}") from None
        files.remove_abandoned_drafts(path)
        return lock.release


current = StorageBackend()
