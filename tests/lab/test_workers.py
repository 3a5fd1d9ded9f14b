"""Real processes and a real loopback cluster, killed and interrupted."""

import json
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from support import EXAMPLES, cli, cli_json

import duelkit
from duelkit.lab import Workers, balance, simulate

PACK = duelkit.load("monsters")
BOT = """
import os, pathlib, time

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

class Counting(First):
    def __init__(self):
        with open("battles", "a") as file:
            file.write(".")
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


def test_ctrl_c_in_a_pilot_game_is_not_swallowed(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("duelkit.lab.jobs.fight", interrupt)
    assert cli("balance", "monsters") == (130, "", "Interrupted before anything was measured.\n")


def test_workers_that_start_afresh_as_on_windows_get_the_packs_code(tmp_path):
    arguments = ["simulate", str(EXAMPLES / "tricksters"), "--allow-code", "-n", "12", "--agents", "greedy,search:20"]
    start = "import multiprocessing as m; m.set_start_method('spawn'); from duelkit.cli import main; main()"
    output = subprocess.check_output(
        [sys.executable, "-c", start, *arguments, "--workers", "2", "--json"], cwd=tmp_path
    )
    assert json.loads(output) == cli_json(*arguments, "--workers", 1)


@pytest.mark.skipif(os.name == "nt", reason="sends a terminal's signal to a process group")
@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_prints_what_was_measured(bots, tmp_path, workers):
    arguments = [
        "simulate",
        "monsters",
        "-n",
        "10000000",
        "--agents",
        "my_bots:Counting",
        "--workers",
        workers,
        "--json",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    start = "import signal as s; s.signal(s.SIGINT, s.default_int_handler); from duelkit.cli import main; main()"
    with subprocess.Popen([sys.executable, "-c", start, *arguments], start_new_session=True, **pipes) as process:
        while process.poll() is None and not ((log := tmp_path / "battles").exists() and log.stat().st_size > 300):
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=60)
    result = json.loads(out)
    assert (process.returncode, result["interrupted"], err.count("\n")) == (130, True, 1)
    assert 0 < result["games"] == sum(result["wins"]) + result["draws"] < 10**7


def test_an_interrupted_balance_still_reports():
    def interrupt():
        raise KeyboardInterrupt

    result = balance(PACK, workers=Workers(1, progress=once_past(50, interrupt)[0]))
    assert result["interrupted"]
    assert 0 < result["targets"][0]["games"] < 600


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


def test_a_cluster_gives_the_same_result_whatever_dies(bots, tmp_path, tmp_path_factory, monkeypatch):
    address, elsewhere = free_address(), tmp_path_factory.mktemp("elsewhere")
    worker = ("worker", address, "--no-nanny", "--nthreads", "2")
    with dask("scheduler", "--port", address.rpartition(":")[2], "--protocol", "tcp", cwd=elsewhere) as scheduler:
        wait_for_workers(address, 0)
        monkeypatch.setattr("duelkit.lab.cluster.FIRST_WORKER_SECONDS", 0.3)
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
            arguments = ("simulate", "fighter", "--campaign", "-n", 6, "--json")
            assert cli(*arguments, "--cluster", address) == cli(*arguments, "--workers", 1)
            with pytest.raises(duelkit.DuelkitError, match="lost the connection"):
                simulate(PACK, games=10**6, workers=Workers(cluster=address, progress=once_past(1, scheduler.kill)[0]))


@pytest.mark.parametrize("address", [None, "", "nonsense://127.0.0.1:1"])
def test_an_unreachable_cluster_gets_a_clear_error(address):
    result = cli("simulate", "monsters", "--cluster", free_address() if address is None else address)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert "cannot reach a Dask scheduler" in result.err
