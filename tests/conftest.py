"""The fixtures that the tests share, and pytest's options for this project."""

import gc
import itertools
import os
import runpy
from gettext import NullTranslations

import pytest
from browser import chromium, serving
from filelock import FileLock
from hypothesis import HealthCheck, settings
from support import BASIC_PACK, GAMES, ROOT, cli, write_pack, write_sample_pack

import duelkit
from duelkit.support.language import set_catalogue

gc.set_threshold(100_000)  # collect rarely, for speed, as the `duelkit` command does
os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
# Hypothesis tries the same examples on every run, however slow the machine.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    """Add this project's flags to pytest's command line."""
    parser.addoption("--slow", action="store_true", help="Also run the browser, the wheel and other long tests.")
    parser.addoption("--record-golden", action="store_true", help="Write the golden playthroughs again.")


def pytest_collection_modifyitems(config, items):
    """Leave out the slow tests unless they are asked for. Every test that runs in a browser counts as slow."""
    for item in items:
        if item.path.name.startswith("test_browser"):
            item.add_marker(pytest.mark.slow)
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_terminal_summary(terminalreporter, config):
    """Remind the reader that the slow tests did not run."""
    if not config.getoption("--slow"):
        terminalreporter.line("The browser, the wheel and other long tests were left out; --slow runs them.")


def pytest_sessionstart():
    """Refuse to test compiled modules that are older than their source."""
    compile_script = runpy.run_path(str(ROOT / "scripts" / "compile_engine.py"))
    compiled_modules = compile_script["extensions_in"](compile_script["PACKAGE"])
    if compiled_modules and not compile_script["is_compiled_in_place"]():
        pytest.exit("The compiled engine is out of date; run scripts/test.", returncode=2)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The path of the user folder, for saves and settings. Every test gets its own, which does not exist at first."""
    folder = tmp_path / "home"
    monkeypatch.setenv("DUELKIT_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _reset_global_state(monkeypatch):
    """Start every test in English and with no sound, whatever an earlier one did."""
    set_catalogue(NullTranslations())
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")  # importing PettingZoo changes it


@pytest.fixture
def make_pack(tmp_path):
    """A function that loads a new pack: the basic test pack, or another `base`, with `extra` TOML in a second file."""
    numbers = itertools.count()

    def make(extra="", base=BASIC_PACK):
        folder = tmp_path / f"pack{next(numbers)}"
        return duelkit.load(write_pack(folder, base, extra))

    return make


@pytest.fixture
def load_sample(tmp_path):
    """A function that loads one of the small packs in `samples/` by its name, with any `extra` TOML."""

    def load(name, extra=""):
        return duelkit.load(write_sample_pack(name, tmp_path, extra))

    return load


@pytest.fixture
def gui():
    """A window on SDL's dummy display, which waits for its pictures before it draws a frame."""
    from duelkit.ui.sdl import GUI  # only these tests pay for importing pygame

    view = GUI(patient=True)
    yield view
    view.close()


@pytest.fixture(scope="session")
def sites(tmp_path_factory, worker_id):
    """A local server of exported games. Its `folder` has them under `games/`: the bundled ones, `mine` and `arcade`."""
    shared_folder = tmp_path_factory.getbasetemp()
    if worker_id != "master":
        shared_folder = shared_folder.parent  # exporting is slow, so pytest-xdist's workers do it once between them
    folder = shared_folder / "sites"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            _export_sites(folder / "games", starter_pack=shared_folder / "mine")
    with serving(folder) as server:
        server.folder = folder
        yield server


def _export_sites(folder, starter_pack):
    """Make a starter pack at the given path, and export it, every bundled game and the arcade into sub-folders."""
    assert cli("new", starter_pack).code == 0
    argument_by_site = {game: game for game in GAMES} | {"mine": starter_pack, "arcade": "--arcade"}
    for site, argument in argument_by_site.items():
        result = cli("web", argument, folder / site)
        assert result.code == 0, result.err


@pytest.fixture(scope="module")
def browser():
    """A running Chromium, which the tests of one module share."""
    with chromium() as running_browser:
        yield running_browser
