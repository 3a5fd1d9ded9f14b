"""Brings `.venv` up to date. All that it prints goes to standard error.

    python scripts/bootstrap.py [--dev] [--compile]

Playing needs neither option. `--dev` adds the tools for testing. `--compile` compiles the engine, which makes the lab
several times faster, unless DUELKIT_PURE is set.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import compile_engine

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP_INSTALL = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", "constraints.txt"]
EDITABLE_INSTALL_TOOLS = ["hatchling", "editables"]
INTERRUPTED = 130


def succeeds(*command: object) -> bool:
    """Run a command in the checkout."""
    arguments = [str(word) for word in command]
    return subprocess.call(arguments, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def run_or_exit(*command: object) -> None:
    """Run a command, and stop the set-up if it fails."""
    if not succeeds(*command):
        sys.exit(f"Set-up failed at: {' '.join(map(str, command))}")


def make_environment() -> None:
    """Create `.venv`, unless an earlier run finished creating it."""
    stamp = VENV / "venv.stamp"
    if not (stamp.exists() and PYTHON.exists()):
        print("Setting up .venv, once...", file=sys.stderr)
        run_or_exit(sys.executable, "-m", "venv", "--clear", VENV)
        stamp.touch()


def install(name: str, message: str, *pip_commands: list[str]) -> None:
    """Run `pip install` with each list of arguments, unless that was done for the present requirements."""
    digest = hashlib.sha256(str(ROOT).encode())
    for file in ("pyproject.toml", "constraints.txt"):
        digest.update((ROOT / file).read_bytes())
    stamp = VENV / f"install-{name}.stamp"
    if stamp.exists() and stamp.read_text("ascii") == digest.hexdigest():
        return
    print(message, file=sys.stderr)
    for arguments in pip_commands:
        run_or_exit(*PIP_INSTALL, *arguments)
    stamp.write_text(digest.hexdigest(), "ascii")


def editable(requirement: str) -> list[str]:
    """pip's arguments for the checkout itself. An isolated build would fetch mypy, which only a wheel needs."""
    return ["--no-build-isolation", "--editable", requirement]


def remove_compiled_engine() -> None:
    """Python prefers a compiled module to its source, so one that is out of date must go."""
    compile_engine.STAMP.unlink(missing_ok=True)
    for extension in compile_engine.extensions_in(compile_engine.PACKAGE):
        extension.unlink()


def main() -> None:
    """Bring the environment up to date with the checkout."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--compile", action="store_true")
    options = parser.parse_args()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]

    make_environment()
    # Without bytecode the install is seconds shorter, and Python then writes only the little that a game imports.
    libraries = ["--no-compile", *project["dependencies"], *EDITABLE_INSTALL_TOOLS]
    install("play", "Installing dependencies...", libraries, ["--no-deps", *editable(".")])
    if options.dev:
        install("dev", "Installing the tools for testing...", editable(".[dev]"))

    wants_plain_python = bool(os.environ.get("DUELKIT_PURE"))
    if compile_engine.is_compiled_in_place() and not wants_plain_python:
        return
    remove_compiled_engine()
    if options.compile and not wants_plain_python:
        install("build", "Installing the compiler, mypyc...", project["optional-dependencies"]["build"])
        fingerprint = compile_engine.fingerprint()  # taken first, in case a file is edited meanwhile
        if succeeds(PYTHON, compile_engine.__file__, ROOT / "src"):
            compile_engine.STAMP.write_text(fingerprint, "ascii")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
