"""Files in and Parquet out, against `transformers.pipeline` and ONNX Runtime's dynamic int8."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import spanmill
from benchmarks import tagging_peers
from benchmarks.plain_text import f1, first_words, found_in, rebuild, write_files
from spanmill.machine import usable_cores

ROUNDS = 3
PIPELINE_SENTENCES = 250  # it is too slow for more


def command(files, model, out, workers):
    """The seconds of a whole `spanmill tag`."""
    started = time.perf_counter()
    arguments = [files, "--model", model, "--out", out, "--workers", str(workers)]
    subprocess.run(
        [sys.executable, "-m", "spanmill", "tag", *arguments], check=True, stdout=subprocess.DEVNULL
    )
    return time.perf_counter() - started


def ours(model, files, tiny, gold, workers):
    """Start-up, which is the time for a few one-line files, is measured once and left out."""
    with TemporaryDirectory() as scratch:
        start_up = min(command(tiny, model, Path(scratch, f"{n}"), workers) for n in range(2))

    def contender():
        with TemporaryDirectory() as out:
            seconds = command(files, model, out, workers) - start_up
            return seconds, f"F1 {f1(gold, found_in(Path(out))):.2f}, start-up {start_up:.1f} s"

    return contender


def run(arguments):
    test, cores = first_words(arguments.corpus), usable_cores()
    words, (texts, gold) = int(test.bounds[-1]), rebuild(test, "lines")
    print(f"{arguments.model} on {arguments.corpus} test: {len(texts)} files, {words:,} words, {cores} cores")
    with TemporaryDirectory() as scratch:
        peers = tagging_peers.Peers(spanmill.load(arguments.model, exact=True), Path(scratch))
        some = test.sentences()[:: max(1, len(test) // PIPELINE_SENTENCES)]
        pipeline = sum(len(s.tokens) for s in some) / peers.pipeline(some)
        contenders = {
            f"ONNX Runtime int8{name}": partial(peers.runtime, test, cores, **choices)
            for name, choices in tagging_peers.RUNTIME_CHOICES.items()
        }
        files, tiny = Path(scratch, "files"), Path(scratch, "tiny")
        write_files(texts, files)
        write_files([f"Note {number}." for number in range(cores)], tiny)
        for model, name, counts in (
            (arguments.model, "same weights", (1, cores)),
            (arguments.cascade, "cascade", (cores,) if arguments.cascade else ()),
        ):
            for workers in counts:
                spanmill.load(model).tag(
                    texts[: len(texts) // 4] if workers == counts[0] else []
                )  # checks once
                contenders[f"spanmill tag, {name}, {workers} workers"] = ours(
                    model, files, tiny, gold, workers
                )
        # In turns, because a machine's speed drifts.
        rounds = [[contender() for contender in contenders.values()] for _ in range(ROUNDS)]

    print(f"{'pipeline, defaults':<40}{pipeline:>8,.0f} words/s")
    peer = median(words / results[0][0] for results in rounds)
    for name, results in zip(contenders, zip(*rounds)):
        rates = sorted(words / seconds for seconds, _ in results)
        rate, spread = median(rates), f"({rates[0]:,.0f} to {rates[-1]:,.0f})"
        ratios = f"{rate / pipeline:6.1f}x{rate / peer:6.2f}x"
        print(f"{name:<40}{rate:>8,.0f} words/s {spread:<20}{ratios}  {results[0][1]}")
