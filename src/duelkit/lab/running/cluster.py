"""The same batches on a Dask cluster. Its workers have duelkit and none of our files, so all else is sent along."""

import logging
import pickle
import secrets
import sys
import threading
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from importlib.metadata import version
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.running.batches import Batch, Job, Played, WorkerDied, play_batch
from duelkit.lab.running.interrupts import interrupts_held
from duelkit.packs.plugins.scripts import Script
from duelkit.support.extras import require

CONNECT_SECONDS = 3
FIRST_WORKER_SECONDS = 8
NO_WORKER_SECONDS = 30  # long enough for a killed worker to be started again
# A worker's threads take turns. Play fills caches and builds validators that belong to the whole process, and
# Python runs one thread at a time in any case.
_one_batch_at_a_time = threading.Lock()
_jobs_by_ticket: dict[str, Sequence[Job]] = {}  # of the latest measurement alone


def _bot_scripts(jobs: Sequence[Job]) -> list[Script]:
    """The files of any `module:Class` agents that are one file each."""
    names = {agent.partition(":")[0] for job in jobs for agent in getattr(job, "agents", ()) if ":" in agent}
    modules = (sys.modules.get(name) for name in sorted(names - {"__main__"}))
    files = {m.__name__: Path(m.__file__) for m in modules if m and m.__file__ and not m.__package__}
    return [
        Script(name, file.name, decode_source(file.read_bytes()))
        for name, file in files.items()
        if file.suffix == ".py"
    ]


def _script_bots(jobs: Sequence[Job]) -> dict[str, type]:
    """Agents defined in the running script or notebook, which go by value: a worker must not run that script."""
    agents = {agent.partition(":") for job in jobs for agent in getattr(job, "agents", ())}
    return {name: getattr(sys.modules[module], name) for module, _, name in agents if module == "__main__"}


def _unpack(parcel: bytes) -> Sequence[Job]:
    """The jobs in a parcel, with the users' agents that they need made importable."""
    release, bots, pickled_jobs = pickle.loads(parcel)
    if release != version("duelkit"):
        raise DuelkitError(f"a worker has duelkit {version('duelkit')}, and this is {release}")
    for bot in bots:
        bot.run()
    jobs, script_bots = pickle.loads(pickled_jobs)
    vars(sys.modules["__main__"]).update(script_bots)
    return list(jobs)


def _play(ticket: str, parcel: bytes, batch: Batch) -> Played:
    with _one_batch_at_a_time:
        if ticket not in _jobs_by_ticket:
            _jobs_by_ticket.clear()
            _jobs_by_ticket[ticket] = _unpack(parcel)
        return play_batch(batch, _jobs_by_ticket[ticket])


class Cluster:
    def __init__(self, address: str, jobs: Sequence[Job]) -> None:
        require("cluster", "--cluster")
        import cloudpickle
        import distributed

        self.address, self.ticket, self._empty_since = address, secrets.token_hex(8), time.monotonic()
        parcel = pickle.dumps((version("duelkit"), _bot_scripts(jobs), cloudpickle.dumps((jobs, _script_bots(jobs)))))
        for logger in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)  # we report their failures ourselves, in one line
        self._killed = distributed.KilledWorker
        connect: Any = distributed.Client
        try:
            if not address.strip():
                raise ValueError("no address")  # Dask would start a cluster of its own
            self.client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, AssertionError) as error:
            cause = (
                "that is no address such as tcp://HOST:8786" if not isinstance(error, OSError) else "nothing answers"
            )
            raise DuelkitError(f"cannot reach a Dask scheduler at {address!r}: {cause}") from None
        try:
            while not (threads := sum(self.client.nthreads().values())):
                self._give_up_after(FIRST_WORKER_SECONDS)
                time.sleep(0.2)
        except BaseException:
            self.close()
            raise
        self.size: int = threads
        with warnings.catch_warnings(action="ignore"):  # it advises `scatter`, whose data would die with a worker
            self._parcel = self.client.submit(bytes, parcel, key=f"pack-{self.ticket}")
        self._executor = self.client.get_executor(pure=False)

    def _give_up_after(self, seconds: float) -> None:
        if time.monotonic() - self._empty_since > seconds:
            raise DuelkitError(
                f"the cluster at {self.address} has no workers; start one with `dask worker {self.address}`"
            )

    def _lost(self) -> DuelkitError:
        return DuelkitError(f"lost the connection to the cluster at {self.address}")

    @interrupts_held()
    def submit(self, batch: Batch) -> Future[Played]:
        if self.client.status != "running":
            raise self._lost()
        future: Future[Played] = self._executor.submit(_play, self.ticket, self._parcel, batch)
        return future

    def result(self, future: Future[Played]) -> Played:
        self._empty_since = time.monotonic()
        try:
            return future.result()
        except self._killed:
            raise WorkerDied from None
        except (CancelledError, OSError):
            raise self._lost() from None
        except (ImportError, AttributeError, RuntimeError) as error:
            raise DuelkitError(f"the cluster cannot run these games; does it have this duelkit? ({error})") from None

    def check(self) -> None:
        try:
            if self.client.status != "running":
                raise self._lost()
            if self.client.nthreads():
                self._empty_since = time.monotonic()
        except OSError:
            raise self._lost() from None
        self._give_up_after(NO_WORKER_SECONDS)

    def close(self) -> None:
        with suppress(OSError):
            self.client.close(timeout=CONNECT_SECONDS)
