import gc
import itertools
import os
from gettext import NullTranslations
from pathlib import Path

import pytest
from browser import MISSING_FOR_WEB, chromium, serving
from filelock import FileLock
from hypothesis import HealthCheck, settings
from support import BASIC, GAMES, cli, sample, write_pack

import duelkit
from duelkit.language import speak

gc.set_threshold(100_000)  # as the command does
os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--record-golden", action="store_true", help="Write the golden playthroughs again.")


def pytest_ignore_collect(collection_path):
    """CI must never go without the browser's tests, so there they fail instead."""
    return (
        True
        if collection_path.name.startswith("test_browser") and MISSING_FOR_WEB and not os.environ.get("CI")
        else None
    )


def pytest_terminal_summary(terminalreporter):
    if MISSING_FOR_WEB and not os.environ.get("CI"):
        terminalreporter.line(
            f"Left out the browser's tests and checks, as this machine has no {' or '.join(MISSING_FOR_WEB)}."
        )


def pytest_sessionstart():
    package = Path(duelkit.__file__).parent
    for built in (*package.rglob("*.so"), *package.rglob("*.pyd")):
        source = built.with_name(f"{built.name.split('.')[0]}.py")
        stamp = package.parents[1] / ".venv" / "engine.stamp"
        if source.exists() and stamp.exists() and source.stat().st_mtime > stamp.stat().st_mtime:
            pytest.exit(f"{source.name} is newer than the compiled engine; run scripts/test", returncode=2)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DUELKIT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")  # importing PettingZoo changes it
    speak(NullTranslations())
    return tmp_path / "home"


@pytest.fixture
def make_pack(tmp_path):
    """Load the basic test pack with more TOML in a second file."""
    folders = (tmp_path / f"pack{number}" for number in itertools.count())
    return lambda extra="", base=BASIC: duelkit.load(write_pack(next(folders), base, extra))


@pytest.fixture
def load_sample(tmp_path):
    return lambda name, extra="": duelkit.load(sample(name, tmp_path, extra))


@pytest.fixture
def gui():
    from duelkit.ui.sdl import GUI

    view = GUI(patient=True)
    yield view
    view.close()


@pytest.fixture(scope="session")
def sites(tmp_path_factory, worker_id):
    """A server, with the starter game, each of the four, and the arcade in sub-folders. Workers share the export."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "sites"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            assert cli("new", folder.with_name("mine")).code == 0
            for pack, name in (
                *((game, game) for game in GAMES),
                (folder.with_name("mine"), "mine"),
                ("--arcade", "arcade"),
            ):
                result = cli("web", pack, folder / "games" / name)
                assert result.code == 0, result.err
    with serving(folder) as server:
        server.folder = folder
        yield server


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started
