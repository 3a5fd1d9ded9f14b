"""Installs duelkit as a user would, in a new environment outside the checkout, and uses it in a plain C locale.

By default it builds a wheel and installs that. With --git it installs the last commit, by `pip install git+file://`.
With --oldest it takes the lowest version of each dependency that the package allows.
Run it with each Python that you want to check.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src" / "duelkit"
PLAIN_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
NO_DEVICES = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
SHIPPED_SUFFIXES = (".py", ".toml", ".svg", ".png", ".html", ".css", ".js", ".mjs", ".txt", ".typed", ".po")
EXTENSION_SUFFIXES = (".so", ".pyd")

# Run in this order, since later ones use the pack that `new` makes.
COMMANDS = [
    *(f"battle {game} --text --agents greedy,search:10" for game in ("pokemon", "monsters", "fighter", "dash")),
    "--help",
    "battle --help",
    "new mine",
    "check mine",
    "export mine sheets",
    "import mine sheets --write",
    "translate mine es",
    "bundle mine",
    "play mine.duelpack --text --language es",
    "new story --template deck",
    "simulate pokemon -n 20 --workers 2",
]
COMMAND_THAT_NEEDS_NPM = "web mine site --zip"
# Draws each game's first screen, and then prints the kind of engine and where the package is.
DRAWING_SCRIPT = """
import duelkit, duelkit.engine.play.battle as battle
from duelkit.ui.flows.game import game_for
from duelkit.ui.sdl import GUI

gui = GUI(patient=True)
for name in ("pokemon", "monsters", "fighter", "dash", "mine.duelpack"):
    gui.show(game_for(duelkit.load(name)).snapshot())
gui.close()
print("pure" if battle.__file__.endswith(".py") else "compiled", duelkit.__path__[0])
"""


class Installation(NamedTuple):
    """What an installed copy of duelkit says about itself."""

    engine: str  # "pure" or "compiled"
    package_folder: Path


class ScratchEnvironment:
    """A new virtual environment, in a folder that its programs also run in."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        venv.create(folder / "venv", with_pip=True)
        self._programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")

    def pip(self, *arguments: str | Path) -> None:
        """Run the environment's pip."""
        self._run("python", ["-m", "pip", "--disable-pip-version-check", *arguments], variables={})

    def run_as_user(self, program: str, *arguments: str) -> str:
        """Run one of its programs with a plain locale, no screen or sound and a new user folder. Return the output."""
        variables = {**PLAIN_LOCALE, **NO_DEVICES, "DUELKIT_HOME": str(self.folder / "home")}
        return self._run(program, arguments, variables)

    def _run(self, program: str, arguments: Sequence[str | Path], variables: Mapping[str, str]) -> str:
        """Run one of its programs with more environment variables, and return the output. Exit if it fails."""
        command = [str(self._programs / program), *map(str, arguments)]
        environment = {**os.environ, **variables}
        environment.pop("PYTHONPATH", None)  # or the checkout might be imported in place of the installed copy
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if result.returncode != 0:
            sys.exit(f"Failed: {' '.join(command)}\n{result.stdout}{result.stderr}")
        return result.stdout


def oldest_requirements() -> list[str]:
    """The package's dependencies, each pinned to the lowest version that it allows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [requirement.replace(">=", "==") for requirement in project["dependencies"]]


def install(environment: ScratchEnvironment, *, from_git: bool, oldest: bool) -> str:
    """Install duelkit, and return a name for what was installed."""
    if from_git:
        package = f"git+{ROOT.as_uri()}"
        package_name = "The git install"
    else:
        environment.pip("wheel", "--no-deps", "--wheel-dir", "dist", ROOT)
        wheel = next((environment.folder / "dist").glob("*.whl"))
        package = str(wheel)
        package_name = wheel.name
    versions = oldest_requirements() if oldest else ["-c", str(ROOT / "constraints.txt")]
    environment.pip("install", "--no-compile", *versions, package)
    return package_name


def try_installed_copy(environment: ScratchEnvironment) -> Installation:
    """Run the commands and draw the games. Exit if anything fails."""
    commands = list(COMMANDS)
    if shutil.which("npm"):
        commands.append(COMMAND_THAT_NEEDS_NPM)
    for command in commands:
        environment.run_as_user("duelkit", *command.split())
    last_line = environment.run_as_user("python", "-c", DRAWING_SCRIPT).splitlines()[-1]
    engine, package_folder = last_line.split(" ", 1)
    return Installation(engine, Path(package_folder))


def check_nothing_is_missing(installation: Installation, shipped_files: list[Path]) -> None:
    """Exit if the installed copy lacks one of the checkout's files, or lacks its compiled engine."""
    missing = [path for path in shipped_files if not (installation.package_folder / path.relative_to(SOURCE)).is_file()]
    if missing:
        sys.exit(f"Not installed: {', '.join(map(str, missing))}")
    is_checkout_compiled = any(path.suffix in EXTENSION_SUFFIXES for path in (SOURCE / "engine").rglob("*"))
    if is_checkout_compiled and installation.engine == "pure":
        sys.exit("The checkout has a compiled engine, and the installed copy does not.")


def main(*, from_git: bool, oldest: bool) -> None:
    """Install duelkit in a temporary folder, check it, and print a summary."""
    shipped_files = [path for path in SOURCE.rglob("*") if path.suffix in SHIPPED_SUFFIXES]
    with tempfile.TemporaryDirectory() as folder:
        environment = ScratchEnvironment(Path(folder))
        package_name = install(environment, from_git=from_git, oldest=oldest)
        installation = try_installed_copy(environment)
        check_nothing_is_missing(installation, shipped_files)
    python_version = sys.version.split()[0]
    note = " with the oldest dependencies" if oldest else ""
    print(f"{package_name} works on Python {python_version}{note}: {installation.engine}, {len(shipped_files)} files.")


if __name__ == "__main__":
    main(from_git="--git" in sys.argv, oldest="--oldest" in sys.argv)
