"""The build hook that adds the compiled engine to a wheel. Set DUELKIT_PURE=1 for a wheel of plain Python.

Where the engine cannot be compiled, as with no C compiler, the wheel is plain Python too.
"""

import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
COMPILE_SCRIPT = ROOT / "scripts" / "compile_engine.py"


class CompileHook(BuildHookInterface):
    """Compiles the engine for a wheel, or reuses the checkout's own build if that is up to date."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.workspace = tempfile.TemporaryDirectory()
        if version == "editable" or os.environ.get("DUELKIT_PURE"):
            return
        compiler = runpy.run_path(str(COMPILE_SCRIPT))
        if compiler["is_compiled_in_place"]():
            folder = ROOT / "src"
        else:
            folder = Path(self.workspace.name)
            subprocess.run([sys.executable, COMPILE_SCRIPT, folder], check=False)
        extensions = compiler["extensions_in"](folder)
        if extensions:
            build_data["force_include"] |= {str(path): path.relative_to(folder).as_posix() for path in extensions}
            build_data["infer_tag"] = True
            build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.workspace.cleanup()
