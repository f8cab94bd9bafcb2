import gzip
import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from itertools import product

import numpy as np
import pytest
import spacy
import torch
from spacy.tokens import Doc
from spacy.training import Example

import spanmill
from spanmill import Sentence, Span, SpanmillError
from spanmill.catalog import parse_tagger
from spanmill.neural.words.lookups import Pretrained
from spanmill.neural.words.text import Text
from spanmill.spans import SpanArray, bounds_of
from spanmill.taggers.neural.decoders.base import Types
from spanmill.taggers.neural.decoders.characters import CharacterTags
from spanmill.taggers.neural.decoders.pointer import Pointer
from spanmill.taggers.neural.settings import Settings
from spanmill.taggers.neural.vectors import read_vectors
from tests.taggers.contract import Contract

SMALL = {"family": "neural", "hidden_size": 16, "character_size": 16, "dropout": 0, "learning_rate": 0.03}
needs_gensim = pytest.mark.skipif(not find_spec("gensim"), reason="needs gensim")
needs_epitran = pytest.mark.skipif(not find_spec("epitran"), reason="needs epitran")


@pytest.fixture(scope="module")
def vectors(news, tmp_path_factory):
    """A pipeline whose vectors give away the types of the names in training, and of two that are in none."""
    nlp, folder, mentions = spacy.blank("en"), tmp_path_factory.mktemp("vectors"), news["train"].span_array
    words, types = news["train"].words().to_pylist(), np.eye(1 + len(mentions.labels), dtype="f")
    for word in sorted(set(words)):
        nlp.vocab.set_vector(word, types[-1])
    for start, end, code in zip(mentions.starts, mentions.ends, mentions.codes):
        for word in filter(str.istitle, words[start:end]):
            nlp.vocab.set_vector(word, types[code])
    for word, label in (("Xqz", "PER"), ("Zqx", "LOC")):
        nlp.vocab.set_vector(word, types[mentions.labels.index(label)])
    nlp.to_disk(folder)
    return folder


class TestContract(Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls, vectors):
        return SMALL | {
            "representations": ["vectors", "character-cnn"],
            "vectors": str(vectors),
            "epochs": 5,
            "scheme": "BIO",
        }

    def test_unseen_words_get_their_vectors_from_the_moved_model_alone(self, trained, vectors, tmp_path):
        shutil.copytree(trained[1], tmp_path / "moved")
        hidden = vectors.rename(tmp_path / "hidden")
        try:
            found = spanmill.load(tmp_path / "moved").tag_tokens([["in", w, "."] for w in ("Xqz", "Zqx")])
        finally:
            hidden.rename(vectors)
        assert found == [(Span(1, 2, "PER"),), (Span(1, 2, "LOC"),)]

    def test_threads_change_no_score(self, trained, news):
        sentences = news["train"].sentences()
        one, three = (spanmill.load(trained[1], threads=n).tagger.weigh(sentences) for n in (1, 3))
        assert one.certainty.tolist() == three.certainty.tolist()


class TestPointerOnEveryEncoder(Contract):
    least_f1 = 50  # three stacked layers learn slowly

    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        parts = ["words", "one-hot", "tf-idf", "case", "affixes", "character-lstm"]
        settings = {"representations": parts, "layers": ["cnn", "gru", "gcn"], "decoder": "pointer"}
        return SMALL | settings | {"epochs": 6, "learning_rate": 0.01}


class TestCharacters(Contract):
    test_one_seed_gives_the_same_bytes = None  # its parts draw no random numbers of their own
    least_f1 = 50  # characters alone learn slowly

    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        return SMALL | {
            "representations": ["symbols"],
            "decoder": "characters",
            "hidden_size": 32,
            "epochs": 9,
        }


class TestTransformerAndBytes(Contract):
    least_f1 = 50  # the encoder starts from nothing

    @pytest.fixture(scope="class")
    @classmethod
    def row(cls, encoders):
        settings = {"representations": ["transformer", "bytes"], "encoder": encoders["roberta"]}
        return (
            SMALL
            | settings
            | {"layers": [], "decoder": "softmax", "scheme": "BIO", "encoder_rate": 0.003, "epochs": 5}
        )


def test_a_model_keeps_its_parser_and_learns_no_word_from_tagging(train_tiny, tmp_path):
    nlp, words = spacy.blank("en"), ["Orla", "sings", "loudly"]
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    parsed = Doc(nlp.vocab, words, heads=[1, 1, 1], deps=["nsubj", "ROOT", "advmod"])
    lesson = [Example(Doc(nlp.vocab, words), parsed)]
    optimizer = nlp.initialize(lambda: lesson)
    for _ in range(20):
        nlp.update(lesson, sgd=optimizer)
    nlp.to_disk(tmp_path / "parser")
    folder = train_tiny(**SMALL, layers=["gcn"], parser=str(tmp_path / "parser"), epochs=1)
    shutil.rmtree(tmp_path / "parser")
    tagger = spanmill.load(folder).tagger
    assert tagger.text([Sentence([]), Sentence(words), Sentence(words)]).heads.tolist() == [1, -1, 1] * 2
    assert len(tagger.tag([Sentence(["", "Qqzz", " "])])) == 1
    assert "Qqzz" not in tagger.sources.parser.vocab.strings


