"""Our sentences and spans as spaCy's documents, and back."""

from collections.abc import Sequence

from spacy import tokens
from spacy.training import Example
from spacy.vocab import Vocab

from spanmill.spans import Span
from spanmill.tables import Examples

_BLANK = "_"  # for a token of nothing but white space, on which spaCy lets no entity start


def to_doc(vocab: Vocab, words: Sequence[str]) -> tokens.Doc:
    return tokens.Doc(vocab, words=[word if word.strip() else _BLANK for word in words])


def to_spans(doc: tokens.Doc) -> tuple[Span, ...]:
    return tuple(Span(entity.start, entity.end, entity.label_) for entity in doc.ents)


def to_examples(vocab: Vocab, labelled: Examples) -> list[Example]:
    examples = []
    for sentence, spans in zip(labelled.sentences(), labelled.span_array.outermost().to_spans()):
        if sentence.tokens:
            gold = to_doc(vocab, sentence.tokens)
            gold.set_ents([tokens.Span(gold, span.start, span.end, span.label) for span in spans])
            examples.append(Example(to_doc(vocab, sentence.tokens), gold))
    return examples
