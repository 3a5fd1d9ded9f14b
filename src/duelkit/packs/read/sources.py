"""Where a pack's files are: a folder or a bundle. Nothing outside it is ever read."""

from __future__ import annotations

import errno
import io
import os
import zlib
from abc import ABC, abstractmethod
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from duelkit.engine.base import limits
from duelkit.engine.base.schema import Definition
from duelkit.storage import files

if TYPE_CHECKING:
    from zipfile import ZipFile

MANIFEST, CODE, BUNDLE_LABEL, BUNDLE_SUFFIX = "pack.toml", "plugin.py", "bundle.json", ".duelpack"
BUNDLE_BYTES, BUNDLE_FILES = 200_000_000, 20_000
BUNDLE_LIMIT = f"a bundle may hold {BUNDLE_FILES:,} files and {BUNDLE_BYTES // 10**6} MB"


def file_inside(folder: Path, relative: str) -> Path | None:
    """The file, unless it is missing or a link leads out of the folder."""
    try:
        path = (folder / relative).resolve()
        return path if path.is_relative_to(folder.resolve()) and path.is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _checked(content: bytes) -> bytes:
    if len(content) > limits.FILE_BYTES:
        raise OSError(errno.EFBIG, files.TOO_LARGE)
    return content


class Source(ABC):
    """Names are relative, with `/`. `base` is the source of the pack that this one extends."""

    def __init__(self, path: Path) -> None:
        self.path = path  # as the user wrote it, for messages
        self.location = path.resolve()
        self.base: Source | None = None

    @abstractmethod
    def has(self, name: str) -> bool: ...

    @abstractmethod
    def read(self, name: str) -> bytes:
        """Raises `OSError`."""

    @abstractmethod
    def top_names(self) -> list[str]: ...

    @abstractmethod
    def names_under(self, folder: str) -> list[str]: ...

    @abstractmethod
    def inner(self, name: str) -> Source | None:
        """The pack in this subfolder, if there is one."""

    @property
    def layers(self) -> list[Source]:
        return [self, *(self.base.layers if self.base else ())]

    def find(self, *names: str) -> tuple[Source, str] | None:
        """The first of these names, here or else in the packs that this one extends."""
        return next(((layer, name) for layer in self.layers for name in names if layer.has(name)), None)

    def table_names(self) -> list[str]:
        """The TOML files, the manifest first."""
        names = (name for name in self.top_names() if name.lower().endswith(".toml") and name[0] not in ".~")
        return sorted(names, key=lambda name: (name != MANIFEST, name))

    def picture_names(self) -> list[str]:
        return sorted(name for name in self.names_under("art") if name.lower().endswith((".svg", ".png")))


class Folder(Source):
    def has(self, name: str) -> bool:
        return file_inside(self.location, name) is not None

    def read(self, name: str) -> bytes:
        if (path := file_inside(self.location, name)) is None:
            raise OSError(errno.ENOENT, "this is not a file inside the pack's folder")
        with path.open("rb") as file:
            return _checked(file.read(min(path.stat().st_size, limits.FILE_BYTES) + 1))

    def top_names(self) -> list[str]:
        return [path.name for path in self.location.iterdir()]

    def names_under(self, folder: str) -> list[str]:
        if (self.location / folder).is_symlink():
            return []
        found = []
        for place, folders, names in os.walk(self.location / folder):
            folders[:] = [name for name in folders if not name.startswith((".", "__"))]  # such as .git
            found += [Path(place, name) for name in names]
        return [name for path in found if self.has(name := path.relative_to(self.location).as_posix())]

    def inner(self, name: str) -> Source | None:
        is_inside = self.has(f"{name}/{MANIFEST}") and (self.location / name).resolve() != self.location
        return Folder(self.path / name) if is_inside else None


def _archive(path: Path) -> ZipFile:
    status = path.stat()
    if status.st_size > 2 * BUNDLE_BYTES:
        raise files.StorageError(f"{path}: {BUNDLE_LIMIT}")
    return _read_archive(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=2)
def _read_archive(path: Path, *version: int) -> ZipFile:
    """Held in memory: its list of files is read once, and no open file stops it from being replaced."""
    import zipfile

    try:
        return zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise files.StorageError(f"{path}: this is not a duelkit bundle, or it is cut short") from None


class Bundle(Source):
    """A zip file, read where it lies. Raises `StorageError` if it is none of ours."""

    def __init__(self, file: Path, prefix: str = "") -> None:
        super().__init__(file / prefix)
        self.file, self.prefix = file.resolve(), prefix
        entries = _archive(self.file).infolist()
        if len(entries) > BUNDLE_FILES or sum(entry.file_size for entry in entries) > BUNDLE_BYTES:
            raise files.StorageError(f"{file}: {BUNDLE_LIMIT}")
        names = (entry.filename for entry in entries if not entry.is_dir() and entry.filename.startswith(prefix))
        self._names = {name.removeprefix(prefix) for name in names if is_plain(name)}
        self._spellings = {name.lower(): name for name in sorted(self._names)}  # its maker's system may ignore case
        if not prefix:
            files.decode(file, self.read(BUNDLE_LABEL) if self.has(BUNDLE_LABEL) else b"0", "bundle", Definition)

    def has(self, name: str) -> bool:
        return name.lower() in self._spellings

    def read(self, name: str) -> bytes:
        import zipfile

        try:
            spelled = name if name in self._names else self._spellings[name.lower()]
            with _archive(self.file).open(self.prefix + spelled) as file:
                return _checked(file.read(limits.FILE_BYTES + 1))
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, files.StorageError):
            raise OSError(errno.EIO, "the bundle is damaged") from None

    def top_names(self) -> list[str]:
        return [name for name in self._names if "/" not in name]

    def names_under(self, folder: str) -> list[str]:
        return [name for name in self._names if not folder or name.startswith(f"{folder}/")]

    def inner(self, name: str) -> Source | None:
        return Bundle(self.file, f"{self.prefix}{name}/") if self.has(f"{name}/{MANIFEST}") else None


def is_plain(name: str) -> bool:
    """Whether the name stays inside any folder that it is copied to, on any system."""
    return not ({"", ".", ".."} & set(name.split("/")) or "\\" in name or ":" in name)


def user_folder() -> Path:
    return files.home() / "packs"


def user_packs() -> dict[str, Path]:
    """The folders and bundles that the user has put in their own folder, by name."""
    try:
        paths = sorted(user_folder().iterdir())
        packs = (path for path in paths if path.suffix.lower() == BUNDLE_SUFFIX or (path / MANIFEST).is_file())
        return {path.name if path.is_dir() else path.stem: path for path in packs}
    except OSError:
        return {}
