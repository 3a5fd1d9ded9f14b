"""Ctrl-C may come at any instant: inside the compiled engine, or while workers start."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from unittest.mock import Mock

import pytest
from support import GAMES, cli

from duelkit.lab import Workers, balance, simulate
from duelkit.lab.running.interrupts import defer_interrupts

posix_only = pytest.mark.skipif(os.name == "nt", reason="sends signals")
INTERRUPTED = 130  # the exit code
NOTHING_MEASURED = "Interrupted before anything was measured.\n"

# The `duelkit` command, after some code that sets the test up.
COMMAND = """
import multiprocessing, os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs are born ignoring it
{setup}
from duelkit.__main__ import main
main()
"""
# In its 300th game, one of these presses Ctrl-C. A file makes sure that only one process does.
AGENTS_THAT_PRESS_CTRL_C = """
import os, signal

class Bot:
    games = 0

    def __init__(self):
        Bot.games += 1

    def choose(self, observation):
        if Bot.games >= 300:
            try:
                open("pressed", "x").close()
            except FileExistsError:
                pass
            else:
                self.press()
        return observation.request.options[0]

    def press(self):
        os.killpg(0, signal.SIGINT)

class Careless(Bot):
    def press(self):
        try:
            signal.raise_signal(signal.SIGINT)
        except:
            pass
"""
PRESS_DURING_IMPORTS = """
def press_on_importing_typer(event, details):
    if event == "import" and details[0] == "typer":
        os.killpg(0, signal.SIGINT)

sys.addaudithook(press_on_importing_typer)
"""
PRESS_AS_WORKERS_START = {
    "fork": "os.register_at_fork(after_in_parent=lambda: os.killpg(0, signal.SIGINT))",
    "spawn": """
start = multiprocessing.process.BaseProcess.start

def start_and_press(process):
    start(process)
    while not os.path.exists("starting"):
        pass
    os.killpg(0, signal.SIGINT)
    open("pressed", "w").close()
    process.join(0.5)  # time for a worker that heard it to complain

multiprocessing.process.BaseProcess.start = start_and_press
""",
}
# A spawned worker imports this script, and waits in the middle of starting until Ctrl-C has been pressed.
WITH_WORKERS_SLOW_TO_START = """
import os, time
if __name__ != "__main__":
    open("starting", "w").close()
    while not os.path.exists("pressed"):
        time.sleep(0.01)
else:
    exec({script!r})
"""
# Interrupts dice and battles from a timer, checks that battles still play the same, and prints how many it caught.
INTERRUPT_AT_RANDOM_INSTANTS = """
import random, signal, sys
import duelkit
from duelkit.agents import play_out, seat_agents
from duelkit.engine.base.dice import Dice

def play(pack, seed):
    battle = pack.battle(seed=seed)
    play_out(battle, seat_agents(["search:3"] + ["greedy"] * 3, seed))
    return battle.log

def roll(seed):
    dice = Dice(seed)
    return dice.fraction(), dice.state

def until_interrupted(work, seed):
    fired.clear()
    signal.setitimer(signal.ITIMER_REAL, chooser.uniform(1e-5, 2e-3))
    while not fired:  # Python itself drops an exception that lands in a finaliser
        work(seed)

def interrupt_often(work):
    for seed in range(200):
        try:
            until_interrupted(work, seed)
        except KeyboardInterrupt:
            caught.append(seed)

def interrupt(number, frame):
    fired.append(number)
    raise KeyboardInterrupt

chooser = random.Random(0)
fired = []
caught = []
signal.signal(signal.SIGALRM, interrupt)
interrupt_often(roll)
for name in sys.argv[1:]:
    pack = duelkit.load(name)
    expected = play(duelkit.load(name), 0)
    interrupt_often(lambda seed: play(pack, seed))
    assert play(pack, 0) == expected, f"an interrupt spoiled the caches of {name}"
