"""Leads one run: finds what is new, has workers tag it, and leaves only current rows."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import replace
from itertools import chain, islice

from spanmill.archive.forgetting import forget
from spanmill.archive.inputs import Inputs
from spanmill.archive.ledger import COLUMNS, Ledger
from spanmill.archive.persisting import Persistent
from spanmill.archive.sampling import sample
from spanmill.archive.shards import CPU_SHARD, GPU_SHARD, Document, Shard, gather
from spanmill.archive.store import Store
from spanmill.archive.summary import Summary, progress_bar
from spanmill.archive.worker import Job
from spanmill.archive.workers import Workers, backend_for
from spanmill.archive.writing import ShardWriter, Staged
from spanmill.escaping import valid_unicode
from spanmill.models.backends import exact_backend
from spanmill.models.choosing import SAMPLE_CHARACTERS
from spanmill.models.origin import Origin

log = logging.getLogger(__name__)

_COPIED_WORDS = 1_000_000  # in one shard


class ArchiveRun:
    def __init__(self, inputs: Inputs, origin: Origin, store: Store, *, exact: bool) -> None:
        self.started = time.perf_counter()
        self.inputs, self.origin, self.store, self.exact = inputs, origin, store, exact
        self.ledger, self.summary = Ledger(inputs.listing.files()), Summary()
        self.processed = 0
        if sum(self._record(name) for name in store.found):
            log.info("Documents that another model or back end tagged will be tagged again.")
        self.bar = progress_bar(sum(file.size for file in self.ledger.files()))

    def run(self, workers: Workers, *, shard_size: int, prune: bool) -> Summary:
        with self.bar:
            characters = GPU_SHARD if workers.on_gpu else CPU_SHARD
            self._tag(gather(self._new_documents(), workers.count, characters, shard_size), workers)
        self._copy()
        self._tidy(prune)
        for status, reason, documents, entities, example in self.ledger.outcomes():
            self.summary.add(status, reason, documents, example)
            self.summary.entities += entities
        self.summary.seconds = time.perf_counter() - self.started
        return self.summary

    def _new_documents(self) -> Iterator[Document]:
        last = None
        for file, item, advance in self.inputs.read(self.ledger.files()):
            if (source := self.ledger.see(valid_unicode(item.source))) != item.source:
                item = replace(item, source=source)
            document = Document.of(item, file.name, advance)
            if file is not last:
                own = document.sha256 if item.is_file else None
                self.ledger.note_digest(file.name, self.inputs.digest(file, own))
                last = file
            match self.ledger.judge(document):
                case "new":
                    yield document
                    continue
                case "unchanged":
                    self.summary.unchanged += 1
                case "copy":
                    self.summary.copied += 1
                case "unread" if item.refusal:
                    self.summary.add(item.refusal.status, f"{item.refusal.reason} Its rows stay.", 1, source)
            if self.bar.total:
                self.bar.total -= advance
            self.bar.update(0)

    def _tag(self, shards: Iterator[Shard], workers: Workers) -> None:
        if not (first := list(islice(shards, workers.count))):
            return
        workers.expect(len(first))
        self.summary.backend = backend = backend_for(self.origin, self._sample, exact=self.exact)
        job = Job(
            origin=self.origin, backend=backend, reading=self.inputs.reading, staging=self.store.staging
        )
        persistent, running = Persistent(workers, job), dict[Future[list[Staged]], int]()
        pool = ThreadPoolExecutor(workers.count)
        try:
            # No name keeps a shard that is done, since it may hold a gigabyte.
            for shard in chain((first.pop(0) for _ in range(len(first))), shards):
                future = pool.submit(copy_context().run, persistent.run, shard)
                running[future] = sum(document.progress for document in shard)
                del shard
                if len(running) > workers.count:  # one waits, so that no worker does
                    self._collect(running)
            while running:
                self._collect(running)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _collect(self, running: dict[Future[list[Staged]], int]) -> None:
        done = wait(running, return_when=FIRST_COMPLETED).done
        for future in [future for future in running if future in done]:
            for staged in future.result():
                words = self.store.read(self._commit(staged), ["words"])["words"].to_pylist()
                self.summary.words += sum(words)
                self.processed += len(words)
            rate = self.summary.words / (time.perf_counter() - self.started)
            self.bar.set_postfix_str(f"{self.processed:,} documents, {rate:,.0f} words/s", refresh=False)
            self.bar.update(running.pop(future))

    def _copy(self) -> None:
        for name, copies in self.ledger.copies(_COPIED_WORDS):
            with ShardWriter(self.store.staging) as writer:
                self.store.copy(name, copies, writer)
            self._commit(writer.staged)

    def _tidy(self, prune: bool) -> None:
        roots = (root.name for root in self.inputs.listing.roots)
        self.summary.removed, self.summary.kept = forget(self.ledger, roots, prune=prune)
        for name, sources in self.ledger.outdated():
            if sources:
                self.store.keep_only(name, sources)
            self.store.delete(name)
        self.store.never_empty()
        self.store.digests.write_sources(self.ledger.digests(self.store.digests.sources()))

    def _commit(self, staged: Staged) -> str:
        name = self.store.commit(staged)
        self._record(name)
        return name

    def _record(self, name: str) -> int:
        backend = exact_backend(self.origin) if self.exact else None
        return self.ledger.record(name, self.store.read(name, COLUMNS), self.origin.short_digest, backend)

    def _sample(self) -> list[str]:
        return [part.text for part in sample(self.inputs, self.ledger.files, SAMPLE_CHARACTERS)]
