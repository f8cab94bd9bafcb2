"""What a user would assemble from other tools. Loading is not timed, and the text comes already split."""

import logging
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic

from spanmill.chain import decode_chains
from spanmill.machine import usable_cores
from spanmill.scoring.matching import micro_f1

BATCH = 512  # pieces
RUNTIME_CHOICES = {
    "": {},
    # ONNX Runtime's fused norm is slow, and whole batches share cores better than single products do.
    ", tuned as spanmill is": {"disabled": ["SkipLayerNormFusion"], "batch_per_core": True},
}


class Logits(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, pieces, mask):
        return self.model(input_ids=pieces, attention_mask=mask).logits


class Peers:
    def __init__(self, full, folder):
        self.engine, self.tokenizer = full.tagger.engine(), full.tagger.tokenizer
        self.model, self.quantized = in_hub_layout(full.tagger), folder / "int8.onnx"
        example = torch.ones(2, 8, dtype=torch.long), torch.ones(2, 8, dtype=torch.long).triu()
        names = ["pieces", "mask", "logits"]
        with warnings.catch_warnings(action="ignore"):
            logging.disable(logging.WARNING)
            torch.onnx.export(
                Logits(self.model).eval(),
                example,
                folder / "fp32.onnx",
                input_names=names[:2],
                output_names=names[2:],
                dynamic_axes={name: {0: "batch", 1: "piece"} for name in names},
                dynamo=False,
            )
            quantize_dynamic(
                folder / "fp32.onnx", self.quantized, weight_type=QuantType.QInt8, per_channel=True
            )

    def pipeline(self, sentences):
        torch.set_num_threads(usable_cores())
        tag = transformers.pipeline("ner", model=self.model, tokenizer=self.tokenizer)
        texts = [" ".join(sentence.tokens) for sentence in sentences]
        tag(texts[:5])
        started = time.perf_counter()
        tag(texts)
        return time.perf_counter() - started

    def runtime(self, test, cores, disabled=(), batch_per_core=False):
        """Seconds and F1, with batches sorted by length."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1 if batch_per_core else cores
        session = onnxruntime.InferenceSession(self.quantized, options, disabled_optimizers=list(disabled))
        sentences = test.table["tokens"].to_pylist()
        started = time.perf_counter()
        encoded = self.tokenizer(sentences, is_split_into_words=True, truncation=True, max_length=512)
        pieces, logits = encoded["input_ids"], {}

        def run(batch):
            padded = np.zeros((len(batch), len(pieces[batch[-1]])), np.int64)
            for row, index in enumerate(batch):
                padded[row, : len(pieces[index])] = pieces[index]
            mask = np.arange(padded.shape[1]) < np.array([len(pieces[index]) for index in batch])[:, None]
            output = session.run(None, {"pieces": padded, "mask": mask.astype(np.int64)})[0]
            for row, index in enumerate(batch):
                first = {word: at for at, word in reversed(list(enumerate(encoded.word_ids(index))))}
                logits[index] = output[row, [first.get(word, 0) for word in range(len(sentences[index]))]]

        with ThreadPoolExecutor(cores if batch_per_core else 1) as pool:
            list(pool.map(run, sorted_batches(pieces)))
        seconds = time.perf_counter() - started
        emissions = np.concatenate([logits[index] for index in range(len(sentences))])
        spans = decode_chains(emissions, self.engine.moves, self.engine.tags, test.bounds).spans
        return seconds, f"F1 {micro_f1(test.span_array, spans):.2f} on gold tokens"


def sorted_batches(pieces):
    batches = [[]]
    for index in sorted(range(len(pieces)), key=lambda index: len(pieces[index])):
        if batches[-1] and (len(batches[-1]) + 1) * len(pieces[index]) > BATCH:
            batches.append([])
        batches[-1].append(index)
    return batches


def in_hub_layout(tagger):
    """A Hub model as it is, or a cased encoder that spanmill trained."""
    if hasattr(tagger, "model"):
        return tagger.model
    encoder, head, _ = tagger.parts()
    encoder.config.id2label = dict(enumerate(tagger.engine().tags))
    model = transformers.AutoModelForTokenClassification.from_config(encoder.config, dtype="float32")
    model.base_model.load_state_dict(encoder.state_dict(), strict=False)
    model.classifier.load_state_dict(head.state_dict())
    return model.eval()
