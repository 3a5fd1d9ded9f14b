"""Any keyboard, any pad, any picture; and no press lands on a screen that it was not meant for."""

from itertools import combinations
from types import SimpleNamespace

import pygame
import pytest
from playing import Keyboard, pick
from support import BASIC, cli, write_pack

import duelkit
from duelkit.engine.base import events
from duelkit.storage.replays import Recorder
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import Box, Label
from duelkit.ui.flows.battle import BattleModel
from duelkit.ui.flows.game import game_for
from duelkit.ui.sdl import Input, pictures
from duelkit.ui.shell.commands import Key, Skip, Tick, Typed
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.screens import Item, Menu, Screen
from duelkit.ui.shell.session import Session


def commands(reader, *happenings):
    pygame.event.clear()
    for kind, fields in happenings:
        pygame.event.post(pygame.event.Event(kind, **fields))
    return list(reader.poll(game_for(duelkit.load("pokemon")).snapshot()))[1:]


@pytest.mark.parametrize(
    ("key", "scancode", "meaning"),
    [
        (0x434, pygame.KSCAN_L, Key.LOG),  # Russian
        (0x3B7, pygame.KSCAN_H, Key.HINT),  # Greek
        (ord("&"), pygame.KSCAN_1, Typed("1")),  # French
        (ord("l"), pygame.KSCAN_P, Key.LOG),  # Dvorak: a Latin letter is itself
    ],
)
def test_keys_work_in_any_layout(gui, key, scancode, meaning):
    assert commands(Input(gui, step=0.01), (pygame.KEYDOWN, {"key": key, "scancode": scancode})) == [meaning]


def test_a_flicked_stick_turns_round(gui):
    reader = Input(gui, step=0.1)
    pushes = [(pygame.CONTROLLERAXISMOTION, {"axis": 0, "value": value, "instance_id": 3}) for value in (-32000, 32000)]
    assert commands(reader, *pushes) == [Key.LEFT, Key.RIGHT]
    assert {command for _ in range(9) for command in commands(reader)} == {Key.RIGHT}


def test_pads_are_known_by_instance(gui, monkeypatch):
    instances = iter([10, 11, 12])

    def open_pad(index):
        joystick = SimpleNamespace(get_instance_id=lambda number=next(instances): number)  # noqa: B008
        return SimpleNamespace(as_joystick=lambda: joystick)

    monkeypatch.setattr("pygame._sdl2.controller.Controller", open_pad)
    reader, added = Input(gui, step=0.01), [(pygame.CONTROLLERDEVICEADDED, {"device_index": n}) for n in (0, 1, 1)]
    commands(reader, *added[:2], (pygame.CONTROLLERDEVICEREMOVED, {"instance_id": 10}), added[2])
    assert list(reader._pads) == [11, 12]
    presses = [(pygame.CONTROLLERBUTTONDOWN, {"button": 0, "instance_id": number}) for number in (11, 12)]
    assert commands(reader, *presses) == [Key.CONFIRM] * 2


def test_a_resting_mouse_leaves_the_selection(gui):
    keyboard = Keyboard(model := game_for(duelkit.load("pokemon")), gui)
    gui.show(model.snapshot())
    x, y = gui.frame.targets[2][0].centre
    keyboard.send(pygame.MOUSEMOTION, pos=(x, y), rel=(0, 0))
    keyboard.send(pygame.MOUSEMOTION, pos=(x + 2, y), rel=(2, 0))
    assert model.snapshot().cursor == 0
    keyboard.send(pygame.MOUSEMOTION, pos=(x + 20, y), rel=(18, 0))
    assert model.snapshot().cursor == 2


class Offer(FlowModel):
    def __init__(self, first):
        super().__init__(Session())
        self.first, self.taken = first, None

    def flow(self):
        yield self.first
        self.taken = yield Screen(menu=Menu((Item("Spend", "spent"), Item("Keep", "kept"))))


