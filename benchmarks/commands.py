"""Every command and its call, on the sample and on a large corpus. The HMM lets all other costs show."""

import contextlib
import logging
import random
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import spanmill
from benchmarks.archives import documents
from benchmarks.timing import command, timed

# Each works on what those before it have made. A call writes to other folders than its command.
WORK = {
    "init workspace": None,
    "list taggers": None,
    "convert data --to conll --out columns": lambda: spanmill.read_corpus("data"),
    "check data": lambda: spanmill.check("data"),
    "train data --tagger hmm --out model": lambda: spanmill.train("data", "hmm", "model2"),
    "choose data --tagger hmm --out chosen": lambda: spanmill.choose("data", "chosen2", taggers=["hmm"]),
    "evaluate model data --predictions found.parquet": lambda: spanmill.evaluate("model", "data"),
    "score data/test.jsonl found.parquet": lambda: spanmill.score("data/test.jsonl", "found.parquet"),
    "compare table.csv": lambda: spanmill.compare("table.csv"),
    "ensemble model chosen model2 --out vote": lambda: spanmill.ensemble(
        ["model", "chosen", "model2"], "vote2"
    ),
    "tag --model model --text 'Orla Venn flew to Lisbon.'": lambda: spanmill.load("model").tag(
        "Orla Venn flew."
    ),
    "tag documents --model model --estimate": lambda: spanmill.estimate("documents", "model"),
    "tag documents --model model --out tagged": lambda: spanmill.tag("documents", "model", "tagged2"),
    "suggest model documents --out tasks.json": lambda: spanmill.suggest("model", "documents"),
    "find the tagged": lambda: spanmill.find("the", "tagged"),
    "show documents/0.txt tagged": None,
    "export tagged --out entities.csv": None,
    "lineage explain ENTITY tagged": None,
    "lineage verify tagged": None,
    "lineage uses model": None,
    "lineage export tagged --out evidence": None,
    "lineage emit tagged --to events.jsonl": None,
}


def typed(line):
    if "ENTITY" in line:
        import pyarrow.parquet as pq

        line = line.replace("ENTITY", pq.read_table("tagged/entities", columns=["entity_id"])[0][0].as_py())
    command(*shlex.split(line))


def prepare(corpus, count, systems):
    typed(f"convert {corpus} --to jsonl --out data")
    Path("documents").mkdir()
    for number, text in enumerate(documents(spanmill.read_corpus(corpus), count)):
        Path("documents", f"{number}.txt").write_text(text)
    chance, names = random.Random(0), [f"s{number}" for number in range(systems)]
    rows = [
        ["corpus", *names],
        *([name, *(f"{chance.uniform(50, 90):.2f}" for _ in names)] for name in names),
    ]
    Path("table.csv").write_text("".join(",".join(row) + "\n" for row in rows))


def run(arguments):
    logging.getLogger("spanmill").setLevel(logging.ERROR)
    for corpus, count, systems in (("sample_news", 10, 4), (arguments.corpus, 10_000, 30)):
        print(f"{f'{corpus}, {count:,} documents':<56}{'command':>8}{'call':>8}")
        with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            prepare(corpus, count, systems)
            for line, call in WORK.items():
                seconds = [timed(lambda line=line: typed(line), repeats=1)[0]]
                seconds += [timed(call, repeats=1)[0]] if call else []
                print(f"{line:<56}" + "".join(f"{one:8.2f}" for one in seconds), flush=True)
