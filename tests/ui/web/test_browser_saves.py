"""Saves in a browser: refused, full, in two tabs, as files, offline, and under a newer export."""

import json
from pathlib import Path

from browser import TIMEOUT_MS, Phone, serving
from browser_autoplay import play_on
from support import cli, replace_in_file

from duelkit.campaign.save import StoredRun
from duelkit.storage.files import decode

REFUSE_STORAGE = """Object.defineProperty(window, 'localStorage', {
  get() { throw new DOMException('no', 'SecurityError'); },
})"""
FILL_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError'); }"
UPDATE_SERVICE_WORKER = "() => navigator.serviceWorker.ready.then((registration) => registration.update())"
HAS_SERVICE_WORKER = """async (state) => {
  if (!navigator.serviceWorker.controller) return false;
  const registration = await navigator.serviceWorker.getRegistration();
  return Boolean(registration[state]);
}"""
LIST_CACHED_URLS = """async () => {
  const urls = [];
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    for (const request of await cache.keys()) urls.push(request.url);
  }
  return urls;
}"""


def stored_run(content):
    """Return the run in the content of a save file, as JSON data that can be compared."""
    return decode(Path("save.json"), content, "save", StoredRun).to_json()


def play_first_turn(phone):
    """From the starter game's title, begin a run and attack once, which leaves a save."""
    phone.pick("The long night", "Spark", "Gloom A").until_asked()


def gets_service_worker(page, state):
    """Check for a new service worker, and return whether one becomes `active` or `waiting` in time."""
    page.evaluate(UPDATE_SERVICE_WORKER)
    for _ in range(TIMEOUT_MS // 100):
        if page.evaluate(HAS_SERVICE_WORKER, state):
            return True
        page.wait_for_timeout(100)
    return False


def test_where_storage_is_refused_the_player_is_told_and_plays_on(sites, phone):
    phone.page.add_init_script(REFUSE_STORAGE)
    phone.open(f"{sites.url}games/mine/")
    assert "does not let the page keep anything" in phone.announced_text()
    play_first_turn(phone)
    assert "Fox used Spark" in phone.announced_text()


def test_where_storage_is_full_the_player_is_told_and_plays_on(sites, phone):
    phone.page.add_init_script(FILL_STORAGE)
    phone.open(f"{sites.url}games/mine/").pick("The long night").until_asked()
    assert "no room left" in phone.announced_text()
    play_on(phone, max_choices=4)
    assert "Fox used" in phone.announced_text()


def test_a_second_tab_is_told_and_overwrites_nothing(sites, phone, context):
    play_first_turn(phone.open(f"{sites.url}games/mine/"))
    saved = phone.local_storage()
    assert saved != {}

    second_tab = Phone(context.new_page()).open(f"{sites.url}games/mine/")
    assert "open in another tab" in second_tab.announced_text()
    second_tab.pick("The long night", "Play without saving")
    play_on(second_tab, max_choices=3)
    assert " used " in second_tab.announced_text()
    assert second_tab.local_storage() == saved


def test_two_games_on_one_site_keep_apart(sites, phone):
    play_first_turn(phone.open(f"{sites.url}games/mine/"))
    phone.open(f"{sites.url}games/pokemon/")
    assert "Continue" not in phone.labels()
    phone.open(f"{sites.url}games/mine/")
    assert phone.labels()[0].startswith("Continue")


def test_a_save_goes_to_the_desktop_and_back(sites, phone, home, tmp_path):
    page = phone.page
    phone.open(f"{sites.url}games/fighter/?seed=1").pick("Play Game", "New run", "Attack").until_asked()
    page.tap("#saves")
    with page.expect_download() as download:
        page.tap("#download")
    save = home / "saves" / download.value.suggested_filename
    download.value.save_as(save)

    as_downloaded = json.loads(save.read_bytes())
    assert "Continue" in cli("play", "fighter", "--text", typed="\n3\n1\n").out
    assert json.loads(save.read_bytes()) != as_downloaded

    not_a_save = tmp_path / "notes.json"
    not_a_save.write_text("[1]", "utf-8")
    page.set_input_files("#save-file", not_a_save)
    page.wait_for_function("() => document.querySelector('#save-note').textContent.includes('not loaded')", polling=50)

    page.set_input_files("#save-file", save)
    page.wait_for_function("() => !document.querySelector('#save-dialog').open", polling=50)
    in_browser = phone.local_storage()["duelkit/fighter/saves/fighter.json"]
    assert stored_run(in_browser.encode()) == stored_run(save.read_bytes())


def test_it_plays_offline_and_a_newer_export_keeps_the_save(tmp_path, phone):
    page = phone.page
    pack = tmp_path / "mine"
    site = tmp_path / "site"
    cli("new", pack)
    cli("web", pack, site)
    with serving(site) as server:
        play_first_turn(phone.open(server.url))
        assert gets_service_worker(page, "active")
        replace_in_file(pack / "pack.toml", "Lantern Keepers", "Lamp Lighters")
        cli("web", pack, site)
        phone.reload()
        assert page.title() == "Lamp Lighters"
        assert gets_service_worker(page, "waiting")  # so the older worker must serve the newer export

    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    phone.reload()  # the server has gone
    assert "Lamp Lighters" in phone.announced_text()
    assert "Moon Dust" in phone.pick("Continue").until_asked().buttons[0].label
    cached_paths = [url.removeprefix(server.url) for url in page.evaluate(LIST_CACHED_URLS)]
    assert [path for path in cached_paths if not (site / path).exists()] == []
