"""Decides what runs the shards on this machine, and on which back end."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Protocol, TypeVar

from spanmill.archive.children import Child, Children, Crashed
from spanmill.archive.shards import Shard
from spanmill.archive.worker import Job, tag_shard
from spanmill.archive.writing import Staged
from spanmill.errors import SpanmillError
from spanmill.machine import usable_cores, visible_gpus
from spanmill.models.backends import exact_backend
from spanmill.models.choosing import choose_backend, remembered_backend
from spanmill.models.origin import Origin

T = TypeVar("T")


class Workers(Protocol):
    count: int
    on_gpu: bool

    def run(self, job: Job, shard: Shard) -> Staged:
        """Call `tag_shard` on a free worker, and wait. Raises `Crashed`."""

    def expect(self, shards: int) -> None:
        """There are at least so many shards, and if that is below `count`, no more."""

    def close(self) -> None: ...


class LocalWorkers:
    def __init__(self, origin: Origin, count: int | None) -> None:
        envs = worker_environments(origin, count)
        self.children, self.count, self.on_gpu = Children(envs), len(envs), any(envs)
        self.cores = usable_cores() if self.on_gpu else self.count
        self.cores_each = 1

    def expect(self, shards: int) -> None:
        self.cores_each = max(1, self.cores // max(1, shards))  # one long text gets every core

    def run(self, job: Job, shard: Shard) -> Staged:
        threads = 1 if self.on_gpu else self.cores_each
        return self.children.call(tag_shard, replace(job, threads=threads, extractors=self.cores_each), shard)

    def close(self) -> None:
        self.children.close()


def worker_environments(origin: Origin, count: int | None) -> list[dict[str, str]]:
    """By default a worker for each GPU, or else for each core."""
    gpus = visible_gpus()
    if gpus and any(member.spec().settings.uses_gpu() for member in origin.members) and in_child(_has_cuda):
        return [{"CUDA_VISIBLE_DEVICES": gpus[n % len(gpus)]} for n in range(count or len(gpus))]
    return [{} for _ in range(count or usable_cores())]


def backend_for(origin: Origin, sample: Callable[[], list[str]], *, exact: bool) -> str:
    if exact:
        return exact_backend(origin)
    if all(map(remembered_backend, origin.members)):
        return choose_backend(origin, [], 1)
    return in_child(choose_backend, origin, sample(), 1 if visible_gpus() else usable_cores())


def in_child(function: Callable[..., T], *arguments: object) -> T:
    """So that the process which leads a run holds neither a framework nor a GPU."""
    try:
        with closing(Child()) as child:
            return child.call(function, *arguments)
    except Crashed as crash:
        raise SpanmillError(f"the model could not be run: {crash}.") from None


def _has_cuda() -> bool:
    import torch

    return torch.cuda.is_available()
