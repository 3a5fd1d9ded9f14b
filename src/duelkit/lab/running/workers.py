"""Spreads numbered games over workers. Each game has its own seed, so the split never changes the result."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.batches import Alone, Batch, Executor, Job, Played, WorkerDied
from duelkit.lab.running.interrupts import interrupts_held, interrupts_noted
from duelkit.lab.running.processes import Processes

OnProgress = Callable[[int, int], None]  # told how many games are done, of how many
BATCH_SECONDS = 0.15
WAIT_SECONDS = 0.2  # the longest that Ctrl-C waits for an answer
MOST_DEATHS = 5  # of workers in a row, with no batch finished in between


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Plan:
    """Deals out batches that take about `BATCH_SECONDS`, and smaller ones at the end, so that all finish together."""

    def __init__(self, games: Sequence[range], workers: int) -> None:
        self.left, self.workers = deque((index, span) for index, span in enumerate(games) if span), workers
        self.sizes = [1] * len(games)

    def take(self) -> Batch:
        index, span = self.left.popleft()
        size = self.sizes[index] if self.left else max(1, min(self.sizes[index], len(span) // (2 * self.workers)))
        if span[size:]:
            self.left.append((index, span[size:]))
        return index, span[:size]

    def note(self, batch: Batch, seconds: float) -> None:
        index, span = batch
        self.sizes[index] = max(1, min(8 * len(span), int(len(span) * BATCH_SECONDS / max(seconds, 1e-6))))


@interrupts_held()
def _collect(crew: Executor, pending: dict[Future[Played], Batch]) -> list[tuple[Batch, Played | None]]:
    """Takes the finished batches out of `pending`. One whose worker died has no result."""
    finished: list[tuple[Batch, Played | None]] = []
    for future in wait(pending, timeout=WAIT_SECONDS, return_when=FIRST_COMPLETED).done:
        batch = pending.pop(future)
        try:
            finished.append((batch, crew.result(future)))
        except WorkerDied:
            finished.append((batch, None))
    return finished


def _played(crew: Executor, games: Sequence[range]) -> Iterator[tuple[int, Tally]]:
    plan, deaths = _Plan(games, max(1, crew.size)), 0
    pending: dict[Future[Played], Batch] = {}  # a short queue keeps memory flat
    while plan.left or pending:
        while plan.left and len(pending) <= 2 * crew.size:
            batch = plan.take()
            pending[crew.submit(batch)] = batch
        if not (finished := _collect(crew, pending)):
            crew.check()
        for batch, played in finished:
            if played is None:
                deaths += 1  # one death may take every pending batch with it
                if deaths > MOST_DEATHS * (2 * crew.size + 1):
                    raise DuelkitError("workers keep dying on the same games; try --workers 1 to see why")
                plan.left.append(batch)
                continue
            (tally, seconds), deaths = played, 0
            plan.note(batch, seconds)
            yield batch[0], tally


class Workers:
    """Where games are played: in `count` local processes (default: one a core), or on the Dask `cluster` there.

    After Ctrl-C, `interrupted` is set and each measurement gives what it has so far.
    """

    def __init__(
        self, count: int | None = None, cluster: str | None = None, progress: OnProgress | None = None
    ) -> None:
        if count is not None and count < 1:
            raise DuelkitError("the number of workers must be at least 1")
        self.count, self.cluster, self.progress = count, cluster, progress
        self.interrupted = False

    @staticmethod
    def of(workers: "int | Workers | None") -> "Workers":
        found = workers if isinstance(workers, Workers) else Workers(workers)
        found.interrupted = False
        return found

    def _crew(self, jobs: Sequence[Job], games: int) -> Executor:
        if self.cluster is not None:
            from duelkit.lab.running.cluster import Cluster

            return Cluster(self.cluster, jobs)
        size = min(self.count or usable_cores(), games, 61)  # Windows allows no more
        return Processes(jobs, size) if size > 1 else Alone(jobs)

    def _count(self, batches: Iterator[tuple[int, Tally]], tallies: list[Tally], total: int, heard: list[bool]) -> None:
        """Apart from `run`: from Python 3.12, Ctrl-C as a loop turns can escape its own function's `try` and `with`."""
        done = 0
        for index, tally in batches:
            with interrupts_held():  # so that Ctrl-C cannot leave a batch half counted
                tallies[index].add(tally)
            done += tally.games
            if self.progress:
                self.progress(done, total)
            if heard:
                raise KeyboardInterrupt

    def run(self, work: Sequence[tuple[Job, range]]) -> list[Tally]:
        tallies, total = [Tally() for _ in work], sum(len(games) for _, games in work)
        if self.interrupted or not total:
            return tallies
        try:
            with interrupts_noted() as heard, closing(self._crew([job for job, _ in work], total)) as crew:
                self._count(_played(crew, [games for _, games in work]), tallies, total, heard)
        except KeyboardInterrupt:
            self.interrupted = True
        return tallies

    def run_one(self, job: Job, games: range) -> Tally:
        """Raises `KeyboardInterrupt` if Ctrl-C comes before anything is measured."""
        if not games:
            raise DuelkitError("the number of games must be at least 1")
        (tally,) = self.run([(job, games)])
        if not tally.games:
            raise KeyboardInterrupt
        return tally
