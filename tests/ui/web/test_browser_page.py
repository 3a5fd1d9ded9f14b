"""Where the page can be put, what it does when a file is missing, and how it takes input other than touches."""

import shutil

import pytest
from browser import DESKTOP, TIMEOUT_MS, ItchIoHandler, Phone, serving

ADD_GAMEPAD = """
window.pad = { index: 0, axes: [0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
navigator.getGamepads = () => [pad];
"""
SET_PAD_BUTTON = "([button, isPressed]) => { pad.buttons[button].pressed = isPressed; }"
PAD_A = 0
PAD_UP = 12


def press_key(player, key):
    """Press and release a key, and wait for the game to respond."""
    player.page.keyboard.press(key)
    player.wait()


def press_pad_button(player, button):
    """Hold a button of the mock gamepad for a moment, and let it go."""
    for is_pressed in (True, False):
        player.page.evaluate(SET_PAD_BUTTON, [button, is_pressed])
        player.wait()


def test_in_a_frame_it_asks_for_nothing_outside_its_folder(sites, context):
    (sites.folder / "host.html").write_text('<iframe src="games/pokemon/" width="800" height="380"></iframe>', "utf-8")
    requested_urls = []
    context.on("request", lambda request: requested_urls.append(request.url))
    page = context.new_page()
    page.goto(f"{sites.url}host.html")
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Gauntlet").tap(timeout=TIMEOUT_MS)
    frame.get_by_role("button", name="Squirtle").wait_for()

    allowed = (f"{sites.url}games/pokemon/", f"{sites.url}host.html", f"{sites.url}favicon.ico", "blob:", "data:")
    assert len(requested_urls) > 10
    assert [url for url in requested_urls if not url.startswith(allowed)] == []


def test_it_starts_on_a_server_that_recognises_gzip_by_its_content(sites, phone):
    with serving(sites.folder, ItchIoHandler) as server:
        phone.open(f"{server.url}games/pokemon/").until_asked()
        assert "Gauntlet" in phone.labels()


@pytest.mark.parametrize(("prefix", "bytes_left"), [("game-", None), ("stdlib-", 1000), ("fetch-worker.js", None)])
def test_a_file_that_fails_to_arrive_is_named(sites, phone, tmp_path, prefix, bytes_left):
    site = shutil.copytree(sites.folder / "games/mine", tmp_path / "site")
    file = next(site.rglob(f"{prefix}*"))
    if bytes_left is None:
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:bytes_left])
    with serving(site) as server:
        message = phone.open(server.url).page.text_content("#message")
    _before, _phrase, explanation = message.partition("failed to arrive")
    assert f"{file.name})" in explanation


def test_keys_and_a_gamepad_work_the_menus(sites, browser):
    with browser.new_context(**DESKTOP) as context:
        context.add_init_script(ADD_GAMEPAD)
        player = Phone(context.new_page()).open(f"{sites.url}games/pokemon/")
        player.until_asked()
        title_labels = player.labels()

        press_key(player, "ArrowDown")
        assert player.page.evaluate("() => document.activeElement.textContent") == title_labels[1]

        press_pad_button(player, PAD_UP)
        press_pad_button(player, PAD_A)
        assert player.labels() != title_labels

        player.wait(0.5)
        press_key(player, "Escape")
        assert "Resume" in player.labels()


def test_held_upright_it_asks_to_be_turned(sites, phone):
    phone.open(f"{sites.url}games/mine/")
    assert not phone.page.is_visible("#rotate-prompt")
    phone.page.set_viewport_size({"width": 390, "height": 844})
    phone.page.wait_for_function("() => document.documentElement.clientWidth === 390", polling=50)
    phone.wait()
    assert phone.page.is_visible("#rotate-prompt")
