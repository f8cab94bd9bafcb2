"""Reading and normalising, against plain Python readers that build the same table."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

import spanmill
from benchmarks.timing import compare, timed
from spanmill.tables import SCHEMA, Examples

SIZES = (2_000, 20_000, 200_000)


def column_sentences(file):
    tokens, tags, first = [], [], 0
    for number, line in enumerate(file, 1):
        if cells := line.split():
            first = first if tokens else number
            tokens.append(cells[0])
            tags.append(cells[-1])
        elif tokens:
            yield first, tokens, tags
            tokens, tags = [], []


def json_sentences(file):
    for number, line in enumerate(file, 1):
        record = json.loads(line)
        yield number, record["tokens"], record["tags"]


def plain_reader(path, sentences):
    """Knows the layout and trusts the tags, which spanmill does not."""
    columns = {"tokens": [], "tags": [], "spans": [], "line": []}
    with path.open(encoding="utf-8") as file:
        for line, tokens, tags in sentences(file):
            spans = []
            for position, tag in enumerate(tags):
                if tag == "O":
                    continue
                if tag[0] == "B":
                    spans.append({"start": position, "end": position + 1, "label": tag[2:]})
                else:
                    spans[-1]["end"] = position + 1
            for column, value in zip(columns.values(), (tokens, tags, spans, line)):
                column.append(value)
    rows = len(columns["line"])
    absent = {field.name: pa.nulls(rows, field.type) for field in SCHEMA}
    return pa.table(absent | columns | {"source": [path.name] * rows}, schema=SCHEMA)


def write_inputs(rows, folder):
    with (folder / "data.conll").open("w", encoding="utf-8") as file:
        for row in rows:
            file.write("".join(f"{token}\t{tag}\n" for token, tag in zip(row["tokens"], row["tags"])) + "\n")
    (folder / "data.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def peak_megabytes(path):
    """Of a fresh process that reads the file."""
    code = "import spanmill, sys; spanmill.read(sys.argv[1]); print(open('/proc/self/status').read())"
    status = subprocess.check_output([sys.executable, "-c", code, path], text=True)
    return int(status.partition("VmHWM:")[2].split()[0]) // 1024


def run(arguments):
    corpus = Examples.concatenate(list(spanmill.read_corpus(arguments.corpus).values()))
    distinct = corpus.table.select(["tokens", "tags"]).to_pylist()
    print(f"{arguments.corpus}, repeated beyond {len(distinct):,} sentences; neither reader caches")
    for size in SIZES:
        rows = [distinct[index % len(distinct)] for index in range(size)]
        with TemporaryDirectory() as scratch:
            write_inputs(rows, Path(scratch))
            for name, sentences in (("data.conll", column_sentences), ("data.jsonl", json_sentences)):
                measure(Path(scratch, name), sentences)


def measure(path, sentences):
    peer, expected = timed(lambda: plain_reader(path, sentences))
    ours, found = timed(lambda: spanmill.read(path))
    note = f"same table: {found.table.equals(expected)}, peak {peak_megabytes(path)} MB"
    compare(f"{len(found):,} sentences, {path.suffix}", found.bounds[-1], peer, ours, note)
