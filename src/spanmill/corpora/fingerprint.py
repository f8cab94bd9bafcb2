"""All that decides what a corpus's tables hold, apart from the code."""

from pathlib import Path
from typing import Any

from spanmill.corpora.declaration import corpus_names, declaration_path
from spanmill.corpora.entry import CorpusEntry
from spanmill.files import digest
from spanmill.formats.companions import files_needed


def fingerprint(name: str, entry: CorpusEntry, workspace: Path) -> dict[str, Any]:
    own = entry.own_files(workspace)
    return {
        "declaration": digest(declaration_path(name)) if name in corpus_names() else None,
        "files": [digest(file) for file in files_needed(own)] if own else [],
        **entry.reading(),
        "samples": entry.samples(),
    }
