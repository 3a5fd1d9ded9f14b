"""The runtime: Pyodide, which is Python for the browser, and our libraries built for it.

It is fetched once, by npm and pip, and kept in the user's cache with its Python already compiled to bytecode.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from duelkit.engine.base.errors import DuelkitError
from duelkit.publishing.archives import Files, hash_files, read_folder
from duelkit.storage.files import StorageError, make_folder, write_bytes
from duelkit.storage.zips import zip_bytes

PYODIDE_VERSION = "314.0.8"
_PYTHON_VERSION = "3.14"
_WHEEL_PLATFORM = "pyemscripten_2026_0_wasm32"
_LIBRARIES = ("pydantic==2.14.4", "charset-normalizer==3.5.3", "imagesize==2.0.1", "polib==1.2.0")

# The stamp says what a runtime is made of. It is written last, so a folder that has it is finished.
_STAMP = f"pyodide@{PYODIDE_VERSION} {' '.join(_LIBRARIES)} without columns\n"
# The parts of a runtime's folder.
_STAMP_FILE = "prepared.txt"
_PYODIDE_FOLDER = "node_modules/pyodide"
_CODE_FOLDER = "code"
_STDLIB_FOLDER = f"{_CODE_FOLDER}/stdlib"
_LIBRARIES_FOLDER = f"{_CODE_FOLDER}/libraries"
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")

_OLD_COMPILATIONS_KEPT = 3
_MAX_CAUSE_LENGTH = 300
_NEEDS_NODE = "duelkit web needs Node.js 18 or newer, with npm, once: get it from https://nodejs.org and try again"


class NodeNotFound(DuelkitError):
    """Node.js or npm is not installed."""


def _find_node_program(name: str) -> str:
    """Return the path of `node` or `npm`, or raise `NodeNotFound`."""
    path = shutil.which(name)
    if path is None:
        raise NodeNotFound(_NEEDS_NODE)
    return path


def _likely_cause(output: str) -> str:
    """Pick the line of a failed program's output that best says why: the first to mention an error, or the last."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    for line in lines:
        if "error" in line.lower():
            return line
    return lines[-1] if lines else "it gave no reason"


def _run(command: Sequence[str | Path], *, failure: str) -> None:
    """Run a program quietly. If it fails, raise a `DuelkitError` that gives `failure` and then the cause."""
    try:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise DuelkitError(f"{failure}: {error.strerror}") from None
    if result.returncode != 0:
        cause = _likely_cause(result.stderr + result.stdout)
        raise DuelkitError(f"{failure}: {cause[:_MAX_CAUSE_LENGTH]}")


def _compile_in_place(pyodide_folder: Path, folder: Path) -> None:
    """Replace each `.py` file under a folder with bytecode for Pyodide."""
    script = Path(__file__).with_name("compile.mjs")
    command: list[str | Path] = [_find_node_program("node"), script, pyodide_folder, folder]
    _run(command, failure="Node.js could not run Python (it must be version 18 or newer)")


def _download_pyodide(runtime_folder: Path) -> None:
    """Have npm install Pyodide under a runtime's folder, without running any of the package's scripts."""
    options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--fetch-retries=1"]
    command = [_find_node_program("npm"), "install", "--prefix", str(runtime_folder), *options]
    _run([*command, f"pyodide@{PYODIDE_VERSION}"], failure="npm could not download Pyodide")


def _download_libraries(target: Path) -> None:
    """Have pip install the builds of our libraries for Pyodide into a folder."""
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"]
    for_browser = ["--python-version", _PYTHON_VERSION, "--platform", _WHEEL_PLATFORM, "--only-binary=:all:"]
    _run(
        [*command, "--target", target, *for_browser, *_LIBRARIES],
        failure="pip could not download the libraries for the browser",
    )


def _build_runtime(folder: Path) -> None:
    """Download and compile a runtime into a new folder."""
    folder.mkdir()
    _download_pyodide(folder)
    _download_libraries(folder / _LIBRARIES_FOLDER)
    with zipfile.ZipFile(folder / _PYODIDE_FOLDER / "python_stdlib.zip") as archive:
        archive.extractall(folder / _STDLIB_FOLDER)
    _compile_in_place(folder / _PYODIDE_FOLDER, folder / _CODE_FOLDER)
    (folder / _STAMP_FILE).write_text(_STAMP, "ascii")


