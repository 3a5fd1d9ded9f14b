"""Spreads numbered games over processes. Each game has its own seed, so the split never changes the result."""

import os
import signal
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from duelkit.engine.errors import DuelkitError

Tally = Counter[Hashable]  # whole numbers only, so the order of adding does not matter
Job = Callable[[int, Tally], None]  # plays one game and counts what happened
_LARGEST_BATCH = 200
_job: Job | None = None


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _adopt(job: Job) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C


def _play(games: range, job: Job | None = None) -> Tally:
    job = job or _job
    assert job is not None
    tally: Tally = Counter()
    for game in games:
        job(game, tally)
    tally["games"] = len(games)
    return tally


def _tallies(job: Job, games: int, workers: int) -> Iterator[Tally]:
    size = max(1, min(_LARGEST_BATCH, games // (workers * 8)))
    batches = (range(start, min(start + size, games)) for start in range(0, games, size))
    if workers == 1:
        yield from (_play(batch, job) for batch in batches)
        return
    pool = ProcessPoolExecutor(workers, initializer=_adopt, initargs=(job,))
    try:
        pending: deque[Future[Tally]] = deque()  # a short queue keeps memory flat
        for batch in batches:
            pending.append(pool.submit(_play, batch))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    except BrokenProcessPool:
        raise DuelkitError("a worker process died; try again, or with --workers 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def run_games(job: Job, games: int, workers: int | None, progress: Callable[[int], None] | None = None) -> Tally:
    if games < 1 or (workers is not None and workers < 1):
        raise DuelkitError("the numbers of games and of workers must be at least 1")
    total: Tally = Counter()
    for tally in _tallies(job, games, min(workers or usable_cores(), games, 61)):  # Windows allows no more
        total.update(tally)
        if progress:
            progress(total["games"])
    return total
