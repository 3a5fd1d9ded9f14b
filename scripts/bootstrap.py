"""Brings `.venv` and the compiled engine up to date. All that it prints goes to standard error."""

import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def call(*command: object) -> None:
    if subprocess.call(list(map(str, command)), cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(f"Set-up failed at: {' '.join(map(str, command))}")


def once(step: str, inputs: list[Path], message: str, *command: object, variant: str = "") -> None:
    """Run the command unless it has already been run for these very files."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs) + f"{ROOT}{variant}".encode()).hexdigest()
    stamp = VENV / f"{step}.stamp"
    if not stamp.exists() or stamp.read_text("ascii") != digest:
        print(message, file=sys.stderr)
        stamp.unlink(missing_ok=True)
        call(*command)
        stamp.write_text(digest, "ascii")


def main() -> None:
    if not (VENV / "venv.stamp").exists() or not PYTHON.exists():
        call(sys.executable, "-m", "venv", "--clear", VENV)
        (VENV / "venv.stamp").touch()
    requirements = [ROOT / "pyproject.toml", ROOT / "constraints.txt"]
    install = [PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-c", "constraints.txt", "-e"]
    once("install-build", requirements, "Installing dependencies...", *install, ".[build]")
    layers = ("engine", "agents", "lab/measures")
    compiled = [path for layer in layers for path in (ROOT / "src/duelkit" / layer).rglob("*.py")]
    sources = [ROOT / "hatch_build.py", ROOT / "constraints.txt", *sorted(compiled)]
    pure = os.environ.get("DUELKIT_PURE", "")
    message = "Using the pure Python engine." if pure else "Compiling the engine: a few minutes, and only once..."
    with ThreadPoolExecutor(1) as beside:  # the compiler uses one core, and needs none of the extras
        compiling = beside.submit(once, "engine", sources, message, PYTHON, "hatch_build.py", variant=pure)
        for extra in sys.argv[1:]:
            once(f"install-{extra}", requirements, "Installing dependencies...", *install, f".[{extra}]")
        compiling.result()


if __name__ == "__main__":
    main()
