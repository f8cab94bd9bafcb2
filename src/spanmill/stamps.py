"""Code stamps: the hashes of the modules that some module uses, and the versions of their libraries."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from spanmill.files import digest, files_under

PACKAGE = Path(__file__).parent
# Where an import's name is not that of the one distribution that decides what it does.
_DISTRIBUTIONS = {
    "bs4": ["beautifulsoup4"],
    "pycrfsuite": ["python-crfsuite"],
    "ruamel": ["ruamel.yaml"],
    "sklearn": ["scikit-learn"],
    "spacy": ["spacy", "thinc"],
    "transformers": ["transformers", "tokenizers"],
    "yaml": ["pyyaml"],
}


def code_stamp(module: str) -> dict[str, dict[str, str | None]]:
    """Follow `module`'s import statements, without running any."""
    files: set[Path] = set()
    libraries: set[str] = set()
    pending = [module]
    while pending:
        name = pending.pop()
        top = name.partition(".")[0]
        if top != PACKAGE.name and top not in sys.stdlib_module_names:
            libraries.update(_DISTRIBUTIONS.get(top, [top]))
        elif top == PACKAGE.name and (file := _source(name)) and file not in files:
            files.add(file)
            pending += _imports(file)
    # Templates and style sheets are code too. Those of a corpus or a family are stamped with it.
    folders = {file.parent for file in files} - {PACKAGE, PACKAGE / "corpora", PACKAGE / "taggers"}
    files.update(f for folder in folders for f in files_under(folder) if f.suffix not in (".py", ".pyc"))
    return {
        "code": {file.relative_to(PACKAGE).as_posix(): digest(file) for file in sorted(files)},
        "libraries": {library: _version(library) for library in sorted(libraries)},
    }


def _source(module: str) -> Path | None:
    path = PACKAGE.parent.joinpath(*module.split("."))
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


@cache
def _imports(file: Path) -> list[str]:
    return list(_imported_names(ast.parse(file.read_bytes())))


def _imported_names(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")) | ast.expr():
            return
        case ast.Import(names=names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(module=str(module), names=names):
            yield from (module, *(f"{module}.{alias.name}" for alias in names))
    for child in ast.iter_child_nodes(node):
        yield from _imported_names(child)


@cache
def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None
