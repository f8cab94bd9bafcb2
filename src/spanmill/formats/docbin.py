"""spaCy's DocBin. Flat entities are in `ents`, and those that overlap in a span group."""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import regex

from spanmill.errors import SpanmillError, unknown_name
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.records import ONE_SENTENCE, Mention, Record, name_of, records_of
from spanmill.formats.tagged import UNKNOWN_TAGS
from spanmill.tables import Examples
from spanmill.words import locate

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

GROUP = "sc"  # the span categorizer's
_INVISIBLE = regex.compile(r"[\s\p{Cf}\p{Cc}]+")


def read_docbin(source: Source, options: ReadOptions) -> list[Record]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        docs = DocBin().from_disk(source.path).get_docs(Vocab())
        return [_record(doc, source, number, options) for number, doc in enumerate(docs, 1)]
    except (ValueError, KeyError, TypeError, zlib.error):
        raise SpanmillError(f"{source.path}: not a whole DocBin. Write or copy it again.") from None


def _record(doc: "Doc", source: Source, number: int, options: ReadOptions) -> Record:
    layers = {"ents": doc.ents, **doc.spans}
    chosen = [str(options.tag_column)] if options.tag_column else [n for n in ("ents", GROUP) if n in layers]
    if chosen[0] not in layers:
        raise source.error(number, unknown_name("span group", chosen[0], layers))
    spans = dict.fromkeys(
        Mention(s.start_char, s.end_char, s.label_) for name in chosen for s in layers[name]
    )
    unknown = chosen == ["ents"] and any(token.ent_iob == 0 and not token.is_space for token in doc)
    others = [name for name in doc.spans if name not in chosen and doc.spans[name]]
    has_sentences = len(doc) and doc.has_annotation("SENT_START")
    return Record(
        source,
        number,
        doc.text,
        list(spans),
        [token.text for token in doc if not _INVISIBLE.fullmatch(token.text)],
        tuple(sentence.start_char for sentence in doc.sents) if has_sentences else None,
        name_of(doc.user_data.get("doc_id")),
        name_of(doc.user_data.get("annotator")),
        unit="code-points",
        partial=UNKNOWN_TAGS if unknown else "",
        note=f"the span group {others[0]!r} is not read unless --tag-column names it" if others else "",
    )


def write_docbin(examples: Examples, path: Path) -> None:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    vocab = Vocab()
    docs = (_doc(record, vocab) for record in records_of(examples))
    DocBin(["ENT_IOB", "ENT_TYPE", "SENT_START"], store_user_data=True, docs=docs).to_disk(path)


def _doc(record: Record, vocab: "Vocab") -> "Doc":
    from spacy.tokens import Doc
    from spacy.util import filter_spans

    # Whatever lies between two tokens, beyond one space, is a token to spaCy.
    text, words, spaces, position = record.text, list[str](), list[bool](), 0
    for start, end in [*locate(filter(None, record.tokens or ()), text), (len(text), len(text))]:
        if words and text.startswith(" ", position, start):
            spaces[-1], position = True, position + 1
        words += filter(None, (text[position:start], text[start:end]))
        spaces += [False] * (len(words) - len(spaces))
        position = end
    starts: Any = [n == 0 for n in range(len(words))] if record.starts == ONE_SENTENCE else None
    names = {"doc_id": record.doc_id, "annotator": record.annotator}
    doc = Doc(vocab, words, spaces, sent_starts=starts, user_data={k: v for k, v in names.items() if v})
    spans = [span for m in record.mentions if (span := doc.char_span(m.start, m.end, m.label))]
    doc.set_ents(filter_spans(spans))
    doc.spans[GROUP] = spans
    return doc
