"""Draws the pictures in docs/images again, with the real front end: `.venv/bin/python scripts/screenshots.py`."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

import pygame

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
IMAGE_SIZE = (960, 540)
GAME_SEED = 3


def start_game(pack: str | Path) -> Model:
    """A whole game, at its first screen."""
    return game_for(duelkit.load(pack), seed=GAME_SEED)


def start_battle(game: str, scenario: str, seed: int, opponent: str) -> Model:
    """One battle between a person and an agent."""
    pack = duelkit.load(game)
    return BattleModel(pack, Recorder(pack.battle(scenario, seed)), ["human", opponent])


def skip_to_question(model: Model) -> Screen:
    """Skip messages until a screen has a menu or a text field, and return that screen."""
    while True:
        screen = model.snapshot().screen
        if screen.menu or screen.entry:
            return screen
        model.handle(Skip())


def answer(model: Model, *labels: str) -> None:
    """Answer the next questions in turn, by picking the item with each label, or by typing it."""
    for label in labels:
        menu = skip_to_question(model).menu
        if menu is None:
            model.handle(Entered(label))
        else:
            index = [item.label for item in menu.items].index(label)
            model.handle(Point(index, pick=True))


def play_until(model: Model, is_wanted: Callable[[Screen], bool]) -> None:
    """Keep a game moving forward until it asks a question on the wanted screen."""
    screen = skip_to_question(model)
    while not is_wanted(screen):
        model.handle(Point(forward_item_index(screen), pick=True))
        screen = skip_to_question(model)


def forward_item_index(screen: Screen) -> int:
    """The index of a menu item that moves the game on, such as the first road or the first move."""
    menu = screen.menu
    assert menu is not None
    # An item whose value is callable opens a side menu, such as the inventory.
    forward_indexes = [index for index, item in enumerate(menu.items) if not item.refusal and not callable(item.value)]
    if menu.style == "town":
        return forward_indexes[-1]  # the way out
    if screen.map_view:
        return menu.cursor
    return forward_indexes[0] if forward_indexes else 0


def pokemon_attack() -> Model:
    """Flamethrower in flight, at a Pokémon that has just switched in."""
    model = start_battle("pokemon", "benchmark", seed=1, opponent="human")
    answer(model, "FIGHT", "Flamethrower", "PKMN", "Bulbasaur")
    model.handle(Skip())  # past the switch
    model.handle(Tick(0.49))
    return model


def pokemon_gauntlet() -> Model:
    """The Gauntlet's first question."""
    model = start_game("pokemon")
    answer(model, "Gauntlet")
    skip_to_question(model)
    return model


def monsters_targeting() -> Model:
    """The choice of a target in a double battle."""
    model = start_game("monsters")
    answer(model, "Ada", "Flyflyfly", "Start", "Bug Bite")
    return model


def fighter_attack() -> Model:
    """The first attack of a run, part of the way through its animation."""
    model = start_game("fighter")
    answer(model, "Play Game", "New run", "Attack")
    model.handle(Tick(0.78))
    return model


def dash_duel() -> Model:
    """The first menu of a duel with a boss."""
    model = start_battle("dash", "boss_duel", seed=2, opponent="habit")
    skip_to_question(model)
    return model


def dash_runner() -> Model:
    """The runner, some way into a stage."""
    model = start_game("dash")
    answer(model, "Stages", "Official", "The first ball", "Watch the autopilot")
    while not model.snapshot().screen.live:
        model.handle(Skip())
    model.handle(Tick(10.4))
    return model


def rpg_town() -> Model:
    """The first town of the `rpg` template."""
    model = start_game(TEMPLATES["rpg"])
    play_until(model, lambda screen: screen.menu is not None and screen.menu.style == "town")
    return model


def deck_map() -> Model:
    """The map of the `deck` template, at its fourth floor."""
    model = start_game(TEMPLATES["deck"])
    play_until(model, lambda screen: screen.map_view is not None and " 4/" in screen.title)
    return model


def catcher_battle() -> Model:
    """The first battle of the `catcher` template that has a condition on its field, such as weather."""
    model = start_game(TEMPLATES["catcher"])
    play_until(model, lambda screen: screen.board is not None and bool(screen.board.conditions))
    return model


# By the image's name: a function that brings a game to the moment that is pictured.
SCENES: dict[str, Callable[[], Model]] = {
    "arcade": Arcade,
    "pokemon": pokemon_attack,
    "gauntlet": pokemon_gauntlet,
    "monsters": monsters_targeting,
    "fighter": fighter_attack,
    "duel": dash_duel,
    "dash": dash_runner,
    "rpg": rpg_town,
    "deck": deck_map,
    "catcher": catcher_battle,
}


def save_window(path: Path) -> None:
    """Save what the window shows, scaled down."""
    window = pygame.display.get_surface()
    assert window is not None
    pygame.image.save(pygame.transform.smoothscale(window, IMAGE_SIZE), path)


def main() -> None:
    """Draw and save every picture. A temporary user folder keeps any real saves and settings out of them."""
    with tempfile.TemporaryDirectory() as user_folder:
        os.environ["DUELKIT_HOME"] = user_folder
        gui = GUI(patient=True)
        for name, set_up_scene in SCENES.items():
            model = set_up_scene()
            gui.show(model.snapshot())
            save_window(IMAGES / f"{name}.png")
            model.close()
        gui.close()


if __name__ == "__main__":
    main()
