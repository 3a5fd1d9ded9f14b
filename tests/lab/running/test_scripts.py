"""The lab, called from a user's own script."""

import multiprocessing
import subprocess
import sys
import time

import pytest

from duelkit.lab import Workers, simulate

# With these, a new worker imports its parent's script.
IMPORTING_START_METHODS = sorted({"spawn", "forkserver"} & set(multiprocessing.get_all_start_methods()))


@pytest.mark.parametrize("start_method", [None, *IMPORTING_START_METHODS], ids=str)
def test_a_script_with_no_main_guard_works_or_is_told_to_add_one(tmp_path, start_method):
    lines = ["import multiprocessing, duelkit.lab"]
    if start_method:
        lines.append(f"multiprocessing.set_start_method({start_method!r}, force=True)")
    lines.append("duelkit.lab.simulate('monsters', games=4, workers=2)")
    script = tmp_path / "unguarded.py"
    script.write_text("\n".join(lines), encoding="utf-8")

    process = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    if start_method is None and sys.platform == "linux":
        assert process.stderr == ""
        assert process.returncode == 0
    else:
        assert 'under `if __name__ == "__main__":`' in process.stderr.splitlines()[-1]


def test_a_child_that_the_program_starts_meanwhile_is_left_alone():
    child = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(60,))

    def start_child_once(done, total):
        if child.pid is None:
            child.start()

    simulate("monsters", games=8, workers=Workers(2, progress=start_child_once))
    assert child.is_alive()
    child.kill()
    child.join()
