"""Gives access to a pack's files, whether they are in a folder or in a bundle. Nothing outside it is ever read."""

from __future__ import annotations

import errno
import io
import os
import zlib
from abc import ABC, abstractmethod
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from duelkit.engine.base import limits
from duelkit.engine.base.schema import Definition
from duelkit.storage import files

if TYPE_CHECKING:
    from zipfile import ZipFile

MANIFEST_FILE = "pack.toml"  # the one file that every pack has
PLUGIN_FILE = "plugin.py"
PICTURE_SUFFIXES = (".svg", ".png")
BUNDLE_LABEL = "bundle.json"  # marks a zip file as a bundle, and gives the version of its format
BUNDLE_SUFFIX = ".duelpack"
MAX_BUNDLE_BYTES = 200_000_000  # once unpacked
MAX_BUNDLE_FILES = 20_000
BUNDLE_TOO_LARGE = f"a bundle may hold {MAX_BUNDLE_FILES:,} files and {MAX_BUNDLE_BYTES // 10**6} MB"
_MAX_ARCHIVE_BYTES = 2 * MAX_BUNDLE_BYTES  # of the zip file itself, which has headers besides its content


class SourceFile(NamedTuple):
    """A file that has been found: the source that has it, and its name there."""

    source: Source
    name: str


class Source(ABC):
    """The place where one pack's files are kept. A file's name is relative to it, with `/` between the parts."""

    def __init__(self, path: Path) -> None:
        self.path = path  # as the user wrote it, for messages
        self.location = path.resolve()
        self.base: Source | None = None  # the source of the pack that this one extends

    @abstractmethod
    def has(self, name: str) -> bool:
        """Whether this source has such a file. Its base is not searched."""

    @abstractmethod
    def read(self, name: str) -> bytes:
        """Return a file's content. Raises `OSError` if it is missing, damaged or too large."""

    @abstractmethod
    def top_level_names(self) -> list[str]:
        """List the names that are in no subfolder, in no particular order."""

    @abstractmethod
    def names_under(self, folder: str) -> list[str]:
        """List the files in a folder, however deep, in no particular order. The folder `""` is the whole pack."""

    @abstractmethod
    def nested_pack(self, folder: str) -> Source | None:
        """Return the source of the pack in this subfolder, or None if it holds no pack."""

    @property
    def layers(self) -> list[Source]:
        """This source, then its base, then the base of that, and so on."""
        if self.base is None:
            return [self]
        return [self, *self.base.layers]

    def display_path(self, name: str) -> str:
        """Return the path by which messages refer to one of the files."""
        return str(self.path / name)

    def find(self, *names: str) -> SourceFile | None:
        """Find the first of these files that exists, here or else in the packs that this one extends."""
        for layer in self.layers:
            for name in names:
                if layer.has(name):
                    return SourceFile(layer, name)
        return None

    def toml_names(self) -> list[str]:
        """List the TOML files in the order that they are read: the manifest, and then the rest by name."""
        names = [name for name in self.top_level_names() if _is_table_file(name)]
        return sorted(names, key=lambda name: (name != MANIFEST_FILE, name))

    def picture_names(self) -> list[str]:
        """List the SVG and PNG files under `art/`, by name."""
        return sorted(name for name in self.names_under("art") if name.lower().endswith(PICTURE_SUFFIXES))


class Folder(Source):
    """A pack in a folder on disk. A link that leads out of the folder counts as a missing file."""

    def has(self, name: str) -> bool:
        return file_inside(self.location, name) is not None

    def read(self, name: str) -> bytes:
        path = file_inside(self.location, name)
        if path is None:
            raise OSError(errno.ENOENT, "this is not a file inside the pack's folder")
        with path.open("rb") as file:
            # `read` sets aside as much memory as it is asked for, so ask for little more than there is.
            expected_size = min(path.stat().st_size, limits.MAX_FILE_BYTES)
            content = file.read(expected_size + 1)
        _refuse_if_too_large(content)
        return content

    def top_level_names(self) -> list[str]:
        return [path.name for path in self.location.iterdir()]

    def names_under(self, folder: str) -> list[str]:
        root = self.location / folder
        if root.is_symlink():
            return []
        names = []
        for parent, subfolders, file_names in os.walk(root):
            # Pruning the list keeps the walk out of folders such as .git and __pycache__.
            subfolders[:] = [name for name in subfolders if not name.startswith((".", "__"))]
            names += [Path(parent, name).relative_to(self.location).as_posix() for name in file_names]
        return [name for name in names if self.has(name)]

    def nested_pack(self, folder: str) -> Source | None:
        if not self.has(f"{folder}/{MANIFEST_FILE}"):
            return None
        if (self.location / folder).resolve() == self.location:  # a link back to this very pack
            return None
        return Folder(self.path / folder)


