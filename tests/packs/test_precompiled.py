"""The precompiled pack that a browser is given, so that it need not read and check the TOML."""

import os
import pickletools
import subprocess
import sys

import pytest
from support import BASIC_PACK, EXAMPLES, GAMES, play_first_options, write_pack

import duelkit
from duelkit.packs import precompiled

ADDRESSES = [*GAMES, *(str(EXAMPLES / name) for name in ("barrow", "inquest", "spire"))]
MOD = '[pack]\nformat = 1\nextends = "fighter"\n'


@pytest.fixture
def ship(tmp_path, monkeypatch):
    """Give a function that precompiles a pack into the folder that `load` looks in, and returns it as loaded back."""

    def ship_pack(pack):
        folder = tmp_path / "checked"
        folder.mkdir()
        (folder / precompiled.file_name(pack.address)).write_bytes(precompiled.serialise(pack))
        monkeypatch.setattr(precompiled, "folder", folder)
        return precompiled.find(pack.address)

    return ship_pack


def layer_locations(pack):
    """List the folders of a pack and of those that it extends."""
    return [layer.location for layer in pack.source.layers]


def precompiled_in_new_process(hash_seed):
    """Precompile a bundled game in a process with this hash seed, which decides the order of its sets."""
    code = "from duelkit.packs import precompiled, load; print(precompiled.serialise(load('fighter')).hex())"
    return subprocess.check_output([sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": str(hash_seed)})


@pytest.mark.parametrize("address", ADDRESSES, ids=precompiled.file_name)
def test_a_precompiled_pack_plays_as_the_original_does(address, ship):
    pack = duelkit.load(address)
    assert precompiled.can_precompile(pack)
    shipped = ship(pack)
    assert shipped is not pack
    assert shipped.digest == pack.digest
    assert shipped.look == pack.look
    assert shipped.text == pack.text
    assert shipped.plugin_tables == pack.plugin_tables
    assert play_first_options(shipped.battle(seed=3)) == play_first_options(pack.battle(seed=3))


@pytest.mark.parametrize("address", ADDRESSES, ids=precompiled.file_name)
def test_a_precompiled_pack_holds_no_path_of_the_makers_machine(address):
    pack = duelkit.load(address)
    operations = pickletools.genops(precompiled.serialise(pack))
    texts = [argument for _opcode, argument, _position in operations if isinstance(argument, str)]
    assert [text for text in texts if str(pack.source.location.parent) in text] == []
    assert [text for text in texts if text.startswith("pathlib")] == []


def test_a_mod_still_finds_the_pictures_of_the_game_under_it(tmp_path, ship):
    pack = duelkit.load(write_pack(tmp_path / "mod", MOD))
    assert precompiled.can_precompile(pack)
    assert layer_locations(ship(pack)) == layer_locations(pack)


def test_a_pack_whose_base_is_named_outside_its_manifest_is_not_precompiled(tmp_path):
    pack = duelkit.load(write_pack(tmp_path / "mod", base="", extra=MOD))
    assert not precompiled.can_precompile(pack)


def test_a_pack_with_code_is_not_precompiled(tmp_path):
    folder = write_pack(tmp_path / "pack")
    (folder / "plugin.py").write_text("", "utf-8")
    assert not precompiled.can_precompile(duelkit.load(folder, allow_code=True))


def test_load_prefers_the_precompiled_pack_and_reads_any_other_from_its_files(tmp_path, ship):
    ship(duelkit.load(write_pack(tmp_path / "pack")))
    stronger = BASIC_PACK.replace("power = 3", "power = 4")
    edited_since_shipping = duelkit.load(write_pack(tmp_path / "pack", stronger))
    never_shipped = duelkit.load(write_pack(tmp_path / "other", stronger))
    assert str(edited_since_shipping.actions["punch"].power) == "3"
    assert str(never_shipped.actions["punch"].power) == "4"


def test_an_unchanged_pack_gives_the_same_bytes_so_a_player_does_not_download_it_again():
    assert precompiled_in_new_process(hash_seed=1) == precompiled_in_new_process(hash_seed=2)
