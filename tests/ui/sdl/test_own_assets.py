"""A pack's own sounds, font and pixel art."""

import io
import time
import wave
from pathlib import Path

import pygame
import pytest
from playing import skip_to_question
from support import BASIC_PACK, ROOT, cli, write_pack

import duelkit
from duelkit.packs.read.sources import Bundle
from duelkit.ui.draw.shapes import Sprite
from duelkit.ui.flows.game import game_for

FONT = Path(pygame.__file__).with_name("freesansbold.ttf").read_bytes()
HALF_SECOND_OGG = (ROOT / "tests/samples/beep.ogg").read_bytes()
WAV_FORMAT_OFFSET = 20  # of the byte in a WAV's header that says how its samples are encoded


def wav(seconds, rate=8000):
    """Return a WAV file of a tone, in 8-bit mono."""
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(1)
        file.setframerate(rate)
        file.writeframes(b"\x20\xe0" * int(rate * seconds / 2))
    return content.getvalue()


def wav_of_unknown_format():
    """Return a WAV file whose header is well formed, but names an encoding that SDL cannot play."""
    content = bytearray(wav(seconds=1))
    content[WAV_FORMAT_OFFSET] = 0x77
    return bytes(content)


def red_and_blue_png():
    """Return a PNG of two pixels: red on the left, and blue on the right."""
    picture = pygame.Surface((2, 1))
    picture.set_at((0, 0), "red")
    picture.set_at((1, 0), "blue")
    content = io.BytesIO()
    pygame.image.save(picture, content, "a.png")
    return content.getvalue()


def write_pack_with(folder, files, extra=""):
    """Write the basic pack with more TOML and these files, and return its folder."""
    write_pack(folder, BASIC_PACK, extra)
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def seconds_of_tune(gui, model):
    """Show a model until its tune plays and its effects have loaded, and return the tune's length."""
    for _ in range(1000):
        gui.show(model.snapshot())
        if gui.audio.playing_tune and gui.audio._effects.done():
            return pygame.mixer.Channel(gui.audio._music_channel).get_sound().get_length()
        time.sleep(0.01)
    raise AssertionError("no tune began")


def test_sounds_and_a_font_go_in_a_bundle_and_are_used(tmp_path, gui):
    files = {"music/title.ogg": HALF_SECOND_OGG, "sounds/punch.wav": wav(seconds=0.25), "font.ttf": FONT}
    folder = write_pack_with(tmp_path / "own", files)
    bundle = tmp_path / "own.duelpack"
    check_output = cli("check", folder).out
    cli("bundle", folder, "-o", bundle)
    for name in files:
        assert name not in check_output
        assert Bundle(bundle).has(name)

    width_in_rubik = gui.measure("Quick battle", 40, False)
    assert seconds_of_tune(gui, game_for(duelkit.load(bundle))) == pytest.approx(0.5, abs=0.02)
    assert gui.audio._effects.result()["punch"].get_length() == pytest.approx(0.25, abs=0.02)
    rate, _sample_format, channels = pygame.mixer.get_init()
    assert rate == 44100
    assert channels == 2
    assert gui.measure("Quick battle", 40, False) != width_in_rubik


@pytest.fixture
def colors_across_slime(tmp_path, gui, rasterise):
    """A function that shows a title screen with this `[look]`, and gives a row of pixels of its red and blue slime."""

    def colors(look):
        folder = write_pack_with(tmp_path / "own", {"art/slime.png": red_and_blue_png()}, f"[look]\n{look}")
        gui.show(game_for(duelkit.load(folder)).snapshot())
        sprites = [shape for shape in gui.last_frame.shapes if isinstance(shape, Sprite)]
        slime = next(sprite for sprite in sprites if sprite.art == "slime")
        image = rasterise(slime.source, "slime", side=200, flip=slime.flip)
        return [image.get_at((x, 5)) for x in range(image.get_width())]

    return colors


def test_pixel_art_is_crisp_and_a_picture_can_refuse_the_mirror(colors_across_slime):
    colors = colors_across_slime('pixel_art = true\nunmirrored = "slime"')
    assert len({tuple(color) for color in colors}) == 2
    assert colors[0].r > colors[0].b


def test_other_pictures_are_smoothed_and_mirrored(colors_across_slime):
    colors = colors_across_slime('pixel_art = false\nunmirrored = ""')
    assert len({tuple(color) for color in colors}) > 2
    assert colors[0].r < colors[0].b


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("music/title.ogg", b"ID3 an mp3", "it is no Ogg Vorbis or WAV file"),
        ("music/title.ogg", HALF_SECOND_OGG[:60], "cannot be played"),
        ("music/title.wav", wav(seconds=301, rate=100), "it lasts 301 seconds, and may last 300"),
        ("music/title.wav", wav_of_unknown_format(), "cannot be played"),
        ("sounds/pick.wav", b"", "cannot be played"),
        ("sounds/pick.wav", wav(seconds=31, rate=100), "may last 30"),
        ("font.ttf", FONT[:300], "this font cannot be read"),
        ("art/hero.png", red_and_blue_png()[:40], "this picture cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_named_and_never_closes_the_game(tmp_path, request, name, content, warning):
    folder = write_pack_with(tmp_path / "own", {name: content})
    result = cli("check", folder)
    assert result.code == 0, result.out
    assert warning in result.out
    assert Path(name).name in result.out

    gui = request.getfixturevalue("gui")  # only now, since `check` opens and closes the mixer for itself
    model = game_for(duelkit.load(folder))
    assert seconds_of_tune(gui, model) > 5
    assert skip_to_question(model).menu
