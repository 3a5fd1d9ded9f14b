"""An executor that plays batches in a pool of local processes."""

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
from typing import TYPE_CHECKING, Any, TypeAlias

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.running.batches import Batch, BatchResult, Job, WorkerDied, play_batch
from duelkit.lab.running.interrupts import defer_interrupts

if TYPE_CHECKING:
    from ctypes import Array, c_char

# A worker that is not forked imports its parent's script. If that script has no `__main__` guard, the worker calls
# the lab in its turn. These are the exit codes that show it.
_EXIT_UNGUARDED_SCRIPT = 77  # our own
_EXIT_FORK_SERVER_GONE = 255  # what the workers are left with if it was the fork server that ran the script
_EXIT_CODE_WAIT_SECONDS = 0.1

_JobsPayload: TypeAlias = "Sequence[Job] | Array[c_char]"  # the jobs themselves, or their pickle in shared memory
_worker_jobs: Sequence[Job] = ()  # set in each worker as it starts


def _start_worker(payload: _JobsPayload) -> None:
    """Prepare a new worker process to play batches of these jobs."""
    global _worker_jobs
    _worker_jobs = payload if isinstance(payload, Sequence) else pickle.loads(payload.raw)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent deals with Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Wait for the parent process to end, and then end this one, so that no worker is left behind."""
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)


def _play_in_worker(batch: Batch) -> BatchResult:
    return play_batch(batch, _worker_jobs)


def _is_importing_parent_script() -> bool:
    """Whether this process is a new worker that is still running the top level of its parent's script."""
    return getattr(multiprocessing.current_process(), "_inheriting", False)


def _missing_guard_error() -> DuelkitError:
    return DuelkitError('workers cannot start: call the lab under `if __name__ == "__main__":`, or with workers=1')


class _TrackingContext:
    """A multiprocessing context that remembers the processes that it makes.

    That lets the executor kill its own workers, and leave the program's other children alone.
    """

    def __init__(self) -> None:
        # Python 3.14 stops forking by default on Linux, which would break scripts that have no `__main__` guard.
        default_method = "fork" if sys.platform == "linux" else None
        start_method = multiprocessing.get_start_method(allow_none=True) or default_method
        self._context: Any = multiprocessing.get_context(start_method)
        self.processes: list[BaseProcess] = []

    def Process(self, *arguments: Any, **keywords: Any) -> BaseProcess:
        """Make a process and remember it. The pool calls this as it would call a real context's `Process` class."""
        process: BaseProcess = self._context.Process(*arguments, **keywords)
        self.processes.append(process)
        return process

    def make_payload(self, jobs: Sequence[Job]) -> _JobsPayload:
        """Put the jobs in a form that a new worker can be given.

        A forked worker inherits them. Any other gets them through shared memory: sent down a pipe, they would fill
        it, and starting a worker that has died would then block for good.
        """
        if self._context.get_start_method() == "fork":
            return jobs
        pickled = pickle.dumps(jobs)
        shared: Array[c_char] = self._context.RawArray("c", len(pickled))
        shared.raw = pickled
        return shared

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)


class ProcessExecutor:
    """Plays batches in local processes, and starts new ones if any dies."""

    def __init__(self, jobs: Sequence[Job], worker_count: int) -> None:
        if _is_importing_parent_script():
            raise SystemExit(_EXIT_UNGUARDED_SCRIPT)
        self.worker_count = worker_count
        self._context = _TrackingContext()
        self._payload = self._context.make_payload(jobs)
        self._pool = self._new_pool()

    @defer_interrupts()
    def _new_pool(self) -> ProcessPoolExecutor:
        context: Any = self._context  # it acts as a context, without being a subclass of one
        return ProcessPoolExecutor(self.worker_count, context, initializer=_start_worker, initargs=(self._payload,))

    @defer_interrupts()
    def submit(self, batch: Batch) -> Future[BatchResult]:
        """Queue a batch. If a worker's death has broken the pool, replace the pool first."""
        try:
            return self._pool.submit(_play_in_worker, batch)
        except (ConnectionError, EOFError):  # the fork server has gone, because it ran an unguarded script
            raise _missing_guard_error() from None
        except BrokenProcessPool:
            self._raise_if_script_is_unguarded()
            self.close()
            self._pool = self._new_pool()
            return self._pool.submit(_play_in_worker, batch)

    def result(self, future: Future[BatchResult]) -> BatchResult:
        """The result of a finished batch. Raises `WorkerDied` if the pool broke before it was played."""
        try:
            return future.result()
        except BrokenProcessPool:
            self._raise_if_script_is_unguarded()
            raise WorkerDied from None

    def _raise_if_script_is_unguarded(self) -> None:
        """After the pool has broken, tell the user if the cause was a script with no `__main__` guard."""
        workers = self._context.processes
        for worker in workers:
            worker.join(_EXIT_CODE_WAIT_SECONDS)  # the pool has ended them all, but the codes may be on their way
        if any(worker.exitcode in (_EXIT_UNGUARDED_SCRIPT, _EXIT_FORK_SERVER_GONE) for worker in workers):
            raise _missing_guard_error() from None

    def check_alive(self) -> None:
        """Do nothing, as a worker's death shows in the futures of its pool."""

    @defer_interrupts()
    def close(self) -> None:
        """Kill the workers. After Ctrl-C or an error they may be in a long batch, which is not worth waiting for."""
        for worker in self._context.processes:
            if worker.is_alive():
                worker.kill()
        self._pool.shutdown()