@needs_epitran
def test_sounds_are_alike_across_scripts_and_leave_logging_alone():
    program = """
import json, logging
from spanmill.neural.words.sounds import alphabet_of_sounds
rows = []
for language, words in (("spa-Latn", ["mama", "Papa"]), ("rus-Cyrl", ["мама", "7"])):
    alphabet = alphabet_of_sounds(language)
    rows += alphabet(alphabet.codes(words))[0][:, 1].tolist()
print(json.dumps([rows, logging.root.level, len(logging.root.handlers)]))
"""
    (m, p, cyrillic_m, digit), level, handlers = json.loads(
        subprocess.check_output([sys.executable, "-c", program])
    )
    assert m == cyrillic_m != p and np.flatnonzero(digit).tolist() == [1]
    assert 0 < np.count_nonzero(np.subtract(m, p)) < 6 and (level, handlers) == (30, 0)


@needs_epitran
def test_a_language_without_a_table_is_refused(train_tiny):
    with pytest.raises(SpanmillError, match="unknown Epitran table 'cmn-Hans'"):
        train_tiny(**SMALL, representations=["phonology"], language="cmn-Hans")


TABLE = {"Lisbon": [3, 0], "river": [-1, 2], "00": [-2, -2]}
GLOVE = "".join(f"{word} {x} {y}\n" for word, (x, y) in TABLE.items()).encode()
BINARY = b"3 2\n" + b"".join(word.encode() + b" " + np.float32(row).tobytes() for word, row in TABLE.items())


@needs_gensim
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", GLOVE),
        ("a.vec", b"3 2\n" + GLOVE),
        ("a.bin", BINARY),
        ("a.bin.gz", gzip.compress(BINARY, mtime=0)),
    ],
    ids=["glove", "fasttext", "word2vec", "packed"],
)
def test_each_kind_of_file_gives_the_same_vectors(write, name, content):
    part = Pretrained(read_vectors(str(write(content, name)))).eval()
    found = part(part.codes(["LISBON", "River", "42", "absent"]))
    expected = [np.divide(row, np.hypot(*row)) / 2**0.5 for row in TABLE.values()] + [[0, 0]]
    np.testing.assert_allclose(found, expected, atol=1e-3)


@needs_gensim
@pytest.mark.parametrize(
    "content", [b"", b"a 1 2\nb 1 2 3\n", b"5 2\na 1 2\n", b"a nan 1\n", b"\xba\x16O/\x0c", b"a\n"]
)
def test_a_bad_file_of_vectors_is_named(write, content):
    with pytest.raises(SpanmillError, match=r"bad\.vec: "):
        read_vectors(str(write(content, "bad.vec")))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"representations": ["vectors"]}, "Say which in `vectors`"),
        ({"vectors": "a.vec"}, "nothing reads `vectors`"),
        ({"parser": "en_core_web_sm"}, "nothing reads `parser`"),
        ({"decoder": "characters"}, "reads no words"),
        ({"decoder": "biafine"}, "unknown decoder 'biafine'. Did you mean 'biaffine'"),
        ({"layers": ["lstm", "bilstm"]}, "unknown layer 'bilstm'. Did you mean 'lstm'"),
        ({"representations": ["word"]}, "Did you mean 'words'"),
    ],
)
def test_settings_that_do_not_fit_together_are_refused(settings, cause):
    with pytest.raises(SpanmillError, match=cause):
        parse_tagger("row", {"family": "neural"} | settings, "")


def test_missing_vectors_hinder_training_but_not_loading():
    absent = Settings(representations=["vectors"], vectors="xx_absent_lg")
    assert "spacy download xx_absent_lg" in absent.obstacle() and absent.loading_obstacle() is None


@pytest.mark.parametrize("seed", range(8))
def test_characters_decode_to_the_best_path_that_keeps_words_whole(seed):
    found = np.random.default_rng(seed).normal(size=(7, 3))  # of " ab c d"; type 0 is outside

    def whole(path):
        return (
            path[1] == path[2]
            and path[0] == 0
            and all(path[i] == 0 or path[i - 1] == path[i] == path[i + 1] for i in (3, 5))
        )

    best = max(filter(whole, product(range(3), repeat=7)), key=lambda path: found[range(7), path].sum())
    decoder, sentences = CharacterTags(1, Types(["X", "Y"], 3)), [Sentence(["ab", "c", "d"])]
    spans = decoder.decode(found, sentences, bounds_of([3])).spans.with_labels(["X", "Y"])
    assert tuple(decoder.targets(spans, sentences)) == best


def test_the_pointer_is_a_distribution_over_segmentations_and_decodes_by_it():
    torch.manual_seed(1)
    decoder, vectors, sentences = (
        Pointer(4, Types(["X"], longest=3)),
        3 * torch.randn(1, 5, 4),
        [Sentence("abc")],
    )
    rows = Text.of(sentences).rows(np.array([0]), width=5)
    shares = {}
    for lengths in [(1, 1, 1), (1, 2, 0), (2, 0, 1), (3, 0, 0)]:
        for types in product(*(range(2 if length else 1) for length in lengths)):
            targets = np.column_stack([lengths, types])[rows.tokens]
            shares[lengths, types] = decoder.loss(vectors, rows, targets).neg().exp().item()
    assert sum(shares.values()) == pytest.approx(1, abs=1e-5)
    with torch.no_grad():
        lengths, types, scores = decoder(vectors, rows)[0, :3].T.tolist()
    assert shares[tuple(lengths), tuple(types)] == pytest.approx(np.prod([s for s in scores if s]), abs=1e-5)


def test_the_pointers_targets_decode_to_their_spans():
    spans, bounds = [(Span(0, 2, "X"), Span(2, 3, "X")), (), (Span(1, 4, "Y"),)], bounds_of([4, 0, 4])
    decoder = Pointer(4, Types(["X", "Y"], longest=3))
    targets = decoder.targets(SpanArray.from_spans(spans, bounds), [])
    assert decoder.decode(np.column_stack([targets, np.ones(8)]), [], bounds).spans.to_spans() == spans
