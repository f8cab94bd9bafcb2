"""A tiny untrained chat model, run by transformers and by a real llama.cpp server."""

import shutil
from importlib.util import find_spec

import pytest

import spanmill
from spanmill import Sentence
from spanmill.errors import SpanmillError
from tests.taggers.llm_llama import INSTALL, llama_server, write_gguf
from tests.taggers.llm_mock import prompted

TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role + '\n' + m.content }}<|im_end|>{{ '\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>{{ 'assistant\n' }}{% endif %}"
)


@pytest.fixture(scope="module")
def chat_models(texts, tmp_path_factory):
    """Folders with a Llama, and a Mistral whose attention has a sliding window."""
    import torch
    import transformers as hf

    blank = hf.GPT2Tokenizer(eos_token="<|im_end|>", bos_token="<|im_start|>", unk_token="<|im_start|>")
    tokenizer = blank.train_new_from_iterator([texts], 600, show_progress=False)
    tokenizer.chat_template = TEMPLATE
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "initializer_range": 0.2}
    sizes |= {"num_attention_heads": 2, "num_key_value_heads": 2, "max_position_embeddings": 2048}
    sizes |= {"vocab_size": len(tokenizer), "eos_token_id": tokenizer.eos_token_id}
    folders = {}
    for name, config in {
        "llama": hf.LlamaConfig(**sizes),
        "mistral": hf.MistralConfig(sliding_window=64, **sizes),
    }.items():
        torch.manual_seed(0)
        folders[name] = tmp_path_factory.mktemp(name)
        tokenizer.save_pretrained(folders[name])
        hf.AutoModelForCausalLM.from_config(config).save_pretrained(folders[name])
    return folders


@pytest.fixture
def terse_model(chat_models, tmp_path):
    """Whatever it is asked, it writes the first of a few tokens that the server allows."""
    import transformers as hf

    folder = shutil.copytree(chat_models["llama"], tmp_path / "terse")
    model, tokenizer = hf.LlamaForCausalLM.from_pretrained(folder), hf.AutoTokenizer.from_pretrained(folder)
    liked = tokenizer.convert_tokens_to_ids(['"', ":", "{", "}", "]", "[", ",", tokenizer.eos_token])
    model.requires_grad_(False).model.embed_tokens.weight[:, 0] = 1000  # so the first column is a bias
    model.lm_head.weight[:, 0] = 0
    for rank, token in enumerate(liked):
        model.lm_head.weight[token, 0] = 10 - rank
    model.save_pretrained(folder)
    return folder


def replies_of(tagger, sentences):
    tagger.tag(sentences)
    prompts = [prompt for sentence in sentences for prompt in tagger.finder.prompts(sentence.tokens)]
    return {prompt: tagger.asker.source.cache.get(prompt) for prompt in prompts}


@pytest.mark.parametrize("name", ["llama", "mistral"])
def test_local_batches_reply_as_generate_does_to_one_prompt(name, chat_models, news):
    import transformers as hf

    folder = chat_models[name]
    tagger = prompted(news, model=str(folder), local=True, shots=1, reply_tokens=8, batch_size=3)
    replies = replies_of(tagger, news["test"].sentences()[:7])
    model, tokenizer = (
        hf.AutoModelForCausalLM.from_pretrained(folder),
        hf.AutoTokenizer.from_pretrained(folder),
    )
    for prompt, reply in replies.items():
        asked = tokenizer.apply_chat_template(
            prompt.messages(), add_generation_prompt=True, return_tensors="pt"
        )
        written = model.generate(**asked, max_new_tokens=8, do_sample=False)[0, reply.prompt_tokens :]
        assert (reply.text, reply.reply_tokens) == (
            tokenizer.decode(written, skip_special_tokens=True),
            len(written),
        )
    assert len({reply.text for reply in replies.values()}) > 3
    assert tagger.counts()["replies that did not parse"] == 7


def test_a_local_model_travels_with_its_weights_and_without_code(chat_models, train_tiny, tmp_path):
    source = shutil.copytree(chat_models["llama"], tmp_path / "source")
    (source / "modeling.py").write_text("raise SystemExit")
    moved = shutil.move(
        train_tiny(family="llm", model=str(source), local=True, reply_tokens=2), tmp_path / "moved"
    )
    shutil.rmtree(source)
    tagger = spanmill.load(moved, threads=1).tagger
    assert tagger.tag([Sentence(["Tam"])]) == [()] and tagger.counts()["reply tokens"] == 2
    assert not list(moved.rglob("*.py"))


def test_a_local_model_that_cannot_take_the_prompt_says_so(chat_models, news, tmp_path):
    with pytest.raises(SpanmillError, match="exceed the model's 2,048"):
        prompted(news, model=str(chat_models["llama"]), local=True, reply_tokens=2000).tag(
            [Sentence(["Tam"])]
        )
    plain = shutil.copytree(
        chat_models["llama"], tmp_path / "plain", ignore=shutil.ignore_patterns("*.jinja")
    )
    with pytest.raises(SpanmillError, match="choose a chat model"):
        prompted(news, model=str(plain), local=True).tag([Sentence(["Tam"])])


@pytest.mark.skipif(not (shutil.which("llama-server") and find_spec("gguf")), reason=INSTALL)
def test_llama_cpp_takes_our_requests_and_obeys_the_schema(terse_model, news, tmp_path, monkeypatch):
    sentences, model = news["test"].sentences()[:6], write_gguf(terse_model, tmp_path / "tiny.gguf")
    with llama_server(model, "--api-key", "key-of-the-test") as url:
        monkeypatch.setenv("SPANMILL_LLM_URL", url)
        monkeypatch.setenv("SPANMILL_LLM_RETRIES", "0")
        with pytest.raises(SpanmillError, match="status 401"):
            prompted(news).tag(sentences)
        monkeypatch.setenv("SPANMILL_LLM_KEY", "key-of-the-test")
        with pytest.raises(SpanmillError, match=r"status 400.*context"):
            prompted(news, shots=60).tag(sentences[:1])
        tagger, free = (prompted(news, shots=1, reply_tokens=80, send_schema=send) for send in (True, False))
        replies = replies_of(tagger, sentences)
        free.tag(sentences)
    # Untrained, it can write JSON only because the schema leaves it no choice.
    assert tagger.counts()["replies that did not parse"] == 0 and tagger.counts()["mentions"] == 6
    assert "mentions of an unknown type" not in tagger.counts()
    assert free.counts()["replies that did not parse"] == 6
    used = [t.counts()[f"{part} tokens"] for t in (tagger, free) for part in ("prompt", "reply")]
    assert tagger.asker.source.ledger.spent()[0] == sum(used) and all(used)
    assert replies_of(prompted(news, shots=1, reply_tokens=80), sentences) == replies  # the server is gone
