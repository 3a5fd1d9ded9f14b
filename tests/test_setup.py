"""The scripts that set up a checkout, compile the engine and build a wheel."""

import os
import subprocess
import sys

import pytest
from support import ROOT

import duelkit.engine.play.battle

SCRIPTS = ROOT / "scripts"


@pytest.mark.slow
def test_the_engine_is_compiled():
    assert not duelkit.engine.play.battle.__file__.endswith(".py"), "mypyc failed, or DUELKIT_PURE is set"


@pytest.mark.slow
def test_a_wheel_works_with_the_oldest_dependencies():
    done = subprocess.run([sys.executable, SCRIPTS / "check_install.py", "--oldest"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "compiled" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="MSVC is not chosen by CC")
def test_with_no_c_compiler_the_build_says_so_and_fails(tmp_path):
    command = [sys.executable, SCRIPTS / "compile_engine.py", tmp_path / "built"]
    done = subprocess.run(command, env=os.environ | {"CC": "no-such-compiler"}, capture_output=True, text=True)
    assert done.returncode == 1
    assert "no-such-compiler" in done.stderr
    assert not (tmp_path / "built").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
@pytest.mark.parametrize(
    ("arguments", "compiles"),
    [("", False), ("play pokemon", False), ("new balance", False), ("balance --help", False), ("balance mine", True)],
)
def test_only_the_lab_waits_for_the_compiler(tmp_path, arguments, compiles):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/run").write_bytes((SCRIPTS / "run").read_bytes())
    (tmp_path / "scripts/environment.sh").write_text('prepare() { echo "set-up: $*"; exit; }', encoding="utf-8")
    set_up = subprocess.check_output(["bash", tmp_path / "scripts/run", *arguments.split()], text=True)
    assert set_up.startswith("set-up:")
    assert ("--compile" in set_up) == compiles
