"""Measures the window's start-up, frame times and memory, at 1280x720 and drawn in software. Linux only.

    python benchmarks/window.py [GAME]

It uses whatever display SDL finds; without one, set SDL_VIDEODRIVER=dummy. Exits with 1 if a target is missed.
"""

import subprocess
import sys

from common import exit_with_verdict
from window_measures import (
    FRAME_SECONDS,
    benchmark_environment,
    measure_first_screen,
    measure_frames,
    report_memory,
    resident_mb,
)

import duelkit
from duelkit.ui import Model
from duelkit.ui.flows.game import game_for
from duelkit.ui.sdl import GUI, Input
from duelkit.ui.shell.commands import Command, Key, Point, Skip, Tick
from duelkit.ui.shell.screens import first_enabled

GAMES = ("pokemon", "monsters", "fighter")  # runner.py measures Dash
MAX_FRAME_MS = 8
FRAME_COUNT = 3600  # a minute
READING_SECONDS = 0.6  # how long the simulated player looks at a screen before answering

BATTLES_FOR_MEMORY = 200
MESSAGES_PER_DRAWN_FRAME = 5
SECONDS_INTO_ANIMATION = 0.65  # the moment at which a battle's message is drawn
SECONDS_INTO_STILL_SCREEN = 0.1


def first_choice(model: Model) -> Command:
    """The command that picks the first available item of the current menu, or confirms if there is no menu."""
    menu = model.snapshot().screen.menu
    if menu is None:
        return Key.CONFIRM
    return Point(first_enabled(menu.items), pick=True)


def measure_play(gui: GUI, game: str) -> bool:
    """Time a minute of play from cold caches. A frame is the input, the model, the drawing and the flip."""
    model = game_for(duelkit.load(game), seed=1)
    controller = Input(gui, step=FRAME_SECONDS)

    def run_frame() -> None:
        snapshot = model.snapshot()
        gui.show(snapshot)
        for command in controller.poll(snapshot):
            model.handle(command)
        if not snapshot.screen.auto_advances and snapshot.age > READING_SECONDS:
            model.handle(first_choice(model))

    is_met = measure_frames(run_frame, FRAME_COUNT, MAX_FRAME_MS)
    model.close()
    return is_met


def measure_memory(gui: GUI, game: str) -> bool:
    """Watch the memory over many battles. To be quick, it draws one frame of each menu and of only some messages."""
    gui.painter.pictures.patient = True  # each frame waits for its pictures, so that all of them are made
    model = game_for(duelkit.load(game), seed=2)
    readings_mb: list[float] = []
    while len(readings_mb) < BATTLES_FOR_MEMORY:
        screen = model.snapshot().screen
        model.handle(Tick(SECONDS_INTO_ANIMATION if screen.beat else SECONDS_INTO_STILL_SCREEN))
        if screen.menu or model.snapshot().screen_number % MESSAGES_PER_DRAWN_FRAME == 0:
            gui.show(model.snapshot())
        if screen.beat and screen.beat.kind == "end":
            readings_mb.append(resident_mb())
        if screen.menu or screen.entry:
            model.handle(first_choice(model))
        else:
            model.handle(Skip())
    model.close()
    return report_memory(readings_mb, f"{BATTLES_FOR_MEMORY} battles")


def measure_game(game: str) -> bool:
    """Take every measure of one game, and return whether all meet their targets."""
    print(game)
    results = [measure_first_screen("play", game)]
    gui = GUI()
    results.append(measure_play(gui, game))
    results.append(measure_memory(gui, game))
    gui.close()
    return all(results)


def measure_everything() -> bool:
    """Measure the arcade's start and then every game, and return whether all meet their targets."""
    print("arcade", flush=True)
    results = [measure_first_screen()]
    for game in GAMES:
        # Each game gets a process of its own, so that it starts cold and its memory is its own.
        exit_status = subprocess.call([sys.executable, __file__, game])
        results.append(exit_status == 0)
    return all(results)


if __name__ == "__main__":
    with benchmark_environment():
        all_met = measure_game(sys.argv[1]) if len(sys.argv) > 1 else measure_everything()
    exit_with_verdict(all_met)
