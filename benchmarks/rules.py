"""A corpus's training mentions as a gazetteer, against spaCy's PhraseMatcher and EntityRuler."""

import spacy
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.util import filter_spans

import spanmill
from benchmarks.timing import compare, timed
from spanmill import Span
from spanmill.scoring.matching import micro_f1
from spanmill.spans import SpanArray
from spanmill.taggers.rules.learning import learn
from spanmill.taggers.rules.rule import NAMES, Rule
from spanmill.taggers.rules.settings import Settings
from spanmill.taggers.rules.tagger import Tagger
from spanmill.taggers.rules.yaml_file import RulesFile, as_yaml


def run(arguments):
    corpus = spanmill.read_corpus(arguments.corpus)
    train, test = corpus["train"], corpus["test"]
    pairs = zip(train.sentences(), train.spans())
    names = {tuple(s.tokens[m.start : m.end]): m.label for s, mentions in pairs for m in mentions}
    text = as_yaml([Rule(label, NAMES, " ".join(name)) for name, label in names.items()])
    seconds, ours = timed(lambda: Tagger(RulesFile(text, "names")))
    print(f"{arguments.corpus} test; {len(names):,} names load in {seconds:.2f} s")
    learned = Tagger(RulesFile(as_yaml(learn(train, Settings())), "learned"))
    on_tokens(names, {"names": ours, "learned rules": learned}, test)
    on_text(names, ours, test)


def on_tokens(names, taggers, test):
    vocab, sentences = spacy.blank("en").vocab, test.sentences()
    matcher = PhraseMatcher(vocab)
    for name, label in names.items():
        matcher.add(label, [Doc(vocab, list(name))])

    def f1(spans):
        return micro_f1(test.span_array, SpanArray.from_spans(spans, test.bounds))

    making, docs = timed(lambda: [Doc(vocab, sentence.tokens) for sentence in sentences])
    matching, theirs = timed(lambda: [filter_spans(matcher(doc, as_spans=True)) for doc in docs])
    print(f"PhraseMatcher alone, on Docs that are already made: {test.bounds[-1] / matching:,.0f} words/s")
    peer_f1 = f1([[Span(s.start, s.end, s.label_) for s in spans] for spans in theirs])
    for title, tagger in taggers.items():
        seconds, spans = timed(lambda tagger=tagger: tagger.tag(sentences))
        note = f"micro-F1 {peer_f1:.2f} and {f1(spans):.2f}"
        compare(f"{title}, PhraseMatcher", test.bounds[-1], making + matching, seconds, note)


def on_text(names, ours, test):
    lines = [" ".join(sentence.tokens) for sentence in test.sentences()]
    texts = ["\n".join(lines[first : first + 20]) for first in range(0, len(lines), 20)]
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": v, "pattern": " ".join(k)} for k, v in names.items()]
    )
    peer_seconds, theirs = timed(lambda: sum(len(doc.ents) for doc in nlp.pipe(texts)))
    seconds, found = timed(lambda: sum(len(spans) for _, _, spans in ours.find(texts)))
    compare(
        "names in text, EntityRuler",
        test.bounds[-1],
        peer_seconds,
        seconds,
        f"{theirs:,} and {found:,} found",
    )
