"""Menus and labels leave the characters' faces in sight, and are placed where they are easy to read."""

from dataclasses import replace
from typing import NamedTuple

import pytest
from playing import PHONE, pick, rough_text_width, skip_to_question

import duelkit
from duelkit.storage.settings import Settings
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import Label, Sprite
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.screens import Figure, Item, Menu, Screen, Snapshot
from duelkit.ui.shell.session import Device, Session

pytestmark = pytest.mark.parametrize("device", [Device(), PHONE], ids=["desktop", "phone"])

# As shares of a sprite's size.
BODY_HEIGHT = 0.74
BODY_HALF_WIDTH = 0.25


class Layout(NamedTuple):
    """Where things were drawn."""

    characters: list
    label_by_text: dict
    buttons: list


def layout_of(snapshot, device):
    """Draw a snapshot as it is once everything has moved into place."""
    canvas = compose(replace(snapshot, device=device, age=5), rough_text_width)
    return Layout(
        characters=[shape for shape in canvas.shapes if isinstance(shape, Sprite) and not shape.optional],
        label_by_text={shape.text: shape for shape in canvas.shapes if isinstance(shape, Label)},
        buttons=[rect for rect, _ in canvas.targets],
    )


@pytest.mark.parametrize("answer_count", [1, 2, 3])
def test_a_scenes_answers_are_above_the_heads(device, answer_count):
    menu = Menu((Item("An answer as wide as most of the screen is"),) * answer_count, "answers")
    screen = Screen(figures=(Figure("hero", 0.25), Figure("slime", 0.75)), menu=menu)
    layout = layout_of(Snapshot(screen, 0, Settings()), device)
    top_of_heads = min(sprite.y - BODY_HEIGHT * sprite.size for sprite in layout.characters)
    bottom_of_answers = max(button.bottom for button in layout.buttons)
    assert bottom_of_answers < top_of_heads


def test_the_stars_stand_beside_a_long_title_menu(device):
    model = game_for(duelkit.load("dash"), 1, Session(device=device))
    skip_to_question(model)
    layout = layout_of(model.snapshot(), device)
    menu_left = min(button.x for button in layout.buttons)
    menu_right = max(button.right for button in layout.buttons)
    assert len(layout.characters) == 3
    for star in layout.characters:
        half_width = BODY_HALF_WIDTH * star.size
        assert star.x + half_width <= menu_left or star.x - half_width >= menu_right


def test_a_lone_foes_intent_is_beside_its_head(device):
    model = game_for(duelkit.load("fighter"), 1, Session(device=device))
    pick(model, "Play Game", "New run")
    layout = layout_of(model.snapshot(), device)
    intent = next(label for text, label in layout.label_by_text.items() if text.startswith("Next:"))
    foe_x = max(sprite.x for sprite in layout.characters)
    assert intent.within.x > foe_x + 50


def test_a_value_is_nearer_to_its_own_label_than_to_the_next(device):
    item = Item("Newt", art="newt", facts=(("Deals", "90%"), ("Takes", "40%")))
    screen = Screen(menu=Menu((item,), "cards"))
    labels = layout_of(Snapshot(screen, 0, Settings()), device).label_by_text
    gap_to_own_label = labels["90%"].x - labels["Deals"].x
    gap_to_next_label = labels["Takes"].x - labels["90%"].x
    assert gap_to_own_label < gap_to_next_label
