"""A site as a folder, as a zip file, or from a server on this machine. Only what we wrote is ever replaced."""

import mimetypes
import shutil
import zipfile
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.schema import Definition
from duelkit.packs.read.sources import file_inside, is_plain
from duelkit.publishing.archives import Files
from duelkit.storage import files
from duelkit.storage.zips import zipped

LABEL = "duelkit-site.json"
USUAL_PORT = 8765  # a browser keeps saves by port, so it is the same each time if it can be


class _Label(Definition):
    files: list[str]


def _label(site: Files) -> Files:
    return {LABEL: files.encode("site", {"files": list(site)})}


def earlier_files(folder: Path) -> list[str]:
    """Those of the export that is there. Raises `DuelkitError` if the folder holds something else instead."""
    try:
        if not folder.exists() or (folder.is_dir() and all(path.name == ".git" for path in folder.iterdir())):
            return []
    except OSError as error:
        raise DuelkitError(f"{folder}: cannot be read: {error.strerror}") from None
    if file_inside(folder, LABEL) is None:
        raise DuelkitError(f"{folder} exists and `duelkit web` did not write it, so it is not overwritten")
    return [name for name in files.read(folder / LABEL, "site", _Label).files if is_plain(name)]


def write_folder(site: Files, folder: Path) -> None:
    """Files that were added to an earlier export, such as a CNAME, stay. If it fails, that export is as it was."""
    old, added, replaced = earlier_files(folder), list[Path](), dict[Path, bytes]()
    topmost_new = next((path for path in reversed([folder, *folder.parents]) if not path.exists()), None)
    try:
        for name, content in (site | _label(site)).items():
            if not (path := folder / name).is_file():
                files.make_folder(path.parent)
                added.append(path)
            elif (before := path.read_bytes()) == content:
                continue
            else:
                replaced[path] = before
            files.write_bytes(path, content)
    except BaseException:
        _remove(added, folder)
        for path, before in replaced.items():
            with suppress(files.StorageError):
                files.write_bytes(path, before)
        if topmost_new:
            shutil.rmtree(topmost_new, ignore_errors=True)
        raise
    _remove([folder / name for name in old if name not in site and file_inside(folder, name)], folder)


def _remove(paths: list[Path], folder: Path) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink(missing_ok=True)
            if path.parent != folder:
                path.parent.rmdir()  # if that was its last file


def check_zip(file: Path) -> None:
    if file.exists():
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            if LABEL in archive.namelist():
                return
        raise DuelkitError(f"{file} exists and `duelkit web` did not write it, so it is not overwritten")


def write_zip(site: Files, file: Path) -> None:
    check_zip(file)
    files.make_folder(file.parent)
    files.write_bytes(file, zipped(site | _label(site)))


def server_for(site: Files) -> ThreadingHTTPServer:
    """On 127.0.0.1, and of the site's own files alone."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = urlsplit(self.path).path.removeprefix("/") or "index.html"
            if name not in site:
                self.send_error(404)
                return
            kind = "text/javascript" if name.endswith(".js") else mimetypes.guess_type(name)[0]
            self.send_response(200)
            self.send_header("Content-Type", kind or "application/octet-stream")
            self.send_header("Content-Length", str(len(site[name])))
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(site[name])

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    try:
        return ThreadingHTTPServer(("127.0.0.1", USUAL_PORT), Handler)
    except OSError:
        return ThreadingHTTPServer(("127.0.0.1", 0), Handler)
