import pytest

from spanmill.catalog import family_names
from spanmill.stages import STAGES
from spanmill.stamps import code_stamp


@pytest.mark.parametrize("module", ["stages.train", *(f"taggers.{name}.tagger" for name in family_names())])
def test_training_does_not_depend_on_reporting_or_other_families(module):
    files = code_stamp(f"spanmill.{module}")["code"]
    assert "spans.py" in files
    assert not [file for file in files if file.startswith(("report/", "stats/", "cli/", "scoring/scores"))]
    assert not [file for file in files if file.startswith(("archive/", "engine/int8/", "engine/cascade"))]
    assert len({file.split("/")[1] for file in files if file.count("/") == 2 and "taggers" in file}) <= 1


def test_a_stamp_covers_shared_code_templates_and_libraries():
    transformer, report = (
        code_stamp("spanmill.taggers.transformer.tagger"),
        code_stamp("spanmill.stages.report"),
    )
    assert {"neural/loop.py", "chain.py"} <= transformer["code"].keys()
    assert {"torch", "transformers", "tokenizers"} <= transformer["libraries"].keys()
    assert any(file.startswith("report/templates/") for file in report["code"])
    assert "torch" not in report["libraries"]


def test_every_library_has_a_version():
    modules = [*(f"stages.{s}" for s in STAGES), *(f"taggers.{name}.tagger" for name in family_names())]
    libraries = {k: v for module in modules for k, v in code_stamp(f"spanmill.{module}")["libraries"].items()}
    assert [name for name, version in libraries.items() if version is None] == []
