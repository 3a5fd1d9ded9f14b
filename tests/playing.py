"""Drives a game as a person would: by its menus, or by real key events."""

import re

import pygame

from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Label
from duelkit.ui.sdl import Input
from duelkit.ui.shell.commands import Entered, Point, Skip, Tick

_LEAVING = ("Quit", "Yes, quit", "Title screen", "Back", "RUN", "Menu", "Run")


def labels(model):
    return [item.label for item in until_asked(model).menu.items]


def until_asked(model, said=None):
    """Pass over messages, noting them in `said`, and give the next screen that asks something."""
    while not model.finished and not ((screen := model.snapshot().screen).menu or screen.entry or screen.live):
        if said is not None:
            said.append(" ".join([screen.banner, screen.text, screen.detail, *screen.page]).strip())
        model.handle(Skip())
    return model.snapshot().screen


def pick(model, *wanted):
    """Pick items by the start of their labels, or type at an entry. Gives the messages on the way."""
    said = []
    for label in wanted:
        if until_asked(model, said).entry:
            model.handle(Entered(label))
        else:
            model.handle(Tick(0.5))  # a menu that came up by itself is not answered at once
            model.handle(Point(next(i for i, name in enumerate(labels(model)) if name.startswith(label)), pick=True))
    until_asked(model, said)
    return " ".join(said)


def eager(menu):
    """The item that a keen player would take: the hardest hit, or else the first that is not a way out."""

    def appeal(index):
        item = menu.items[index]
        damage = re.search(r"about (\d+)", " ".join(item.detail))
        return not item.refusal, item.label not in _LEAVING, int(damage[1]) if damage else 0, -index

    return max(range(len(menu.items)), key=appeal)


class Keyboard:
    """Posts SDL events, and lets `Input` pass them to the model."""

    def __init__(self, model, gui):
        self.model, self.gui, self.input = model, gui, Input(gui, step=1 / 60)
        pygame.event.clear()

    def send(self, kind, **fields):
        pygame.event.post(pygame.event.Event(kind, **fields))
        self.frame()

    def frame(self):
        for command in self.input.poll(self.model.snapshot()):
            self.model.handle(command)

    def press(self, *keys):
        for key in keys:
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
            self.send(pygame.KEYUP, key=key)

    def choose(self, index):
        """With the arrows and Enter alone."""
        rows = self.model.snapshot().screen.menu.rows
        row = next(members for members in rows if index in members)
        for key, arrived in ((pygame.K_DOWN, row), (pygame.K_RIGHT, [index])):
            for _ in range(40):
                if self.model.snapshot().cursor in arrived:
                    break
                self.press(key)
        assert self.model.snapshot().cursor == index
        self.press(pygame.K_RETURN)


def check_text(gui, snapshot, checked):
    """The pixels of every line lie inside its box, and the box is on the screen."""
    gui.painter.scale = 1
    for text in compose(snapshot, gui.measure).shapes:
        if isinstance(text, Label) and (key := (text.text, text.size, text.within.w, text.within.h)) not in checked:
            checked.add(key)
            image, place = gui.painter.text_image(text)
            ink = image.get_bounding_rect(min_alpha=64).move(place)
            assert not ink or pygame.Rect(text.within).inflate(5, 5).contains(ink), text
            assert pygame.Rect(0, -130, WIDTH, HEIGHT + 130).contains(text.within), text  # a banner drops in
