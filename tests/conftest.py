import gc
import itertools
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import BASIC, sample, write_pack

import duelkit

gc.set_threshold(100_000)  # as the command does
os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
