"""What one run knows of the input and the output: rebuilt from both each time, and kept on disk."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal

import pyarrow as pa

from spanmill.archive.listing import File
from spanmill.archive.shards import Document
from spanmill.archive.writing import Row

COLUMNS = ["source", "file", "doc_id", "status", "reason", "retry", "entities", "words"]
COLUMNS += ["kind", "sha256", "model", "backend"]
_TABLES = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE files (name PRIMARY KEY, root, location, size) WITHOUT ROWID;
    CREATE TABLE seen (source PRIMARY KEY) WITHOUT ROWID;
    -- The latest row of each source. It is `good` if this run would give the same.
    CREATE TABLE stored (source PRIMARY KEY, file, doc_id, status, reason, retry, entities, shard, good,
        model) WITHOUT ROWID;
    CREATE TABLE contents (content PRIMARY KEY, doc_id, shard, size) WITHOUT ROWID;
    CREATE TABLE copies (content, doc_id, source, file);
    CREATE TABLE unread (source);
    CREATE TABLE digests (file PRIMARY KEY, sha256) WITHOUT ROWID;
"""


class Ledger:
    def __init__(self, files: Iterable[File]) -> None:
        self.database = sqlite3.connect("")  # a temporary file, which not even a kill leaves behind
        self.database.executescript(_TABLES)
        self.database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)", files)
        self.run = self.database.execute
        self.sizes: dict[str, int] = {}  # of each shard, in documents
        self.last_twin = ("", 1)

    def files(self) -> Iterator[File]:
        return map(File._make, self.run("SELECT * FROM files ORDER BY name"))

    def record(self, shard: str, documents: pa.Table, model: str, backend: str | None) -> int:
        """Note a shard, which is later than all before. Returns how many rows are of another model.

        `backend` is the only one whose rows will do, if there is such a one.
        """
        self.sizes[shard] = len(documents)
        stored, contents, other = [], [], 0
        rows = zip(*documents.select(COLUMNS).to_pydict().values())
        for source, file, doc_id, status, reason, retry, entities, words, kind, sha256, by, on in rows:
            same = by == model and backend in (None, on)
            good = same and not (retry and sha256)
            stored.append((source, file, doc_id, status, reason, retry, entities, shard, good, by))
            if not same:
                other += 1
            elif sha256:
                contents.append((f"{kind} {sha256}", doc_id, shard, words, retry))
        self.database.executemany(
            "INSERT OR REPLACE INTO stored VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", stored
        )
        # A failure that may pass is shared only with the copies that this run has waiting for it.
        self.database.executemany(
            "INSERT INTO contents SELECT ?1, ?2, ?3, ?4 WHERE NOT ?5 OR EXISTS "
            "(SELECT 1 FROM contents WHERE content = ?1) ON CONFLICT DO UPDATE "
            "SET doc_id = ?2, shard = ?3, size = ?4 WHERE shard IS NULL",
            contents,
        )
        return other

    def see(self, source: str) -> str:
        """A name for the source that no other has in this run: an archive may use one name twice."""
        name = source
        number = self.last_twin[1] if self.last_twin[0] == source else 1  # so that n twins cost n tries
        while not self.run("INSERT OR IGNORE INTO seen VALUES (?)", [name]).rowcount:
            number += 1
            name, self.last_twin = f"{source} ({number})", (source, number)
        return name

    def judge(self, document: Document) -> Literal["new", "unchanged", "unread", "copy"]:
        item = document.item
        before = self.run("SELECT doc_id, good, status FROM stored WHERE source = ?", [item.source])
        doc_id, good, status = before.fetchone() or (None, False, None)
        if item.refusal and item.refusal.status != "no_text":
            self.run("INSERT INTO unread VALUES (?)", [item.source])
            if item.refusal.retry and status == "tagged":
                return "unread"  # a passing fault must not cost the rows that are there
        if good and doc_id == document.doc_id:
            return "unchanged"
        if item.refusal:
            return "new"
        content = f"{item.kind} {document.sha256}"
        if self.run("INSERT OR IGNORE INTO contents (content) VALUES (?)", [content]).rowcount:
            return "new"
        self.run(
            "INSERT INTO copies VALUES (?, ?, ?, ?)", [content, document.doc_id, item.source, document.file]
        )
        return "copy"

    def copies(self, words: int) -> Iterator[tuple[str, list[tuple[str, Row]]]]:
        """Arguments for `Store.copy`, each for about so many words."""
        rows = self.run(
            "SELECT shard, contents.doc_id, copies.doc_id, source, file, size "
            "FROM copies JOIN contents USING (content) ORDER BY shard, copies.rowid"
        )
        for shard, group in groupby(rows, lambda row: row[0]):
            batch: list[tuple[str, Row]] = []
            held = 0
            for _, original, doc_id, source, file, size in group:
                if held > words:
                    yield shard, batch
                    batch, held = [], 0
                batch.append((original, {"doc_id": doc_id, "source": source, "file": file}))
                held += size + 10
            yield shard, batch

    def outdated(self) -> Iterator[tuple[str, list[str]]]:
        """The shards that hold rows which no longer count, oldest first, with the sources that still do."""
        current = dict(self.run("SELECT shard, count(*) FROM stored GROUP BY shard"))
        for shard in sorted(name for name, size in self.sizes.items() if current.get(name, 0) < size):
            self.run("CREATE INDEX IF NOT EXISTS by_shard ON stored (shard)")
            yield shard, [row[0] for row in self.run("SELECT source FROM stored WHERE shard = ?", [shard])]

    def note_digest(self, file: str, sha256: str | None) -> None:
        self.run("INSERT OR REPLACE INTO digests VALUES (?, ?)", [file, sha256])

    def digests(self, earlier: Iterable[tuple[str, str | None]]) -> sqlite3.Cursor:
        """Each file that has rows, with its digest. One that has rows of an earlier run's keeps that."""
        self.run(
            "DELETE FROM digests WHERE file IN (SELECT file FROM stored "
            "WHERE source NOT IN seen OR status = 'tagged' AND source IN unread)"
        )
        self.database.executemany("INSERT OR IGNORE INTO digests VALUES (?, ?)", earlier)
        return self.run(
            "SELECT file, sha256 FROM (SELECT DISTINCT file FROM stored) LEFT JOIN digests USING (file) "
            "ORDER BY file"
        )

    def models(self) -> set[str]:
        return {model for (model,) in self.run("SELECT DISTINCT model FROM stored")}

    def outcomes(self) -> list[tuple[str, str | None, int, int, str]]:
        """Of this run's input: each status and reason, its documents, their entities, and one source."""
        return self.run(
            "SELECT status, reason, count(*) AS n, sum(entities), min(source) "
            "FROM stored JOIN seen USING (source) WHERE status != 'tagged' OR source NOT IN unread "
            "GROUP BY status, reason ORDER BY status = 'tagged', n DESC"
        ).fetchall()
