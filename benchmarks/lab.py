"""What a second core gains, and how long `balance` takes. Whole commands are timed, start-up included."""

import statistics
import subprocess
import sys
import time

PAIRS = 5


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "duelkit", *arguments, "--json"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


if __name__ == "__main__":
    simulate = ("simulate", "pokemon", "-n", "5000", "--workers")
    ratios = sorted(seconds(*simulate, "1") / seconds(*simulate, "2") for _ in range(PAIRS))
    speed_up = statistics.median(ratios)
    print(f"two workers are {speed_up:.2f} times as fast as one ({ratios[0]:.2f} to {ratios[-1]:.2f}); target 1.7")
    times = {game: seconds("balance", game, "--workers", "2") for game in ("pokemon", "monsters", "fighter", "dash")}
    print("balance (target 60 s):", ", ".join(f"{game} {taken:.0f} s" for game, taken in times.items()))
    sys.exit(speed_up < 1.7 or max(times.values()) > 60)
