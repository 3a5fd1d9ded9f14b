"""Spreads numbered games over workers. Each game has its own seed, so the split never changes the result."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.batches import Executor, InlineExecutor, Job, Work
from duelkit.lab.running.interrupts import PendingInterrupts, defer_interrupts, watch_interrupts
from duelkit.lab.running.processes import ProcessExecutor
from duelkit.lab.running.scheduling import play_in_batches

ProgressCallback = Callable[[int, int], None]  # given the number of games that are done, and the total
_MAX_PROCESSES = 61  # Windows allows no more in a pool


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _total_games(work: Sequence[Work]) -> int:
    return sum(len(item.games) for item in work)


class Workers:
    """Where games are played: in `count` local processes (by default one a core), or on the Dask `cluster`.

    `progress` is called after each batch with the number of games that are done, and the total. After Ctrl-C,
    `interrupted` is set and each measurement gives what it has so far.
    """

    def __init__(
        self, count: int | None = None, cluster: str | None = None, progress: ProgressCallback | None = None
    ) -> None:
        if count is not None and count < 1:
            raise DuelkitError("the number of workers must be at least 1")
        self.count = count
        self.cluster = cluster
        self.progress = progress
        self.interrupted = False

    def run(self, work: Sequence[Work]) -> list[Tally]:
        """Play all the work, and return a tally for each item.

        Ctrl-C is not raised: the tallies hold the games that had finished, and later calls play nothing.
        """
        tallies = [Tally() for _ in work]
        if self.interrupted or not _total_games(work):
            return tallies
        try:
            with watch_interrupts() as interrupts, closing(self._start_executor(work)) as executor:
                self._play_into(tallies, executor, work, interrupts)
        except KeyboardInterrupt:
            self.interrupted = True
        return tallies

    def run_one(self, job: Job, games: range) -> Tally:
        """Play some games of one job. Raises `KeyboardInterrupt` if Ctrl-C comes before any has finished."""
        if not games:
            raise DuelkitError("the number of games must be at least 1")
        (tally,) = self.run([Work(job, games)])
        if not tally.games:
            raise KeyboardInterrupt
        return tally

    def _start_executor(self, work: Sequence[Work]) -> Executor:
        """Connect to the cluster or start local processes, unless one process would do."""
        jobs = [item.job for item in work]
        if self.cluster is not None:
            from duelkit.lab.running.cluster import ClusterExecutor

            return ClusterExecutor(self.cluster, jobs)
        process_count = min(self.count or _usable_cores(), _total_games(work), _MAX_PROCESSES)
        return ProcessExecutor(jobs, process_count) if process_count > 1 else InlineExecutor(jobs)

    def _play_into(
        self, tallies: list[Tally], executor: Executor, work: Sequence[Work], interrupts: PendingInterrupts
    ) -> None:
        """Play the work, and add each batch to its job's tally as it finishes.

        This loop must stay out of `run`. From Python 3.12, a Ctrl-C that lands as a loop turns can escape the `try`
        and `with` blocks of the same function.
        """
        total = _total_games(work)
        done = 0
        for job_index, batch_tally in play_in_batches(executor, [item.games for item in work]):
            with defer_interrupts():  # so that Ctrl-C cannot leave a batch half counted
                tallies[job_index].add(batch_tally)
            done += batch_tally.games
            if self.progress:
                self.progress(done, total)
            if interrupts:  # something swallowed the exception
                raise KeyboardInterrupt


def prepare_workers(workers: int | Workers | None) -> Workers:
    """Turn a lab function's `workers` argument into `Workers` that have forgotten any earlier Ctrl-C."""
    if not isinstance(workers, Workers):
        return Workers(workers)
    workers.interrupted = False
    return workers
