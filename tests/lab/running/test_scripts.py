"""The lab, called from a user's own script."""

import multiprocessing
import subprocess
import sys
import time

import pytest

from duelkit.lab import simulate
from duelkit.lab.running.workers import Workers


@pytest.mark.parametrize(
    "method", [None, *sorted({"spawn", "forkserver"} & set(multiprocessing.get_all_start_methods()))], ids=str
)
def test_a_script_with_no_guard_works_or_is_told(tmp_path, method):
    choice = f"multiprocessing.set_start_method({method!r}, force=True)" if method else ""
    script = tmp_path / "bare.py"
    script.write_text(
        f"import multiprocessing, duelkit.lab\n{choice}\nduelkit.lab.simulate('monsters', games=4, workers=2)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    if method is None and sys.platform == "linux":
        assert (done.returncode, done.stderr) == (0, "")
    else:
        assert 'under `if __name__ == "__main__":`' in done.stderr.splitlines()[-1]


def test_a_child_that_the_program_starts_meanwhile_is_left_alone():
    child = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(60,))
    simulate("monsters", games=8, workers=Workers(2, progress=lambda *_: child.pid or child.start()))
    assert child.is_alive()
    child.kill()
    child.join()
