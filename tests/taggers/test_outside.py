import pytest

import spanmill
from spanmill import Span, SpanmillError
from tests.taggers.contract import Contract


class TestContract(Contract):
    least_f1 = 99.99
    file_with_text = "predictions.json"

    @pytest.fixture(scope="class")
    @classmethod
    def row(cls, root):
        return {"family": "outside", "path": str(root / "data/sample/news")}

    def test_odd_sentences_get_spans_within_bounds(self, trained):
        """It knows only the sentences in its file, and must not pass others off as having no entity."""
        assert trained[0].tag_tokens([[], [""]]) == [(), ()]
        with pytest.raises(SpanmillError, match="lack the sentence 'Unheard of'"):
            trained[0].tag_tokens([["Unheard", "of"]])

    def test_entities_are_slices_of_their_text(self, trained, news):
        text = "\r\n".join(" ".join(sentence.tokens) for sentence in news["train"].sentences()[:20])
        entities = trained[0].tag(text)
        assert len(entities) > 10 and all(text[e.start : e.end] == e.text for e in entities)


def test_another_tools_words_sentences_and_types_are_fitted_to_ours(train_tiny, write):
    mentions = [[0, 9, "Person"], [17, 23, "Location"], [36, 42, "Date"]]
    spans = [dict(zip(("start", "end", "label"), mention)) for mention in mentions]
    path = write([{"text": "Orla Venn left a Lisbon-based firm. Friday came.", "spans": spans}], "gate.jsonl")
    model = spanmill.load(
        train_tiny(family="outside", path=str(path), labels={"Person": "PER", "Location": "LOC"})
    )
    found = model.tag_tokens(
        [["Orla", "Venn", "left", "a", "Lisbon-based", "firm", "."], ["Friday", "came."]]
    )
    assert found == [(Span(0, 2, "PER"), Span(4, 5, "LOC")), ()]
    assert model.tagger.counts() == {"mentions fitted to the corpus's words": 1, "Date mentions dropped": 1}


def test_a_repeated_sentence_keeps_each_of_its_predictions(train_tiny, write):
    path = write("Venn O B-PER\n\nleft O O\n\nVenn O B-LOC\n\nVenn O B-ORG\n\nwon O O\n")
    found = spanmill.load(train_tiny(family="outside", path=str(path))).tag_tokens(
        [["Venn"], ["Venn"], ["won"]]
    )
    assert found == [(Span(0, 1, "LOC"),), (Span(0, 1, "ORG"),), ()]


def test_the_file_for_a_tool_has_no_gold_to_pass_for_predictions(cli, train_tiny, root, tmp_path):
    cli(
        "convert", root / "data/sample/news", "--split", "test", "--unlabelled", "--out", tmp_path / "t.jsonl"
    )
    with pytest.raises(SpanmillError, match="holds no mentions"):
        train_tiny(family="outside", path=str(tmp_path / "t.jsonl"))


def test_two_runs_on_one_text_are_refused(train_tiny, write):
    write("Venn B-PER\nleft O\n", "runs/a.conll")
    with pytest.raises(SpanmillError, match="tag the same text"):
        train_tiny(family="outside", path=str(write("Venn O\nleft O\n", "runs/b.conll").parent))


@pytest.mark.parametrize("header", ["token\tgold\tprediction", "Word\tPOS\tNER", "TOKEN gold predicted"])
def test_a_header_row_is_passed_over(train_tiny, write, header):
    rows = "\nVenn\tO\tB-PER\nleft\tO\tO\n"
    path = write(header + (rows if "\t" in header else rows.replace("\t", " ")))
    model = spanmill.load(train_tiny(family="outside", path=str(path)))
    assert model.tag_tokens([["Venn", "left"]]) == [(Span(0, 1, "PER"),)]
