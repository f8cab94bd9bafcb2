"""How `spanmill tag` scales with workers and with input. The CRF is so fast that all other costs show."""

import json
import random
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import spanmill
from benchmarks.plain_text import untokenized
from spanmill.machine import usable_cores

DOCUMENTS, WORDS, LONG_TEXT = 100_000, 500, 100_000_000


def documents(corpus, count):
    """Sentences in random order, each document with a word that no other has."""
    sentences = [sentence.tokens for split in corpus.values() for sentence in split.sentences()]
    each = round(WORDS * len(sentences) / sum(map(len, sentences)))
    lines, chance = list(map(untokenized, sentences)), random.Random(0)
    return (f"Ref q{number}.\n" + "\n".join(chance.choices(lines, k=each)) for number in range(count))


def measure(title, path, model, out, workers):
    command = [sys.executable, "-m", "spanmill", "tag", path, "--model", model, "--out", out, "--json"]
    started, peak = time.perf_counter(), 0
    with psutil.Popen([*command, "--workers", str(workers)], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(
                    peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
                )
            time.sleep(0.1)
        seconds, summary = time.perf_counter() - started, json.load(process.stdout)
    assert summary["tagged"] == summary["found"]
    rate = f"{summary['words'] / seconds:>9,.0f} words/s"
    print(f"{title:<36}{workers} workers {seconds:7.1f} s {rate} {peak / 1e6:6,.0f} MB in all", flush=True)


def run(arguments):
    corpus, cores = spanmill.read_corpus(arguments.corpus), usable_cores()
    with TemporaryDirectory() as scratch:
        model, files, long = (Path(scratch, name) for name in ("model", "files", "long.txt"))
        spanmill.train(corpus, "crf", model)
        with long.open("w") as text:
            for number, document in enumerate(documents(corpus, DOCUMENTS)):
                path = files / str(number % 10) / f"{number}.txt"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(document)
                text.write(f"{document}\n\n" if text.tell() < LONG_TEXT else "")
        measure(f"{DOCUMENTS // 10:,} files", files / "0", model, Path(scratch, "one"), 1)
        measure(f"{DOCUMENTS // 10:,} files", files / "0", model, Path(scratch, "tenth"), cores)
        measure(f"{DOCUMENTS:,} files", files, model, Path(scratch, "all"), cores)
        measure("the same again, with nothing new", files, model, Path(scratch, "all"), cores)
        measure(f"one text of {LONG_TEXT / 1e6:.0f} MB", long, model, Path(scratch, "text"), cores)
