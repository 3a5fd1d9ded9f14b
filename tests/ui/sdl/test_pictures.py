"""Any picture, however faulty or oddly shaped, is drawn or replaced, and never holds up a frame."""

import threading

import pygame
import pytest
from support import BASIC_PACK, GAMES, cli, write_pack

import duelkit
from duelkit.packs.assets.pictures import find_backdrops, find_picture
from duelkit.packs.read.sources import Folder
from duelkit.ui.draw import rigs
from duelkit.ui.flows.game import game_for
from duelkit.ui.sdl import GUI, rasterising

HEADER_OF_A_HUGE_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + (20_000).to_bytes(4) * 2 + bytes(20)


def write_pack_with_backdrop(folder, backdrop):
    """Write the basic pack with a backdrop of this name and an empty `art/backdrops`, and return its folder."""
    write_pack(folder, BASIC_PACK, f'[look]\nbackdrop = "{backdrop}"')
    (folder / "art" / "backdrops").mkdir(parents=True)
    return folder


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("hero.svg", b'<?xml version="1.0" encoding="ANSI"?><svg><g data-pivot="1 1"/></svg>'),
        ("hero.svg", b'<svg viewBox="0 0 0 0"><g id="head" data-pivot=" "/></svg>'),
        ("hero.png", b"no picture"),
        ("hero.png", HEADER_OF_A_HUGE_PNG),
        ("backdrops/field.svg", b'<svg width="0" height="0"/>'),
    ],
)
def test_a_bad_picture_never_closes_the_window(gui, tmp_path, name, content):
    folder = write_pack_with_backdrop(tmp_path / "pack", "field")
    (folder / "art" / name).write_bytes(content)
    gui.show(game_for(duelkit.load(folder)).snapshot())
    if name.endswith(".png"):
        assert "cannot be read" in cli("check", folder).out


@pytest.mark.parametrize("size", [(4, 720), (4000, 1)])
def test_a_thin_backdrop_is_cropped_before_it_is_enlarged(gui, tmp_path, monkeypatch, size):
    real_resize = rasterising._resize
    resized_to = []

    def recording_resize(picture, new_size, **options):
        resized_to.append(new_size)
        return real_resize(picture, new_size, **options)

    monkeypatch.setattr(rasterising, "_resize", recording_resize)
    folder = write_pack_with_backdrop(tmp_path / "pack", "strip")
    pygame.image.save(pygame.Surface(size), folder / "art" / "backdrops" / "strip.png")
    gui.show(game_for(duelkit.load(folder)).snapshot())
    assert resized_to == [(1280, 720)]


@pytest.fixture
def source_with_odd_art(tmp_path):
    """A pack's files, with a broken SVG and a red PNG. Another red PNG lies outside the pack."""
    folder = write_pack(tmp_path / "pack")
    (folder / "art").mkdir()
    (folder / "art/broken.svg").write_text("<svg data-pivot")
    red = pygame.Surface((8, 8))
    red.fill("red")
    pygame.image.save(red, folder / "art/photo.png")
    pygame.image.save(red, tmp_path / "outside.png")
    return Folder(folder)


def test_a_png_is_drawn(rasterise, source_with_odd_art):
    assert rasterise(source_with_odd_art, "photo", side=200).get_at((70, 70)).r > 250


@pytest.mark.parametrize("art", ["broken", "absent", "../../outside"])
def test_a_generated_rig_replaces_a_picture_that_cannot_be_used(rasterise, source_with_odd_art, art):
    picture = rasterise(source_with_odd_art, art, side=200)
    colors_in_a_row = {tuple(picture.get_at((x, 60))) for x in range(picture.get_width())}
    assert picture.get_height() > 80
    assert len(colors_in_a_row) > 5


@pytest.mark.parametrize("game", GAMES)
def test_every_unit_has_its_own_rig_with_a_hurt_face(game):
    pack = duelkit.load(game)
    for unit in pack.units.values():
        svg = find_picture(pack.source, unit.art or unit.id).read()
        assert b'id="face_hurt" display="inline"' in rigs.pose_rig(svg, "hurt")


@pytest.mark.parametrize("game", GAMES)
def test_every_encounter_has_its_own_picture_and_backdrop(game):
    pack = duelkit.load(game)
    for encounter in pack.world.encounters.values():
        if encounter.art:
            assert find_picture(pack.source, encounter.art)
        own_and_built_in = find_backdrops(pack.source, encounter.backdrop or pack.look.backdrop)
        assert len(own_and_built_in) == 2


def test_pictures_are_not_drawn_on_the_frames_own_thread(monkeypatch, start_battle):
    real_load = pygame.image.load_sized_svg
    loading_threads = set()

    def recording_load(*arguments):
        loading_threads.add(threading.current_thread())
        return real_load(*arguments)

    monkeypatch.setattr(pygame.image, "load_sized_svg", recording_load)
    gui = GUI()
    model = start_battle("pokemon")
    gui.show(model.snapshot())
    while gui.painter.pictures.is_busy:
        gui.show(model.snapshot())
    gui.close()
    assert loading_threads
    assert threading.main_thread() not in loading_threads
