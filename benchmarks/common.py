"""What the benchmarks share. Each is a script that prints its figures, and exits with 1 if it misses a target."""

import statistics
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

ROOT = Path(__file__).resolve().parent.parent


class Spread(NamedTuple):
    """The median and the range of some repeated measurements."""

    median: float
    low: float
    high: float

    def format_range(self, decimals: int) -> str:
        """The range as text, such as `1.46 to 2.20`."""
        return f"{self.low:.{decimals}f} to {self.high:.{decimals}f}"


def spread_of(measurements: Sequence[float]) -> Spread:
    """Summarise repeated measurements of one thing."""
    return Spread(statistics.median(measurements), min(measurements), max(measurements))


def percentile(values: Sequence[float], percent: int) -> float:
    """The value that this percentage of the values lie below."""
    return sorted(values)[len(values) * percent // 100]


def verdict_word(is_met: bool) -> str:
    """The word that ends a line about a target."""
    return "met" if is_met else "MISSED"


def report_target(description: str, is_met: bool) -> bool:
    """Print a figure with whether it meets its target, and return `is_met`."""
    print(f"  {description}: {verdict_word(is_met)}", flush=True)
    return is_met


def duelkit_command(*arguments: object) -> list[str]:
    """The command line that runs `duelkit` with these arguments, in this Python."""
    return [sys.executable, "-m", "duelkit", *map(str, arguments)]


def run_chosen_parts(parts: Mapping[str, Callable[[], bool]]) -> bool:
    """Run the parts that the command line names, or all of them. Return whether every one met its target."""
    names = sys.argv[1:] or list(parts)
    results = [parts[name]() for name in names]
    return all(results)


def exit_with_verdict(all_targets_met: bool) -> NoReturn:
    """End the script, with status 1 if a target was missed."""
    sys.exit(0 if all_targets_met else 1)
