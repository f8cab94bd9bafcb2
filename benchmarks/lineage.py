"""`explain` and `find` over ten million entities, through the command line and with its start-up."""

import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import spanmill
from benchmarks.timing import command, timed
from spanmill.api.tagging import open_inputs
from spanmill.archive.items import Extracted, Item
from spanmill.archive.run import ArchiveRun
from spanmill.archive.shards import Document
from spanmill.archive.store import open_store
from spanmill.archive.writing import ShardWriter, document_row
from spanmill.lineage.archives import recording
from spanmill.models.texts import Entity

SHARDS, DOCUMENTS, ENTITIES = 1000, 500, 20  # documents in a shard, and entities in a document
_FILLER = " came to the meeting and spoke of the harbour."


def build(model, out):
    """Written by the product's own writers, but nothing is tagged. A surname is in 1% of the entities."""
    chance = random.Random(0)
    syllables = [a + b for a in "bdfgklmnprstv" for b in "aeiou"]
    first, last = (["".join(chance.choices(syllables, k=3)).title() for _ in range(n)] for n in (1000, 99))
    names = [f"{a} {b}" for a in first for b in [*last, "Venn"]]
    with open_store(out, relative=False) as store:
        work = ArchiveRun(open_inputs({}, {}), model.origin, store, exact=False)
        with recording(work, {}, on_gpu=False):
            for shard in range(SHARDS):
                with ShardWriter(store.staging) as writer:
                    sources = (f"/inbox/{shard}/{number}.txt" for number in range(DOCUMENTS))
                    rows = [
                        add(writer, model, source, chance.choices(names, k=ENTITIES)) for source in sources
                    ]
                    writer.add_documents(rows)
                work._commit(writer.staged)
                for row in rows:
                    work.ledger.note_digest(work.ledger.see(row["source"]), row["sha256"])
            store.digests.write_sources(work.ledger.digests([]))
    return names[0]


def add(writer, model, source, names):
    text, entities = "", []
    for name in names:
        entities.append(Entity(len(text), len(text) + len(name), name, "PER", 0.9))
        text += f"{name}{_FILLER}\n"
    document = Document.of(Item(source, "text", text.encode()), source)
    row = document_row(document, Extracted(text, "plain"), model.origin.short_digest, "native")
    writer.add_entities(row, entities)
    return row | {"entities": len(entities)}


def measure(out, name):
    found = json.loads(command("find", name, out, "--mentions", "--json"))
    for title, arguments in {
        "explain": ("lineage", "explain", found["mentions"][-1]["entity_id"], out),
        f"find, {found['total_mentions']:,} mentions": ("find", name, out),
        "find, 1% of all mentions": ("find", "venn", out),
    }.items():
        print(f"{title:<28}{timed(lambda arguments=arguments: command(*arguments))[0]:5.2f} s", flush=True)


def run(arguments):
    with TemporaryDirectory() as scratch:
        model, out = spanmill.train(arguments.corpus, "crf", Path(scratch, "model")), Path(scratch, "out")
        measure(out, build(model, out))
