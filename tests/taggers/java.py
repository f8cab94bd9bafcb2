"""What both Java families must do besides the contract."""

import shutil

import pytest

import spanmill
from spanmill import Span
from spanmill.catalog import parse_tagger
from spanmill.errors import SpanmillError
from spanmill.runs import Run
from tests.taggers.classical import examples


@pytest.fixture(scope="module", autouse=True)
def own_download_cache(tmp_path_factory):
    """One for a whole file, so that its driver is compiled once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPANMILL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


class JavaContract:
    """A subclass's `tool` tags with the framework's own command."""

    def test_it_gives_the_spans_of_the_frameworks_own_tool(self, trained, news):
        sentences = [sentence for split in news.values() for sentence in split.sentences()]
        assert trained[0].tagger.tag(sentences) == self.tool(trained[1], sentences)[1]

    def test_order_and_threads_change_no_span_or_score(self, trained, news):
        sentences = news["test"].sentences()
        expected = trained[0].tagger.tag(sentences)
        found = spanmill.load(trained[1], threads=3).tagger.tag(sentences[::-1] * 5)[::-1]
        assert repr(found) == repr(expected * 5)
        assert len({span.score for spans in expected for span in spans}) > 10

    def test_odd_tokens_and_types_are_learned(self, row, tmp_path):
        odd = ["", "a b", "c\td\n", "<START:x>", "<END>", "-DOCSTART-", "\x00\x85", "🚀é", "y" * 70_000]
        types = ["other", "a b/c", "x-start", "<é>:", "O"]
        rows = [(["see", token, "now"], (Span(1, 2, types[i % 5]),)) for i, token in enumerate(odd)]
        data, spec = examples(*[*rows, ([], ())] * 5), parse_tagger("odd", row, "")
        run = Run(seed=1, threads=1, checkpoints=tmp_path)
        assert spec.tagger_class().train(spec.settings, data, data, run).tag(data.sentences()) == data.spans()

    def test_a_damaged_model_is_named(self, trained, tmp_path):
        file = shutil.copytree(trained[1], tmp_path / "model") / trained[0].tagger.file
        file.write_bytes(file.read_bytes()[:2000])
        with pytest.raises(SpanmillError, match=f"{file.name}: cannot be loaded. Copy it again"):
            spanmill.load(file.parent, threads=1)
