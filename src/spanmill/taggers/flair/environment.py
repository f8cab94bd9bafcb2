"""Flair's pins clash with ours, so it has a Python environment of its own, which runs `program/`."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import platformdirs

VARIABLE = "SPANMILL_FLAIR_PYTHON"
PROGRAM = Path(__file__).with_name("program")
_RELEASE = "0.15.1"  # the program relies on its internals
_LIBRARIES = ("flair", "gensim", "numpy", "tokenizers", "torch", "transformers")
_PRINT_VERSIONS = (
    "import importlib.metadata as m, json, sys;"
    "print(json.dumps({name: d.version for name in sys.argv[1:] for d in m.distributions(name=name)}))"
)
_PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"


def default_folder() -> Path:
    return platformdirs.user_data_path("spanmill") / "flair"


def interpreter() -> Path:
    return Path(os.environ.get(VARIABLE) or default_folder() / _PYTHON).expanduser()


def installed_versions() -> dict[str, str]:
    """Read from metadata, since importing Flair takes seconds. Empty without a working interpreter."""
    try:
        command = [str(interpreter()), "-I", "-c", _PRINT_VERSIONS, *_LIBRARIES]
        return json.loads(subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL).stdout)
    except (OSError, ValueError):
        return {}


def missing_environment() -> str | None:
    versions = installed_versions()
    if versions.get("flair") == _RELEASE and all(library in versions for library in _LIBRARIES):
        return None
    create = shlex.join([sys.executable, "-m", "venv", str(default_folder())])
    pip = [str(default_folder() / _PYTHON), "-m", "pip", "install", "--no-deps", "--no-compile"]
    install = shlex.join([*pip, "-r", str(_pins())])
    if os.environ.get(VARIABLE):
        return (
            f"{VARIABLE} names {interpreter()}, which is not a Python with Flair {_RELEASE} and gensim. "
            f"Correct it, or unset it and run `{create} && {install}`."
        )
    return f"Flair needs an environment of its own. Run `{create} && {install}` first."


def _pins() -> Path:
    """A wheel carries the file in its template. An editable install finds it in the checkout."""
    package = Path(__file__).parents[2]
    packed = package / "template/constraints-flair.txt"
    return packed if packed.exists() else package.parents[1] / packed.name
