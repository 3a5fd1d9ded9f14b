"""The peak memory of the largest `simulate` process, for few battles and for many. POSIX only."""

import os
import subprocess
import sys
import time

LIMIT_MB = 150


def measure(games: int) -> float:
    command = [sys.executable, "-m", "duelkit", "simulate", "pokemon", "-n", str(games), "--json"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)  # the peak covers the workers that it waited for
        process.returncode = status
    if status:
        sys.exit("simulate failed")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{games:>7,} battles: {megabytes:.0f} MB, {time.perf_counter() - start:.1f} s")
    return megabytes


if __name__ == "__main__":
    sys.exit(max(measure(1_000), measure(100_000)) >= LIMIT_MB)
