"""Starts a Dask cluster on this machine, or checks that the user's can do the work."""

import logging
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import cloudpickle
import dask
from dask.utils import parse_timedelta
from distributed import Client, LocalCluster

import tasks
from spanmill.archive.workers import worker_environments
from spanmill.errors import SpanmillError
from spanmill.machine import THREAD_POOLS, visible_gpus
from spanmill.models.backends import has_backends
from spanmill.models.origin import Origin
from spanmill.telemetry import switch_off_telemetry

log = logging.getLogger("spanmill.run")

# Workers have spanmill, but not the workspace, so this package's code travels with each call.
cloudpickle.register_pickle_by_value(tasks)
cloudpickle.register_pickle_by_value(sys.modules[__name__])  # `Client.run` overlooks a package

_LOOPBACK = ("127.0.0.1", "localhost", "::1", "0.0.0.0")
_LOCAL_SETTINGS = {
    "distributed.scheduler.worker-ttl": None,  # a busy model can keep a worker from answering
    "distributed.scheduler.allowed-failures": 1,  # after that, the run halves the shard
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,  # allocate as local workers do
}


@dataclass(frozen=True)
class Cluster:
    address: str
    workers: int
    on_gpu: bool


@contextmanager
def local_cluster(origin: Origin, workers: int | None) -> Iterator[Cluster]:
    """As many single-threaded processes as `spanmill tag` would start, on the same devices."""
    envs = worker_environments(origin, workers)
    with (
        dask.config.set(_LOCAL_SETTINGS),
        LocalCluster(
            n_workers=0,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            memory_limit=0,  # a worker holds only its model and one shard, so a pause would free nothing
            silence_logs=logging.ERROR,
        ) as cluster,
    ):
        for number, env in enumerate(envs):
            options = cluster.new_spec["options"] | {"env": dict.fromkeys(THREAD_POOLS, "1") | env}
            cluster.worker_spec[number] = cluster.new_spec | {"options": options}
        cluster.scale(len(envs))
        yield Cluster(cluster.scheduler_address, len(envs), any(envs))


def users_cluster(origin: Origin, address: str, prefect_url: str) -> Cluster:
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SpanmillError(
            f"{address}: no Dask scheduler answers ({error}). Check the address, as in tcp://HOST:8786."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=patience())
        except TimeoutError:
            raise SpanmillError(
                f"{address}: the scheduler has no workers. Start some: `dask worker {address} --nthreads 1`."
            ) from None
        try:
            client.run_on_scheduler(switch_off_telemetry)
            hosts, gpus = zip(*client.run(_prepare_worker).values())
        except Exception as error:  # Dask does not keep the type of a worker's error
            raise SpanmillError(
                f"{address}: {error}. Install this version of spanmill on the scheduler and every worker."
            ) from None
        if max(client.nthreads().values()) > 1:
            log.warning("A worker process tags one shard at a time. Use `--nworkers CORES --nthreads 1`.")
    if (others := set(hosts) - {socket.gethostname()}) and urlsplit(prefect_url).hostname in _LOOPBACK:
        raise SpanmillError(
            f"the worker on {min(others)} cannot reach a Prefect server on this machine's loopback. "
            "Set PREFECT_API_URL to a server that every worker can reach."
        )
    return Cluster(address, len(hosts), all(gpus) and any(map(has_backends, origin.members)))


def patience() -> float:
    """Seconds: Dask's own timeout for connecting."""
    return parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))


async def _prepare_worker() -> tuple[str, list[str]]:
    switch_off_telemetry()
    from prefect.events.worker import EventsWorker

    # A process would go on sending its task records to the server of the first flow that it served.
    await EventsWorker.drain_all(timeout=0)  # type: ignore[misc]
    return socket.gethostname(), visible_gpus()
