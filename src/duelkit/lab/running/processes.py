"""Plays batches in local processes."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.process import BaseProcess
from typing import Any

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.running.batches import Batch, Job, Played, WorkerDied, play_batch
from duelkit.lab.running.interrupts import interrupts_held

_UNGUARDED, _SERVER_GONE = 77, 255  # exit codes; a fork server that ran the script leaves its workers with the second
_jobs: Sequence[Job] = ()


def _play(batch: Batch) -> Played:
    return play_batch(batch, _jobs)


def _adopt(parcel: Any) -> None:
    global _jobs
    _jobs = parcel if isinstance(parcel, Sequence) else pickle.loads(parcel.raw)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class _Starter:
    """Starts processes as the program would, and remembers which: its other children are none of our business."""

    def __init__(self) -> None:
        # Python 3.14 stops forking on Linux, which would break scripts that have no `__main__` guard.
        usual = "fork" if sys.platform == "linux" else None
        self._context: Any = multiprocessing.get_context(multiprocessing.get_start_method(allow_none=True) or usual)
        self.started: list[BaseProcess] = []

    def Process(self, *arguments: Any, **keywords: Any) -> BaseProcess:
        self.started.append(self._context.Process(*arguments, **keywords))
        return self.started[-1]

    def parcel(self, jobs: Sequence[Job]) -> Any:
        """A fork inherits them. Others get shared memory: a start blocks for good on a full pipe to a dead worker."""
        if self._context.get_start_method() == "fork":
            return jobs
        pickled = pickle.dumps(jobs)
        shared = self._context.RawArray("c", len(pickled))
        shared.raw = pickled
        return shared

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)


class Processes:
    def __init__(self, jobs: Sequence[Job], size: int) -> None:
        if getattr(multiprocessing.current_process(), "_inheriting", False):
            raise SystemExit(_UNGUARDED)  # a worker that is running the whole of its parent's script again
        self._starter: Any = _Starter()
        self.size, self._parcel = size, self._starter.parcel(jobs)
        self._pool = self._new_pool()

    @interrupts_held()
    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self.size, self._starter, initializer=_adopt, initargs=(self._parcel,))

    @interrupts_held()
    def submit(self, batch: Batch) -> Future[Played]:
        try:
            return self._pool.submit(_play, batch)
        except (BrokenProcessPool, ConnectionError, EOFError) as error:
            self._check_guard(surely=not isinstance(error, BrokenProcessPool))
            self.close()
            self._pool = self._new_pool()
            return self._pool.submit(_play, batch)

    def result(self, future: Future[Played]) -> Played:
        try:
            return future.result()
        except BrokenProcessPool:
            self._check_guard()
            raise WorkerDied from None

    def _check_guard(self, surely: bool = False) -> None:
        for worker in self._starter.started:
            worker.join(0.1)  # a broken pool has ended them all, but their exit codes may be on their way
        if surely or any(worker.exitcode in (_UNGUARDED, _SERVER_GONE) for worker in self._starter.started):
            raise DuelkitError(
                'workers cannot start: call the lab under `if __name__ == "__main__":`, or with workers=1'
            ) from None

    def check(self) -> None:
        pass

    @interrupts_held()
    def close(self) -> None:
        for worker in filter(BaseProcess.is_alive, self._starter.started):
            worker.kill()  # after Ctrl-C or an error, it may be in the middle of a long batch
        self._pool.shutdown()
