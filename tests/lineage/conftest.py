import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

import spanmill
from tests.archive.conftest import Build

FLEW, MET = "Mayor Orla Venn flew to Lisbon on Friday.", "Tam Quill met the board in Alderwick."


@dataclass
class Project:
    """A corpus, a model, documents and their tagged output, all made by commands outside any workspace."""

    root: Path

    def __truediv__(self, name):
        return self.root / name

    def tag(self, **choices):
        return spanmill.tag(self / "in", self / "model", self / "out", workers=1, **choices)

    def entity(self, name, source=""):
        mentions = spanmill.find(name, self / "out", mentions=True).mentions
        return next(mention.entity_id for mention in mentions if mention.source.endswith(source))


def flip(path, position=None):
    data = bytearray(path.read_bytes())
    data[len(data) // 2 if position is None else position] ^= 1
    path.write_bytes(data)


@pytest.fixture(scope="session")
def original(root, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project"))
    shutil.copytree(root / "data/sample/news", project / "news")
    spanmill.train(project / "news", "crf", project / "model", settings={"iterations": 30}, threads=1)
    (project / "in").mkdir()
    (project / "in/note.txt").write_text(FLEW)
    (project / "in/box.zip").write_bytes(Build.zip({"minutes.pdf": Build.pdf("Minutes", MET)}))
    project.tag(relative_to=project.root)
    return project


@pytest.fixture
def project(original, tmp_path):
    return Project(shutil.copytree(original.root, tmp_path / "copy"))


@pytest.fixture
def lineage(cli):
    return lambda *arguments, status=0: json.loads(cli("lineage", *arguments, "--json", status=status).stdout)
