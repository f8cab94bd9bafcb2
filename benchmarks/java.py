"""OpenNLP and CoreNLP on one thread, against their own commands with the same model and JVM options."""

import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import spanmill
from benchmarks.timing import compare, timed
from spanmill import Span
from spanmill.files import read_json
from spanmill.java.driver import java_command
from spanmill.java.tagging import as_words
from spanmill.schemes import Tags, chunk
from spanmill.taggers.corenlp.settings import JAR as CORENLP
from spanmill.taggers.opennlp.settings import JAR as OPENNLP

WORDS = {"opennlp": 300_000, "corenlp": 50_000}


def run_tool(jar, arguments, text=""):
    """The seconds that a command takes, and what it prints."""
    command = [*java_command(1), "-cp", os.pathsep.join(map(str, jar.files())), *arguments]
    started = time.perf_counter()
    printed = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    return time.perf_counter() - started, printed.decode()


def opennlp_tool(folder, sentences):
    text = "".join(" ".join(words) + "\n\n" for words in as_words(sentences))
    arguments = ["opennlp.tools.cmdline.CLI", "TokenNameFinder", folder / "opennlp.bin"]
    seconds, printed = run_tool(OPENNLP, arguments, text)
    types = read_json(folder / "types.json")
    lines = [line for line in printed.splitlines() if line][: len(sentences)]
    return seconds, [tuple(marked_spans(line, types)) for line in lines]


def marked_spans(line, types):
    position = 0
    for part in line.split():
        if part.startswith("<START:"):
            start, label = position, types[int(part[7:-1])]
        elif part == "<END>":
            yield Span(start, position, label)
        else:
            position += 1


def corenlp_tool(folder, sentences):
    with TemporaryDirectory() as scratch:
        data = Path(scratch, "data")
        data.write_bytes("\n".join("".join(f"{w}\tO\n" for w in ws) for ws in as_words(sentences)).encode())
        arguments = ["-loadClassifier", folder / "corenlp.ser", "-testFile", data]
        seconds, printed = run_tool(CORENLP, ["edu.stanford.nlp.ie.crf.CRFClassifier", *arguments])
    tags = [[line.split("\t")[2] for line in block.split("\n")] for block in printed.strip().split("\n\n")]
    types, found = read_json(folder / "types.json"), chunk(Tags.from_lists(tags)).to_spans()
    return seconds, [tuple(Span(s.start, s.end, types[int(s.label)]) for s in spans) for spans in found]


def run(arguments):
    corpus = spanmill.read_corpus(arguments.corpus)
    for name, jar, tool in (("opennlp", OPENNLP, opennlp_tool), ("corenlp", CORENLP, corenlp_tool)):
        if jar.obstacle():
            print(f"{name}: {jar.obstacle()}")
            continue
        with TemporaryDirectory() as scratch:
            scores = spanmill.evaluate(spanmill.train(corpus, name, scratch, threads=1), corpus["test"])
            print(f"{name}, {arguments.corpus} test, micro-F1 {scores.micro.f1:.2f}")
            measure(tool, Path(scratch), corpus["test"], WORDS[name])


def measure(tool, folder, test, least_words):
    """Both sides start a JVM and read the model each time."""
    for copies in (1, -(-least_words // test.bounds[-1])):
        sentences = test.sentences() * copies
        peer_seconds, expected = sorted(tool(folder, sentences) for _ in range(3))[1]
        our_seconds, found = timed(lambda s=sentences: spanmill.load(folder, threads=1).tag_tokens(s), 3)
        words, differing = test.bounds[-1] * copies, sum(a != b for a, b in zip(found, expected, strict=True))
        compare(f"{words:,} words", words, peer_seconds, our_seconds, f"{differing} sentences differ")
