"""A figure against its target, beside a yardstick: a shared machine's speed can halve from one minute to the next."""

import time


def yardstick() -> float:
    """The milliseconds of CPU that a fixed piece of plain Python takes just now."""
    start, table = time.thread_time(), {}
    for number in range(600_000):
        table[number & 4095] = str(number)
    return 1000 * (time.thread_time() - start)


def verdict(line: str, met: bool) -> bool:
    print(f"  {line}: {'met' if met else 'MISSED'} (yardstick {yardstick():.0f} ms)", flush=True)
    return met
