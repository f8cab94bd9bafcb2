"""Each back end against plain transformers, and against itself with other batch mates."""

import numpy as np
import pytest
import torch
import transformers as hf

from spanmill import Sentence, SpanmillError
from spanmill.engine.int8 import export
from spanmill.engine.int8.runtime import load_export
from spanmill.engine.pieces import Windows
from spanmill.neural.bert_weights import bert_weights
from spanmill.taggers.hub.settings import Settings
from spanmill.taggers.hub.tagger import Tagger

SIZES = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4, "max_position_embeddings": 130}
CONFIGS = {
    "bert": (hf.BertConfig, {"intermediate_size": 128}),
    "electra": (hf.ElectraConfig, {"intermediate_size": 128, "embedding_size": 64}),
    "distilbert": (hf.DistilBertConfig, {"hidden_dim": 128}),
    "roberta": (hf.RobertaConfig, {"intermediate_size": 128}),
}
OTHERS = {
    "deberta": (hf.DebertaV2Config, {"intermediate_size": 128, "relative_attention": True}),
    "modernbert": (hf.ModernBertConfig, {"intermediate_size": 128, "local_attention": 8}),
}
SEVEN_BIT_TOLERANCE = 0.08
INT8_TOLERANCE = SEVEN_BIT_TOLERANCE if export._saturates() else 0.04
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture
def random_model(encoders, tmp_path):
    def make(kind, **changes):
        tokenizer = hf.AutoTokenizer.from_pretrained(encoders["roberta" if kind == "roberta" else "bert"])
        config_class, sizes = (CONFIGS | OTHERS)[kind]
        tags = {"id2label": dict(enumerate(["O", "B-X", "I-X"])), "pad_token_id": tokenizer.pad_token_id}
        torch.manual_seed(0)
        config = config_class(vocab_size=len(tokenizer), **SIZES | sizes | tags | changes)
        model = hf.AutoModelForTokenClassification.from_config(config)
        for parameter in model.parameters():  # biases start at zero, where a slip with them would not show
            parameter.data += 0.1 * torch.randn_like(parameter)
        model.save_pretrained(tmp_path / kind)
        tokenizer.save_pretrained(tmp_path / kind)
        return str(tmp_path / kind)

    return make


def engine_of(folder, backend, scratch, threads=1):
    tagger = Tagger.ready_made(Settings(model=folder, precision=backend.replace("int8", "fp32")), threads)
    if backend != "int8":
        return tagger.engine()
    export.write_export(bert_weights(*tagger.parts()), tagger.engine(), scratch / f"int8-{threads}")
    return load_export(scratch / f"int8-{threads}", threads)


def emissions(engine, sentences):
    return engine.emissions(Windows(sentences, engine.reader))


def plain_emissions(folder, sentences):
    model = hf.AutoModelForTokenClassification.from_pretrained(folder)
    tokenizer, rows = hf.AutoTokenizer.from_pretrained(folder, add_prefix_space=True), []
    for sentence in sentences:
        encoded = tokenizer(sentence.tokens, is_split_into_words=True, return_tensors="pt")
        logits = model(encoded["input_ids"]).logits[0].detach()
        rows += [logits[encoded.word_to_tokens(word).start] for word in range(len(sentence.tokens))]
    return np.array(rows)


@pytest.mark.parametrize("kind", CONFIGS)
@pytest.mark.parametrize(("backend", "tolerance"), [("fp32", 1e-4), ("int8", INT8_TOLERANCE)])
def test_it_gives_what_transformers_gives(random_model, news, kind, backend, tolerance, tmp_path):
    folder, sentences = random_model(kind), news["train"].sentences()[:30]
    expected = plain_emissions(folder, sentences)
    error = emissions(engine_of(folder, backend, tmp_path), sentences) - expected
    assert np.sqrt((error**2).mean()) < tolerance * expected.std(axis=0).mean()


def test_seven_bit_weights_serve_a_processor_that_would_overflow(random_model, news, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "_saturates", lambda: True)
    folder, sentences = random_model("bert"), news["train"].sentences()[:30]
    expected = plain_emissions(folder, sentences)
    error = emissions(engine_of(folder, "int8", tmp_path), sentences) - expected
    assert np.sqrt((error**2).mean()) < SEVEN_BIT_TOLERANCE * expected.std(axis=0).mean()


@pytest.mark.parametrize("backend", ["fp32", "bf16", "int8"])
def test_batch_mates_and_threads_change_no_bit(random_model, news, backend, tmp_path):
    folder, sentences = random_model("bert"), [Sentence(["a"]), *news["train"].sentences()[:60]]
    one, two = (engine_of(folder, backend, tmp_path, threads) for threads in (1, 2))
    alone = np.concatenate([emissions(one, [sentence]) for sentence in sentences])
    assert np.array_equal(emissions(two, sentences), alone)


def test_repeated_sentences_are_read_once(random_model, news, tmp_path, monkeypatch):
    engine, sentences = engine_of(random_model("bert"), "int8", tmp_path), news["train"].sentences()[:5]
    once, run, windows = engine.tag(sentences), engine.backend.emissions, []
    monkeypatch.setattr(engine.backend, "emissions", lambda b: windows.extend(b.lengths) or run(b))
    assert any(once) and engine.tag(sentences * 3) == once * 3 and len(windows) == 5


@pytest.mark.parametrize(
    ("kind", "changes"), [("bert", {"hidden_act": "relu"}), *((kind, {}) for kind in OTHERS)]
)
def test_other_architectures_get_no_export_and_run_in_torch(random_model, news, kind, changes, tmp_path):
    folder, sentences = random_model(kind, **changes), news["train"].sentences()[:10]
    assert bert_weights(*Tagger.ready_made(Settings(model=folder), 1).parts()) is None
    found = emissions(engine_of(folder, "fp32", tmp_path), sentences)
    assert np.allclose(found, plain_emissions(folder, sentences), atol=1e-3)


def test_batches_shrink_until_they_fit_in_memory(random_model, news, tmp_path):
    engine, sentences = engine_of(random_model("bert"), "fp32", tmp_path), news["train"].sentences()[:40]
    expected, room = emissions(engine, sentences), [70]

    def allocate(network, inputs):
        if inputs[0].pieces.numel() > room[0]:
            raise torch.OutOfMemoryError

    engine.backend.network.register_forward_pre_hook(allocate)
    assert np.allclose(emissions(engine, sentences), expected, atol=1e-4) and engine.backend.budget == 64
    room[0] = 1
    with pytest.raises(SpanmillError, match="too little free memory"):
        engine.tag(sentences)


@needs_gpu
def test_a_gpu_runs_bf16_and_recovers_when_it_is_nearly_full(random_model, news, tmp_path):
    folder, sentences = random_model("bert"), news["train"].sentences()
    engine, expected = engine_of(folder, "bf16", tmp_path), plain_emissions(folder, sentences)
    assert next(engine.backend.network.parameters()).is_cuda
    engine.backend.budget = 1 << 22
    torch.cuda.set_per_process_memory_fraction(2e8 / torch.cuda.get_device_properties(0).total_memory)
    try:
        assert np.abs(emissions(engine, sentences) - expected).mean() < 0.05 * expected.std()
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert engine.backend.budget < 1 << 22