def cached_folder() -> Path:
    """Return where, in the user's cache, the runtime with these versions of Pyodide and the libraries is kept."""
    from platformdirs import user_cache_path

    stamp_hash = hashlib.sha256(_STAMP.encode()).hexdigest()[:8]
    return user_cache_path("duelkit", appauthor=False) / f"web-{stamp_hash}"


class Runtime:
    """A runtime that is ready to use.

    A `folder` must hold one already. With none, the user's cache is used, and the runtime is fetched into it if need
    be. `notify` is called with any message for the user.
    """

    def __init__(self, folder: Path | None = None, notify: Callable[[str], None] = lambda message: None) -> None:
        self.folder = (folder or cached_folder()).resolve()
        self.pyodide_folder = self.folder / _PYODIDE_FOLDER
        self.stdlib_folder = self.folder / _STDLIB_FOLDER
        self.libraries_folder = self.folder / _LIBRARIES_FOLDER
        self._notify = notify
        if self._is_complete():
            return
        if folder is not None:
            raise DuelkitError(
                f"{folder} is no prepared runtime for this duelkit; without --runtime, one is made in {cached_folder()}"
            )
        self._fetch()

    def _is_complete(self) -> bool:
        """Return whether the folder holds a finished runtime of the right versions."""
        try:
            stamp = (self.folder / _STAMP_FILE).read_text("ascii", errors="replace")
        except OSError:
            return False
        required = [self.pyodide_folder / name for name in _PYODIDE_FILES]
        required.append(self.libraries_folder / "pydantic" / "__init__.pyc")
        return stamp == _STAMP and all(path.is_file() for path in required)

    def _fetch(self) -> None:
        """Build the runtime beside its folder and then move it there, so that a half-built one is never seen."""
        _find_node_program("node")  # to fail before anything is announced or downloaded
        self._notify(f"Fetching Python for the browser, once, into {self.folder}")
        make_folder(self.folder.parent)
        try:
            with tempfile.TemporaryDirectory(dir=self.folder.parent, prefix=".draft-") as scratch:
                draft = Path(scratch) / "runtime"
                _build_runtime(draft)
                if not self._is_complete():  # another export may have got there first
                    shutil.rmtree(self.folder, ignore_errors=True)
                    draft.rename(self.folder)
        except OSError as error:
            if not self._is_complete():
                raise DuelkitError(f"{self.folder}: cannot be written: {error.strerror}") from None

    def compile_sources(self, sources: Files) -> Files:
        """Compile Python files to bytecode, which starts far sooner. Without Node.js, return them as they are.

        The result is cached, so Node.js is needed again only when duelkit itself changes.
        """
        sources_hash = hash_files(dict(sorted(sources.items())))[:16]
        cache_file = self.folder / f"duelkit-{sources_hash}.zip"
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(cache_file) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
        try:
            bytecode = self._compile(sources)
        except NodeNotFound:
            self._notify(
                "Without Node.js this duelkit cannot be compiled for the browser, so the game will start slowly."
            )
            return sources
        with suppress(StorageError, OSError):  # the runtime's folder may be read-only
            self._prune_compilations()
            write_bytes(cache_file, zip_bytes(bytecode))
        return bytecode

    def _compile(self, sources: Files) -> Files:
        """Compile files in a temporary folder. Raises `NodeNotFound` if that cannot be done here."""
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for name, content in sources.items():
                path = folder / name
                make_folder(path.parent)
                path.write_bytes(content)
            _compile_in_place(self.pyodide_folder, folder)
            return read_folder(folder)

    def _prune_compilations(self) -> None:
        """Delete all but the latest few cached compilations of duelkit."""
        oldest_first = sorted(self.folder.glob("duelkit-*.zip"), key=os.path.getmtime)
        for stale in oldest_first[:-_OLD_COMPILATIONS_KEPT]:
            stale.unlink()
