"""Measures the peak memory of the largest `simulate` process, for few battles and for many. POSIX only.

Exits with 1 if either reaches the limit.
"""

import os
import subprocess
import sys
import time

from common import duelkit_command, exit_with_verdict

BATTLE_COUNTS = (1_000, 100_000)
MEMORY_LIMIT_MB = 150
RSS_UNITS_PER_MB = 1e6 if sys.platform == "darwin" else 1e3  # macOS counts bytes, and Linux kilobytes


def measure_memory(battles: int) -> bool:
    """Simulate this many battles, print the peak memory and the time, and return whether it kept under the limit."""
    command = duelkit_command("simulate", "pokemon", "-n", battles, "--json")
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        # Unlike `Popen.wait`, this reports the peak, which covers the workers that the process waited for.
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status  # so that `Popen` does not wait for it again
    if status != 0:
        sys.exit("simulate failed")
    megabytes = usage.ru_maxrss / RSS_UNITS_PER_MB
    print(f"{battles:>7,} battles: {megabytes:.0f} MB, {time.perf_counter() - start:.1f} s")
    return megabytes < MEMORY_LIMIT_MB


if __name__ == "__main__":
    results = [measure_memory(battles) for battles in BATTLE_COUNTS]
    exit_with_verdict(all(results))
