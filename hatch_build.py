"""Compiles the battle loop with mypyc. Where that fails, as it does with no C compiler, pure Python is used.

As a script it builds in place, for `scripts/run`. As a build hook it adds the result to a wheel, and reuses a build in
place that is up to date.
Set DUELKIT_PURE=1 to skip it.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = Path(__file__).parent / "src" / "duelkit"
STAMP = Path(__file__).parent / ".compiled"
# Modules that define pydantic models cannot be compiled, and are not in the loop.
COMPILED = """engine/base/dice engine/base/explorer engine/base/memo engine/base/numbers engine/compiler/*rule*
engine/compiler/features engine/turn_orders/* engine/mechanics/* engine/play/* agents/policies agents/orders
agents/rollouts agents/planning agents/tree lab/measures/census lab/measures/rows"""
NOT_COMPILED = ("__init__", "snapshot")
SOURCES = sorted(path for name in COMPILED.split() for path in PACKAGE.glob(f"{name}.py"))
MODULES = [path.relative_to(PACKAGE.parent).as_posix() for path in SOURCES if path.stem not in NOT_COMPILED]
SETUP = f"""
from mypyc.build import mypycify
from setuptools import setup

flags = ["--follow-imports=silent", "--ignore-missing-imports"]
modules = mypycify(flags + {MODULES}, opt_level="2", debug_level="0", group_name="duelkit.engine._loop")
setup(packages=[], ext_modules=modules)
"""
SMOKE_TEST = "import duelkit.engine.play.battle as battle; assert not battle.__file__.endswith('.py')"


def extensions(package: Path) -> list[Path]:
    return [path for path in package.rglob("*") if path.suffix in (".so", ".pyd")]


def fingerprint() -> str:
    """Changes with anything that the compiled modules depend on."""
    sources = [
        Path(__file__),
        *sorted(path for layer in ("engine", "agents", "lab/measures") for path in (PACKAGE / layer).rglob("*.py")),
    ]
    platform = f"{sysconfig.get_config_var('EXT_SUFFIX')} {metadata.version('mypy')}".encode()
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources) + platform).hexdigest()


def is_built_in_place() -> bool:
    wanted = not os.environ.get("DUELKIT_PURE") and STAMP.exists() and extensions(PACKAGE)
    return bool(wanted) and STAMP.read_text("ascii") == fingerprint()


def compile_loop(workspace: Path) -> list[Path]:
    """The extension modules, built under `workspace`; none if they cannot be."""
    if os.environ.get("DUELKIT_PURE"):
        return []
    shutil.copytree(
        PACKAGE,
        workspace / "duelkit",
        ignore=shutil.ignore_patterns("*.so", "*.pyd", "pack", "assets", "starter", "templates"),
    )
    (workspace / "setup.py").write_text(SETUP, encoding="utf-8")
    for arguments in (["setup.py", "-q", "build_ext", "--inplace"], ["-c", SMOKE_TEST]):
        done = subprocess.run(
            [sys.executable, *arguments], cwd=workspace, capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            reason = (done.stdout + done.stderr).strip().splitlines()[-3:]
            print("The engine was not compiled, and runs as pure Python:", *reason, sep="\n  ", file=sys.stderr)
            return []
    return extensions(workspace / "duelkit")


class CompileHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.workspace = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        root = PACKAGE.parent if is_built_in_place() else Path(self.workspace.name)
        if built := extensions(PACKAGE) if root == PACKAGE.parent else compile_loop(root):
            build_data["force_include"] |= {str(path): path.relative_to(root).as_posix() for path in built}
            build_data["infer_tag"], build_data["pure_python"] = True, False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.workspace.cleanup()


if __name__ == "__main__":
    STAMP.unlink(missing_ok=True)
    for stale in extensions(PACKAGE):
        stale.unlink()
    with tempfile.TemporaryDirectory() as folder:
        for path in compile_loop(Path(folder)):
            shutil.copy(path, PACKAGE.parent / path.relative_to(folder))
    STAMP.write_text(fingerprint(), "ascii")
