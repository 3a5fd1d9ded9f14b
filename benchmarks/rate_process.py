"""Drives another process that measures its own speed on request.

The process stays alive between measurements, so it stays warm, and two of them can take turns. Taking turns means that
a noisy machine slows both alike.
"""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


class RateProcess:
    """A process that reads lines of the form `TASK SECONDS`, and answers each with its operations per CPU second."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def measure(self, task: str, seconds: float) -> float:
        """Have the process repeat a task for this much CPU time, and return its rate."""
        assert self._process.stdout is not None
        print(task, seconds, file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())


@contextmanager
def start_rate_process(command: Sequence[str | Path]) -> Iterator[RateProcess]:
    """Run a command as a `RateProcess` for the length of a `with` block."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield RateProcess(process)
