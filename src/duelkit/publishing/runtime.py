"""Python for the browser, and our libraries built for it: fetched once, by npm and pip, into the user's cache."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from duelkit.engine.base.errors import DuelkitError
from duelkit.publishing.archives import Files, files_under
from duelkit.storage.files import StorageError, make_folder, write_bytes
from duelkit.storage.zips import zipped

PYODIDE, PYTHON, PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
LIBRARIES = ("pydantic==2.14.4", "charset-normalizer==3.5.3", "imagesize==2.0.1", "polib==1.2.0")
_STAMP = f"pyodide@{PYODIDE} {' '.join(LIBRARIES)} without columns\n"
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
# Bytecode must be made by the Python that will run it. Without docstrings it is a tenth smaller.
_COMPILE = """
import pathlib, py_compile
for path in pathlib.Path("/work").rglob("*.py"):
    name = "/".join(path.parts[2:])
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(path, path.with_suffix(".pyc"), name, doraise=True, optimize=2, invalidation_mode=mode)
    path.unlink()
"""
_NEEDS_NODE = "duelkit web needs Node.js 18 or newer, with npm, once: get it from https://nodejs.org and try again"
Tell = Callable[[str], None]


class NoNode(DuelkitError):
    pass


def _program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise NoNode(_NEEDS_NODE)
    return path


def _run(failure: str, *command: object) -> None:
    try:
        arguments = list(map(str, command))
        done = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise DuelkitError(f"{failure}: {error.strerror}") from None
    if done.returncode:
        lines = [line.strip() for line in (done.stderr + done.stdout).splitlines() if line.strip()]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1] if lines else "it gave no reason")
        raise DuelkitError(f"{failure}: {cause[:300]}")


def _compile_in_place(pyodide: Path, folder: Path) -> None:
    script = Path(__file__).with_name("compile.mjs")
    _run(
        "Node.js could not run Python (it must be version 18 or newer)",
        _program("node"),
        script,
        pyodide,
        folder,
        _COMPILE,
    )


def _prepare(folder: Path) -> None:
    npm = _program("npm")
    folder.mkdir()
    options = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--fetch-retries=1")
    _run("npm could not download Pyodide", npm, "install", "--prefix", folder, *options, f"pyodide@{PYODIDE}")
    pyodide, code = folder / "node_modules" / "pyodide", folder / "code"
    target = ("--target", code / "libraries", "--python-version", PYTHON, "--platform", PLATFORM, "--only-binary=:all:")
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check")
    _run("pip could not download the libraries for the browser", *pip, *target, *LIBRARIES)
    with zipfile.ZipFile(pyodide / "python_stdlib.zip") as archive:
        archive.extractall(code / "stdlib")
    _compile_in_place(pyodide, code)
    (folder / "prepared.txt").write_text(_STAMP, "ascii")


def cached_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("duelkit", appauthor=False) / f"web-{hashlib.sha256(_STAMP.encode()).hexdigest()[:8]}"


class Runtime:
    """A prepared copy. With no `folder` it is the one in the user's cache, which is made if need be."""

    def __init__(self, folder: Path | None = None, tell: Tell = lambda message: None) -> None:
        self.folder, self.tell = (folder or cached_folder()).resolve(), tell
        self.pyodide = self.folder / "node_modules" / "pyodide"
        if self._is_whole():
            return
        if folder is not None:
            raise DuelkitError(
                f"{folder} is no prepared runtime for this duelkit; without --runtime, one is made in {cached_folder()}"
            )
        _program("node")
        tell(f"Fetching Python for the browser, once, into {self.folder}")
        make_folder(self.folder.parent)
        try:
            with tempfile.TemporaryDirectory(dir=self.folder.parent, prefix=".draft-") as draft:
                _prepare(ready := Path(draft) / "runtime")
                if not self._is_whole():  # another export may have got there first
                    shutil.rmtree(self.folder, ignore_errors=True)
                    ready.rename(self.folder)
        except OSError as error:
            if not self._is_whole():
                raise DuelkitError(f"{self.folder}: cannot be written: {error.strerror}") from None

    def _is_whole(self) -> bool:
        try:
            is_ours = (self.folder / "prepared.txt").read_text("ascii", "replace") == _STAMP
        except OSError:
            return False
        wanted = [
            *(self.pyodide / name for name in _PYODIDE_FILES),
            self.folder / "code/libraries/pydantic/__init__.pyc",
        ]
        return is_ours and all(path.is_file() for path in wanted)

    def code(self, part: str) -> Files:
        """The bytecode of the `stdlib`, or of the `libraries`."""
        return files_under(self.folder / "code" / part)

    def compiled(self, sources: Files) -> Files:
        """As bytecode, which starts far sooner. It is kept, so Node.js is needed again only for a new duelkit."""
        digest = hashlib.sha256(b"".join(name.encode() + content for name, content in sorted(sources.items())))
        kept = self.folder / f"duelkit-{digest.hexdigest()[:16]}.zip"
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(kept) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
        try:
            with tempfile.TemporaryDirectory() as scratch:
                for name, content in sources.items():
                    make_folder(Path(scratch, name).parent)
                    Path(scratch, name).write_bytes(content)
                _compile_in_place(self.pyodide, Path(scratch))
                made = files_under(Path(scratch))
        except NoNode:
            self.tell("Without Node.js this duelkit cannot be compiled for the browser, so the game will start slowly.")
            return sources
        with suppress(StorageError, OSError):  # a prepared copy may be read-only
            for stale in sorted(self.folder.glob("duelkit-*.zip"), key=os.path.getmtime)[:-3]:
                stale.unlink()
            write_bytes(kept, zipped(made))
        return made
