"""Plays batches in local processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from duelkit.lab.running.batches import Batch, Job, Played, WorkerDied, play_batch
from duelkit.lab.running.interrupts import interrupts_held

_jobs: Sequence[Job] = ()


def _play(batch: Batch) -> Played:
    return play_batch(batch, _jobs)


def _adopt(jobs: Sequence[Job]) -> None:
    global _jobs
    _jobs = jobs
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class Processes:
    def __init__(self, jobs: Sequence[Job], size: int) -> None:
        self.jobs, self.size = jobs, size
        self._strangers = set(multiprocessing.active_children())
        self._pool = self._new_pool()

    @interrupts_held()
    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self.size, initializer=_adopt, initargs=(self.jobs,))

    @interrupts_held()
    def submit(self, batch: Batch) -> Future[Played]:
        try:
            return self._pool.submit(_play, batch)
        except BrokenProcessPool:
            self.close()
            self._pool = self._new_pool()
            return self._pool.submit(_play, batch)

    def result(self, future: Future[Played]) -> Played:
        try:
            return future.result()
        except BrokenProcessPool:
            raise WorkerDied from None

    def check(self) -> None:
        pass

    @interrupts_held()
    def close(self) -> None:
        for worker in set(multiprocessing.active_children()) - self._strangers:
            worker.kill()  # after Ctrl-C or an error, it may be in the middle of a long batch
        self._pool.shutdown()
