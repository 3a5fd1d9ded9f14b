"""Saves in a browser: refused, full, in two tabs, as files, offline, and under a newer export."""

import json
from pathlib import Path

from browser import PATIENCE, Phone, serving
from support import cli, edit

from duelkit.campaign.save import StoredRun
from duelkit.storage.files import decode

REFUSE = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('no', 'SecurityError'); } })"
FILL = "Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError'); }"
HAS_WORKER = """async (role) =>
  !!navigator.serviceWorker.controller && !!(await navigator.serviceWorker.getRegistration())[role]"""
KEPT = """async () => {
  const stores = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
  return stores.flat().map((request) => request.url);
}"""


def run_in(content):
    return decode(Path("save.json"), content, "save", StoredRun).to_json()


def begun(phone, url):
    phone.open(url).pick("The long night", "Spark", "Gloom A").until_asked()
    return phone


def test_where_storage_is_refused_the_player_is_told_and_plays_on(sites, phone):
    phone.page.add_init_script(REFUSE)
    assert "does not let the page keep anything" in phone.open(f"{sites.url}games/mine/").said()
    phone.pick("The long night", "Spark", "Gloom A").until_asked()
    assert "Fox used Spark" in phone.said()


def test_where_storage_is_full_the_player_is_told_and_plays_on(sites, phone):
    phone.page.add_init_script(FILL)
    phone.open(f"{sites.url}games/mine/").pick("The long night").until_asked()
    assert "no room left" in phone.said()
    phone.play_on(most=4)
    assert "Fox used" in phone.said()


def test_a_second_tab_is_told_and_overwrites_nothing(sites, phone, context):
    saved = begun(phone, f"{sites.url}games/mine/").stored()
    second = Phone(context.new_page()).open(f"{sites.url}games/mine/")
    assert "open in another tab" in second.said()
    second.pick("The long night", "Play without saving").play_on(most=3)
    assert " used " in second.said()
    assert second.stored() == saved != {}


def test_two_games_on_one_site_keep_apart(sites, phone):
    begun(phone, f"{sites.url}games/mine/")
    assert "Continue" not in phone.open(f"{sites.url}games/pokemon/").labels()
    assert phone.open(f"{sites.url}games/mine/").labels()[0].startswith("Continue")


def test_a_save_goes_to_the_desktop_and_back(sites, phone, home, tmp_path):
    page = phone.open(f"{sites.url}games/fighter/?seed=1").pick("Play Game", "New run", "Attack").page
    phone.until_asked()
    page.tap("#saves")
    with page.expect_download() as download:
        page.tap("#download")
    save = home / "saves" / download.value.suggested_filename
    download.value.save_as(save)
    from_browser = json.loads(save.read_bytes())
    assert "Continue" in cli("play", "fighter", "--text", typed="\n3\n1\n").out
    assert json.loads(save.read_bytes()) != from_browser

    (tmp_path / "notes.json").write_text("[1]", "utf-8")
    page.set_input_files("#file", tmp_path / "notes.json")
    page.wait_for_function("() => document.querySelector('#save-note').textContent.includes('not loaded')", polling=50)
    page.set_input_files("#file", save)
    page.wait_for_function("() => !document.querySelector('#save-box').open", polling=50)
    assert run_in(phone.stored()["duelkit/fighter/saves/fighter.json"].encode()) == run_in(save.read_bytes())


def test_it_plays_offline_and_a_newer_export_keeps_the_save(tmp_path, phone):
    def has_worker(role):
        phone.page.evaluate("() => navigator.serviceWorker.ready.then((registration) => registration.update())")
        for _ in range(PATIENCE // 100):
            if phone.page.evaluate(HAS_WORKER, role):
                return True
            phone.page.wait_for_timeout(100)
        return False

    cli("new", tmp_path / "mine")
    cli("web", tmp_path / "mine", site := tmp_path / "site")
    with serving(site) as server:
        assert begun(phone, server.url) and has_worker("active")
        edit(tmp_path / "mine/pack.toml", "Lantern Keepers", "Lamp Lighters")
        cli("web", tmp_path / "mine", site)
        assert phone.open().page.title() == "Lamp Lighters"
        assert has_worker("waiting")  # so the older worker must serve the newer export
    phone.page.context.new_cdp_session(phone.page).send("Network.clearBrowserCache")
    phone.open()  # the server has gone
    assert "Lamp Lighters" in phone.said()
    assert "Moon Dust" in phone.pick("Continue").until_asked()["buttons"][0]["label"]
    kept = [url.removeprefix(server.url) for url in phone.page.evaluate(KEPT)]
    assert [name for name in kept if not (site / name).exists()] == []
