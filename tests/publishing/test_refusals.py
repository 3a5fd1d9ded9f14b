"""What stops `duelkit web` gets one message, and leaves nothing behind. None of this needs Node.js."""

import sys

import pytest
from support import BASIC_PACK, cli, files_in, write_pack

from duelkit.publishing import runtime


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    """Work in the temporary folder, with no runtime in the cache and no programs on the PATH."""
    monkeypatch.setattr(runtime, "cached_folder", lambda: tmp_path / "cache" / "web")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.chdir(tmp_path)


def refusal_message(tmp_path, *arguments):
    """Run `duelkit web`, check that it fails and changes no file, and return its message on one line."""
    before = files_in(tmp_path)
    result = cli("web", *arguments)
    assert result.code == 2
    assert files_in(tmp_path) == before
    assert not (tmp_path / "site").exists()
    return " ".join(result.err.split())


def test_a_pack_with_mistakes_is_refused(tmp_path):
    write_pack(tmp_path / "pack", BASIC_PACK.replace('["punch"]', '["pnuch"]'))
    assert "pnuch" in refusal_message(tmp_path, "pack", "site")


def test_code_is_not_exported_unasked(tmp_path):
    (write_pack(tmp_path / "pack") / "plugin.py").write_text("", "utf-8")
    assert "--allow-code" in refusal_message(tmp_path, "pack", "site")


def test_without_node_it_says_what_is_needed(tmp_path):
    assert "needs Node.js" in refusal_message(tmp_path, "fighter", "site")


@pytest.mark.skipif(sys.platform == "win32", reason="its npm is a shell script")
def test_a_failed_download_gives_npms_reason(tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("node", "npm"):
        program = tmp_path / "bin" / name
        program.write_text("#!/bin/sh\necho 'npm error network is down' >&2; exit 1\n", "utf-8")
        program.chmod(0o755)
    message = refusal_message(tmp_path, "fighter", "site")
    assert "could not download Pyodide: npm error network is down" in message


def test_a_folder_that_holds_no_runtime_is_refused(tmp_path):
    assert "no prepared runtime" in refusal_message(tmp_path, "fighter", "site", "--runtime", tmp_path)


@pytest.mark.parametrize("arguments", [("fighter",), ("--arcade", "fighter", "site")])
def test_the_wrong_number_of_arguments_gets_the_usage(tmp_path, arguments):
    assert "duelkit web PACK DIR" in refusal_message(tmp_path, *arguments)


@pytest.mark.parametrize("arguments", [("mine",), ("mine/notes.zip",), ("mine/notes", "--zip")])
def test_what_we_did_not_write_is_not_overwritten(tmp_path, arguments):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.zip").write_text("notes", "utf-8")
    assert "did not write it" in refusal_message(tmp_path, "fighter", *arguments)
