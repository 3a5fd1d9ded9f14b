"""The checked pack that a page is given in place of reading the TOML."""

import os
import pickletools
import subprocess
import sys

import pytest
from support import BASIC, EXAMPLES, GAMES, play_first, write_pack

import duelkit
from duelkit.packs import precompiled

ADDRESSES = [*GAMES, *(str(EXAMPLES / name) for name in ("barrow", "inquest", "spire"))]
MOD = '[pack]\nformat = 1\nextends = "fighter"\n'


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    def ship(pack):
        (tmp_path / "checked").mkdir()
        (tmp_path / "checked" / precompiled.file_name(pack.address)).write_bytes(precompiled.content_of(pack))
        monkeypatch.setattr(precompiled, "folder", tmp_path / "checked")
        return precompiled.find(pack.address)

    return ship


@pytest.mark.parametrize("address", ADDRESSES, ids=precompiled.file_name)
def test_it_plays_as_the_pack_does_and_holds_nothing_of_the_makers_machine(address, shipped):
    pack = duelkit.load(address)
    assert precompiled.suits(pack)
    texts = [text for _, text, _ in pickletools.genops(precompiled.content_of(pack)) if isinstance(text, str)]
    assert not [text for text in texts if str(pack.source.location.parent) in text or text.startswith("pathlib")]
    found = shipped(pack)
    assert found is not pack
    assert (found.digest, found.look, found.text, found.tables) == (pack.digest, pack.look, pack.text, pack.tables)
    assert play_first(found.battle(seed=3)) == play_first(pack.battle(seed=3))


def test_a_mod_still_finds_the_pictures_of_the_game_under_it(tmp_path, shipped):
    pack = duelkit.load(write_pack(tmp_path / "mod", MOD))
    assert precompiled.suits(pack)
    assert [layer.location for layer in shipped(pack).source.layers] == [layer.location for layer in pack.source.layers]


def test_a_pack_whose_base_is_named_outside_its_manifest_is_read_in_the_page(tmp_path):
    assert not precompiled.suits(duelkit.load(write_pack(tmp_path / "mod", "", MOD)))


def test_a_pack_with_code_is_read_in_the_page(tmp_path):
    (write_pack(tmp_path / "pack") / "plugin.py").write_text("", "utf-8")
    assert not precompiled.suits(duelkit.load(tmp_path / "pack", allow_code=True))


def test_load_prefers_it_and_reads_any_other_pack_as_ever(tmp_path, shipped):
    shipped(duelkit.load(write_pack(tmp_path / "pack")))
    stronger = BASIC.replace("power = 3", "power = 4")
    powers = [duelkit.load(write_pack(tmp_path / name, stronger)).actions["punch"].power for name in ("pack", "other")]
    assert [str(power) for power in powers] == ["3", "4"]


def test_an_unchanged_pack_gives_the_same_bytes_so_a_player_does_not_download_it_again():
    code = "from duelkit.packs import precompiled, load; print(precompiled.content_of(load('fighter')).hex())"
    first, second = (
        subprocess.check_output([sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
