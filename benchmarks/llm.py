"""Prompting SmolLM2: llama.cpp against a plain concurrent client, and locally against batched `generate`.

Both sides get the same prompts, and spanmill starts with an empty cache. The F1 only shows that both agree.
"""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import httpx
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import spanmill
from benchmarks.timing import compare, timed
from spanmill.scoring.matching import micro_f1
from spanmill.spans import SpanArray
from spanmill.taggers.llm.alignment import align, shown
from spanmill.taggers.llm.local import find_weights
from tests.taggers.llm_llama import INSTALL, SMOLLM2, llama_server, write_gguf
from tests.taggers.llm_mock import Gold, prompted, serving

SETTINGS = {"model": SMOLLM2[0], "shots": 3, "reply_tokens": 32}
SENTENCES, CONCURRENCY = 16, 4


def run(arguments):
    corpus = spanmill.read_corpus(arguments.corpus)
    for part in (with_mock, with_llama_cpp, with_transformers):
        with TemporaryDirectory() as scratch, mock.patch.dict(os.environ, SPANMILL_CACHE=scratch):
            part(corpus, Path(scratch))


def with_mock(corpus, scratch):
    """What spanmill adds to each request, against a server that knows the labels and takes 20 ms."""
    with serving(Gold(corpus["validation"])) as server:
        server.delay = 0.02
        against_client("mock endpoint", corpus, corpus["validation"].take(range(400)), server.url)


def with_llama_cpp(corpus, scratch):
    if not shutil.which("llama-server"):
        print(f"llama.cpp: {INSTALL}")
        return
    model = write_gguf(find_weights(*SMOLLM2), scratch / "model.gguf")
    with llama_server(model, "--cache-ram", "0") as url:  # or the second side would gain from the first
        against_client("llama.cpp", corpus, corpus["validation"].take(range(SENTENCES)), url)


def against_client(title, corpus, data, url):
    os.environ.update(SPANMILL_LLM_URL=url, SPANMILL_LLM_CONCURRENCY=str(CONCURRENCY))
    tagger = prompted(corpus, **SETTINGS)
    bodies = [tagger.asker.source.body(prompt) for prompt in prompts_of(tagger, data)]

    def post(body):
        reply = client.post(f"{url}/chat/completions", json=body).raise_for_status().json()
        return reply["choices"][0]["message"]["content"]

    with httpx.Client(timeout=None, trust_env=False) as client, ThreadPoolExecutor(CONCURRENCY) as pool:
        list(pool.map(post, bodies[:CONCURRENCY]))  # the server keeps the shared beginning for both sides
        peer = timed(lambda: list(pool.map(post, bodies)), 1)
    report(title, tagger, data, peer, timed(lambda: tagger.tag(data.sentences()), 1))


def with_transformers(corpus, scratch):
    data, folder = corpus["validation"].take(range(SENTENCES)), find_weights(*SMOLLM2)
    tagger = prompted(corpus, local=True, revision=SMOLLM2[1], **SETTINGS)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype="float32")
    tokenizer = AutoTokenizer.from_pretrained(folder, padding_side="left")
    chats = [prompt.messages() for prompt in prompts_of(tagger, data)]
    torch.set_num_threads(tagger.asker.source.generator.threads)  # which also loads our weights

    def peer():
        batch = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt"
        )
        written = model.generate(**batch, max_new_tokens=SETTINGS["reply_tokens"], do_sample=False)
        return tokenizer.batch_decode(written[:, batch["input_ids"].shape[1] :], skip_special_tokens=True)

    report("transformers", tagger, data, timed(peer, 1), timed(lambda: tagger.tag(data.sentences()), 1))


def prompts_of(tagger, data):
    return [tagger.finder.prompts(list(map(shown, s.tokens)))[0] for s in data.sentences()]


def report(title, tagger, data, peer, ours):
    style, theirs = tagger.finder.styles[0], []
    for sentence, reply in zip(data.sentences(), peer[1]):
        mentions = [m for m in style.read(reply, sentence.tokens).mentions if m.label in style.types]
        theirs.append(align(sentence.tokens, mentions).spans)
    f1 = [micro_f1(data.span_array, SpanArray.from_spans(spans, data.bounds)) for spans in (theirs, ours[1])]
    note = f"{peer[0]:.2f} and {ours[0]:.2f} s, F1 {f1[0]:.1f} and {f1[1]:.1f}"
    compare(f"{title}, {len(data)} sentences", len(data.words()), peer[0], ours[0], note)
