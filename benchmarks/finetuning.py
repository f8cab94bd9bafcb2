"""Fine-tuning, against a tuned `transformers.Trainer` on the same encoder, sentences and cores.

Times include tokenising and each epoch's validation, and leave out imports.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
import transformers
from seqeval.metrics import f1_score

import spanmill
from benchmarks.timing import compare
from spanmill.machine import usable_cores
from spanmill.runs import Run
from spanmill.scaffold import current_workspace
from spanmill.schemes import tag_names
from spanmill.scoring.matching import micro_f1
from spanmill.taggers.protocol import predict

TRAIN_SENTENCES, VALIDATION_SENTENCES, PEER_EPOCHS = 3000, 1000, 3
PEER_RATE_FACTORS = (1, 2)  # of our learning rate; the peer keeps its better run
IGNORED = -100


def draw(examples, size):
    return examples.take(np.sort(np.random.default_rng(0).permutation(len(examples))[:size]))


def peer_dataset(examples, tokenizer, names):
    rows = []
    for row in examples.table.select(["tokens", "tags"]).to_pylist():
        pieces = tokenizer(row["tokens"], is_split_into_words=True, truncation=True, max_length=512)
        words = pieces.word_ids()
        firsts = [None if word == before else word for word, before in zip(words, [None, *words])]
        rows.append(
            {**pieces, "labels": [IGNORED if w is None else names.index(row["tags"][w]) for w in firsts]}
        )
    return rows


def run_peer(settings, rate, train, validation, scratch):
    """The seconds since the start and the validation F1 after each epoch."""
    started, history = time.perf_counter(), []
    names = tag_names(train.span_array.labels, "BIO")

    def metrics(output):
        kept = output.label_ids != IGNORED
        sides = output.label_ids, output.predictions.argmax(-1)
        f1 = 100 * f1_score(
            *([[names[t] for t in row[keep]] for row, keep in zip(side, kept)] for side in sides)
        )
        history.append((time.perf_counter() - started, f1))
        return {"f1": f1}

    transformers.set_seed(1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(settings.encoder, revision=settings.revision)
    cpu = not torch.cuda.is_available()
    trainer = transformers.Trainer(
        transformers.AutoModelForTokenClassification.from_pretrained(
            settings.encoder,
            revision=settings.revision,
            num_labels=len(names),
            attn_implementation="eager" if cpu else None,
        ),
        transformers.TrainingArguments(
            scratch,
            num_train_epochs=PEER_EPOCHS,
            learning_rate=rate,
            warmup_steps=settings.warmup,
            weight_decay=settings.weight_decay,
            per_device_train_batch_size=32,
            per_device_eval_batch_size=32,
            train_sampling_strategy="group_by_length",
            optim="adamw_torch_fused",
            bf16=True,
            use_cpu=cpu,
            eval_strategy="epoch",
            save_strategy="no",
            disable_tqdm=True,
            report_to=[],
        ),
        data_collator=transformers.DataCollatorForTokenClassification(tokenizer),
        train_dataset=peer_dataset(train, tokenizer, names),
        eval_dataset=sorted(peer_dataset(validation, tokenizer, names), key=lambda row: len(row["labels"])),
        compute_metrics=metrics,
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    return history


def run_ours(spec, train, validation, scratch):
    started = time.perf_counter()
    run = Run(seed=1, threads=usable_cores(), checkpoints=Path(scratch, str(spec.settings.epochs)))
    tagger = spec.tagger_class().train(spec.settings, train, validation, run)
    return time.perf_counter() - started, micro_f1(validation.span_array, predict(tagger, validation))


def run(arguments):
    corpus, params = spanmill.read_corpus(arguments.corpus), current_workspace().params
    train, validation = (
        draw(corpus["train"], TRAIN_SENTENCES),
        draw(corpus["validation"], VALIDATION_SENTENCES),
    )
    spec = params.tagger(arguments.tagger)
    spec.tagger_class()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    transformers.AutoModel.from_pretrained(
        spec.settings.encoder, revision=spec.settings.revision
    )  # downloads it
    torch.set_num_threads(usable_cores())
    print(
        f"{spec.settings.encoder} on {len(train):,} sentences of {arguments.corpus}, {usable_cores()} threads"
    )
    with TemporaryDirectory() as scratch:
        histories = []
        for rate in (spec.settings.learning_rate * factor for factor in PEER_RATE_FACTORS):
            histories.append(run_peer(spec.settings, rate, train, validation, scratch))
            print(
                f"Trainer at {rate:g}:",
                ", ".join(f"F1 {f1:.2f} at {s:.0f} s" for s, f1 in histories[-1]),
                flush=True,
            )
        peer_seconds, target = max((epoch for history in histories for epoch in history), key=lambda e: e[1])
        peer_epoch = min(history[-1][0] for history in histories) / PEER_EPOCHS
        # The learning rate falls to zero over the run, so each length is a run of its own.
        for epochs in range(1, PEER_EPOCHS + 1):
            seconds, f1 = run_ours(params.tagger(spec.name, {"epochs": epochs}), train, validation, scratch)
            note = f"F1 {f1:.2f} in {seconds:.0f} s, {seconds / peer_seconds:.2f} of its time to {target:.2f}"
            compare(f"epochs: {epochs}", train.bounds[-1], peer_epoch, seconds / epochs, note)
            if f1 >= target:
                break
