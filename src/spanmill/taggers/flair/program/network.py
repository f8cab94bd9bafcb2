"""Flair's SequenceTagger, with a quicker way to the scores of tags."""

from base64 import b64encode
from collections.abc import Iterator
from typing import Any

import flair
import torch
from flair.data import Sentence
from flair.embeddings import FlairEmbeddings, StackedEmbeddings, TokenEmbeddings, TransformerWordEmbeddings
from flair.models import SequenceTagger
from stack import dictionary_of
from torch import Tensor
from torch.nn.functional import linear
from torch.nn.utils.rnn import pack_sequence, unpack_sequence
from torch.overrides import TorchFunctionMode

LAYER = "ner"
CONTEXTUAL = (FlairEmbeddings, TransformerWordEmbeddings)  # the others look at one word alone
# The size of a batch, with its padding.
_CHARACTERS, _PIECES, _WORDS = 16_384, 1024, 4096
_DISTINCT_WORDS = 128  # Flair's character embeddings take time in the square of a sentence's length
_HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available()


def sentence_of(tokens: list[str]) -> Sentence:
    return Sentence([token or "\N{REPLACEMENT CHARACTER}" for token in tokens])  # Flair drops empty tokens


class Network(SequenceTagger):
    def __init__(self, stack: list[TokenEmbeddings], tags: list[str], hidden_size: int) -> None:
        for number, embedding in enumerate(stack):
            embedding.name = f"{number:03}"  # Flair joins embeddings in the order of their names
        embeddings = StackedEmbeddings(stack, overwrite_names=False)
        super().__init__(embeddings, dictionary_of(tags), LAYER, hidden_size=hidden_size)
        self.stack, self.tags = stack, tags

    @torch.no_grad()
    def weigh(self, sentences: list[Sentence], *, keep: bool) -> dict[str, Any]:
        """What `spanmill.chain` decodes. `keep` leaves contextual embeddings on the sentences."""
        self.embed_in_context(sentences)
        words = sorted(
            {token.text for sentence in sentences for token in sentence}, key=lambda w: (len(w), w)
        )
        row_of = {word: row for row, word in enumerate(words)}
        tables = {e.name: _table(e, words) for e in self.stack if words and not isinstance(e, CONTEXTUAL)}
        scores = [torch.empty(0)] * (len(sentences) + 1)  # one more, since `cat` takes no empty list
        for batch in batches(list(map(len, sentences)), _WORDS):
            for index, found in zip(batch, self._emissions([sentences[i] for i in batch], tables, row_of)):
                scores[index] = found
        if not keep:
            for sentence in sentences:
                sentence.clear_embeddings()
        return {"tags": self.tags, "emissions": _packed(torch.cat(scores)), "moves": _packed(self._moves())}

    def embed_in_context(self, sentences: list[Sentence]) -> None:
        for embedding in self.stack:
            if isinstance(embedding, CONTEXTUAL):
                _embed(embedding, [s for s in sentences if not s[0].get_each_embedding([embedding.name])])

    def _emissions(
        self, sentences: list[Sentence], tables: dict[str, Tensor], row_of: dict[str, int]
    ) -> list[Tensor]:
        """As `forward`, without padding and without a square of tags for each word."""
        rows = [row_of[token.text] for sentence in sentences for token in sentence]
        columns = [tables[e.name][rows] if e.name in tables else _vectors(e, sentences) for e in self.stack]
        inputs = self.embedding2nn(torch.cat(columns, dim=1).to(flair.device))
        states, _ = self.rnn(pack_sequence(inputs.split(list(map(len, sentences)))))
        return unpack_sequence(states._replace(data=self.linear(states.data)[:, : len(self.tags)].cpu()))

    def _moves(self) -> Tensor:
        """Flair's matrix is (to, from), and ends with its tags for the start and the stop."""
        start, stop = len(self.tags), len(self.tags) + 1
        return self.crf.transitions.T[[*range(start), start]][:, [*range(start), stop]]


class _OneDnnLayers(TorchFunctionMode):
    """Sends linear layers to oneDNN. On AMD processors, that is twice as fast as torch's choice, MKL."""

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is linear and _HAS_ONEDNN and args[0].is_cpu and args[0].dtype == torch.float32:
            return linear(args[0].to_mkldnn(), *args[1:], **kwargs or {}).to_dense()
        return function(*args, **kwargs or {})


def batches(sizes: list[int], budget: int) -> Iterator[list[int]]:
    """Indexes, from the largest to the smallest, in groups that fit the budget when they are padded."""
    order, start = sorted(range(len(sizes)), key=lambda index: -sizes[index]), 0
    while start < len(order):
        count = max(1, budget // sizes[order[start]])
        yield order[start : start + count]
        start += count


def _embed(embedding: TokenEmbeddings, sentences: list[Sentence]) -> None:
    """Batch by what the embedding reads. Flair batches by words, which leaves more padding."""
    texts = [sentence.to_tokenized_string() for sentence in sentences]
    if texts and isinstance(embedding, TransformerWordEmbeddings):
        groups = batches([len(ids) + 1 for ids in embedding.tokenizer(texts)["input_ids"]], _PIECES)
    else:
        groups = batches(list(map(len, texts)), _CHARACTERS)
    for group in groups:
        with _OneDnnLayers():
            batch = embedding.embed([sentences[index] for index in group])
        # Flair leaves views, which would keep the states of all characters or pieces in memory.
        for token, vector in zip((t for sentence in batch for t in sentence), _vectors(embedding, batch)):
            token.set_embedding(embedding.name, vector)


def _table(embedding: TokenEmbeddings, words: list[str]) -> Tensor:
    """A row for each word."""
    groups = [Sentence(words[i : i + _DISTINCT_WORDS]) for i in range(0, len(words), _DISTINCT_WORDS)]
    return _vectors(embedding, embedding.embed(groups))


def _vectors(embedding: TokenEmbeddings, sentences: list[Sentence]) -> Tensor:
    return torch.stack([token._embeddings[embedding.name] for s in sentences for token in s]).cpu()


def _packed(values: Tensor) -> str:
    return b64encode(values.cpu().numpy().tobytes()).decode()
