"""Any keyboard, mouse or gamepad works, and no press lands on a screen that it was not meant for."""

from types import SimpleNamespace

import pygame
import pytest
from playing import Keyboard, menu_labels, pick

import duelkit
from duelkit.games.pokemon import Game
from duelkit.storage.settings import Settings, load_settings
from duelkit.ui.flows.game import game_for
from duelkit.ui.sdl import Input
from duelkit.ui.shell.commands import Key, Tick, Typed
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.screens import Item, Menu, Screen
from duelkit.ui.shell.session import Session

Event = pygame.event.Event


def commands_for(controller, *events):
    """Post SDL events at a title screen, and return the commands of one frame, apart from its `Tick`."""
    pygame.event.clear()
    for event in events:
        pygame.event.post(event)
    _tick, *commands = controller.poll(game_for(duelkit.load("pokemon")).snapshot())
    return commands


@pytest.mark.parametrize(
    ("key", "scancode", "command"),
    [
        (0x434, pygame.KSCAN_L, Key.LOG),  # Russian
        (0x3B7, pygame.KSCAN_H, Key.HINT),  # Greek
        (ord("&"), pygame.KSCAN_1, Typed("1")),  # French
        (ord("l"), pygame.KSCAN_P, Key.LOG),  # Dvorak: a Latin letter is itself
    ],
)
def test_keys_work_in_any_layout(gui, key, scancode, command):
    press = Event(pygame.KEYDOWN, key=key, scancode=scancode)
    assert commands_for(Input(gui, step=0.01), press) == [command]


def test_a_held_key_never_confirms_twice_but_an_arrow_repeats(gui):
    model = Game(seed=1)
    keyboard = Keyboard(model, gui)
    keyboard.send(pygame.KEYDOWN, key=pygame.K_DOWN)
    for _ in range(33):
        keyboard.frame()
    assert model.snapshot().cursor == 3

    keyboard.send(pygame.KEYUP, key=pygame.K_DOWN)
    keyboard.press(pygame.K_DOWN)
    for _ in range(60):
        keyboard.send(pygame.KEYDOWN, key=pygame.K_RETURN)
    assert model.snapshot().screen.title == "Settings"
    assert model.session.settings == Settings()


def test_settings_and_bindings_are_kept(gui):
    model = Game(seed=1)
    keyboard = Keyboard(model, gui)
    pick(model, "Settings", "Text speed", "Controls")
    keyboard.choose(1)
    keyboard.press(pygame.K_s)
    settings, warning = load_settings()
    assert settings == Settings(text_speed="fast", keys={"down": "s"})
    assert warning == ""

    next_game = Game(seed=1)
    Keyboard(next_game, gui).press(pygame.K_s, pygame.K_DOWN)
    assert next_game.snapshot().cursor == 2


def test_a_gamepad_moves_the_cursor_and_confirms(gui):
    model = Game(seed=1)
    keyboard = Keyboard(model, gui)
    for value in (25_000, 19_000, 30_000, 0):  # one push, which trembles on the way
        keyboard.send(pygame.CONTROLLERAXISMOTION, axis=pygame.CONTROLLER_AXIS_LEFTY, value=value)
    keyboard.send(pygame.CONTROLLERBUTTONDOWN, button=pygame.CONTROLLER_BUTTON_A)
    keyboard.send(pygame.CONTROLLERBUTTONDOWN, button=pygame.CONTROLLER_BUTTON_DPAD_RIGHT)
    assert menu_labels(model)[model.snapshot().cursor] == "Computer: normal"


def test_a_flicked_stick_turns_round(gui):
    controller = Input(gui, step=0.1)
    push_left = Event(pygame.CONTROLLERAXISMOTION, axis=0, value=-32000, instance_id=3)
    push_right = Event(pygame.CONTROLLERAXISMOTION, axis=0, value=32000, instance_id=3)
    assert commands_for(controller, push_left, push_right) == [Key.LEFT, Key.RIGHT]

    repeats = set()
    for _ in range(9):
        repeats.update(commands_for(controller))
    assert repeats == {Key.RIGHT}


