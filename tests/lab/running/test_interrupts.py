"""Ctrl-C may come at any instant: inside the compiled engine, or while workers start."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest
from support import GAMES, cli

import duelkit
from duelkit.lab import Workers, balance
from duelkit.lab.running.interrupts import interrupts_held

posix = pytest.mark.skipif(os.name == "nt", reason="sends signals")
COMMAND = """
import multiprocessing, os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs are born ignoring it
{}
from duelkit.__main__ import main
main()
"""
AT_GAME_300 = """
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
AS_WORKERS_START = {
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
SLOW_START = """
import os, time
if __name__ != "__main__":
    open("starting", "w").close()
    while not os.path.exists("pressed"):
        time.sleep(0.01)
else:
    exec({!r})
"""
AT_RANDOM_INSTANTS = """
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

chooser, fired, caught = random.Random(0), [], []
signal.signal(signal.SIGALRM, interrupt)
interrupt_often(roll)
for name in sys.argv[1:]:
    pack = duelkit.load(name)
    expected = play(duelkit.load(name), 0)
    interrupt_often(lambda seed: play(pack, seed))
    assert play(pack, 0) == expected, f"an interrupt spoiled the caches of {name}"
print(len(caught))
"""


def python(folder, script, *arguments):
    """In a process group of its own, as a terminal runs a command."""
    (folder / "script.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "script.py", *arguments]
    return subprocess.run(command, cwd=folder, start_new_session=True, capture_output=True, text=True, timeout=120)


@posix
def test_an_interrupt_anywhere_in_a_battle_is_an_exception_and_spoils_nothing(tmp_path):
    done = python(tmp_path, AT_RANDOM_INSTANTS, *GAMES)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 500


@posix
@pytest.mark.parametrize(("bot", "workers"), [("bot:Bot", "1"), ("bot:Bot", "2"), ("bot:Careless", "1")])
def test_ctrl_c_prints_what_was_measured(tmp_path, bot, workers):
    (tmp_path / "bot.py").write_text(AT_GAME_300, encoding="utf-8")
    script = f"if __name__ == '__main__': exec({COMMAND.format('')!r})"
    arguments = ("-n", "20000", "--agents", bot, "--workers", workers, "--json")
    done = python(tmp_path, script, "simulate", "monsters", *arguments)
    assert (done.returncode, done.stderr) == (130, "Interrupted. This is what had been measured so far.\n")
    result = json.loads(done.stdout)
    assert result["interrupted"]
    assert 0 < result["games"] == sum(result["wins"]) + result["draws"] < 20_000


@posix
@pytest.mark.parametrize("method", AS_WORKERS_START)
def test_ctrl_c_as_workers_start_is_heard_and_only_by_the_parent(tmp_path, method):
    script = COMMAND.format(f"multiprocessing.set_start_method({method!r})\n{AS_WORKERS_START[method]}")
    done = python(tmp_path, SLOW_START.format(script), "simulate", "monsters", "--workers", "2")
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "Interrupted before anything was measured.\n")


@posix
def test_a_held_interrupt_reaches_the_callers_own_handler_afterwards():
    order = []
    usual = signal.signal(signal.SIGINT, lambda *_: order.append("heard"))
    try:
        with interrupts_held():
            with interrupts_held():
                signal.raise_signal(signal.SIGINT)
            order.append("finished")
    finally:
        signal.signal(signal.SIGINT, usual)
    assert order == ["finished", "heard"]


@posix
def test_a_program_that_handles_ctrl_c_itself_is_not_stopped_by_it():
    heard, handler = [], lambda *_: heard.append(True)
    usual = signal.signal(signal.SIGINT, handler)
    try:
        workers = Workers(1, progress=lambda *_: signal.raise_signal(signal.SIGINT))
        result = duelkit.lab.simulate("monsters", games=8, workers=workers)
        assert signal.getsignal(signal.SIGINT) is handler
    finally:
        signal.signal(signal.SIGINT, usual)
    assert heard
    assert (result["games"], result["interrupted"]) == (8, False)


def test_the_lab_works_from_a_thread_that_cannot_handle_signals():
    results = []
    thread = threading.Thread(target=lambda: results.append(duelkit.lab.simulate("monsters", games=8, workers=2)))
    thread.start()
    thread.join()
    assert results == [duelkit.lab.simulate("monsters", games=8, workers=1)]


@posix
def test_ctrl_c_during_start_up_prints_no_traceback(tmp_path):
    press = "sys.addaudithook(lambda event, about: event == 'import' and about[0] == 'typer' and os.killpg(0, 2))"
    done = python(tmp_path, COMMAND.format(press), "list")
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def test_ctrl_c_in_a_pilot_game_is_not_swallowed(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("duelkit.lab.running.jobs.fight", interrupt)
    assert cli("balance", "monsters") == (130, "", "Interrupted before anything was measured.\n")


@pytest.mark.slow
def test_an_interrupted_balance_still_reports():
    def interrupt(played, total):
        if played >= 50:
            raise KeyboardInterrupt

    result = balance("monsters", workers=Workers(1, progress=interrupt))
    assert result["interrupted"]
    assert 0 < result["targets"][0]["games"] < 600
