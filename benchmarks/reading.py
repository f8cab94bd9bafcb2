"""Reading and normalising, against plain Python readers that build the same table."""

import csv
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
GROWTH_SIZES = (50_000, 500_000)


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
    records = (json.dumps({"tokens": row["tokens"], "tags": row["tags"]}) + "\n" for row in rows)
    (folder / "data.jsonl").write_text("".join(records), "utf-8")


def write_exports(rows, folder):
    """The sentences as a spreadsheet, as records with spans, and as Label Studio's tasks."""
    with (folder / "data.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["sentence", "word", "tag"])
        table.writerows((n, *pair) for n, row in enumerate(rows) for pair in zip(row["tokens"], row["tags"]))
    with (folder / "spans.jsonl").open("w") as spans, (folder / "tasks.json").open("w") as tasks:
        for number, row in enumerate(rows):
            text, found = " ".join(row["tokens"]), []
            for span in row["spans"]:
                end = len(" ".join(row["tokens"][: span["end"]]))
                words = " ".join(row["tokens"][span["start"] : span["end"]])
                found.append({"start": end - len(words), "end": end, "text": words, "label": span["label"]})
            spans.write(json.dumps({"text": text, "spans": found}) + "\n")
            result = [{"type": "labels", "value": span | {"labels": [span["label"]]}} for span in found]
            task = {
                "id": number,
                "data": {"text": text},
                "annotations": [{"completed_by": 1, "result": result}],
            }
            tasks.write(("," if number else "[") + json.dumps(task))
        tasks.write("]")


def fresh_read(path):
    """The seconds that a fresh process takes to read the file, after its imports, and its peak in MB."""
    code = (
        "from spanmill import read; import sys, time; started = time.perf_counter(); read(sys.argv[1]); "
        "print(time.perf_counter() - started, open('/proc/self/status').read())"
    )
    status = subprocess.check_output([sys.executable, "-c", code, path], text=True)
    return float(status.split()[0]), int(status.partition("VmHWM:")[2].split()[0]) // 1024


def growth(distinct):
    """Time and memory should grow no faster than the input."""
    for size in GROWTH_SIZES:
        rows = [distinct[index % len(distinct)] for index in range(size)]
        with TemporaryDirectory() as scratch:
            write_inputs(rows, Path(scratch))
            write_exports(rows, Path(scratch))
            for path in sorted(Path(scratch).iterdir()):
                seconds, peak = fresh_read(path)
                title = f"{size:,} sentences, {path.name}"
                print(f"{title:<34}{path.stat().st_size >> 20:>5} MB file{seconds:7.2f} s{peak:>7,} MB peak")


def run(arguments):
    corpus = Examples.concatenate(list(spanmill.read_corpus(arguments.corpus).values()))
    distinct = corpus.table.select(["tokens", "tags", "spans"]).to_pylist()
    print(f"{arguments.corpus}, repeated beyond {len(distinct):,} sentences; neither reader caches")
    for size in SIZES:
        rows = [distinct[index % len(distinct)] for index in range(size)]
        with TemporaryDirectory() as scratch:
            write_inputs(rows, Path(scratch))
            for name, sentences in (("data.conll", column_sentences), ("data.jsonl", json_sentences)):
                measure(Path(scratch, name), sentences)
    growth(distinct)


def measure(path, sentences):
    peer, expected = timed(lambda: plain_reader(path, sentences))
    ours, found = timed(lambda: spanmill.read(path))
    note = f"same table: {found.table.equals(expected)}, peak {fresh_read(path)[1]} MB"
    compare(f"{len(found):,} sentences, {path.suffix}", found.bounds[-1], peer, ours, note)
