import ast
import os
import re
import subprocess
import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from spanmill.telemetry import SWITCHES


def python(code, **options):
    return subprocess.run(
        [sys.executable, "-c", code], check=True, capture_output=True, text=True, **options
    ).stdout


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        (
            "from spanmill.cli import main; main(['--help'], standalone_mode=False)",
            "torch spacy prefect numpy",
        ),
        ("import spanmill.neural.loop, spanmill.engine.windows", "spacy prefect dvc polars"),
        ("import spanmill.api.tagging, spanmill.engine.int8.runtime", "torch transformers spacy polars"),
        ("import spanmill.lineage.stages, spanmill.lineage.recording", "scipy httpx"),
        ("import spanmill.stages.report, spanmill.stages.score", "torch spacy"),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, unwanted):
    loaded = python(f"{code}; import sys; print(*sys.modules)").splitlines()[-1].split()
    assert "spanmill" in loaded and not set(unwanted.split()) & set(loaded)


def test_telemetry_is_off_unless_the_user_chose():
    env = {name: value for name, value in os.environ.items() if name not in SWITCHES} | {"DO_NOT_TRACK": "0"}
    code = "import os, spanmill; print(os.environ['GX_ANALYTICS_ENABLED'], os.environ['DO_NOT_TRACK'])"
    assert python(code, env=env).split() == ["false", "0"]


def test_the_readme_example_runs(root, tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", (root / "README.md").read_text(), re.DOTALL)
    printed = python(example, cwd=tmp_path).splitlines()
    assert float(printed[0]) > 70
    assert printed[1:] == re.findall(r"^# (\d.*)$", example, re.MULTILINE) != []


def test_the_wheel_has_one_package_and_runs_from_its_own_files(wheel):
    """tests/pipeline runs every study from it."""
    assert [path.name for path in wheel.iterdir() if path.suffix != ".dist-info"] == ["spanmill"]
    code = "from spanmill.scaffold import template_root; print(template_root())"
    assert python(code, env=os.environ | {"PYTHONPATH": str(wheel)}).startswith(str(wheel))


def test_the_wheel_names_the_commit_that_it_was_built_from(wheel, root):
    code = "from spanmill.lineage.environment import code_version; print(code_version().commit)"
    head = subprocess.run(["git", "rev-parse", "HEAD"], cwd=root, capture_output=True, text=True).stdout
    assert python(code, env=os.environ | {"PYTHONPATH": str(wheel)}) == (head or "None\n")


def test_the_wheel_requires_every_library_that_it_imports(wheel):
    (installed,) = metadata.distributions(path=[str(wheel)])
    required = {Requirement(line) for line in installed.requires if "extra == 'dev'" not in line}
    known = {canonicalize_name(one.name) for one in required} | {"spanmill"}
    sources = metadata.packages_distributions()
    imported = set()
    for file in set(wheel.rglob("*.py")) - set(wheel.glob("spanmill/taggers/flair/*/*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module] if isinstance(node, ast.ImportFrom) else [one.name for one in node.names]
                )
                imported |= {name.partition(".")[0] for name in names}
    libraries = imported - sys.stdlib_module_names - {"flows", "tasks"}
    assert {
        name for name in libraries if not known & set(map(canonicalize_name, sources.get(name, [name])))
    } == set()
