"""A batch of numbered games, and what is asked of whoever plays it."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Protocol

from duelkit.lab.measures.tally import Tally

Job = Callable[[int, Tally], None]  # plays one game and counts what happened
Batch = tuple[int, range]  # a job's index, and its games
Played = tuple[Tally, float]  # and the seconds that it took


class WorkerDied(Exception):
    """The batch was not played, and may be sent again."""


class Executor(Protocol):
    """Whoever plays the batches of one list of jobs."""

    size: int

    def submit(self, batch: Batch) -> Future[Played]: ...

    def result(self, future: Future[Played]) -> Played: ...

    def check(self) -> None:
        """Called while nothing finishes. Raises `DuelkitError` if nothing ever will."""

    def close(self) -> None: ...


def play_batch(batch: Batch, jobs: Sequence[Job]) -> Played:
    (index, games), tally, start = batch, Tally(), time.perf_counter()
    for game in games:
        jobs[index](game, tally)
    tally["games"] = len(games)
    return tally, time.perf_counter() - start


class Alone:
    size = 0  # nothing is queued ahead

    def __init__(self, jobs: Sequence[Job]) -> None:
        self.jobs = jobs

    def submit(self, batch: Batch) -> Future[Played]:
        future: Future[Played] = Future()
        future.set_result(play_batch(batch, self.jobs))
        return future

    def result(self, future: Future[Played]) -> Played:
        return future.result()

    def check(self) -> None:
        pass

    def close(self) -> None:
        pass
