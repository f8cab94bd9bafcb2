"""Reads whatever a user calls data: a corpus's name, a file, a folder or a Hub data set."""

from pathlib import Path
from tempfile import TemporaryDirectory

from spanmill.corpora.sources import CorpusSource, known_sources
from spanmill.errors import SpanmillError, unknown_name
from spanmill.formats.arrow import HUB_PREFIX
from spanmill.formats.options import ReadOptions, Unit
from spanmill.formats.reading import read_path
from spanmill.scaffold import current_workspace
from spanmill.tables import Corpus, Examples, ledger_of


def read(
    data: str | Path,
    split: str | None = None,
    *,
    tag_column: int | str | None = None,
    offsets: Unit | None = None,
    assume_complete: bool = False,
) -> Examples:
    """The labelled sentences of a file, or of one split of a corpus or folder."""
    corpus = read_corpus(data, tag_column=tag_column, offsets=offsets, assume_complete=assume_complete)
    return choose_split(corpus, split, data)


def read_corpus(
    data: str | Path,
    *,
    tag_column: int | str | None = None,
    offsets: Unit | None = None,
    assume_complete: bool = False,
) -> Corpus:
    """All splits by name. Data that is not split is all `train`."""
    options = ReadOptions(tag_column=tag_column, offsets=offsets, assume_complete=assume_complete)
    return resolve(data, options)[0]


def resolve(data: str | Path, options: ReadOptions) -> tuple[Corpus, CorpusSource | None]:
    """Read data, log its ledger, and find its source if it is a corpus with a name."""
    corpus, source = resolve_quietly(data, options)
    ledger_of(corpus).log(data)
    return corpus, source


def resolve_quietly(data: str | Path, options: ReadOptions) -> tuple[Corpus, CorpusSource | None]:
    """A path wins over a name."""
    name = str(data)
    if Path(name).exists() or name.startswith(HUB_PREFIX) or Path(name).stem != name:
        return read_path(data, options), None
    workspace = current_workspace()
    sources = known_sources(workspace.params.corpora)
    if name not in sources:
        raise SpanmillError(f"no such file or folder, and an {unknown_name('corpus', name, sources)}")
    source = sources[name]
    if own := source.entry.own_files(workspace.root):
        return source.read(own, options), source
    with TemporaryDirectory() as scratch:
        source.fetch(Path(scratch), workspace.root)
        return source.read(Path(scratch), options), source


def require_valid(name: str, corpus: Corpus, source: CorpusSource | None) -> None:
    """Its import takes seconds, so callers look for other mistakes first."""
    from spanmill.validation import gate

    gate.require_valid(name, corpus, source.declared if source else None)


def choose_split(corpus: Corpus, split: str | None, data: str | Path, default: str | None = None) -> Examples:
    if split is None and len(corpus) == 1:
        return next(iter(corpus.values()))
    chosen = split or default
    if chosen is None:
        raise SpanmillError(f"{data}: choose a split: {', '.join(corpus)}.")
    if chosen not in corpus:
        raise SpanmillError(f"{data}: there is no {chosen} split. Choose one: {', '.join(corpus)}.")
    return corpus[chosen]
