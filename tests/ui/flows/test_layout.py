"""What is drawn over the picture leaves its faces in sight."""

from dataclasses import replace

import pytest
from playing import pick, until_asked

import duelkit
from duelkit.storage.settings import Settings
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import Label, Sprite
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.screens import Figure, Item, Menu, Screen, Snapshot
from duelkit.ui.shell.session import Device, Session

DEVICES = pytest.mark.parametrize("device", [Device(), Device(True, 82, 24)], ids=["desktop", "phone"])


def measure(text, size, bold):
    return len(text) * size / 2


def drawn(snapshot, device):
    canvas = compose(replace(snapshot, device=device, age=5), measure)
    sprites = [shape for shape in canvas.shapes if isinstance(shape, Sprite) and not shape.optional]
    labels = {shape.text: shape for shape in canvas.shapes if isinstance(shape, Label)}
    return sprites, labels, [rect for rect, _ in canvas.targets]


@DEVICES
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_scenes_answers_are_above_the_heads(device, count):
    menu = Menu((Item("An answer as wide as most of the screen is"),) * count, "answers")
    screen = Screen(figures=(Figure("hero", 0.25), Figure("slime", 0.75)), menu=menu)
    sprites, _, buttons = drawn(Snapshot(screen, 0, Settings()), device)
    assert min(sprite.y - 0.74 * sprite.size for sprite in sprites) > max(rect.bottom for rect in buttons)


@DEVICES
def test_the_stars_stand_beside_a_long_title_menu(device):
    model = game_for(duelkit.load("dash"), 1, Session(device=device))
    until_asked(model)
    sprites, _, buttons = drawn(model.snapshot(), device)
    left, right = min(rect.x for rect in buttons), max(rect.right for rect in buttons)
    assert [left - 0.25 * star.size < star.x < right + 0.25 * star.size for star in sprites] == [False] * 3


@DEVICES
def test_a_lone_foes_intent_is_beside_its_head(device):
    model = game_for(duelkit.load("fighter"), 1, Session(device=device))
    for label in ("Play Game", "New run"):
        pick(model, label)
    until_asked(model)
    sprites, labels, _ = drawn(model.snapshot(), device)
    intent = next(label for text, label in labels.items() if text.startswith("Next:"))
    assert intent.within.x > max(sprite.x for sprite in sprites) + 50


@DEVICES
def test_a_value_is_nearer_to_its_own_label_than_to_the_next(device):
    item = Item("Newt", art="newt", facts=(("Deals", "90%"), ("Takes", "40%")))
    _, labels, _ = drawn(Snapshot(Screen(menu=Menu((item,), "cards")), 0, Settings()), device)
    assert labels["90%"].x - labels["Deals"].x < labels["Takes"].x - labels["90%"].x
