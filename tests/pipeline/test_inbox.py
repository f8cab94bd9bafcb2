"""Which files of an inbox count as whole, and what is said when they cannot be tagged."""

from pathlib import Path

import pytest

from spanmill.errors import SpanmillError


@pytest.fixture
def inbox(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))  # importing Prefect makes that folder
    from tasks import inbox

    return inbox


def test_a_file_that_is_being_written_or_has_a_temporary_name_waits(inbox, write, tmp_path, monkeypatch):
    names = ["whole.txt", "a/whole.part.txt", "growing.txt", "gone.txt", "out/archive.json"]
    names += [".letter.txt.Xy12ab", "letter.pdf.crdownload", "letter.PART", "letter.download/letter.pdf"]
    for name in names:
        write("The council", f".inbox/{name}")

    def meanwhile(seconds):
        write("The council met.", ".inbox/growing.txt")
        write("The", ".inbox/late.txt")
        (tmp_path / ".inbox/gone.txt").unlink()

    monkeypatch.setattr(inbox.time, "sleep", meanwhile)
    arrivals = inbox.find_arrivals.fn(tmp_path / ".inbox", tmp_path / ".inbox/out", 10)
    assert sorted(Path(path).name for path in arrivals.whole) == ["whole.part.txt", "whole.txt"]
    assert arrivals.waiting == 6


def test_an_absent_inbox_is_made_but_not_the_volume_that_it_should_be_on(inbox, tmp_path):
    assert inbox.find_arrivals.fn(tmp_path / "inbox", tmp_path / "out", 600).whole == []
    assert (tmp_path / "inbox").is_dir()
    with pytest.raises(SpanmillError, match=r"unmounted/inbox: No such file .* prefect\.yaml"):
        inbox.find_arrivals.fn(tmp_path / "unmounted/inbox", tmp_path / "out", 600)


@pytest.mark.parametrize("model", ["models/sample_news/crf", "models/mine"])
def test_a_model_that_is_not_trained_yet_is_named(inbox, model, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SpanmillError, match=f"{model}: this model is not trained yet.*`spanmill run`"):
        inbox.tag_arrivals.fn(inbox.Arrivals([str(write("Text."))], 0), model, tmp_path / "out")
