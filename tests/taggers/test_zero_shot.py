import json

import pytest

import spanmill
from spanmill import SpanmillError
from spanmill.lineage.models import lineage_of
from spanmill.lineage.reopening import open_model
from spanmill.phrases import STOP_WORDS, candidates
from spanmill.taggers.zero_shot.encoder import Encoder
from spanmill.taggers.zero_shot.kinds import kinds_of
from spanmill.taggers.zero_shot.labels import read_labels
from spanmill.taggers.zero_shot.settings import Settings
from tests.taggers.contract import Contract

TYPES = {"PER": "the name of a person", "ORG": "a company", "LOC": "a place", "EVENT": "a festival"}
AILMENTS = ["gout", "croup", "fever", "rash", *(f"{a}{b}itis" for a in "bcdfgh" for b in "aeiouy")]
TEXT = "Orla Venn has had croup fever, but the ailment was gone by noon."


@pytest.fixture(scope="module")
def weights(news, tmp_path_factory):
    """A BERT that is set by hand. A word lies near its type's axis, and a mask near the prompt's noun."""
    import torch
    import transformers as hf

    words, axes = {"ailment", *AILMENTS, *".,"}, dict.fromkeys(["ailment", *AILMENTS], len(TYPES))
    for sentence, spans in zip(news["train"].sentences(), news["train"].spans()):
        words |= {word for word in sentence.tokens if word.isalpha()}
        for span in spans:
            axes |= dict.fromkeys(sentence.tokens[span.start : span.end], list(TYPES).index(span.label))
    axes = {word: axis for word, axis in axes.items() if word.lower() not in STOP_WORDS}
    axes |= {text.split()[-1]: axis for axis, text in enumerate(TYPES.values())}
    axes |= {"Orla": 0, "Venn": 0}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words | set(axes))]
    tokenizer = hf.BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}, do_lower_case=False)
    size = {"hidden_size": 64, "intermediate_size": 4, "num_hidden_layers": 2, "num_attention_heads": 1}
    torch.manual_seed(0)
    model = hf.BertForMaskedLM(hf.BertConfig(vocab_size=len(pieces), max_position_embeddings=66, **size))
    model.requires_grad_(False)
    embeddings, attention = model.bert.embeddings, model.bert.encoder.layer[1].attention
    table = embeddings.word_embeddings.weight.normal_()
    table[:, :8] = 0
    for word, axis in axes.items():
        table[pieces.index(word), axis] = 12
    for linear in (attention.self.value, attention.output.dense, model.cls.predictions.transform.dense):
        linear.weight.copy_(torch.diag((torch.arange(64) < 8) * 8.0))
    folder = tmp_path_factory.mktemp("bert")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return {"encoder": str(folder), "masked_lm": str(folder), "layers": 1, "threshold": 0.4}


class TestContract(Contract):
    least_f1 = 60

    @pytest.fixture(scope="class")
    @classmethod
    def row(cls, weights):
        return {"family": "zero_shot", "types": TYPES, "precision": "fp32", **weights}


def test_names_and_lower_case_phrases_are_found_but_not_the_name_of_a_type(weights, cli):
    settings = (f"--set={key}={value}" for key, value in weights.items())
    found = json.loads(cli("tag", "--labels", "ailment, PER", "--text", TEXT, "--json", *settings).stdout)
    assert [(e["text"], e["label"]) for e in found] == [("Orla Venn", "PER"), ("croup fever", "ailment")]


def test_the_digest_follows_what_the_labels_say_and_lineage_opens_the_model_again(weights):
    typed = "PER, ailment", ["ailment", "PER"], "PER, ailment: a fever"
    first, same, other = (spanmill.zero_shot(labels, settings=weights).origin for labels in typed)
    assert first.digest == same.digest != other.digest
    assert open_model(lineage_of(first)) == first


