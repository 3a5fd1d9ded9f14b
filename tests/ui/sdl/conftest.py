"""Fixtures for the tests of the window."""

import pytest

import duelkit
from duelkit.storage.replays import Recorder
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import Label, Sprite
from duelkit.ui.flows.battle import BattleModel
from duelkit.ui.shell.session import Session


@pytest.fixture
def start_battle():
    """A function that gives the model of a lone battle, from a pack or a game's name, played by its own agents."""

    def start(pack, scenario=None, **session_fields):
        if isinstance(pack, str):
            pack = duelkit.load(pack)
        battle = pack.battle(scenario, seed=1)
        return BattleModel(pack, Recorder(battle), battle.roster.scenario.agents, Session(**session_fields))

    return start


@pytest.fixture
def drawn_shapes(gui):
    """A function that gives the shapes of one type in a model's current frame."""

    def shapes_of(model, shape_type):
        canvas = compose(model.snapshot(), gui.measure)
        return [shape for shape in canvas.shapes if isinstance(shape, shape_type)]

    return shapes_of


@pytest.fixture
def drawn_texts(drawn_shapes):
    """A function that gives the lines of text in a model's current frame."""
    return lambda model: [label.text for label in drawn_shapes(model, Label)]


@pytest.fixture
def rasterise(gui):
    """A function that gives the window's picture of a pack's art, at rest, in a square of so many pixels."""

    def picture_of(source, art, side, *, flip=False):
        sprite = Sprite(source, art, x=0, y=0, size=side, pose="idle0", flip=flip)
        return gui.painter.pictures.get_sprite(sprite, side)

    return picture_of