class Bundle(Source):
    """A pack in one zip file, which is read without being unpacked. Raises `StorageError` if it is no bundle.

    `prefix` is the folder of a base pack inside the bundle, with its final slash. A name is found whatever its case,
    since the pack may have been made on a system that ignores case.
    """

    def __init__(self, file: Path, prefix: str = "") -> None:
        super().__init__(file / prefix)
        self.file = file.resolve()
        self._prefix = prefix

        entries = _open_archive(self.file).infolist()
        unpacked_bytes = sum(entry.file_size for entry in entries)
        if len(entries) > MAX_BUNDLE_FILES or unpacked_bytes > MAX_BUNDLE_BYTES:
            raise files.StorageError(f"{file}: {BUNDLE_TOO_LARGE}")

        all_names = [entry.filename for entry in entries if not entry.is_dir()]
        safe_names = [name for name in all_names if is_safe_relative_path(name)]
        self._names = {name.removeprefix(prefix) for name in safe_names if name.startswith(prefix)}
        self._names_by_lower_case = {name.lower(): name for name in sorted(self._names)}
        if not prefix:
            self._check_label(file)

    def _check_label(self, file: Path) -> None:
        """Raise `StorageError` unless the label says that this is a bundle, in a format that can be read."""
        # A missing label is treated as valid JSON of the wrong kind, so that the file is not called damaged.
        label = self.read(BUNDLE_LABEL) if self.has(BUNDLE_LABEL) else b"0"
        files.decode(file, label, "bundle", Definition)

    def has(self, name: str) -> bool:
        return name.lower() in self._names_by_lower_case

    def read(self, name: str) -> bytes:
        import zipfile

        try:
            stored_name = name if name in self._names else self._names_by_lower_case[name.lower()]
            with _open_archive(self.file).open(self._prefix + stored_name) as file:
                content = file.read(limits.MAX_FILE_BYTES + 1)
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, files.StorageError):
            raise OSError(errno.EIO, "the bundle is damaged") from None
        _refuse_if_too_large(content)
        return content

    def top_level_names(self) -> list[str]:
        return [name for name in self._names if "/" not in name]

    def names_under(self, folder: str) -> list[str]:
        if not folder:
            return list(self._names)
        return [name for name in self._names if name.startswith(f"{folder}/")]

    def nested_pack(self, folder: str) -> Source | None:
        if not self.has(f"{folder}/{MANIFEST_FILE}"):
            return None
        return Bundle(self.file, f"{self._prefix}{folder}/")


def file_inside(folder: Path, relative: str) -> Path | None:
    """Return the real path of a file in a folder, or None if it is missing or a link leads out of the folder."""
    try:
        path = (folder / relative).resolve()
        if path.is_relative_to(folder.resolve()) and path.is_file():
            return path
        return None
    except (OSError, ValueError, RuntimeError):
        return None


def is_safe_relative_path(name: str) -> bool:
    """Whether a file's name stays inside any folder that the file is copied to, on any system."""
    if "\\" in name or ":" in name:  # a separator and a drive, on Windows
        return False
    return all(part not in ("", ".", "..") for part in name.split("/"))


def _is_table_file(name: str) -> bool:
    """Whether this is a TOML file, and not a hidden one or an editor's backup."""
    return name.lower().endswith(".toml") and not name.startswith((".", "~"))


def _refuse_if_too_large(content: bytes) -> None:
    if len(content) > limits.MAX_FILE_BYTES:
        raise OSError(errno.EFBIG, files.TOO_LARGE)


def _open_archive(path: Path) -> ZipFile:
    """Return a zip file as it is on disk now. Raises `StorageError` if it is too large, or is no zip file."""
    status = path.stat()
    if status.st_size > _MAX_ARCHIVE_BYTES:
        raise files.StorageError(f"{path}: {BUNDLE_TOO_LARGE}")
    return _load_archive(path, modified=status.st_mtime_ns, size=status.st_size)


@lru_cache(maxsize=2)
def _load_archive(path: Path, *, modified: int, size: int) -> ZipFile:
    """Load a zip file into memory, so that its index is read once and no open file stops it from being replaced.

    `modified` and `size` are only there for the cache's key, so that a file that has changed is loaded again.
    """
    import zipfile

    try:
        return zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise files.StorageError(f"{path}: this is not a duelkit bundle, or it is cut short") from None
