"""Files in and Parquet out, against `transformers.pipeline` and ONNX Runtime's dynamic int8."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import spanmill
from benchmarks import tagging_peers
from benchmarks.plain_text import f1, found_in, rebuild, write_files
from spanmill.machine import usable_cores

MOST_WORDS = 50_000
PIPELINE_SENTENCES = 250  # it is too slow for more


def command(files, model, out, workers):
    """The seconds of a whole `spanmill tag`."""
    started = time.perf_counter()
    arguments = [files, "--model", model, "--out", out, "--workers", str(workers)]
    subprocess.run(
        [sys.executable, "-m", "spanmill", "tag", *arguments], check=True, stdout=subprocess.DEVNULL
    )
    return time.perf_counter() - started


def measure(model, files, tiny, gold, workers):
    """Seconds beyond start-up, start-up, and F1. Start-up is the time for a few one-line files."""
    with TemporaryDirectory() as scratch:
        seconds = command(files, model, Path(scratch, "all"), workers)
        start_up = min(command(tiny, model, Path(scratch, f"tiny{n}"), workers) for n in range(2))
        return seconds - start_up, start_up, f1(gold, found_in(Path(scratch, "all")))


def run(arguments):
    test, cores = spanmill.read(arguments.corpus, "test"), usable_cores()
    test = test.take(np.flatnonzero(test.bounds[:-1] < MOST_WORDS))
    words, (texts, gold) = int(test.bounds[-1]), rebuild(test, "lines")
    full = spanmill.load(arguments.model, exact=True)
    print(f"{arguments.model} on {arguments.corpus} test: {len(texts)} files, {words:,} words, {cores} cores")
    print(f"fp32 F1 on gold tokens {spanmill.evaluate(full, test).micro.f1:.2f}", flush=True)
    found = {(n, e.start, e.end, e.label) for n, entities in enumerate(full.tag(texts)) for e in entities}
    print(f"fp32 F1 on the files {f1(gold, found):.2f}", flush=True)

    rates = {}

    def report(name, seconds, note, count=words):
        rates[name] = count / seconds
        ratios = "".join(f"{rates[name] / rate:7.2f}x" for rate in list(rates.values())[:2])
        print(f"{name:<46}{rates[name]:>8,.0f} words/s{ratios:<16}  {note}", flush=True)

    with TemporaryDirectory() as scratch:
        peers = tagging_peers.Peers(full, Path(scratch))
        some = test.sentences()[:: max(1, len(test) // PIPELINE_SENTENCES)]
        report("pipeline, defaults", peers.pipeline(some), "", sum(len(s.tokens) for s in some))
        for name, choices in tagging_peers.RUNTIME_CHOICES.items():
            seconds, score = peers.runtime(test, cores, **choices)
            report(f"ONNX Runtime int8{name}", seconds, f"F1 {score:.2f} on gold tokens")

        files, tiny = Path(scratch, "files"), Path(scratch, "tiny")
        write_files(texts, files)
        write_files([f"Note {number}." for number in range(cores)], tiny)
        for model in filter(None, [arguments.model, arguments.cascade]):
            spanmill.load(model).tag(texts[: len(texts) // 4])  # the export and its check happen once
            for workers in (1, cores):
                seconds, start_up, score = measure(model, files, tiny, gold, workers)
                name = f"spanmill tag, {'cascade' if model == arguments.cascade else 'same weights'}"
                report(f"{name}, {workers} workers", seconds, f"F1 {score:.2f}, start-up {start_up:.1f} s")