print(len(caught))
"""


def run_script(folder, script, *arguments):
    """Run Python code in a process group of its own, as a terminal runs a command."""
    (folder / "script.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "script.py", *arguments]
    return subprocess.run(command, cwd=folder, start_new_session=True, capture_output=True, text=True, timeout=120)


@contextmanager
def handling_ctrl_c(handler):
    """Install a handler for Ctrl-C within a block, as a program that calls the lab might."""
    previous_handler = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)


@posix_only
def test_an_interrupt_anywhere_in_a_battle_is_an_exception_and_spoils_nothing(tmp_path):
    process = run_script(tmp_path, INTERRUPT_AT_RANDOM_INSTANTS, *GAMES)
    assert process.returncode == 0, process.stderr
    interrupts_caught = int(process.stdout)
    assert interrupts_caught > 500


@posix_only
@pytest.mark.parametrize(("agent", "workers"), [("bot:Bot", "1"), ("bot:Bot", "2"), ("bot:Careless", "1")])
def test_ctrl_c_prints_what_was_measured(tmp_path, agent, workers):
    (tmp_path / "bot.py").write_text(AGENTS_THAT_PRESS_CTRL_C, encoding="utf-8")
    guarded_script = f"if __name__ == '__main__': exec({COMMAND.format(setup='')!r})"
    options = ("-n", "20000", "--agents", agent, "--workers", workers, "--json")
    process = run_script(tmp_path, guarded_script, "simulate", "monsters", *options)
    assert process.stderr == "Interrupted. This is what had been measured so far.\n"
    assert process.returncode == INTERRUPTED

    result = json.loads(process.stdout)
    assert result["interrupted"]
    assert 0 < result["games"] < 20_000
    assert result["games"] == sum(result["wins"]) + result["draws"]


@posix_only
@pytest.mark.parametrize("start_method", PRESS_AS_WORKERS_START)
def test_ctrl_c_as_workers_start_is_heard_and_only_by_the_parent(tmp_path, start_method):
    setup = f"multiprocessing.set_start_method({start_method!r})\n{PRESS_AS_WORKERS_START[start_method]}"
    script = WITH_WORKERS_SLOW_TO_START.format(script=COMMAND.format(setup=setup))
    process = run_script(tmp_path, script, "simulate", "monsters", "--workers", "2")
    assert process.stderr == NOTHING_MEASURED
    assert process.stdout == ""
    assert process.returncode == INTERRUPTED


@posix_only
def test_a_deferred_interrupt_reaches_the_callers_own_handler_afterwards():
    steps = []
    with handling_ctrl_c(lambda *_: steps.append("handled")), defer_interrupts():
        with defer_interrupts():
            signal.raise_signal(signal.SIGINT)
        steps.append("finished")
    assert steps == ["finished", "handled"]


@posix_only
def test_a_program_that_handles_ctrl_c_itself_is_not_stopped_by_it():
    handler = Mock()
    workers = Workers(1, progress=lambda *_: signal.raise_signal(signal.SIGINT))
    with handling_ctrl_c(handler):
        result = simulate("monsters", games=8, workers=workers)
        assert signal.getsignal(signal.SIGINT) is handler
    assert handler.called
    assert result["games"] == 8
    assert result["interrupted"] is False


def test_the_lab_works_from_a_thread_that_cannot_handle_signals():
    results = []
    thread = threading.Thread(target=lambda: results.append(simulate("monsters", games=8, workers=2)))
    thread.start()
    thread.join()
    assert results == [simulate("monsters", games=8, workers=1)]


@posix_only
def test_ctrl_c_during_start_up_prints_no_traceback(tmp_path):
    process = run_script(tmp_path, COMMAND.format(setup=PRESS_DURING_IMPORTS), "list")
    assert process.stderr == ""
    assert process.stdout == ""
    assert process.returncode == INTERRUPTED


def test_ctrl_c_in_a_pilot_game_is_not_swallowed(monkeypatch):
    monkeypatch.setattr("duelkit.lab.running.jobs.play_battle", Mock(side_effect=KeyboardInterrupt))
    result = cli("balance", "monsters")
    assert result.err == NOTHING_MEASURED
    assert result.out == ""
    assert result.code == INTERRUPTED


@pytest.mark.slow
def test_an_interrupted_balance_still_reports():
    def interrupt_after_50_games(done, total):
        if done >= 50:
            raise KeyboardInterrupt

    result = balance("monsters", workers=Workers(1, progress=interrupt_after_50_games))
    assert result["interrupted"]
    assert 0 < result["targets"][0]["games"] < 600
