"""Batches of numbered games, and the interface of the executors that play them."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple, Protocol

from duelkit.lab.measures.tally import Tally

# A job plays the game with a given number, and counts what happened into a tally. The number decides the game's seed.
Job = Callable[[int, Tally], None]


class Work(NamedTuple):
    """A job, and the numbers of the games that it is to play."""

    job: Job
    games: range


class Batch(NamedTuple):
    """Some games for a worker to play. The worker has the list of jobs already, so an index names the job."""

    job_index: int
    games: range


class BatchResult(NamedTuple):
    """A batch's tally, and how long it took to play."""

    tally: Tally
    seconds: float


class WorkerDied(Exception):
    """The worker died before it finished a batch, which may be submitted again."""


class Executor(Protocol):
    """Plays batches of one list of jobs."""

    worker_count: int  # how many batches it can play in the background at once

    def submit(self, batch: Batch) -> Future[BatchResult]:
        """Start playing a batch."""

    def result(self, future: Future[BatchResult]) -> BatchResult:
        """The result of a finished batch. Raises `WorkerDied` if it must be played again."""

    def check_alive(self) -> None:
        """Raise `DuelkitError` if no batch will ever finish. It is called whenever a wait brings no result."""

    def close(self) -> None:
        """Stop the workers, or disconnect from them."""


def play_batch(batch: Batch, jobs: Sequence[Job]) -> BatchResult:
    """Play a batch in this process, and time it."""
    job_index, games = batch
    start = time.perf_counter()
    tally = play_games(jobs[job_index], games)
    return BatchResult(tally, time.perf_counter() - start)


def play_games(job: Job, games: range) -> Tally:
    """Play some of a job's games in this process."""
    tally = Tally()
    for game in games:
        job(game, tally)
    tally.games = len(games)
    return tally


class InlineExecutor:
    """Plays each batch in this process, at the moment that it is submitted."""

    worker_count = 0  # nothing plays in the background, so no batch is queued ahead

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs

    def submit(self, batch: Batch) -> Future[BatchResult]:
        """Play a batch, and return a future that is already done."""
        future: Future[BatchResult] = Future()
        future.set_result(play_batch(batch, self._jobs))
        return future

    def result(self, future: Future[BatchResult]) -> BatchResult:
        """The result of a batch."""
        return future.result()

    def check_alive(self) -> None:
        """Do nothing, as there is no worker to lose."""

    def close(self) -> None:
        """Do nothing, as there is no worker to stop."""
