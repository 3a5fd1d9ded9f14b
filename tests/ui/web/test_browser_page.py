"""Where the page can be put, what it asks for, and what it takes and gives besides touches."""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pygame
import pytest
from browser import DESKTOP, PATIENCE, LikeItchIo, Phone, serving
from support import BASIC, ROOT, cli, write_pack

from duelkit.packs.assets.media import built_in
from duelkit.publishing.payload import notes_of
from duelkit.ui.sdl.synth import render
from duelkit.ui.shell.tunes import SAMPLE_RATE

AWKWARD = "<img src=x onerror=window.ran=1>&amp;'</script>"
SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" onload="top.ran=1"><script>top.ran=1</script>
<image href="/elsewhere.png" width="9" height="9"/><circle r="9"/></svg>"""
COUNT_SOUNDS = """
window.started = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () { started.push(this.loop); start.call(this); };
"""
PAD = """
window.pad = { index: 0, axes: [0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
navigator.getGamepads = () => [pad];
"""


def focus(page):
    return page.evaluate("() => document.activeElement.textContent")


def test_in_a_frame_it_asks_for_nothing_outside_its_folder(sites, context):
    (sites.folder / "host.html").write_text('<iframe src="games/pokemon/" width="800" height="380"></iframe>', "utf-8")
    asked, page = [], context.new_page()
    context.on("request", lambda request: asked.append(request.url))
    page.goto(f"{sites.url}host.html")
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Gauntlet").tap(timeout=PATIENCE)
    frame.get_by_role("button", name="Squirtle").wait_for()
    allowed = (f"{sites.url}games/pokemon/", f"{sites.url}host.html", f"{sites.url}favicon.ico", "blob:", "data:")
    assert len(asked) > 10
    assert [url for url in asked if not url.startswith(allowed)] == []


def test_it_starts_on_a_server_that_recognises_gzip_by_its_content(sites, phone):
    with serving(sites.folder, LikeItchIo) as server:
        phone.open(f"{server.url}games/pokemon/").until_asked()
        assert "Gauntlet" in phone.labels()


MAGENTA = (255, 0, 255)
CYAN = (0, 255, 255)
IMPORT_EVERYTHING = """
import importlib, pathlib
for file in sorted(pathlib.Path("/code").glob("*/**/*.pyc")):
    parts = file.relative_to("/code").with_suffix("").parts
    if parts[0] in ("duelkit", "imagesize", "charset_normalizer") and parts[-1] not in ("__init__", "__main__"):
        importlib.import_module(".".join(parts))
"""


def save_png(path, color):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture = pygame.Surface((64, 64))
    picture.fill(color)
    pygame.image.save(picture, path)


def share_of_screen(phone, color):
    phone.settle()
    shot = pygame.image.load(io.BytesIO(phone.page.screenshot()))
    matching = pygame.mask.from_threshold(shot, color, (40, 40, 40, 255))
    return matching.count() / (shot.get_width() * shot.get_height())


@pytest.fixture
def battle_with_pngs(tmp_path, phone):
    """A phone at the first menu of a battle whose hero is a magenta PNG, on a cyan PNG backdrop."""
    pack = BASIC.replace('["hero"] }', '["hero"], agents = "human" }') + 'backdrop = "pond"'
    write_pack(tmp_path / "pngs", pack)
    save_png(tmp_path / "pngs/art/hero.png", MAGENTA)
    save_png(tmp_path / "pngs/art/backdrops/pond.png", CYAN)
    assert cli("web", tmp_path / "pngs", tmp_path / "site").code == 0
    with serving(tmp_path / "site") as server:
        yield phone.open(server.url)


def test_png_sprites_and_backdrops_are_drawn(battle_with_pngs):
    phone = battle_with_pngs.pick("Quick battle")
    phone.until_asked()
    assert share_of_screen(phone, MAGENTA) > 0.01
    assert share_of_screen(phone, CYAN) > 0.2
    phone.python(IMPORT_EVERYTHING)  # no module that is shipped needs one that was left out


def test_a_picture_that_fails_does_not_stop_the_others(battle_with_pngs):
    phone = battle_with_pngs
    phone.python("import duelkit.ui.web.pictures as pictures; pictures.backdrop_artwork = lambda *_: 1 / 0")
    phone.pick("Quick battle").until_asked()
    assert share_of_screen(phone, MAGENTA) > 0.01
    assert share_of_screen(phone, CYAN) < 0.01


def test_awkward_names_stay_text_and_a_picture_runs_no_script(tmp_path, phone):
    named = f"name = {json.dumps(AWKWARD)}\n"
    pack = BASIC.replace("[pack]\n", f"[pack]\n{named}").replace("[actions.punch]\n", f"[actions.punch]\n{named}")
    pack = pack.replace('["hero"] }', '["hero"], agents = "human" }')
    write_pack(tmp_path / "odd", pack.replace("[units.hero]\n", f"[units.hero]\n{named}"))
    (tmp_path / "odd/art").mkdir()
    (tmp_path / "odd/art/hero.svg").write_text(SVG, "utf-8")
    assert cli("web", tmp_path / "odd", tmp_path / "site").code == 0
    with serving(tmp_path / "site") as server:
        phone.open(server.url)
        phone.choose("Quick battle")
        phone.choose(AWKWARD)
        phone.until_asked()
        phone.settle()
        assert phone.page.title() == AWKWARD
        assert f"{AWKWARD} used {AWKWARD}" in phone.said()
        assert phone.page.evaluate("() => [window.ran, document.querySelectorAll('main img').length]") == [None, 0]
        assert "/elsewhere.png" not in server.asked


def test_keys_and_a_gamepad(sites, browser):
    with browser.new_context(**DESKTOP) as context:
        context.add_init_script(PAD)
        player = Phone(context.new_page()).open(f"{sites.url}games/pokemon/")
        labels = player.until_asked() and player.labels()
        player.page.keyboard.press("ArrowDown")
        player.wait()
        assert focus(player.page) == labels[1]
        for button in (12, 0):  # up, and A
            for pressed in (True, False):
                player.page.evaluate("([n, pressed]) => { pad.buttons[n].pressed = pressed; }", [button, pressed])
                player.wait()
        assert player.labels() != labels
        player.wait(0.5)
        player.page.keyboard.press("Escape")
        player.wait()
        assert "Resume" in player.labels()


def test_music_starts_at_the_first_touch(sites, phone):
    phone.page.add_init_script(COUNT_SOUNDS)
    phone.open(f"{sites.url}games/pokemon/")
    assert phone.page.evaluate("() => started") == []
    phone.choose("Gauntlet")
    assert phone.page.wait_for_function("() => started.includes(true)", polling=100)


def test_tunes_sound_as_on_the_desktop(sites, context):
    page, folder = context.new_page(), next((sites.folder / "games/mine").glob("page-*")).name
    page.goto(f"{sites.url}games/mine/licences/README.txt")
    script = "async ([file, tune, rate]) => [...(await import(file)).render(tune, rate).subarray(0, 40000)]"
    for tune in (*built_in("sounds").values(), built_in("music")["battle"]):
        ours = np.array(page.evaluate(script, [f"../{folder}/synth.js", notes_of(tune, 0.5), SAMPLE_RATE]))
        theirs = np.frombuffer(render(tune, SAMPLE_RATE, 0.5), np.int16)[:40000] / 32767
        assert ours == pytest.approx(theirs, abs=0.02)


@pytest.mark.parametrize(("name", "bytes_left"), [("game-", None), ("stdlib-", 1000), ("fetch-worker.js", None)])
def test_a_file_that_fails_to_arrive_is_named(sites, phone, tmp_path, name, bytes_left):
    file = next(shutil.copytree(sites.folder / "games/mine", tmp_path / "site").rglob(f"{name}*"))
    file.write_bytes(file.read_bytes()[:bytes_left]) if bytes_left else file.unlink()
    with serving(tmp_path / "site") as server:
        assert f"{file.name})" in phone.open(server.url).page.text_content("#message").partition("failed to arrive")[2]


def test_held_upright_it_asks_to_be_turned(sites, phone):
    phone.open(f"{sites.url}games/mine/")
    assert not phone.page.is_visible("#turn")
    phone.page.set_viewport_size({"width": 390, "height": 844})
    phone.page.wait_for_function("() => document.documentElement.clientWidth === 390", polling=50)
    phone.wait()
    assert phone.page.is_visible("#turn")


def test_its_own_music_and_font_in_spanish_and_a_damaged_sound_left_out(tmp_path, phone):
    music, font = (ROOT / "tests/samples/beep.ogg").read_bytes(), Path(pygame.__file__).with_name("freesansbold.ttf")
    write_pack(folder := tmp_path / "own", BASIC, "[look]\npixel_art = true")
    for name, content in {
        "music/title.ogg": music,
        "sounds/pick.ogg": music[:70],
        "font.ttf": font.read_bytes(),
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    assert "pick.ogg: this sound cannot be played" in cli("web", folder, tmp_path / "site").err
    phone.page.add_init_script(COUNT_SOUNDS.replace("this.loop", "this.loop && this.buffer.duration"))
    with serving(tmp_path / "site") as server:
        phone.open(f"{server.url}?language=es").pick("Ajustes")
        assert phone.page.wait_for_function("() => started.find(Boolean)", polling=100).json_value() == pytest.approx(
            0.5, abs=0.05
        )
        assert phone.page.evaluate("() => [...document.fonts].map((face) => face.family)") == ["Rubik", "Own"]
        assert (phone.page.get_attribute("html", "lang"), phone.page.text_content("#close")) == ("es", "Cerrar")
