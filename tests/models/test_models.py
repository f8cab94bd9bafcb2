import json
import shutil
from dataclasses import dataclass

import numpy as np
import pytest
import spacy
import transformers as hf

import spanmill
from spanmill import Span, SpanmillError
from spanmill.engine.int8.runtime import Int8
from spanmill.engine.pieces import Reader
from spanmill.engine.tagging import EncoderTagger
from spanmill.models import texts as running_text
from spanmill.models.choosing import best_backend
from spanmill.models.texts import sentence_at, sentences_of, tag_texts
from spanmill.words import Style


@dataclass
class Lookup:
    """A back end that tags each piece by its text, and sees no context."""

    reader: Reader
    tags: tuple
    tag_of: dict

    def batches(self, lengths):
        return [(np.arange(len(lengths)), lengths.max())] if len(lengths) else []

    def emissions(self, batch):
        pieces = map(self.reader.tokenizer.id_to_token, batch.pieces.ravel()[batch.firsts])
        return np.eye(len(self.tags))[[self.tags.index(self.tag_of.get(piece, "O")) for piece in pieces]] * 9


def found(text):
    tag_of = {"Orla": "B-PER", "Ven": "I-PER", "##by": "I-PER", "Zorvex": "B-ORG", "Ltd": "I-ORG"}
    tag_of |= dict.fromkeys(["7", "314", "62"], "B-SUM")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##n", "##ers", ".", ",", *tag_of]
    tokenizer = hf.BertTokenizer(vocab={p: n for n, p in enumerate(pieces)}, do_lower_case=False)
    reader, tags = Reader(tokenizer.backend_tokenizer, 0, 1, 32, 0), ("O", *set(tag_of.values()))
    tagger = EncoderTagger(reader, Lookup(reader, tags, tag_of), tags, np.zeros((len(tags) + 1,) * 2), 1)
    entities = [entity for part in tag_texts([text], tagger, Style()) for entity in part.entities]
    assert all(text[e.start : e.end] == e.text for e in entities)
    return [(e.start, e.end) for e in entities]


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("Ask \u200c Orla Venn today", [(6, 15)]),
        ("🚀 Orla Venn left.", [(2, 11)]),
        ("Orla Vennersby", [(0, 14)]),
        ("Total 7.314,62", [(6, 14)]),
        ("Paid Zorvex Ltd today", [(5, 15)]),
        ("It rained. " * 400 + "Orla Venn left.", [(4400, 4409)]),
    ],
)
def test_entities_are_whole_words_at_their_true_offsets(text, spans):
    assert found(text) == spans


def test_a_name_on_the_edge_of_a_window_is_found_once_and_whole():
    for words in range(70):
        assert found("so " * words + "Orla Venn" + " so" * 40) == [(3 * words, 3 * words + 9)]


def test_a_long_text_is_tagged_in_parts_that_lose_nothing(crf_model, texts, monkeypatch):
    model, text = spanmill.load(crf_model), "\n\n".join(texts)
    whole = model.tag(text)
    monkeypatch.setattr(running_text, "_PART_WORDS", 100)
    monkeypatch.setattr(running_text, "_BLOCK_WORDS", 300)
    assert len(whole) > 200 and model.tag(text) == whole


def test_each_word_leads_to_its_own_sentence(monkeypatch):
    monkeypatch.setattr(running_text, "_PART_WORDS", 4)
    text = "> Orla left.\n>\n> so Tam came.\n>\n\n> Ilse stayed. Brell\n> > fell.\n\n\nOstin rose."
    for name in ("Orla", "Tam", "Ilse", "Brell", "Ostin"):
        (expected,) = (s for s in sentences_of([text], None, Style()) if name in s.tokens)
        assert sentence_at(text.index(name), text, None, Style()) == expected


def test_a_model_of_lower_case_data_is_shown_lower_case():
    class Echo:
        def tag(self, sentences):
            return [tuple(Span(i, i + 1, word) for i, word in enumerate(s.tokens)) for s in sentences]

    ((_, _, entities),) = tag_texts(["İs Brellmouth, far?"], Echo(), Style(capitals=False, punctuation=False))
    assert [(e.text, e.label) for e in entities[1:]] == [("Brellmouth", "brellmouth"), ("far", "far")]