def test_a_late_press_does_not_answer_a_menu_that_came_by_itself():
    model = Offer(Screen(text="You get 40 coins.", brief=True))
    while not model.snapshot().screen.menu:
        model.handle(Tick(0.05))
    for command in (Tick(0.2), Key.CONFIRM, Typed("1")):
        model.handle(command)
    assert model.taken is None
    for command in (Tick(0.3), Key.CONFIRM):
        model.handle(command)
    assert model.taken == "spent"


def test_one_who_is_still_tapping_after_a_run_must_first_let_go():
    model = Offer(Screen(live=SimpleNamespace(done=True, advance=lambda seconds: None)))
    for command in (Tick(0.1), Key.DOWN, *(Tick(0.2), Key.CONFIRM) * 20):
        model.handle(command)
    assert (model.taken, model.snapshot().cursor) == (None, 0)
    for command in (Tick(0.5), Key.CONFIRM):
        model.handle(command)
    assert model.taken == "spent"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("hero.svg", b'<?xml version="1.0" encoding="ANSI"?><svg><g data-pivot="1 1"/></svg>'),
        ("hero.svg", b'<svg viewBox="0 0 0 0"><g id="head" data-pivot=" "/></svg>'),
        ("hero.png", b"no picture"),
        ("hero.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + (20_000).to_bytes(4) * 2 + bytes(20)),
        ("backdrops/field.svg", b'<svg width="0" height="0"/>'),
    ],
)
def test_a_bad_picture_never_closes_the_window(gui, tmp_path, name, content):
    folder = write_pack(tmp_path / "pack", BASIC, '[look]\nbackdrop = "field"')
    (folder / "art" / "backdrops").mkdir(parents=True)
    (folder / "art" / name).write_bytes(content)
    gui.show(game_for(duelkit.load(folder)).snapshot())
    assert name.endswith(".svg") or "cannot be read" in cli("check", folder).out


@pytest.mark.parametrize("size", [(4, 720), (4000, 1)])
def test_a_thin_backdrop_is_cropped_before_it_is_enlarged(gui, tmp_path, monkeypatch, size):
    folder, sizes, real = write_pack(tmp_path / "pack", BASIC, '[look]\nbackdrop = "strip"'), [], pictures._scaled
    (folder / "art" / "backdrops").mkdir(parents=True)
    pygame.image.save(pygame.Surface(size), folder / "art" / "backdrops" / "strip.png")
    monkeypatch.setattr(
        pictures, "_scaled", lambda picture, goal, crisp: sizes.append(goal) or real(picture, goal, crisp)
    )
    gui.show(game_for(duelkit.load(folder)).snapshot())
    assert sizes == [(1280, 720)]


def test_pausing_leaves_the_fighters_in_view():
    pack = duelkit.load("pokemon")
    model = BattleModel(pack, Recorder(pack.battle("mirror")), ["human", "human"], Session())
    pick(model)
    model.handle(Key.BACK)
    assert (model.snapshot().screen.title, model.snapshot().screen.board is not None) == ("Paused", True)


def test_numbers_cover_neither_each_other_nor_an_intent(gui, tmp_path):
    sides = (
        '[{ team = [{ unit = "hero", actions = "sweep" }] }, { team = ["giant", "slime", "giant"], telegraph = true }]'
    )
    extra = '[units.giant]\nsize = 1.6\nstats = { hp = 900 }\n[actions.sweep]\ntarget = "all_enemies"\npower = 100\n'
    extra += f"times = 2\n[scenarios.crowd]\nsides = {sides}"
    pack = duelkit.load(write_pack(tmp_path / "pack", BASIC, extra))
    model = BattleModel(pack, Recorder(pack.battle("crowd")), ["greedy", "greedy"], Session())
    while not any(isinstance(event, events.Damaged) for event in model.snapshot().screen.beat.happenings):
        model.handle(Skip())
    model.handle(Key.CONFIRM)
    shapes = compose(model.snapshot(), gui.measure).shapes
    numbers = [shape.within.inset(0, 8) for shape in shapes if isinstance(shape, Label) and shape.text == "-100"]
    intents = [shape.rect for shape in shapes if isinstance(shape, Box) and shape.color == "#4a1420"]
    assert len(numbers) >= 3 and intents
    assert not any(first.overlaps(second) for first, second in combinations([*numbers, *intents], 2))
