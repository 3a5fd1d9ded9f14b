"""An executor that plays batches on a Dask cluster.

The cluster's workers have duelkit installed, but none of the user's files. So the jobs, which hold the pack, and the
code of any agents that the user wrote are sent along as one payload.
"""

import logging
import pickle
import secrets
import sys
import threading
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import CancelledError, Executor, Future
from contextlib import suppress
from importlib.metadata import version
from importlib.util import decode_source
from pathlib import Path
from typing import Any, NamedTuple

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.running.batches import Batch, BatchResult, Job, WorkerDied, play_batch
from duelkit.lab.running.interrupts import defer_interrupts
from duelkit.packs.plugins.scripts import PythonScript
from duelkit.support.extras import require_extra

CONNECT_SECONDS = 3
FIRST_WORKER_SECONDS = 8
NO_WORKER_SECONDS = 30  # long enough for a killed worker to be started again
_POLL_SECONDS = 0.2
_MAIN_MODULE = "__main__"

# A worker's threads take turns. Play fills caches and builds validators that belong to the whole process, and
# Python runs one thread at a time in any case.
_one_batch_at_a_time = threading.Lock()
_jobs_by_payload_id: dict[str, Sequence[Job]] = {}  # on a worker; it holds only the latest payload's jobs


class _UserAgent(NamedTuple):
    """An agent that is named as `module:Class`."""

    module: str
    class_name: str


def _user_agents(jobs: Sequence[Job]) -> list[_UserAgent]:
    """The agents of these jobs whose names have the form `module:Class`, in sorted order."""
    agents = set()
    for job in jobs:
        for name in getattr(job, "agents", ()):
            module, colon, class_name = name.partition(":")
            if colon:
                agents.add(_UserAgent(module, class_name))
    return sorted(agents)


def _agent_scripts(agents: Sequence[_UserAgent]) -> list[PythonScript]:
    """The source of each agent's module that is a single file. A package must be installed on the workers."""
    scripts = []
    for name in sorted({agent.module for agent in agents} - {_MAIN_MODULE}):
        module = sys.modules.get(name)
        if module is None or not module.__file__ or module.__package__:
            continue
        file = Path(module.__file__)
        if file.suffix == ".py":
            scripts.append(PythonScript(module.__name__, file.name, decode_source(file.read_bytes())))
    return scripts


def _main_module_classes(agents: Sequence[_UserAgent]) -> dict[str, type]:
    """The agents' classes that the running script or notebook defines, by name.

    These are pickled by value, because a worker must not run that script.
    """
    names = [agent.class_name for agent in agents if agent.module == _MAIN_MODULE]
    return {name: getattr(sys.modules[_MAIN_MODULE], name) for name in names}


def _make_payload(jobs: Sequence[Job]) -> bytes:
    """Pickle all that a worker needs to play these jobs.

    The jobs are a pickle within the pickle, so that a worker can check the version and run the scripts first.
    """
    import cloudpickle

    agents = _user_agents(jobs)
    pickled_jobs = cloudpickle.dumps((jobs, _main_module_classes(agents)))
    return pickle.dumps((version("duelkit"), _agent_scripts(agents), pickled_jobs))


def _load_payload(payload: bytes) -> Sequence[Job]:
    """Read the jobs from a payload, and make the user's agents that they name importable."""
    client_version, scripts, pickled_jobs = pickle.loads(payload)
    if client_version != version("duelkit"):
        raise DuelkitError(f"a worker has duelkit {version('duelkit')}, and this is {client_version}")
    for script in scripts:
        script.run()
    jobs, main_module_classes = pickle.loads(pickled_jobs)
    vars(sys.modules[_MAIN_MODULE]).update(main_module_classes)
    return list(jobs)


