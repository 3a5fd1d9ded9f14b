"""Keeps saves and settings in the browser's own storage, as the same text that the desktop's files hold."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from duelkit.storage import files
from duelkit.storage.backend import FileInUse, StorageBackend
from duelkit.storage.files import StorageError


class PageStore(Protocol):
    """The page's store of texts by name, which `page/store.js` implements."""

    def get(self, name: str) -> str:
        """Return a file's text, which is empty if there is no such file."""

    def put(self, name: str, text: str) -> str:
        """Store a file, or remove it if the text is empty. Return why that failed, or an empty string."""

    def mayWrite(self) -> bool:
        """Return whether this tab is the one, of those that have the game open, that may write."""


def _stored_name(path: Path) -> str:
    """Return the name under which the page keeps a file: its path within duelkit's user folder."""
    return path.relative_to(files.user_folder()).as_posix()


class BrowserStorage(StorageBackend):
    """The storage back end for a page."""

    def __init__(self, store: PageStore) -> None:
        self._store = store

    def has(self, path: Path) -> bool:
        return bool(self._store.get(_stored_name(path)))

    def read(self, path: Path) -> bytes:
        text = self._store.get(_stored_name(path))
        if not text:
            raise StorageError(f"{_stored_name(path)} is not in this browser")
        return text.encode(errors="replace")

    def write(self, path: Path, content: bytes) -> None:
        failure = self._store.put(_stored_name(path), content.decode())
        if failure:
            raise StorageError(failure)

    def move(self, path: Path, to: Path) -> None:
        self.write(to, self.read(path))
        self.remove(path)

    def remove(self, path: Path) -> None:
        self.write(path, b"")

    def lock(self, path: Path, wait: float) -> Callable[[], None]:
        """Check that this tab may write. It holds one lock for all files until it closes, so nothing is released."""
        if not self._store.mayWrite():
            raise FileInUse("It is open in another tab; close that one to play here")
        return lambda: None
