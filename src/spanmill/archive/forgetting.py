"""Decides which stored rows are of documents that are gone."""

from collections.abc import Iterable

from spanmill.archive.items import MEMBER
from spanmill.archive.ledger import Ledger

_UNSEEN = "INSERT OR IGNORE INTO gone SELECT source FROM stored WHERE source NOT IN seen"
# What begins with "a/" sorts before "a0". As a range, it is found by the index.
_IN_FOLDER = "(source = :root OR source > :root || '/' AND source < :root || '0')"
_NOT_ABOVE = "substr(source, length(:root) + 1, 4) != '/../'"  # ../../a is not under ..
_IN_BASE = "file NOT GLOB '../*' AND file NOT GLOB '*://*' AND file NOT GLOB 'hf:*'"


def forget(ledger: Ledger, roots: Iterable[str], *, prune: bool) -> tuple[int, int]:
    """Drop what is gone from a file that was read, and with `prune` what is gone from under `roots`.

    Returns how many documents were dropped, and how many are kept for not having been read.
    """
    ledger.run("CREATE TABLE gone (source PRIMARY KEY)")
    ledger.run(f"{_UNSEEN} AND file IN (SELECT name FROM files)")
    for root in roots:
        under = _IN_BASE if root == "." else f"{_IN_FOLDER} AND {_NOT_ABOVE}"
        ledger.run(f"{_UNSEEN} AND {under} AND (:prune OR retry)", {"root": root.rstrip("/"), "prune": prune})
    kept = 0
    for inside in ("/", MEMBER):  # of what could not be read, nothing is known to be gone
        kept += ledger.run(
            "DELETE FROM gone WHERE source IN (SELECT gone.source FROM unread CROSS JOIN gone "
            "ON gone.source > unread.source || ?1 AND gone.source < unread.source || ?2)",
            [inside, inside[:-1] + "0"],
        ).rowcount
    return ledger.run("DELETE FROM stored WHERE source IN gone").rowcount, kept
