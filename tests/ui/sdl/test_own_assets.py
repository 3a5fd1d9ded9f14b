"""A pack's own sounds, font and pixel art."""

import io
import time
import wave
from pathlib import Path

import pygame
import pytest
from playing import until_asked
from support import BASIC, cli, write_pack

import duelkit
from duelkit.packs.read.sources import Bundle
from duelkit.ui.draw.shapes import Sprite
from duelkit.ui.flows.game import game_for

FONT = (Path(pygame.__file__).parent / "freesansbold.ttf").read_bytes()
OGG = (Path(__file__).parents[2] / "samples" / "beep.ogg").read_bytes()


def wav(seconds, rate=8000):
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((1, 1, rate, 0, "NONE", ""))
        file.writeframes(b"\x20\xe0" * int(rate * seconds / 2))
    return buffer.getvalue()


def png():
    picture = pygame.Surface((2, 1))
    picture.set_at((0, 0), "red"), picture.set_at((1, 0), "blue")
    pygame.image.save(picture, buffer := io.BytesIO(), "a.png")
    return buffer.getvalue()


def pack_with(folder, files, extra=""):
    write_pack(folder, BASIC, extra)
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def heard(gui, model):
    """The length of the tune, once it plays."""
    for _ in range(1000):
        gui.show(model.snapshot())
        if gui.audio.playing and gui.audio._effects.done():
            return pygame.mixer.Channel(gui.audio._channel).get_sound().get_length()
        time.sleep(0.01)
    raise AssertionError("no tune began")


def test_they_go_in_a_bundle_and_are_used(tmp_path, gui):
    files = {"music/title.ogg": OGG, "sounds/punch.wav": wav(0.25), "font.ttf": FONT}
    folder = pack_with(tmp_path / "own", files)
    assert [name for name in files if name in cli("check", folder).out] == []
    cli("bundle", folder, "-o", bundle := tmp_path / "own.duelpack")
    assert all(map(Bundle(bundle).has, files))
    usual = gui.measure("Quick battle", 40, False)
    assert heard(gui, game_for(duelkit.load(bundle))) == pytest.approx(0.5, abs=0.02)
    assert gui.audio._effects.result()["punch"].get_length() == pytest.approx(0.25, abs=0.02)
    assert (pygame.mixer.get_init()[::2], gui.measure("Quick battle", 40, False) != usual) == ((44100, 2), True)


@pytest.mark.parametrize("crisp", [True, False])
def test_pixel_art_is_crisp_and_a_picture_can_refuse_the_mirror(tmp_path, gui, crisp):
    look = f'[look]\npixel_art = {str(crisp).lower()}\nunmirrored = "{"slime" * crisp}"'
    model = game_for(duelkit.load(pack_with(tmp_path / "own", {"art/slime.png": png()}, look)))
    gui.show(model.snapshot())
    sprite = next(shape for shape in gui.frame.shapes if isinstance(shape, Sprite) and shape.art == "slime")
    image = gui.painter.pictures.sprite(sprite.source, "slime", 200, "idle0", sprite.flip, False, False)
    colors = [tuple(image.get_at((x, 5))) for x in range(image.get_width())]
    assert (len(set(colors)) == 2, colors[0][0] > colors[0][2]) == (crisp, crisp)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("music/title.ogg", b"ID3 an mp3", "it is no Ogg Vorbis or WAV file"),
        ("music/title.ogg", OGG[:60], "cannot be played"),
        ("music/title.wav", wav(301, 100), "it lasts 301 seconds, and may last 300"),
        ("music/title.wav", wav(1)[:20] + b"\x77" + wav(1)[21:], "cannot be played"),
        ("sounds/pick.wav", b"", "cannot be played"),
        ("sounds/pick.wav", wav(31, 100), "may last 30"),
        ("font.ttf", FONT[:300], "this font cannot be read"),
        ("art/hero.png", png()[:40], "this picture cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_named_and_never_closes_the_game(tmp_path, request, name, content, words):
    checked = cli("check", folder := pack_with(tmp_path / "own", {name: content}))
    assert (checked.code, words in checked.out, Path(name).name in checked.out) == (0, True, True), checked.out
    model = game_for(duelkit.load(folder))
    assert heard(request.getfixturevalue("gui"), model) > 5
    assert until_asked(model).menu
