"""A pack's pictures, names, sounds and font in the page."""

import io
import json
from pathlib import Path

import numpy as np
import pygame
import pytest
from browser import serving
from support import BASIC_PACK, ROOT, cli, write_pack

from duelkit.packs.assets.media import built_in_tunes
from duelkit.publishing.payload import tune_json
from duelkit.ui.sdl import synth
from duelkit.ui.shell.tunes import SAMPLE_RATE

MAGENTA = (255, 0, 255)
CYAN = (0, 255, 255)
BASIC_WITH_A_HUMAN = BASIC_PACK.replace('["hero"] }', '["hero"], agents = "human" }')
NAME_WITH_MARKUP = "<img src=x onerror=window.ran=1>&amp;'</script>"
SVG_WITH_SCRIPTS = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" onload="top.ran=1">
<script>top.ran=1</script><image href="/elsewhere.png" width="9" height="9"/><circle r="9"/></svg>"""
IMPORT_EVERYTHING = """
import importlib, pathlib
for file in sorted(pathlib.Path("/code").glob("*/**/*.pyc")):
    parts = file.relative_to("/code").with_suffix("").parts
    if parts[0] in ("duelkit", "imagesize", "charset_normalizer") and parts[-1] not in ("__init__", "__main__"):
        importlib.import_module(".".join(parts))
"""
BREAK_BACKDROPS = "import duelkit.ui.web.pictures as pictures; pictures.backdrop_artwork = lambda *_: 1 / 0"
RECORD_STARTED_SOUNDS = """
window.startedSounds = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
  startedSounds.push({ loops: this.loop, seconds: this.buffer.duration });
  start.call(this);
};
"""
RENDER_TUNE = """async ({ module, tune, sampleRate, length }) => {
  const { render } = await import(module);
  return [...render(tune, sampleRate).subarray(0, length)];
}"""


def write_files(folder, files):
    """Write contents by their paths under a folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def plain_png(color):
    """Return a PNG of a square of one colour."""
    picture = pygame.Surface((64, 64))
    picture.fill(color)
    file = io.BytesIO()
    pygame.image.save(picture, file, "plain.png")
    return file.getvalue()


def share_of_screen(phone, color):
    """Return the share of the screen's pixels that are near to a colour, once the frame is painted."""
    phone.wait_until_painted()
    screenshot = pygame.image.load(io.BytesIO(phone.page.screenshot()))
    matching = pygame.mask.from_threshold(screenshot, color, threshold=(40, 40, 40, 255))
    return matching.count() / (screenshot.get_width() * screenshot.get_height())


def wait_for_music(page):
    """Wait until a sound that loops has started, and return its length in seconds."""
    music = page.wait_for_function("() => startedSounds.find((sound) => sound.loops)", polling=100)
    return music.json_value()["seconds"]


@pytest.fixture
def phone_with_pngs(tmp_path, phone):
    """A phone at the title of a game whose hero is a magenta PNG, and whose battle has a cyan PNG as its backdrop."""
    pack = write_pack(tmp_path / "pngs", BASIC_WITH_A_HUMAN + 'backdrop = "pond"')
    write_files(pack, {"art/hero.png": plain_png(MAGENTA), "art/backdrops/pond.png": plain_png(CYAN)})
    assert cli("web", pack, tmp_path / "site").code == 0
    with serving(tmp_path / "site") as server:
        yield phone.open(server.url)


def test_png_sprites_and_backdrops_are_drawn(phone_with_pngs):
    phone = phone_with_pngs
    phone.pick("Quick battle").until_asked()
    assert share_of_screen(phone, MAGENTA) > 0.01
    assert share_of_screen(phone, CYAN) > 0.2
    phone.python(IMPORT_EVERYTHING)  # no module that is shipped needs one that was left out


def test_a_picture_that_fails_does_not_stop_the_others(phone_with_pngs):
    phone = phone_with_pngs
    phone.python(BREAK_BACKDROPS)
    phone.pick("Quick battle").until_asked()
    assert share_of_screen(phone, MAGENTA) > 0.01
    assert share_of_screen(phone, CYAN) < 0.01


def test_awkward_names_stay_text_and_a_picture_runs_no_script(tmp_path, phone):
    toml = BASIC_WITH_A_HUMAN
    for table in ("[pack]\n", "[actions.punch]\n", "[units.hero]\n"):
        toml = toml.replace(table, f"{table}name = {json.dumps(NAME_WITH_MARKUP)}\n")
    pack = write_pack(tmp_path / "odd", toml)
    write_files(pack, {"art/hero.svg": SVG_WITH_SCRIPTS.encode()})
    assert cli("web", pack, tmp_path / "site").code == 0

    with serving(tmp_path / "site") as server:
        phone.open(server.url).pick("Quick battle", NAME_WITH_MARKUP).until_asked()
        phone.wait_until_painted()
        assert phone.page.title() == NAME_WITH_MARKUP
        assert f"{NAME_WITH_MARKUP} used {NAME_WITH_MARKUP}" in phone.announced_text()
        assert phone.page.evaluate("() => window.ran") is None
        assert phone.page.locator("main img").count() == 0
        assert "/elsewhere.png" not in server.requested_paths


def test_music_starts_at_the_first_touch(sites, phone):
    phone.page.add_init_script(RECORD_STARTED_SOUNDS)
    phone.open(f"{sites.url}games/pokemon/")
    assert phone.page.evaluate("() => startedSounds") == []
    phone.pick("Gauntlet")
    assert wait_for_music(phone.page) > 0


def test_tunes_sound_as_on_the_desktop(sites, context):
    length = 40_000
    loudness = 0.5
    script_folder = next((sites.folder / "games/mine").glob("page-*")).name
    module = f"{sites.url}games/mine/{script_folder}/synth.js"
    page = context.new_page()
    page.goto(f"{sites.url}games/mine/licences/README.txt")  # a place from which to import it, with no game running

    for tune in (*built_in_tunes("sounds").values(), built_in_tunes("music")["battle"]):
        arguments = {"module": module, "tune": tune_json(tune, loudness), "sampleRate": SAMPLE_RATE, "length": length}
        in_browser = np.array(page.evaluate(RENDER_TUNE, arguments))
        on_desktop = np.frombuffer(synth.render(tune, SAMPLE_RATE, loudness), np.int16)[:length] / 32767
        assert in_browser == pytest.approx(on_desktop, abs=0.02)


def test_its_own_music_and_font_in_spanish_and_a_damaged_sound_left_out(tmp_path, phone):
    music = (ROOT / "tests/samples/beep.ogg").read_bytes()
    font = Path(pygame.__file__).with_name("freesansbold.ttf").read_bytes()
    pack = write_pack(tmp_path / "own", BASIC_PACK, "[look]\npixel_art = true")
    write_files(pack, {"music/title.ogg": music, "sounds/pick.ogg": music[:70], "font.ttf": font})
    assert "pick.ogg: this sound cannot be played" in cli("web", pack, tmp_path / "site").err

    page = phone.page
    page.add_init_script(RECORD_STARTED_SOUNDS)
    with serving(tmp_path / "site") as server:
        phone.open(f"{server.url}?language=es").pick("Ajustes")
        assert wait_for_music(page) == pytest.approx(0.5, abs=0.05)
        assert page.evaluate("() => [...document.fonts].map((face) => face.family)") == ["Rubik", "PackFont"]
        assert page.get_attribute("html", "lang") == "es"
        assert page.text_content("#close") == "Cerrar"
