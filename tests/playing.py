"""Drives a game as a person would: by its menus, or by real key events."""

import re

import pygame

from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Label
from duelkit.ui.sdl import Input
from duelkit.ui.shell.commands import Entered, Point, Skip, Tick
from duelkit.ui.shell.session import Device

PHONE = Device(is_browser=True, min_control_size=82, min_text_size=24)
WAIT_OUT_INPUT_GUARD = Tick(0.5)  # a menu that came up by itself ignores answers for a moment

_LABELS_THAT_LEAVE = ("Quit", "Yes, quit", "Title screen", "Back", "RUN", "Menu", "Run")
_MAX_CURSOR_MOVES = 40
_BANNER_DROP = 130  # how far above the screen a banner starts


def skip_to_question(model, messages=None):
    """Skip messages, and return the next screen that asks something. Their words are added to any list given."""
    while not model.finished:
        screen = model.snapshot().screen
        if screen.menu or screen.entry or screen.live:
            break
        if messages is not None:
            messages.append(" ".join([screen.banner, screen.text, screen.detail, *screen.page]).strip())
        model.handle(Skip())
    return model.snapshot().screen


def menu_labels(model):
    """Return the labels of the next menu's items."""
    return [item.label for item in skip_to_question(model).menu.items]


def pick(model, *answers):
    """Answer the next questions in turn, and return the messages that came on the way, as one text.

    At a menu, an answer is the start of an item's label. At a text field, it is the text to type.
    """
    messages = []
    for answer in answers:
        screen = skip_to_question(model, messages)
        if screen.entry:
            model.handle(Entered(answer))
        else:
            model.handle(WAIT_OUT_INPUT_GUARD)
            index = next(index for index, label in enumerate(menu_labels(model)) if label.startswith(answer))
            model.handle(Point(index, pick=True))
    skip_to_question(model, messages)
    return " ".join(messages)


def playable_indexes(menu):
    """Return the indexes of the items that can be picked, other than those that open a side menu such as the pause."""
    return [index for index, item in enumerate(menu.items) if not item.refusal and not callable(item.value)]


def keenest_pick(menu):
    """Return the index of the item that a keen player would pick: the hardest hit, or the first that is no way out."""

    def appeal(index):
        item = menu.items[index]
        can_be_picked = not item.refusal
        stays_in_the_game = item.label not in _LABELS_THAT_LEAVE
        return can_be_picked, stays_in_the_game, _previewed_damage(item), -index

    return max(range(len(menu.items)), key=appeal)


def _previewed_damage(item):
    match = re.search(r"about (\d+)", " ".join(item.detail))
    return int(match[1]) if match else 0


class Keyboard:
    """Posts real SDL events, and lets the window's `Input` pass them on to the model."""

    def __init__(self, model, gui):
        self.model = model
        self.gui = gui
        self.input = Input(gui, step=1 / 60)
        pygame.event.clear()

    def frame(self):
        """Run one frame, in which the model handles any events that are waiting."""
        for command in self.input.poll(self.model.snapshot()):
            self.model.handle(command)

    def send(self, event_type, **fields):
        """Post an event, and run a frame."""
        pygame.event.post(pygame.event.Event(event_type, **fields))
        self.frame()

    def press(self, *keys):
        """Press and release each key in turn, one a frame."""
        for key in keys:
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
            self.send(pygame.KEYUP, key=key)

    def choose(self, index):
        """Pick a menu item with the arrow keys and Enter alone."""
        rows = self.model.snapshot().screen.menu.rows
        target_row = next(row for row in rows if index in row)
        self._press_until_cursor_is_on(target_row, pygame.K_DOWN)
        self._press_until_cursor_is_on([index], pygame.K_RIGHT)
        assert self.model.snapshot().cursor == index
        self.press(pygame.K_RETURN)

    def _press_until_cursor_is_on(self, indexes, key):
        for _ in range(_MAX_CURSOR_MOVES):
            if self.model.snapshot().cursor in indexes:
                return
            self.press(key)


def rough_text_width(text, size, bold):
    """Measure text for `compose` without loading a font."""
    return len(text) * size / 2


def assert_text_fits(gui, snapshot, already_checked):
    """Assert that the pixels of every label lie inside its box, and that the box is on the screen.

    Rendering is slow, so labels are noted in the set `already_checked`, and skipped when they come again.
    """
    gui.painter.scale = 1
    for shape in compose(snapshot, gui.measure).shapes:
        if not isinstance(shape, Label):
            continue
        key = (shape.text, shape.size, shape.within.w, shape.within.h)
        if key not in already_checked:
            already_checked.add(key)
            _assert_label_fits(gui, shape)


def _assert_label_fits(gui, label):
    image, position = gui.painter.render_label(label)
    ink = image.get_bounding_rect(min_alpha=64).move(position)
    box_with_slack = pygame.Rect(label.within).inflate(5, 5)
    if ink:
        assert box_with_slack.contains(ink), label
    screen_area = pygame.Rect(0, -_BANNER_DROP, WIDTH, HEIGHT + _BANNER_DROP)
    assert screen_area.contains(label.within), label
