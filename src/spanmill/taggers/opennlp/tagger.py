"""OpenNLP's own tool trains. `Driver.java` tags."""

import re
from io import BytesIO
from pathlib import Path
from typing import Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from spanmill.java.driver import Driver
from spanmill.java.tagging import JavaTagger, as_words, numbered_spans
from spanmill.runs import Run
from spanmill.tables import Examples
from spanmill.taggers.opennlp.settings import JAR, Settings

_TIMES = re.compile(rb"^(#|Timestamp=).*\n", re.MULTILINE)


class Tagger(JavaTagger):
    driver = Driver(JAR, Path(__file__).parent)
    file = "opennlp.bin"

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        files = {"data": training_text(train), "params": parameters(settings, run.threads)}
        arguments = ["-lang", "und", "-encoding", "UTF-8", "-data", "data", "-params", "params"]
        model = cls.driver.train(files, [*arguments, "-model", "model"], run.threads)
        return cls(without_times(model), train.span_array.labels, run.threads)


def training_text(train: Examples) -> str:
    """The blank line after a sentence makes OpenNLP forget the tags that its words had."""
    lines = []
    for words, spans in zip(as_words(train.sentences()), numbered_spans(train).to_spans()):
        for span in spans:
            words[span.start] = f"<START:{span.label}> {words[span.start]}"
            words[span.end - 1] += " <END>"
        lines.append(" ".join(words) + "\n\n")
    return "".join(lines)


def parameters(settings: Settings, threads: int) -> str:
    return (
        f"Algorithm={settings.algorithm}\nIterations={settings.iterations}\nCutoff={settings.cutoff}\n"
        f"Threads={threads}\n"
    )


def without_times(model: bytes) -> bytes:
    """A model is a zip file, with the time on each member and twice in its manifest."""
    result = BytesIO()
    with ZipFile(BytesIO(model)) as source, ZipFile(result, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            content = _TIMES.sub(b"", content) if name == "manifest.properties" else content
            target.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return result.getvalue()
