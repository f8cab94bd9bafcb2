import numpy as np
import pytest
import torch
import transformers as hf
from sklearn.covariance import shrunk_covariance

from spanmill import Sentence, Span, SpanmillError
from spanmill.engine.pieces import Windows
from spanmill.models.backends import FP32, INT8, open_tagger
from spanmill.models.origin import find_model
from spanmill.neural.prototypes import Support
from spanmill.runs import Run
from spanmill.schemes import Tags
from spanmill.tables import Examples
from spanmill.taggers.fewshot.moves import abstract_moves
from spanmill.taggers.fewshot.network import nearest_head, prototypes_head
from spanmill.taggers.fewshot.settings import Settings
from spanmill.taggers.fewshot.tagger import Tagger
from tests.taggers.contract import Contract

METHODS = ["prototypes", "nearest"]


class TestContract(Contract):
    @pytest.fixture(scope="class", params=METHODS)
    @classmethod
    def row(cls, request, encoders, transformer_model):
        # The means of an untrained encoder's vectors tell nothing.
        source = str(transformer_model) if request.param == "prototypes" else None
        return {
            "family": "fewshot",
            "method": request.param,
            "encoder": encoders["bert"],
            "start_from": source,
        }


def train(examples, folder, **settings):
    return Tagger.train(
        Settings(**settings), examples, Examples.of(), Run(seed=1, threads=1, checkpoints=folder)
    )


@pytest.fixture
def support():
    torch.manual_seed(0)
    codes = np.arange(60) % 3
    vectors = torch.randn(60, 8) @ torch.randn(8, 8) + 3 * torch.randn(3, 8)[codes]
    return Support(vectors, Tags(codes, ("O", "I-A", "I-B"), np.array([0, 60])))


def test_prototypes_score_by_mahalanobis_distance(support):
    vectors, codes, words = support.vectors.double().numpy(), support.gold.codes, torch.randn(20, 8)
    means = np.stack([vectors[codes == tag].mean(axis=0) for tag in range(3)])
    inverse = np.linalg.inv(shrunk_covariance(np.cov((vectors - means[codes]).T, bias=True), 0.5))
    expected = np.array([[-(w - m) @ inverse @ (w - m) / 2 for m in means] for w in words.numpy()])
    rows = support.prototypes()
    assert np.diff(words @ rows[:, :-1].T + rows[:, -1]) == pytest.approx(np.diff(expected), abs=1e-3)


def test_nearest_gives_the_tag_of_the_nearest_word_and_forgets_their_order(support):
    words, head, order = torch.randn(50, 8), nearest_head(support), torch.randperm(60).numpy()
    closest = torch.cosine_similarity(words[:, None], support.vectors, dim=2).argmax(dim=1)
    assert head(words).argmax(dim=1).tolist() == support.gold.codes[closest].tolist()
    gold = Tags(support.gold.codes[order], support.gold.names, support.gold.bounds)
    assert torch.equal(nearest_head(Support(support.vectors[order], gold)).vectors, head.vectors)


@pytest.mark.parametrize("make", [prototypes_head, nearest_head])
def test_a_type_without_words_of_its_own_is_never_given(make, support):
    gold = Tags(support.gold.codes, (*support.gold.names, "I-INNER"), support.gold.bounds)
    words = torch.vstack([support.vectors, support.vectors.mean(dim=0)])
    assert set(make(Support(support.vectors, gold))(words).argmax(dim=1).tolist()) == {0, 1, 2}


def test_types_share_the_counts_of_their_moves():
    gold = Tags(np.array([1, 1, 1, 0, 2, 3, 0]), ("O", "I-A", "I-B", "I-C"), np.array([0, 4, 7]))
    # With one more of each kind: 3 to O, 3 within a type, 2 shared by the other types, and 1 to the edge.
    assert 9 * np.exp(abstract_moves(gold)[1:3]) == pytest.approx(
        np.array([[3, 3, 1, 1, 1], [3, 1, 3, 1, 1]])
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("words", [["Lisbon"], ["to", "Lisbon"]])
def test_one_sentence_is_enough(method, words, encoders, tmp_path):
    sentences, spans = [Sentence(words)], [(Span(len(words) - 1, len(words), "B-<x> y"),)]
    tagger = train(Examples.of(sentences, spans), tmp_path, encoder=encoders["bert"], method=method)
    assert tagger.tag(sentences) == spans


@pytest.mark.parametrize("kind", ["bert", "distilbert", "modernbert"])
def test_only_the_lower_half_of_an_encoder_is_kept(kind, encoders, news, tmp_path):
    tokenizer = hf.AutoTokenizer.from_pretrained(encoders["bert"])
    sizes = {"hidden_size": 16, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 16}
    sizes["initializer_range"] = 0.3  # or a word would have the same vector in every context
    config = hf.AutoConfig.for_model(kind, vocab_size=len(tokenizer), pad_token_id=0, **sizes)
    hf.set_seed(0)
    for part in (tokenizer, hf.AutoModel.from_config(config)):
        part.save_pretrained(tmp_path / "base")
    few, base = news["train"].take(range(9)), str(tmp_path / "base")
    tagger = train(few, tmp_path, encoder=base, method="nearest", structure=0)
    tagger.save(tmp_path)
    loaded = Tagger.load(Settings(encoder=base, method="nearest"), tmp_path, 1)
    assert loaded.network.encoder.config.num_hidden_layers == 2
    assert loaded.tag(few.sentences()) == tagger.tag(few.sentences()) == few.spans()
    with pytest.raises(SpanmillError, match="layers is 5, but this encoder has 4"):
        train(few, tmp_path, encoder=base, layers=5)


def test_prototypes_run_in_int8(train_tiny, transformer_model, news):
    origin = find_model(train_tiny(family="fewshot", encoder="", start_from=str(transformer_model)))
    full, fast = open_tagger(origin, FP32, 1).engine(), open_tagger(origin, INT8, 1)
    expected, found = (e.emissions(Windows(news["test"].sentences(), e.reader)) for e in (full, fast))
    assert (expected.argmax(axis=1) == found.argmax(axis=1)).mean() > 0.98