def _play_in_worker(payload_id: str, payload: bytes, batch: Batch) -> BatchResult:
    """Play a batch on one of the cluster's workers, which loads each payload only once."""
    with _one_batch_at_a_time:
        if payload_id not in _jobs_by_payload_id:
            _jobs_by_payload_id.clear()
            _jobs_by_payload_id[payload_id] = _load_payload(payload)
        return play_batch(batch, _jobs_by_payload_id[payload_id])


def _connect(address: str) -> Any:
    """A Dask client for the scheduler at this address. Raises `DuelkitError` if it cannot be reached."""
    import distributed

    for logger in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)  # we report their failures ourselves, in one line
    make_client: Any = distributed.Client
    try:
        if not address.strip():
            raise ValueError("no address")  # Dask would start a cluster of its own
        return make_client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        cause = "nothing answers"
    except (ValueError, TypeError, AssertionError):
        cause = "that is no address such as tcp://HOST:8786"
    raise DuelkitError(f"cannot reach a Dask scheduler at {address!r}: {cause}")


class ClusterExecutor:
    """Plays batches on the workers of the Dask scheduler at an address."""

    def __init__(self, address: str, jobs: Sequence[Job]) -> None:
        require_extra("cluster", "--cluster")
        import distributed

        self._address = address
        self._killed_worker_error = distributed.KilledWorker
        self._payload_id = secrets.token_hex(8)
        self._workers_last_seen = time.monotonic()
        payload = _make_payload(jobs)
        self._client = _connect(address)
        try:
            self.worker_count = self._wait_for_workers()
        except BaseException:
            self.close()
            raise
        # The payload is a task's result, so that Dask can make it again. Dask warns of its size and advises
        # `scatter`, but scattered data would die with a worker.
        with warnings.catch_warnings(action="ignore"):
            self._payload = self._client.submit(bytes, payload, key=f"pack-{self._payload_id}")
        self._dask_executor: Executor = self._client.get_executor(pure=False)

    def _wait_for_workers(self) -> int:
        """Wait until the cluster has a worker, and return the number of threads that it then has."""
        while True:
            threads: int = sum(self._client.nthreads().values())
            if threads:
                return threads
            self._raise_if_no_workers_for(FIRST_WORKER_SECONDS)
            time.sleep(_POLL_SECONDS)

    def _raise_if_no_workers_for(self, seconds: float) -> None:
        if time.monotonic() - self._workers_last_seen > seconds:
            raise DuelkitError(
                f"the cluster at {self._address} has no workers; start one with `dask worker {self._address}`"
            )

    def _lost_connection_error(self) -> DuelkitError:
        return DuelkitError(f"lost the connection to the cluster at {self._address}")

    @defer_interrupts()
    def submit(self, batch: Batch) -> Future[BatchResult]:
        """Send a batch to the cluster."""
        if self._client.status != "running":
            raise self._lost_connection_error()
        return self._dask_executor.submit(_play_in_worker, self._payload_id, self._payload, batch)

    def result(self, future: Future[BatchResult]) -> BatchResult:
        """The result of a finished batch. Dask's failures are raised as `WorkerDied` or `DuelkitError`."""
        self._workers_last_seen = time.monotonic()
        try:
            return future.result()
        except self._killed_worker_error:
            raise WorkerDied from None
        except (CancelledError, OSError):
            raise self._lost_connection_error() from None
        except (ImportError, AttributeError, RuntimeError) as error:
            raise DuelkitError(f"the cluster cannot run these games; does it have this duelkit? ({error})") from None

    def check_alive(self) -> None:
        """Raise `DuelkitError` if the scheduler has gone, or has had no workers for too long."""
        try:
            if self._client.status != "running":
                raise self._lost_connection_error()
            if self._client.nthreads():
                self._workers_last_seen = time.monotonic()
        except OSError:
            raise self._lost_connection_error() from None
        self._raise_if_no_workers_for(NO_WORKER_SECONDS)

    def close(self) -> None:
        """Disconnect, and leave the cluster running."""
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)
