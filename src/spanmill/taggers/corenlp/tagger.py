"""CoreNLP's own tool trains. `Driver.java` tags."""

from pathlib import Path
from typing import Self

from spanmill.java.driver import Driver
from spanmill.java.tagging import JavaTagger, as_words, numbered_spans
from spanmill.runs import Run
from spanmill.schemes import encode
from spanmill.tables import Examples
from spanmill.taggers.corenlp.settings import JAR, Settings

# The features of CoreNLP's english.conll.4class model, but for its word clusters, which are not in the jar.
_SWITCHES = (
    *("useClassFeature", "useWord", "usePrev", "useNext", "useTitle", "useNGrams", "noMidNGrams"),
    *("useSequences", "usePrevSequences", "useLongSequences", "useObservedSequencesOnly"),
    *("useTypeSeqs", "useTypeSeqs2", "useTypeySequences", "useOccurrencePatterns"),
    *("useLastRealWord", "useNextRealWord", "useDisjunctive", "normalize", "useQN"),
)
_VALUES = {
    "wordFunction": "edu.stanford.nlp.process.AmericanizeFunction",
    "wordShape": "dan2useLC",
    "disjunctionWidth": 4,
    "maxLeft": 1,
    "QNsize": 25,
}


class Tagger(JavaTagger):
    driver = Driver(JAR, Path(__file__).parent)
    file = "corenlp.ser"

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        files = {"data": training_text(train, settings.scheme), "prop": properties(settings, run.threads)}
        model = cls.driver.train(files, ["-prop", "prop"], run.threads)
        return cls(model, train.span_array.labels, run.threads)


def training_text(train: Examples, scheme: str) -> str:
    """Each sentence is a document to CoreNLP, as it is in tagging."""
    pairs = zip(as_words(train.sentences()), encode(numbered_spans(train), scheme).to_lists())
    return "\n".join("".join(map("{}\t{}\n".format, words, tags)) for words, tags in pairs if words)


def properties(settings: Settings, threads: int) -> str:
    chosen = {
        "trainFile": "data",
        "serializeTo": "model",
        "map": "word=0,answer=1",
        "encoding": "UTF-8",
        "maxAdditionalKnownLCWords": 0,  # or shapes would depend on the sentences tagged before
        "sigma": settings.sigma,
        "maxQNItr": settings.iterations or 0,
        "multiThreadGrad": threads,
    }
    every = dict.fromkeys(_SWITCHES, "true") | _VALUES | chosen
    return "".join(f"{key}={value}\n" for key, value in every.items())
