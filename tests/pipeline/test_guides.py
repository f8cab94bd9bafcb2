"""Follows the README and each guide as a new user would, with the wheel."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

RESULTS = {
    "README.md": "tagged/entities/*.parquet",
    "docs/for-researchers.md": "reports/mine/scores.tex",
    "docs/for-engineers.md": "entities.csv",
    "docs/for-auditors.md": "evidence/index.html",
}


@pytest.mark.parametrize("page", RESULTS)
def test_the_commands_of_a_page_run(page, root, wheel, tmp_path):
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(wheel),
    }
    folder, printed = tmp_path, ""
    for kind, block in re.findall(r"```(console|yaml)\n(.*?)```", (root / page).read_text(), re.DOTALL):
        if kind == "yaml":  # its first line names its file
            (folder / block.split()[1]).write_text(block)
        for command in re.findall(r"^\$ ((?:spanmill|cd) .*)", block, re.MULTILINE):
            if command.startswith("cd "):
                folder /= command.split()[1]
                continue
            if "ENTITY_ID" in command:
                command = command.replace("ENTITY_ID", re.search(r"\b[0-9a-f]{16,}\S*", printed)[0])
            done = subprocess.run(command, shell=True, cwd=folder, env=env, capture_output=True, text=True)
            assert done.returncode == 0 and "Traceback" not in done.stderr, command + done.stderr
            printed = done.stdout if "--mentions" in command else printed
    assert [path for path in folder.glob(RESULTS[page]) if path.stat().st_size]
