"""Real processes and a real loopback cluster, some of whose workers are killed."""

import json
import multiprocessing
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from support import EXAMPLES, GAMES, cli, cli_json

import duelkit
from duelkit.lab import Workers, simulate

PACK = duelkit.load("monsters")
USER_AGENTS = """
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
# A script that defines an agent of its own, and prints whether a cluster plays it as one process does.
SCRIPT_WITH_AN_AGENT = """
from duelkit.lab import Workers, simulate

class Last:
    def choose(self, observation):
        return observation.request.options[-1]

settings = dict(games=6, agents=["__main__:Last"])
on_cluster = simulate("monsters", **settings, workers=Workers(cluster="{address}"))
print(on_cluster == simulate("monsters", **settings, workers=1))
"""
COMMAND_WITH_SPAWNED_WORKERS = """
import multiprocessing
multiprocessing.set_start_method("spawn")
from duelkit.cli import main
main()
"""


class MidwayAction:
    """A progress callback that does something once, when some games are done and others are still to come."""

    def __init__(self, action, *, after_games):
        self.action = action
        self.after_games = after_games
        self.has_run = False

    def __call__(self, done, total):
        if done >= self.after_games and not self.has_run:
            assert done < total
            self.has_run = True
            self.action()


@pytest.fixture
def user_agents(tmp_path, monkeypatch):
    """Make the agents above importable as `my_bots`, from a file that starts with a byte order mark."""
    (tmp_path / "my_bots.py").write_text(USER_AGENTS, encoding="utf-8-sig")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def test_a_killed_local_worker_changes_nothing():
    other_children = set(multiprocessing.active_children())

    def kill_a_worker():
        workers = set(multiprocessing.active_children()) - other_children
        workers.pop().kill()

    killer = MidwayAction(kill_a_worker, after_games=30)
    result = simulate(PACK, games=400, workers=Workers(2, progress=killer))
    assert killer.has_run
    assert result == simulate(PACK, games=400, workers=1)


def test_workers_that_always_die_get_an_error(user_agents):
    result = cli("simulate", "monsters", "--agents", "my_bots:Dying", "--workers", 2)
    assert result.code == 2
    assert "keep dying" in result.err


@pytest.mark.parametrize(
    ("agent", "cause"),
    [("Mistaken", "my_bots.py:14: AttributeError"), ("Mute", "None is not an option"), ("Needy", "'brain'")],
)
def test_a_mistake_in_a_users_agent_is_a_message(user_agents, agent, cause):
    result = cli("simulate", "monsters", "--agents", f"my_bots:{agent}", "--workers", 2)
    assert result.code == 2, result.err
    assert cause in result.err


def test_an_agent_that_gives_no_option_in_a_campaign_gets_a_message(user_agents):
    result = cli("simulate", "pokemon", "--campaign", "-n", 1, "--workers", 1, "--agents", "my_bots:Mute")
    assert result.code == 2
    assert "None is not an option" in result.err


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("orders", ["", "+wait@low"])
def test_an_agent_with_nothing_but_choose_plays_a_campaign(user_agents, game, orders):
    result = cli_json("simulate", game, "--campaign", "-n", 1, "--workers", 1, "--agents", f"my_bots:First{orders}")
    assert result["games"] == 1


def test_workers_that_start_afresh_as_on_windows_get_the_packs_code(tmp_path):
    arguments = ["simulate", str(EXAMPLES / "tricksters"), "--allow-code", "-n", "12", "--agents", "greedy,search:20"]
    command = [sys.executable, "-c", COMMAND_WITH_SPAWNED_WORKERS, *arguments, "--workers", "2", "--json"]
    output = subprocess.check_output(command, cwd=tmp_path)
    assert json.loads(output) == cli_json(*arguments, "--workers", 1)


def free_address():
    """An address on loopback at which nothing listens."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        _, port = listener.getsockname()
    return f"tcp://127.0.0.1:{port}"


@contextmanager
def dask(*arguments, cwd):
    """Run a Dask command as users do, but on loopback alone. It is killed when the block ends."""
    loopback_only = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "dask", *arguments, *loopback_only]
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_cluster(address, *, workers):
    """Wait until a scheduler answers, and has this many workers."""
    from distributed import Client

    with Client(address, timeout=60, set_as_default=False) as client:
        if workers:
            client.wait_for_workers(workers, timeout=60)


def check_a_killed_worker_changes_nothing(address, worker, tmp_path):
    """Play a pack with code, whose files have gone, and a user's agent, while one of the cluster's workers dies."""
    folder = shutil.copytree(EXAMPLES / "tricksters", tmp_path / "mine")
    pack = duelkit.load(folder, allow_code=True)
    shutil.rmtree(folder)
    killer = MidwayAction(worker.kill, after_games=30)
    settings = {"games": 500, "agents": ["greedy", "my_bots:First"]}
    on_cluster = simulate(pack, **settings, workers=Workers(cluster=address, progress=killer))
    assert killer.has_run
    assert on_cluster == simulate(pack, **settings, workers=1)


def check_an_agent_from_a_script_is_sent_along(address):
    script = SCRIPT_WITH_AN_AGENT.format(address=address)
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"


def check_a_campaign_plays_the_same(address):
    arguments = ("simulate", "fighter", "--campaign", "-n", 6, "--json")
    assert cli(*arguments, "--cluster", address) == cli(*arguments, "--workers", 1)


def check_a_killed_scheduler_is_an_error(address, scheduler):
    killer = MidwayAction(scheduler.kill, after_games=1)
    with pytest.raises(duelkit.DuelkitError, match="lost the connection"):
        simulate(PACK, games=10**6, workers=Workers(cluster=address, progress=killer))


@pytest.mark.slow
def test_a_cluster_gives_the_same_result_whatever_dies(user_agents, tmp_path, tmp_path_factory, monkeypatch):
    """A cluster is slow to start, so one test takes it through its whole life."""
    address = free_address()
    _, _, port = address.rpartition(":")
    empty_folder = tmp_path_factory.mktemp("elsewhere")  # so that the workers see none of our files
    worker_arguments = ("worker", address, "--no-nanny", "--nthreads", "2")
    monkeypatch.setattr("duelkit.lab.running.cluster.FIRST_WORKER_SECONDS", 0.3)

    with dask("scheduler", "--port", port, "--protocol", "tcp", cwd=empty_folder) as scheduler:
        wait_for_cluster(address, workers=0)
        assert "has no workers" in cli("simulate", "monsters", "--cluster", address).err
        with dask(*worker_arguments, cwd=empty_folder) as first_worker, dask(*worker_arguments, cwd=empty_folder):
            wait_for_cluster(address, workers=2)
            check_a_killed_worker_changes_nothing(address, first_worker, tmp_path)
            check_an_agent_from_a_script_is_sent_along(address)
            check_a_campaign_plays_the_same(address)
            check_a_killed_scheduler_is_an_error(address, scheduler)


@pytest.mark.parametrize("address", [pytest.param(None, id="nothing listens"), "", "nonsense://127.0.0.1:1"])
def test_an_unreachable_cluster_gets_a_clear_error(address):
    if address is None:
        address = free_address()
    result = cli("simulate", "monsters", "--cluster", address)
    assert result.code == 2
    assert result.out == ""
    assert result.err.count("\n") == 1
    assert "cannot reach a Dask scheduler" in result.err
