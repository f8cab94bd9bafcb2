import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml


@dataclass
class Study:
    """A workspace with its own copy of the wheel, so that tests can edit the code."""

    root: Path

    @property
    def env(self):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        return os.environ | {"PATH": path, "PYTHONPATH": str(self.root / "code")}

    def call(self, command, status=0, **env):
        done = subprocess.run(
            command.split(), cwd=self.root, env=self.env | env, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def repro(self):
        """The stages that plain DVC runs."""
        return set(re.findall(r"Running stage '(.+)'", self.call("dvc repro"))) - {"stamp"}

    def edit(self, name, old, new):
        path = self.root / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def scores(self):
        return (self.root / "reports/sample/scores.csv").read_text()

    def recorded(self, query):
        with closing(sqlite3.connect(self.root / ".spanmill/prefect/prefect.db")) as database:
            return database.execute(query).fetchall()

    def copy(self, folder):
        return Study(shutil.copytree(self.root, folder / "copy"))


@pytest.fixture(scope="session")
def new_study(tmp_path_factory, wheel, encoders):
    def make(corpora=("sample_news",), taggers=("crf", "tiny"), sections=None):
        root = tmp_path_factory.mktemp("study")
        shutil.copytree(wheel, root / "code")
        Study(root).call("spanmill init .")
        params = yaml.safe_load((root / "params.yaml").read_text())
        params["taggers"]["tiny"] = {
            "family": "transformer",
            "min_updates": 0,
            "encoder": encoders["bert"],
            "learning_rate": 0.005,
        }
        params["training"]["seeds"] = [1, 2]
        params["corpora"] = {name: params["corpora"][name] for name in corpora}
        params["cells"] = {f"{c}-{t}": {"corpus": c, "tagger": t} for c in corpora for t in taggers}
        if "crf" not in taggers:
            del params["archives"]
        (root / "params.yaml").write_text(yaml.safe_dump(params | (sections or {}), sort_keys=False))
        return Study(root)

    return make
