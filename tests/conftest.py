import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import spanmill
from spanmill.cli import main

ROOT = Path(__file__).parent.parent
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
for name in ("PREFECT_API_URL", "SPANMILL_MIRROR"):
    os.environ.pop(name, None)


@pytest.fixture(autouse=True)
def own_download_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SPANMILL_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def news():
    return spanmill.read_corpus(ROOT / "data/sample/news")


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes, or records as JSON Lines, and returns the path."""

    def write_file(content, name="data.txt"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def cli():
    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture(scope="session")
def encoders(news, tmp_path_factory):
    """Folders with tiny untrained encoders: an uncased BERT and a byte-level RoBERTa."""
    import torch
    import transformers as hf

    texts = [" ".join(sentence.tokens) for sentence in news["train"].sentences()]
    # WordPiece's trainer breaks ties at random, so that vocabulary is listed instead.
    words = sorted(set(" ".join(texts).lower().split()))
    letters = sorted(set("".join(words)))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters), *words]
    bert = hf.BertTokenizer(vocab={piece: index for index, piece in enumerate(dict.fromkeys(pieces))})
    roberta = hf.RobertaTokenizer().train_new_from_iterator([texts], 900, show_progress=False)
    kinds = {"bert": (bert, hf.BertModel), "roberta": (roberta, hf.RobertaModel)}
    folders = {}
    for name, (tokenizer, model_class) in kinds.items():
        config = model_class.config_class(
            vocab_size=len(tokenizer),
            pad_token_id=tokenizer.pad_token_id,
            hidden_size=64,
            intermediate_size=64,
            num_hidden_layers=1,
            num_attention_heads=2,
            max_position_embeddings=66,
        )
        torch.manual_seed(0)
        folders[name] = str(tmp_path_factory.mktemp(name))
        tokenizer.save_pretrained(folders[name])
        model_class(config).save_pretrained(folders[name])
    return folders
