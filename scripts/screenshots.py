"""Regenerates docs/images from the real front end: `.venv/bin/python scripts/screenshots.py`."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

import duelkit
from duelkit.storage.replays import Recorder
from duelkit.ui import Model
from duelkit.ui.flows.arcade import Arcade
from duelkit.ui.flows.battle import BattleModel
from duelkit.ui.flows.game import game_for
from duelkit.ui.sdl import GUI
from duelkit.ui.shell.commands import Entered, Point, Skip, Tick
from duelkit.ui.shell.screens import Screen
from duelkit.workshop.copying import TEMPLATES

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"


def answer(model: Model, *labels: str) -> Model:
    """Pick each label in turn, or type it, passing over the messages before it. An empty one only passes them."""
    for label in labels:
        while not ((screen := model.snapshot().screen).menu or screen.entry):
            model.handle(Skip())
        if screen.menu and label:
            model.handle(Point([item.label for item in screen.menu.items].index(label), pick=True))
        elif label:
            model.handle(Entered(label))
    return model


def battle(game: str, scenario: str, seed: int, rival: str) -> Model:
    pack = duelkit.load(game)
    return BattleModel(pack, Recorder(pack.battle(scenario, seed)), ["human", rival])


def until(model: Model, is_wanted: Callable[[Screen], object]) -> Model:
    """Take the first way on, or the first move, until a menu is the one wanted."""
    while not is_wanted(screen := answer(model, "").snapshot().screen):
        assert screen.menu is not None
        items = screen.menu.items
        ways = [index for index, item in enumerate(items) if not (item.refusal or callable(item.value))]
        model.handle(
            Point(
                ways[-1]
                if screen.menu.style == "town"
                else screen.menu.cursor
                if screen.map_view
                else (ways or [0])[0],
                pick=True,
            )
        )
    return model


def running(model: Model) -> Model:
    while not model.snapshot().screen.live:
        model.handle(Skip())
    return model


def template(name: str) -> Model:
    return game_for(duelkit.load(TEMPLATES[name]), seed=3)


def main() -> None:
    import pygame

    def game(name: str) -> Model:
        return game_for(duelkit.load(name), seed=3)

    shots = {
        "arcade": (Arcade(), 0),
        "pokemon": (
            answer(battle("pokemon", "benchmark", 1, "human"), "FIGHT", "Flamethrower", "PKMN", "Bulbasaur"),
            None,
        ),
        "gauntlet": (answer(game("pokemon"), "Gauntlet", ""), 0),
        "monsters": (answer(game("monsters"), "Ada", "Flyflyfly", "Start", "Bug Bite"), 0),
        "fighter": (answer(game("fighter"), "Play Game", "New run", "Attack"), 0.78),
        "duel": (answer(battle("dash", "boss_duel", 2, "habit"), ""), 0),
        "dash": (running(answer(game("dash"), "Stages", "Official", "The first ball", "Watch the autopilot")), 10.4),
        "rpg": (until(template("rpg"), lambda screen: screen.menu.style == "town"), 0),
        "deck": (until(template("deck"), lambda screen: screen.map_view and " 4/" in screen.title), 0),
        "catcher": (until(template("catcher"), lambda screen: screen.board and screen.board.places), 0),
    }
    gui = GUI(patient=True)
    for name, (model, seconds) in shots.items():
        if seconds is None:  # past the switch, to the flames in flight
            model.handle(Skip())
        model.handle(Tick(0.49 if seconds is None else seconds))
        gui.show(model.snapshot())
        pygame.image.save(
            pygame.transform.smoothscale(pygame.display.get_surface(), (960, 540)), IMAGES / f"{name}.png"
        )
        model.close()
    gui.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DUELKIT_HOME"] = home
        main()
