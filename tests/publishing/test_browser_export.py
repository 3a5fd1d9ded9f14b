"""`duelkit web`, with the real runtime."""

import json
import subprocess
import sys
import zipfile
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from support import BASIC_PACK, cli, files_in, replace_in_file, write_pack

from duelkit.publishing.delivery import MANIFEST_NAME
from duelkit.publishing.runtime import cached_folder
from duelkit.storage import files

pytestmark = pytest.mark.usefixtures("sites")  # which has fetched the runtime


def test_a_zip_holds_the_folders_files_with_the_page_at_its_top(tmp_path, sites):
    assert cli("web", "fighter", tmp_path / "game", "--zip", "--runtime", cached_folder()).code == 0
    with zipfile.ZipFile(tmp_path / "game.zip") as archive:
        names = set(archive.namelist())
        page = archive.read("index.html")
        manifest = json.loads(archive.read(MANIFEST_NAME))
    assert page == (sites.folder / "games/fighter/index.html").read_bytes()
    assert {"licences/README.txt", "licences/rubik.txt", "licences/pydantic.txt"} < names
    assert set(manifest["files"]) == names - {MANIFEST_NAME}
    assert not (tmp_path / "game").exists()


def test_a_newer_export_drops_its_old_files_and_keeps_the_users(tmp_path):
    pack = write_pack(tmp_path / "pack")
    site = tmp_path / "site"
    cli("web", pack, site)
    (site / "CNAME").write_text("mine", "utf-8")
    (old_game_file,) = site.glob("data/game-*")

    replace_in_file(pack / "pack.toml", "power = 3", "power = 4")
    assert cli("web", pack, site).code == 0
    assert not old_game_file.exists()
    assert len(list(site.glob("data/game-*"))) == 1
    assert (site / "CNAME").exists()


def test_a_full_disk_leaves_things_as_they_were(tmp_path, monkeypatch):
    real_write_bytes = files.write_bytes

    def fail_at_last_file(path, content):
        if path.name == MANIFEST_NAME:
            raise files.StorageError("no space left")
        real_write_bytes(path, content)

    pack = write_pack(tmp_path / "pack")
    cli("web", pack, tmp_path / "site")
    before = files_in(tmp_path / "site")
    write_pack(pack, BASIC_PACK.replace("power = 3", "power = 4"))
    monkeypatch.setattr(files, "write_bytes", fail_at_last_file)

    assert "no space left" in cli("web", pack, tmp_path / "site").err
    assert files_in(tmp_path / "site") == before
    assert "no space left" in cli("web", pack, tmp_path / "new/site").err
    assert not (tmp_path / "new").exists()


def test_serve_shows_the_site_and_nothing_else(tmp_path):
    command = [sys.executable, "-m", "duelkit", "web", "fighter", tmp_path / "site", "--serve"]
    fetch = build_opener(ProxyHandler({})).open  # with no proxy, whatever the environment says
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            announcement = next(line for line in server.stdout if "127.0.0.1" in line)
            url = next(word for word in announcement.split() if word.startswith("http://"))
            assert fetch(url).read() == (tmp_path / "site/index.html").read_bytes()
            with pytest.raises(HTTPError, match="404"):
                fetch(f"{url}../pack.toml")
        finally:
            server.terminate()