def test_pads_are_known_by_instance(gui, monkeypatch):
    instance_ids = iter([10, 11, 12])

    def open_mock_pad(device_index):
        instance_id = next(instance_ids)
        joystick = SimpleNamespace(get_instance_id=lambda: instance_id)
        return SimpleNamespace(as_joystick=lambda: joystick)

    monkeypatch.setattr("pygame._sdl2.controller.Controller", open_mock_pad)
    controller = Input(gui, step=0.01)
    commands_for(
        controller,
        Event(pygame.CONTROLLERDEVICEADDED, device_index=0),
        Event(pygame.CONTROLLERDEVICEADDED, device_index=1),
        Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=10),
        Event(pygame.CONTROLLERDEVICEADDED, device_index=1),
    )
    assert list(controller._pads) == [11, 12]
    presses = [Event(pygame.CONTROLLERBUTTONDOWN, button=0, instance_id=instance_id) for instance_id in (11, 12)]
    assert commands_for(controller, *presses) == [Key.CONFIRM, Key.CONFIRM]


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (800, 900)])
def test_the_mouse_works_at_any_window_size(gui, width, height):
    pygame.display.set_mode((width, height), pygame.RESIZABLE)
    model = Game(seed=1)
    keyboard = Keyboard(model, gui)
    gui.show(model.snapshot())
    x, y = gui.last_frame.targets[1].rect.centre
    scale = width / 1280
    top_margin = (height - 720 * scale) / 2
    over_second_item = (x * scale, y * scale + top_margin)

    keyboard.send(pygame.MOUSEMOTION, pos=over_second_item)
    assert model.snapshot().cursor == 1
    keyboard.send(pygame.MOUSEBUTTONDOWN, pos=over_second_item, button=pygame.BUTTON_LEFT)
    assert menu_labels(model)[0] == "Computer: easy"
    keyboard.send(pygame.MOUSEBUTTONDOWN, pos=over_second_item, button=pygame.BUTTON_RIGHT)
    assert menu_labels(model)[0] == "Gauntlet"


def test_a_resting_mouse_leaves_the_selection(gui):
    model = game_for(duelkit.load("pokemon"))
    keyboard = Keyboard(model, gui)
    gui.show(model.snapshot())
    x, y = gui.last_frame.targets[2].rect.centre
    keyboard.send(pygame.MOUSEMOTION, pos=(x, y), rel=(0, 0))
    keyboard.send(pygame.MOUSEMOTION, pos=(x + 2, y), rel=(2, 0))
    assert model.snapshot().cursor == 0
    keyboard.send(pygame.MOUSEMOTION, pos=(x + 20, y), rel=(18, 0))
    assert model.snapshot().cursor == 2


class ScreenThenMenu(FlowModel):
    """A game of one given screen and then a menu, whose answer it keeps."""

    def __init__(self, first_screen):
        super().__init__(Session())
        self.first_screen = first_screen
        self.menu_answer = None

    def flow(self):
        yield self.first_screen
        self.menu_answer = yield Screen(menu=Menu((Item("Spend", "spent"), Item("Keep", "kept"))))


def test_a_late_press_does_not_answer_a_menu_that_came_by_itself():
    model = ScreenThenMenu(Screen(text="You get 40 coins.", auto_advances=True))
    while not model.snapshot().screen.menu:
        model.handle(Tick(0.05))
    model.handle(Tick(0.2))
    model.handle(Key.CONFIRM)
    model.handle(Typed("1"))
    assert model.menu_answer is None

    model.handle(Tick(0.3))
    model.handle(Key.CONFIRM)
    assert model.menu_answer == "spent"


def test_one_who_is_still_tapping_after_a_run_must_first_let_go():
    finished_run = SimpleNamespace(done=True, advance=lambda seconds: None)
    model = ScreenThenMenu(Screen(live=finished_run))
    model.handle(Tick(0.1))
    model.handle(Key.DOWN)
    for _ in range(20):
        model.handle(Tick(0.2))
        model.handle(Key.CONFIRM)
    assert model.menu_answer is None
    assert model.snapshot().cursor == 0

    model.handle(Tick(0.5))
    model.handle(Key.CONFIRM)
    assert model.menu_answer == "spent"
