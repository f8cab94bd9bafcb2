import compileall
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import spanmill
from spanmill.catalog import parse_tagger
from spanmill.cli import main
from spanmill.runs import Run
from spanmill.training import train_model

pytest.register_assert_rewrite("tests.taggers.contract")

ROOT = Path(__file__).parent.parent
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
for name in ("PREFECT_API_URL", "SPANMILL_MIRROR"):
    os.environ.pop(name, None)


def pytest_collection_modifyitems(items):
    """The slowest files start first, so that the workers finish together."""
    items.sort(key=lambda item: (item.path.name != "test_reproduce.py", item.path.parent.name != "pipeline"))


@pytest.fixture(autouse=True)
def own_download_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SPANMILL_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """A folder into which the checkout's wheel is unpacked and compiled, as pip would."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    shutil.unpack_archive(next(folder.glob("*.whl")), folder / "site", "zip")
    compileall.compile_dir(folder / "site", quiet=1)
    return folder / "site"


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


@pytest.fixture(scope="session")
def texts(news):
    """The sample's news as documents of five sentences."""
    lines = [" ".join(sentence.tokens) for split in news.values() for sentence in split.sentences()]
    return ["\n".join(lines[first : first + 5]) for first in range(0, len(lines), 5)]


@pytest.fixture(scope="session")
def train_tiny(news, tmp_path_factory):
    def train(**row):
        folder = tmp_path_factory.mktemp("tiny")
        run = Run(seed=1, threads=1, checkpoints=folder / "checkpoints")
        train_model(
            parse_tagger("tiny", row, ""), news["train"], news["validation"], run, "", folder / "model"
        )
        return folder / "model"

    return train


@pytest.fixture(scope="session")
def crf_model(train_tiny):
    return train_tiny(family="crf", iterations=30)


@pytest.fixture(scope="session")
def transformer_model(train_tiny, encoders):
    schedule = {"epochs": 24, "patience": 24, "learning_rate": 0.005, "train_embeddings": True}
    return train_tiny(family="transformer", encoder=encoders["roberta"], scheme="BIO", **schedule)


@pytest.fixture(scope="session")
def hub_model(transformer_model, tmp_path_factory):
    """The same weights as a token-classification model in the Hub's layout."""
    import transformers as hf

    tagger, folder = spanmill.load(transformer_model, exact=True).tagger, tmp_path_factory.mktemp("hub")
    encoder, head, _ = tagger.parts()
    encoder.config.id2label = dict(enumerate(tagger.engine().tags))
    model = hf.RobertaForTokenClassification(encoder.config)
    model.roberta.load_state_dict(encoder.state_dict(), strict=False)
    model.classifier.load_state_dict(head.state_dict())
    model.save_pretrained(folder)
    tagger.tokenizer.save_pretrained(folder)
    return folder
