"""Real processes and a real loopback cluster, some of whose workers are killed."""

import json
import multiprocessing
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from support import EXAMPLES, cli, cli_json

import duelkit
from duelkit.lab import Workers, simulate

PACK = duelkit.load("monsters")
BOT = """
import os

class First:
    def choose(self, observation):
        return observation.request.options[0]

class Dying:
    def choose(self, observation):
        os._exit(1)

class Mistaken:
    def choose(self, observation):
        return observation.requst

class Mute:
    def choose(self, observation):
        pass

class Needy(First):
    def __init__(self, brain):
        pass
"""


def once_past(games, action):
    done = []

    def progress(played, total):
        if played >= games and not done:
            done.append(played)
            assert played < total
            action()

    return progress, done


@pytest.fixture
def bots(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(BOT, encoding="utf-8-sig")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def test_a_killed_local_worker_changes_nothing():
    others = set(multiprocessing.active_children())
    progress, killed = once_past(30, lambda: next(iter(set(multiprocessing.active_children()) - others)).kill())
    assert simulate(PACK, games=400, workers=Workers(2, progress=progress)) == simulate(PACK, games=400, workers=1)
    assert killed


def test_workers_that_always_die_get_an_error(bots):
    result = cli("simulate", "monsters", "--agents", "my_bots:Dying", "--workers", 2)
    assert (result.code, "keep dying" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("bot", "cause"),
    [("Mistaken", "my_bots.py:14: AttributeError"), ("Mute", "None is not an option"), ("Needy", "'brain'")],
)
def test_a_bots_mistake_is_a_message(bots, bot, cause):
    result = cli("simulate", "monsters", "--agents", f"my_bots:{bot}", "--workers", 2)
    assert (result.code, cause in result.err) == (2, True), result.err


def test_workers_that_start_afresh_as_on_windows_get_the_packs_code(tmp_path):
    arguments = ["simulate", str(EXAMPLES / "tricksters"), "--allow-code", "-n", "12", "--agents", "greedy,search:20"]
    start = "import multiprocessing as m; m.set_start_method('spawn'); from duelkit.cli import main; main()"
    output = subprocess.check_output(
        [sys.executable, "-c", start, *arguments, "--workers", "2", "--json"], cwd=tmp_path
    )
    assert json.loads(output) == cli_json(*arguments, "--workers", 1)


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def dask(*arguments, cwd):
    """As users start it, but on loopback alone, and in a folder that holds none of our files."""
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-m", "dask", *arguments, *local], cwd=cwd, **quiet) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_workers(address, count):
    from distributed import Client

    with Client(address, timeout=60, set_as_default=False) as client:
        if count:
            client.wait_for_workers(count, timeout=60)


SCRIPT_WITH_A_BOT = """
from duelkit.lab import Workers, simulate

class Last:
    def choose(self, observation):
        return observation.request.options[-1]

settings = dict(games=6, agents=["__main__:Last"])
there = simulate("monsters", **settings, workers=Workers(cluster="{address}"))
print(there == simulate("monsters", **settings, workers=1))
"""


@pytest.mark.parametrize("game", ["pokemon", "monsters", "fighter", "dash"])
@pytest.mark.parametrize("orders", ["", "+wait@low"])
def test_an_agent_with_nothing_but_choose_plays_a_campaign(bots, game, orders):
    result = cli_json("simulate", game, "--campaign", "-n", 1, "--workers", 1, "--agents", f"my_bots:First{orders}")
    assert result["games"] == 1


@pytest.mark.slow
def test_a_cluster_gives_the_same_result_whatever_dies(bots, tmp_path, tmp_path_factory, monkeypatch):
    address, elsewhere = free_address(), tmp_path_factory.mktemp("elsewhere")
    worker = ("worker", address, "--no-nanny", "--nthreads", "2")
    with dask("scheduler", "--port", address.rpartition(":")[2], "--protocol", "tcp", cwd=elsewhere) as scheduler:
        wait_for_workers(address, 0)
        monkeypatch.setattr("duelkit.lab.running.cluster.FIRST_WORKER_SECONDS", 0.3)
        assert "has no workers" in cli("simulate", "monsters", "--cluster", address).err
        with dask(*worker, cwd=elsewhere) as doomed, dask(*worker, cwd=elsewhere):
            wait_for_workers(address, 2)
            pack = duelkit.load(shutil.copytree(EXAMPLES / "tricksters", tmp_path / "mine"), allow_code=True)
            shutil.rmtree(tmp_path / "mine")
            progress, killed = once_past(30, doomed.kill)
            settings = {"games": 500, "agents": ["greedy", "my_bots:First"]}
            remote = simulate(pack, **settings, workers=Workers(cluster=address, progress=progress))
            assert killed
            assert remote == simulate(pack, **settings, workers=1)
            script = SCRIPT_WITH_A_BOT.format(address=address)
            assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"
            arguments = ("simulate", "fighter", "--campaign", "-n", 6, "--json")
            assert cli(*arguments, "--cluster", address) == cli(*arguments, "--workers", 1)
            with pytest.raises(duelkit.DuelkitError, match="lost the connection"):
                simulate(PACK, games=10**6, workers=Workers(cluster=address, progress=once_past(1, scheduler.kill)[0]))


@pytest.mark.parametrize("address", [None, "", "nonsense://127.0.0.1:1"])
def test_an_unreachable_cluster_gets_a_clear_error(address):
    result = cli("simulate", "monsters", "--cluster", free_address() if address is None else address)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert "cannot reach a Dask scheduler" in result.err