def test_a_cut_encoder_with_kinds_of_layers_loads_again(weights, tmp_path):
    import transformers as hf

    tokenizer, settings = hf.AutoTokenizer.from_pretrained(weights["encoder"]), Settings(**weights)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
    config = hf.ModernBertConfig(vocab_size=len(tokenizer), pad_token_id=0, **sizes)
    for part in (tokenizer, hf.ModernBertModel(config)):
        part.save_pretrained(tmp_path / "base")
    Encoder(settings, tmp_path / "base", None, 1).save(tmp_path / "cut")
    assert len(Encoder(settings, tmp_path / "cut", None, 1).model.layers) == 1


def test_mistakes_are_explained(weights, encoders, cli):
    assert "either --model or --labels" in cli("tag", "--text", "a", status=2).stderr
    with pytest.raises(SpanmillError, match="MISC: say what this type is"):
        spanmill.zero_shot("PER, MISC", settings=weights).tag(TEXT)
    with pytest.raises(SpanmillError, match="no masked language model"):
        spanmill.zero_shot("PER", settings=weights | {"masked_lm": encoders["bert"]}).tag(TEXT)


@pytest.mark.parametrize(
    "typed",
    [
        "drug: a medicine, rare disease",
        " drug:a medicine ,rare  disease, ",
        "drug=a medicine; rare disease;",
        "drug (a medicine), rare disease",
        "drug: a medicine\nrare disease\n",
        "'drug': 'a medicine', 'rare disease'",
        '{"drug": "a medicine", "rare disease": ""}',
        "[drug: a medicine, rare disease]",
        ["drug: a medicine", "rare disease"],
        {"drug": "a medicine", "rare disease": None},
    ],
)
def test_labels_as_people_type_them(typed):
    assert read_labels(typed) == {"drug": "a medicine", "rare disease": ""}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("person, place, and date of birth", {"person": "", "place": "", "date of birth": ""}),
        ("place: a city, town or river; pet", {"place": "a city, town or river", "pet": ""}),
        ("place (a city, town or river), pet", {"place": "a city, town or river", "pet": ""}),
        ("place: a city, a town, pet: a dog", {"place": "a city, a town", "pet": "a dog"}),
        ("time: an hour, such as 10:30", {"time": "an hour, such as 10:30"}),
    ],
)
def test_commas_in_descriptions(typed, expected):
    assert read_labels(typed) == expected


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("place: a city, town or river", "semicolons"),
        ("place: a city, town, or river", "semicolons"),
        ("drug: a medicine such as aspirin, insulin", "semicolons"),
        ("drug: a medicine disease: an illness", "semicolons"),
        ("person organization location", "semicolons"),
        ("drug, Drug", "twice"),
        (": a medicine", "name of a type"),
        ("O", "name of a type"),
        (" , ", "no types"),
        ("types.yaml", "no such file"),
    ],
)
def test_unclear_labels_are_refused(typed, message):
    with pytest.raises(SpanmillError, match=message):
        read_labels(typed)


def test_labels_from_files(write):
    for name in ("types.yaml", "types.txt"):
        assert read_labels(str(write("place: a city, town", name))) == {"place": "a city, town"}


@pytest.mark.parametrize(
    ("label", "description", "kinds"),
    [
        ("ORG", None, ["organization"]),
        ("Shop_Name", "The name of a shop or other outlet, but not a brand", ["shop", "outlet"]),
        ("X1", "another name, such as an order, e.g. a guild, or its abbreviation", ["order", "guild"]),
        ("X2", "DNA, TV show or Song", ["DNA", "TV show", "song"]),
        ("X3", "a not-for-profit club or virus-like body", ["not-for-profit club", "virus-like body"]),
    ],
)
def test_kinds(label, description, kinds):
    assert kinds_of(label, description) == kinds


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rain kept Ada van der Venn in the US", ["rain", "kept", "Ada van der Venn", "US"]),
        ('He said : " The rain , I think', ["rain", "think"]),
        ("RAIN IN ALDERWICK", ["rain", "ALDERWICK"]),
    ],
)
def test_candidates(text, expected):
    tokens = text.split()
    found = [(" ".join(tokens[c.start : c.end]), c.is_name) for c in candidates(tokens, {"rain"})]
    assert [phrase if is_name else phrase.lower() for phrase, is_name in found] == expected
