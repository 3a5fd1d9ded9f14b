"""Splits numbered games into batches, and keeps an executor busy with them until all are played."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.batches import Batch, BatchResult, Executor, WorkerDied
from duelkit.lab.running.interrupts import defer_interrupts

_BATCH_SECONDS = 0.15  # how long a batch should take
_MAX_BATCH_GROWTH = 8  # times the last batch of the same job, whose games may have been unusually quick
_MIN_MEASURED_SECONDS = 1e-6  # a coarse clock may say that a batch took no time
_BATCHES_PER_WORKER = 2  # one being played and one waiting; a short queue keeps memory flat
_MAX_WAIT_SECONDS = 0.2  # for a batch to finish; also the longest that Ctrl-C is held back
_MAX_DEATHS_IN_A_ROW = 5  # of workers, with no batch finished in between


class _BatchQueue:
    """The games that are still to be played, handed out as batches of each job in turn.

    A job's first batch is one game. Later ones are sized by how long its games have taken.
    """

    def __init__(self, games_by_job: Sequence[range], worker_count: int) -> None:
        self._remaining = deque(Batch(job_index, games) for job_index, games in enumerate(games_by_job) if games)
        self._batch_sizes = [1] * len(games_by_job)
        self._worker_count = worker_count

    def __bool__(self) -> bool:
        return bool(self._remaining)

    def take(self) -> Batch:
        """Remove the next batch from the queue."""
        job_index, games = self._remaining.popleft()
        size = self._batch_sizes[job_index]
        if not self._remaining:
            # These are the last games. Ever smaller batches let the workers finish together.
            even_share = len(games) // (_BATCHES_PER_WORKER * self._worker_count)
            size = max(1, min(size, even_share))
        if len(games) > size:
            self._remaining.append(Batch(job_index, games[size:]))
        return Batch(job_index, games[:size])

    def put_back(self, batch: Batch) -> None:
        """Queue a batch again, because it was not played."""
        self._remaining.append(batch)

    def resize_after(self, batch: Batch, seconds: float) -> None:
        """Size the next batches of a job by how long this one took."""
        played = len(batch.games)
        ideal_size = int(played * _BATCH_SECONDS / max(seconds, _MIN_MEASURED_SECONDS))
        self._batch_sizes[batch.job_index] = max(1, min(_MAX_BATCH_GROWTH * played, ideal_size))


@defer_interrupts()
def _take_finished(
    executor: Executor, pending: dict[Future[BatchResult], Batch]
) -> list[tuple[Batch, BatchResult | None]]:
    """Wait briefly, and take the finished batches out of `pending`. The result is None where the worker died."""
    finished: list[tuple[Batch, BatchResult | None]] = []
    for future in wait(pending, timeout=_MAX_WAIT_SECONDS, return_when=FIRST_COMPLETED).done:
        batch = pending.pop(future)
        try:
            finished.append((batch, executor.result(future)))
        except WorkerDied:
            finished.append((batch, None))
    return finished


def play_in_batches(executor: Executor, games_by_job: Sequence[range]) -> Iterator[tuple[int, Tally]]:
    """Play these games of each of an executor's jobs, and yield the job's index and the tally as each batch ends.

    A batch whose worker died is played again.
    """
    queue = _BatchQueue(games_by_job, max(1, executor.worker_count))
    pending: dict[Future[BatchResult], Batch] = {}
    max_pending = _BATCHES_PER_WORKER * executor.worker_count + 1
    max_lost_in_a_row = _MAX_DEATHS_IN_A_ROW * max_pending  # one death may take every pending batch with it
    lost_in_a_row = 0
    while queue or pending:
        while queue and len(pending) < max_pending:
            batch = queue.take()
            pending[executor.submit(batch)] = batch
        finished = _take_finished(executor, pending)
        if not finished:
            executor.check_alive()
        for batch, result in finished:
            if result is None:
                lost_in_a_row += 1
                if lost_in_a_row > max_lost_in_a_row:
                    raise DuelkitError("workers keep dying on the same games; try --workers 1 to see why")
                queue.put_back(batch)
            else:
                lost_in_a_row = 0
                queue.resize_after(batch, result.seconds)
                yield batch.job_index, result.tally
