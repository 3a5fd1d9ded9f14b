import gc
import itertools
import os
import runpy
from gettext import NullTranslations

import pytest
from browser import chromium, serving
from filelock import FileLock
from hypothesis import HealthCheck, settings
from support import BASIC, GAMES, ROOT, cli, sample, write_pack

import duelkit
from duelkit.support.language import speak

gc.set_threshold(100_000)  # as the command does
os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Also run the browser, the wheel and other long tests.")
    parser.addoption("--record-golden", action="store_true", help="Write the golden playthroughs again.")


def pytest_collection_modifyitems(config, items):
    """Leave out the slow tests unless they are asked for. Every test in a browser is one."""
    for item in items:
        if item.path.name.startswith("test_browser"):
            item.add_marker(pytest.mark.slow)
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("--slow"):
        terminalreporter.line("The browser, the wheel and other long tests were left out; --slow runs them.")


def pytest_sessionstart():
    """Refuse to test compiled modules that are older than their source."""
    compiler = runpy.run_path(str(ROOT / "scripts" / "compile_engine.py"))
    if compiler["extensions_in"](compiler["PACKAGE"]) and not compiler["is_compiled_in_place"]():
        pytest.exit("The compiled engine is out of date; run scripts/test.", returncode=2)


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
