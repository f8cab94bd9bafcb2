"""Flair trains the network and scores tags, in its own process. Decoding here gives its tags faster."""

import json
import logging
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np

from spanmill.chain import decode_chains
from spanmill.errors import SpanmillError
from spanmill.machine import THREAD_POOLS
from spanmill.programs import Program
from spanmill.runs import Run
from spanmill.schemes import tag_names
from spanmill.scoring.matching import micro_f1
from spanmill.spans import Ints, Sentence, Span, SpanArray, bounds_of
from spanmill.tables import Examples
from spanmill.taggers.flair.environment import PROGRAM, interpreter
from spanmill.taggers.flair.settings import Settings

log = logging.getLogger(__name__)

_SENTENCES_AT_ONCE = 1000


class Tagger:
    def __init__(self, threads: int, **variables: str) -> None:
        pools = dict.fromkeys(THREAD_POOLS, str(threads))
        self.program = Program("Flair", [interpreter(), "-I", PROGRAM], pools | variables)

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        tagger = cls(run.threads)
        tagger.learn(settings, train, validation, run)
        return tagger

    def learn(self, settings: Settings, train: Examples, validation: Examples, run: Run) -> None:
        labels = list(train.span_array.counts())
        answer = self._ask(
            "train",
            settings=asdict(settings) | {"embeddings": settings.stack()},
            seed=run.seed,
            tags=tag_names(labels, "IOBES"),
            train=_labelled(train, labels),
            validation=_labelled(validation, labels),
            checkpoint=str(run.checkpoints.absolute() / "flair.pt"),
        )
        while "epoch" in answer:  # Flair anneals and keeps the best epoch by our scorer's verdict
            f1 = micro_f1(validation.span_array, _decode(answer, validation.bounds))
            log.info("epoch %d of at most %d: validation F1 %.2f", answer["epoch"], settings.epochs, f1)
            answer = self._ask("score", f1=f1)

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        found = []
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            part = [list(sentence.tokens) for sentence in sentences[start : start + _SENTENCES_AT_ONCE]]
            answer = self._ask("weigh", sentences=[tokens for tokens in part if tokens])
            found += _decode(answer, bounds_of(map(len, part))).to_spans()
        return found

    def save(self, folder: Path) -> None:
        self._ask("save", folder=str(folder.absolute()))

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        tagger = cls(threads, HF_HUB_OFFLINE="1")
        tagger._ask("load", folder=str(folder.absolute()))
        return tagger

    def _ask(self, action: str, **arguments: Any) -> dict[str, Any]:
        (line,) = self.program.ask([json.dumps([action, arguments], ensure_ascii=False)])
        answer = json.loads(line)
        if "error" in answer:
            raise SpanmillError(answer["error"])
        return answer


def _labelled(examples: Examples, labels: list[str]) -> list[tuple[Sequence[str], list[Any]]]:
    """Flair takes no empty sentence, no nested span and no type that it has no tags for."""
    return [
        (sentence.tokens, [(span.start, span.end, span.label) for span in spans if span.label in labels])
        for sentence, spans in zip(examples.sentences(), examples.span_array.outermost().to_spans())
        if sentence.tokens
    ]


def _decode(answer: dict[str, Any], bounds: Ints) -> SpanArray:
    tags = tuple(answer["tags"])
    emissions, moves = (np.frombuffer(b64decode(answer[key]), np.float32) for key in ("emissions", "moves"))
    return decode_chains(
        emissions.reshape(-1, len(tags)), moves.reshape(len(tags) + 1, -1), tags, bounds
    ).spans
