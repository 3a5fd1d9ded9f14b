"""Delivers a site as a folder, as a zip file, or from a server on this machine.

Each export includes a *manifest*, which lists its files. Only a folder or a zip file that has one is ever overwritten.
"""

import mimetypes
import shutil
import sys
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.schema import Definition
from duelkit.packs.read.sources import file_inside, is_safe_relative_path
from duelkit.publishing.archives import Files
from duelkit.storage import files
from duelkit.storage.zips import zip_bytes

MANIFEST_NAME = "duelkit-site.json"
_MANIFEST_KIND = "site"
_LOCAL_ADDRESS = "127.0.0.1"
_PREFERRED_PORT = 8765  # a browser keeps saves by port, so it is the same each time if it can be
_ANY_FREE_PORT = 0


class _Manifest(Definition):
    """The content of a manifest: the paths of the files that an export wrote."""

    files: list[str]


def _with_manifest(site: Files) -> Files:
    return {**site, MANIFEST_NAME: files.encode(_MANIFEST_KIND, {"files": list(site)})}


def _not_an_export(path: Path) -> DuelkitError:
    return DuelkitError(f"{path} exists and `duelkit web` did not write it, so it is not overwritten")


def _is_unused(folder: Path) -> bool:
    """Return whether a folder is missing, or holds nothing but a git repository's own data."""
    try:
        if not folder.exists():
            return True
        return folder.is_dir() and all(path.name == ".git" for path in folder.iterdir())
    except OSError as error:
        raise DuelkitError(f"{folder}: cannot be read: {error.strerror}") from None


def files_of_earlier_export(folder: Path) -> list[str]:
    """Return the files of the export that is in a folder, if any. Raises `DuelkitError` if it holds something else."""
    if _is_unused(folder):
        return []
    if file_inside(folder, MANIFEST_NAME) is None:
        raise _not_an_export(folder)
    manifest = files.read(folder / MANIFEST_NAME, _MANIFEST_KIND, _Manifest)
    return [name for name in manifest.files if is_safe_relative_path(name)]


def _remove_files(paths: Iterable[Path], root: Path) -> None:
    """Remove what files can be removed, and any folder below `root` that they leave empty."""
    for path in paths:
        with suppress(OSError):
            path.unlink(missing_ok=True)
            if path.parent != root:
                path.parent.rmdir()  # it fails unless that was its last file


class _UndoableWriter:
    """Writes files under a folder, and remembers enough to put everything back as it was."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._added: list[Path] = []
        self._previous_contents: dict[Path, bytes] = {}
        missing_folders = [path for path in (folder, *folder.parents) if not path.exists()]
        self._outermost_new_folder = missing_folders[-1] if missing_folders else None

    def write(self, name: str, content: bytes) -> None:
        """Write one file, unless it has this content already."""
        path = self._folder / name
        if path.is_file():
            previous = path.read_bytes()
            if previous == content:
                return
            self._previous_contents[path] = previous
        else:
            files.make_folder(path.parent)
            self._added.append(path)
        files.write_bytes(path, content)

    def undo(self) -> None:
        """Remove the files and folders that were added, and restore those that were replaced, as far as it can."""
        _remove_files(self._added, self._folder)
        for path, previous in self._previous_contents.items():
            with suppress(files.StorageError):
                files.write_bytes(path, previous)
        if self._outermost_new_folder is not None:
            shutil.rmtree(self._outermost_new_folder, ignore_errors=True)


def write_folder(site: Files, folder: Path) -> None:
    """Write a site to a folder, in place of any earlier export. If that fails, the earlier export is left as it was.

    Files that the user has added, such as a CNAME, stay.
    """
    obsolete_names = [name for name in files_of_earlier_export(folder) if name not in site]
    writer = _UndoableWriter(folder)
    try:
        for name, content in _with_manifest(site).items():
            writer.write(name, content)
    except BaseException:  # Ctrl-C too
        writer.undo()
        raise
    _remove_files([folder / name for name in obsolete_names if file_inside(folder, name)], folder)


def _is_exported_zip(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return MANIFEST_NAME in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def check_zip_replaceable(file: Path) -> None:
    """Raise `DuelkitError` if there is something at this path other than an earlier export's zip file."""
    if file.exists() and not _is_exported_zip(file):
        raise _not_an_export(file)


def write_zip(site: Files, file: Path) -> None:
    """Write a site as a zip file, in place of any earlier export."""
    check_zip_replaceable(file)
    files.make_folder(file.parent)
    files.write_bytes(file, zip_bytes(_with_manifest(site)))


def _content_type(name: str) -> str:
    if name.endswith(".js"):  # some systems register another type for it, which a browser refuses for a module
        return "text/javascript"
    guessed_type, _encoding = mimetypes.guess_type(name)
    return guessed_type or "application/octet-stream"


class _ExclusiveServer(ThreadingHTTPServer):
    """A server that raises `OSError` if its port is busy, on every system."""

    def server_bind(self) -> None:
        # Reusing an address lets a server start again at once on Unix. On Windows it shares a port that is in use.
        self.allow_reuse_address = sys.platform != "win32"
        self.allow_reuse_port = False
        super().server_bind()


def make_local_server(site: Files) -> ThreadingHTTPServer:
    """Make a server, not yet running, that only this machine can reach, and that serves the site from memory."""

    class SiteHandler(BaseHTTPRequestHandler):
        """Answers requests for the site's own files, and for nothing else."""

        def do_GET(self) -> None:
            name = urlsplit(self.path).path.removeprefix("/") or "index.html"
            if name not in site:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", _content_type(name))
            self.send_header("Content-Length", str(len(site[name])))
            self.end_headers()
            with suppress(ConnectionError):  # the page was closed in the middle of a download
                self.wfile.write(site[name])

        def log_message(self, format: str, *arguments: object) -> None:
            """Keep the terminal free of a line for each request."""

    try:
        return _ExclusiveServer((_LOCAL_ADDRESS, _PREFERRED_PORT), SiteHandler)
    except OSError:
        return _ExclusiveServer((_LOCAL_ADDRESS, _ANY_FREE_PORT), SiteHandler)
