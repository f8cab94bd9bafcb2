"""All that decides what a corpus's tables hold, apart from the code."""

from pathlib import Path
from typing import Any

from spanmill.corpora.declaration import corpus_names, declaration_path
from spanmill.corpora.entry import CorpusEntry
from spanmill.files import digest


def fingerprint(name: str, entry: CorpusEntry, workspace: Path) -> dict[str, Any]:
    own = entry.own_files(workspace)
    files = [own, own.with_name("label.json")] if own and own.is_file() else [own]
    return {
        "declaration": digest(declaration_path(name)) if name in corpus_names() else None,
        "files": [digest(file) for file in files if file and file.exists()],
        "tag_column": entry.tag_column,
        "train_sentences": entry.train_sentences,
    }
