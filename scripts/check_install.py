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
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLAIN_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
NO_DEVICES = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
DRAW = """
import duelkit, duelkit.engine.play.battle as battle
from duelkit.ui.flows.game import game_for
from duelkit.ui.sdl import GUI

gui = GUI(patient=True)
for name in ("pokemon", "monsters", "fighter", "dash", "mine.duelpack"):
    gui.show(game_for(duelkit.load(name)).snapshot())
gui.close()
print("pure" if battle.__file__.endswith(".py") else "compiled", duelkit.__path__[0])
"""
SHIPPED = (".py", ".toml", ".svg", ".png", ".html", ".css", ".js", ".mjs", ".txt", ".typed", ".po")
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
    *(["web mine site --zip"] if shutil.which("npm") else []),
]


def check(scratch: Path, from_git: bool, oldest: bool) -> str:
    def run(*command: object, **variables: str) -> str:
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"} | variables
        arguments, pipes = list(map(str, command)), {"stdin": subprocess.DEVNULL, "capture_output": True}
        done = subprocess.run(arguments, cwd=scratch, env=environment, encoding="utf-8", errors="replace", **pipes)
        if done.returncode:
            sys.exit(f"Failed: {' '.join(arguments)}\n{done.stdout}{done.stderr}")
        return done.stdout

    venv.create(scratch / "venv", with_pip=True)
    programs = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = (programs / "python", "-m", "pip", "--disable-pip-version-check")
    if not from_git:
        run(*pip, "wheel", "--no-deps", "--wheel-dir", "dist", ROOT)
    package = f"git+{ROOT.as_uri()}" if from_git else next((scratch / "dist").glob("*.whl"))
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    versions = [line.replace(">=", "==") for line in needs] if oldest else ["-c", ROOT / "constraints.txt"]
    run(*pip, "install", "--no-compile", *versions, package)
    variables = {**PLAIN_LOCALE, **NO_DEVICES, "DUELKIT_HOME": str(scratch / "home")}
    for command in COMMANDS:
        run(programs / "duelkit", *command.split(), **variables)
    engine, installed = run(programs / "python", "-c", DRAW, **variables).splitlines()[-1].split(" ", 1)
    source = ROOT / "src" / "duelkit"
    wanted = [path for path in source.rglob("*") if path.suffix in SHIPPED]
    if missing := [str(path) for path in wanted if not (Path(installed) / path.relative_to(source)).is_file()]:
        sys.exit(f"Not installed: {', '.join(missing)}")
    if engine == "pure" and any(path.suffix in (".so", ".pyd") for path in (source / "engine").rglob("*")):
        sys.exit("The checkout has a compiled engine, and the installed copy does not.")
    note = " with the oldest dependencies" if oldest else ""
    what = getattr(package, "name", "The git install")
    return f"{what} works on Python {sys.version.split()[0]}{note}: {engine}, {len(wanted)} files."


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(check(Path(folder), "--git" in sys.argv, "--oldest" in sys.argv))
