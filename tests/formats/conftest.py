import json

import pytest


@pytest.fixture
def converted(cli):
    """Each record that `convert` prints, as its mentions: (words, type)."""

    def convert(*arguments):
        records = map(json.loads, cli("convert", *arguments).stdout.split("\n")[:-1])
        return [[(r["text"][s["start"] : s["end"]], s["label"]) for s in r["spans"]] for r in records]

    return convert