def test_a_hub_model_finds_what_the_pipeline_finds(hub_model, news):
    tokenizer = hf.AutoTokenizer.from_pretrained(hub_model, add_prefix_space=True)
    pipeline = hf.pipeline("ner", str(hub_model), tokenizer=tokenizer, aggregation_strategy="first")
    lines = [" ".join(s.tokens) for s in news["train"].sentences() if "".join(s.tokens[:-1]).isalpha()]
    # The pipeline truncates, and takes a piece that is only a space for a word of its own.
    lines = [line for line in lines if len(pieces := tokenizer.tokenize(line)) < 61 and "Ġ" not in pieces]
    expected = [[(e["word"].strip(), e["entity_group"]) for e in pipeline(line)] for line in lines]
    ours = spanmill.load(hub_model, exact=True).tag(lines)
    assert sum(map(len, expected)) > 20 and [[(e.text, e.label) for e in es] for es in ours] == expected


def test_a_checked_export_is_used_and_remembered_unless_exact(hub_model, texts):
    model = spanmill.load(hub_model)
    few = model.tag(texts[0])
    assert few and model.backend is None
    model.tag(texts * 2)
    assert model.backend == spanmill.load(hub_model).backend == "int8"
    assert spanmill.load(hub_model, exact=True).tag(texts[0]) == few


def test_an_export_that_finds_nothing_is_refused(hub_model, texts, monkeypatch):
    emissions = Int8.emissions
    monkeypatch.setattr(Int8, "emissions", lambda *given: emissions(*given) + np.eye(9)[0] * 99)
    model = spanmill.load(hub_model)
    assert sum(map(len, model.tag(texts * 2))) > 400 and model.backend in ("bf16", "fp32")


def test_a_sample_without_entities_vouches_for_nothing(hub_model):
    model = spanmill.load(hub_model)
    model.tag(". " + " " * 30_000)
    assert model.backend == "fp32" and spanmill.load(hub_model).backend is None


def test_the_fast_path_is_never_the_slower_one():
    agree = dict.fromkeys(["fp32", "bf16", "int8"], 100.0)
    assert best_backend(agree, {"fp32": 3.0, "bf16": 1.0, "int8": 1.1}) == "int8"
    assert best_backend(agree, {"fp32": 3.0, "bf16": 1.0, "int8": 2.0}) == "bf16"
    assert best_backend(agree, {"fp32": 1.0, "bf16": 4.0, "int8": 2.0}) == "fp32"


def test_an_installed_spacy_pipeline_splits_words_its_own_way(tmp_path, monkeypatch):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Brell"}])
    package, record = tmp_path / "en_own", tmp_path / "en_own-1.0.dist-info"
    nlp.to_disk(package)
    (package / "__init__.py").write_text("import spacy\ndef load(**_): return spacy.load(__path__[0])\n")
    record.mkdir()
    (record / "METADATA").write_text("Name: en_own\nVersion: 1.0\n")
    (record / "RECORD").write_text("en_own/meta.json,,\n")
    (record / "entry_points.txt").write_text("[spacy_models]\nen_own = en_own\n")
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("en_own", package):
        assert [(e.start, e.end, e.label) for e in spanmill.load(name).tag("A  Brell-Ostin deal")] == [
            (3, 8, "ORG")
        ]


def test_code_that_comes_with_a_model_is_never_run(hub_model, tmp_path):
    folder = shutil.copytree(hub_model, tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | own))
    with pytest.raises(SpanmillError, match="custom code"):
        spanmill.load(folder)
    assert not (tmp_path / "ran").exists()


def test_what_is_no_tagger_is_named(encoders, hub_model, tmp_path):
    unnamed = shutil.copytree(hub_model, tmp_path / "unnamed")
    (unnamed / "config.json").write_text((unnamed / "config.json").read_text().replace('"O"', '"LABEL_0"'))
    causes = {encoders["bert"]: "not a token-classification", unnamed: "is O", "json": "no model here"}
    for name, cause in causes.items():
        with pytest.raises(SpanmillError, match=cause):
            spanmill.load(name)
