"""Compiles the battle loop to machine code with mypyc, on every core.

    python scripts/compile_engine.py FOLDER

The extension modules are written under `FOLDER/duelkit`, in the layout of the package. If they cannot be built, this
says why and exits with 1, and the same source then runs as plain Python.
"""

import contextlib
import hashlib
import io
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "src" / "duelkit"
STAMP = ROOT / ".compiled"  # holds the fingerprint of the engine that is compiled in place
EXTENSION_SUFFIXES = (".so", ".pyd")
SHARED_LIBRARY = "duelkit.engine._loop"
# Modules that define pydantic models cannot be compiled, and are not in the loop.
COMPILED = (
    "engine/base/dice",
    "engine/base/explorer",
    "engine/base/cache",
    "engine/base/numbers",
    "engine/compiler/*rule*",
    "engine/compiler/features",
    "engine/turn_orders/*",
    "engine/mechanics/*",
    "engine/play/*",
    "agents/scoring",
    "agents/policies",
    "agents/orders",
    "agents/rollouts",
    "agents/planning",
    "agents/tree_search",
    "lab/measures/census",
    "lab/measures/rows",
)
NOT_COMPILED = ("__init__", "snapshot")
LAYERS_THAT_COMPILED_CODE_READS = ("engine", "agents", "lab/measures")
SMOKE_TEST = "import duelkit.engine.play.battle as battle; assert not battle.__file__.endswith('.py')"


def compiled_modules() -> list[str]:
    """The paths of the modules to compile, from the folder that holds the package."""
    paths = []
    for pattern in COMPILED:
        matches = sorted(PACKAGE.glob(f"{pattern}.py"))
        if not matches:
            raise FileNotFoundError(f"no module matches {pattern}")
        paths += [path for path in matches if path.stem not in NOT_COMPILED]
    return [path.relative_to(PACKAGE.parent).as_posix() for path in paths]


def extensions_in(folder: Path) -> list[Path]:
    """The compiled modules anywhere under a folder."""
    return [path for path in folder.rglob("*") if path.suffix in EXTENSION_SUFFIXES]


def fingerprint() -> str:
    """A digest that changes with anything that the compiled modules depend on."""
    sources = [Path(__file__), ROOT / "constraints.txt"]
    for layer in LAYERS_THAT_COMPILED_CODE_READS:
        sources += sorted((PACKAGE / layer).rglob("*.py"))
    digest = hashlib.sha256(sysconfig.get_config_var("EXT_SUFFIX").encode())
    for path in sources:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def is_compiled_in_place() -> bool:
    """Whether the checkout holds compiled modules that were made from its present source."""
    return STAMP.exists() and STAMP.read_text("ascii") == fingerprint() and bool(extensions_in(PACKAGE))


class ProgressLine:
    """Says how far the build is: on one line that is rewritten in a terminal, or else on a single line."""

    def __init__(self) -> None:
        self.stream = sys.stderr
        if not self.stream.isatty():
            print("Compiling the engine, once, so that battles run several times faster...", file=self.stream)

    def show(self, step: str) -> None:
        """Put this step on the line. Outside a terminal, steps are not shown."""
        if self.stream.isatty():
            self.stream.write(f"\rCompiling the engine, once, for speed: {step:24}")
            self.stream.flush()

    def close(self, last_word: str) -> None:
        """Show how the build ended, and end the line."""
        self.show(last_word)
        if self.stream.isatty():
            self.stream.write("\n")


def check_c_compiler() -> None:
    """Raise at once if nothing can be compiled here, instead of after mypyc's slow first step."""
    from setuptools import Extension

    Path("probe.c").write_text("#include <Python.h>\nvoid PyInit_probe(void) {}\n", encoding="ascii")
    build_extensions([Extension("probe", ["probe.c"])], lambda done, total: None)


def build_extensions(extensions: list[Any], on_progress: Callable[[int, int], None]) -> None:
    """Compile and link setuptools extensions in the current folder, several C files at a time."""
    from setuptools import Distribution
    from setuptools.command.build_ext import build_ext

    cores = os.cpu_count() or 1
    total = sum(len(extension.sources) for extension in extensions)
    finished = count(1)

    class ParallelBuild(build_ext):
        """setuptools spreads whole extensions over the cores, but nearly all of our C files are in one."""

        def build_extensions(self) -> None:
            compile_serially = self.compiler.compile

            def compile_file(source: str, options: dict[str, Any]) -> list[str]:
                objects = compile_serially([source], **options)
                on_progress(next(finished), total)
                return objects

            def compile_in_parallel(sources: list[str], **options: Any) -> list[str]:
                largest_first = sorted(sources, key=os.path.getsize, reverse=True)
                tasks = [pool.submit(compile_file, source, options) for source in largest_first]
                objects = []
                for task in tasks:
                    objects += task.result()
                return objects

            self.compiler.compile = compile_in_parallel
            with ThreadPoolExecutor(cores) as pool:
                try:
                    super().build_extensions()
                finally:
                    pool.shutdown(cancel_futures=True)

    command = ParallelBuild(Distribution({"ext_modules": extensions, "packages": []}))
    command.inplace = True
    command.parallel = cores
    command.ensure_finalized()
    command.run()


def build_engine(progress: ProgressLine) -> None:
    """Compile a copy of the package in the current folder, and check that the result can be imported."""
    check_c_compiler()
    from mypyc.build import mypycify

    data = shutil.ignore_patterns("*.so", "*.pyd", "*.svg", "*.toml")
    shutil.copytree(PACKAGE, "duelkit", ignore=data)
    progress.show("translating to C")
    arguments = ["--follow-imports=silent", "--ignore-missing-imports", *compiled_modules()]
    extensions = mypycify(arguments, opt_level="2", debug_level="0", group_name=SHARED_LIBRARY, multi_file=True)
    for extension in extensions:
        extension.include_dirs.append("build/duelkit/engine")  # where mypyc puts the shared library's headers
    build_extensions(extensions, lambda done, total: progress.show(f"{done} of {total} files"))
    subprocess.run([sys.executable, "-c", SMOKE_TEST], check=True)


def main(destination: Path) -> int:
    """Compile the engine in a temporary folder, copy the result to `destination`, and return an exit code."""
    progress = ProgressLine()
    messages = io.StringIO()  # mypyc prints type errors, and then exits
    with tempfile.TemporaryDirectory() as workspace, contextlib.chdir(workspace):
        try:
            with contextlib.redirect_stdout(messages):
                build_engine(progress)
        except (Exception, SystemExit) as error:
            progress.close("failed")
            reason = messages.getvalue().strip() or str(error)
            print(f"The engine was not compiled, so it runs as plain Python, more slowly: {reason}", file=sys.stderr)
            return 1
        for built in extensions_in(Path("duelkit")):
            (destination / built).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(built, destination / built)
    progress.close("done")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(Path(sys.argv[1]).resolve()))
    except KeyboardInterrupt:
        print("\nInterrupted. The engine will be compiled the next time that the lab is used.", file=sys.stderr)
        sys.exit(130)
