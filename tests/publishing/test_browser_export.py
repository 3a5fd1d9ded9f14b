"""`duelkit web`, with the real runtime."""

import json
import subprocess
import sys
import zipfile
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from support import BASIC, cli, edit, files_in, write_pack

from duelkit.publishing import delivery
from duelkit.publishing.runtime import cached_folder
from duelkit.storage import files

pytestmark = pytest.mark.usefixtures("sites")  # which has fetched the runtime


def test_a_zip_holds_the_folders_files_with_the_page_at_its_top(tmp_path, sites):
    assert cli("web", "fighter", tmp_path / "game", "--zip", "--runtime", cached_folder()).code == 0
    with zipfile.ZipFile(tmp_path / "game.zip") as archive:
        assert archive.read("index.html") == (sites.folder / "games/fighter/index.html").read_bytes()
        assert {"licences/README.txt", "licences/rubik.txt", "licences/pydantic.txt"} < set(archive.namelist())
        assert set(json.loads(archive.read(delivery.LABEL))["files"]) == set(archive.namelist()) - {delivery.LABEL}
    assert not (tmp_path / "game").exists()


def test_a_newer_export_drops_its_old_files_and_keeps_the_users(tmp_path):
    pack, site = write_pack(tmp_path / "pack"), tmp_path / "site"
    cli("web", pack, site)
    (site / "CNAME").write_text("mine", "utf-8")
    (old,) = site.glob("data/game-*")
    edit(pack / "pack.toml", "power = 3", "power = 4")
    assert cli("web", pack, site).code == 0
    assert (old.exists(), len(list(site.glob("data/game-*"))), (site / "CNAME").exists()) == (False, 1, True)


def test_a_full_disk_leaves_things_as_they_were(tmp_path, monkeypatch):
    def write_some(path, content, write=files.write_bytes):
        if path.name == delivery.LABEL:
            raise files.StorageError("no space left")
        write(path, content)

    pack = write_pack(tmp_path / "pack")
    cli("web", pack, tmp_path / "site")
    before = files_in(tmp_path / "site")
    write_pack(pack, BASIC.replace("power = 3", "power = 4"))
    monkeypatch.setattr(files, "write_bytes", write_some)
    for folder in ("site", "new/site"):
        assert "no space left" in cli("web", pack, tmp_path / folder).err
    assert files_in(tmp_path / "site") == before
    assert not (tmp_path / "new").exists()


def test_serve_shows_the_site_and_nothing_else(tmp_path):
    command = [sys.executable, "-m", "duelkit", "web", "fighter", tmp_path / "site", "--serve"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stdout if "127.0.0.1" in line).split()[3]
            fetch = build_opener(ProxyHandler({})).open
            assert fetch(url).read() == (tmp_path / "site/index.html").read_bytes()
            with pytest.raises(HTTPError, match="404"):
                fetch(f"{url}../pack.toml")
        finally:
            server.terminate()
