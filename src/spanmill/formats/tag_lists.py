"""Records with parallel lists of tokens and tags, as in JSON Lines, Parquet and Hugging Face data sets."""

import json
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.errors import SpanmillError, unknown_name
from spanmill.files import read_text
from spanmill.formats.companions import LABEL_FILE
from spanmill.formats.lines import as_mask
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.tag_sets import PUBLISHED_TAG_SETS
from spanmill.formats.tagged import from_tags, refuse_slips
from spanmill.schemes import Tags, is_tag
from spanmill.spans import Ints, bounds_of
from spanmill.tables import Examples

TOKEN_KEYS = ("tokens", "words")
TAG_KEYS = ("fine_ner_tags", "ner_tags", "ner", "tags", "labels")
ID_KEYS = ("doc_id", "annotator")


def find_keys(keys: Collection[str], source: Source, options: ReadOptions) -> tuple[str, str]:
    """The keys of the tokens and of the tags."""
    if options.tag_column is not None and options.tag_column not in keys:
        raise SpanmillError(f"{source.path}: {unknown_name('tag column', str(options.tag_column), keys)}")
    tokens = next((key for key in TOKEN_KEYS if key in keys), None)
    tags = options.tag_column or next((key for key in TAG_KEYS if key in keys), None)
    if tokens is None or tags is None:
        raise SpanmillError(
            f"{source.path}: a record needs `tokens` and `tags`, or `text` and `spans`. "
            f"These have {', '.join(keys) or 'no keys'}."
        )
    return tokens, str(tags)


def read_tag_lists(table: pa.Table, source: Source, lines: Ints, options: ReadOptions) -> Examples:
    token_key, tag_key = find_keys(table.column_names, source, options)
    tokens, tags = (_lists(table, key, source, lines) for key in (token_key, tag_key))
    lengths = pc.list_value_length(tokens).to_numpy()
    unequal = lengths != pc.list_value_length(tags).to_numpy()
    _refuse(
        source, lines[unequal], f"`{token_key}` and `{tag_key}` differ in length. Give each token one tag."
    )

    flat, bounds = tags.flatten(), bounds_of(lengths)
    if pa.types.is_integer(flat.type):
        names, codes = _tag_set(table, tag_key, source), flat.to_numpy()
        unnamed = np.flatnonzero((codes < 0) | (codes >= len(names)))
        rows = np.searchsorted(bounds, unnamed, "right") - 1
        _refuse(source, lines[rows], f"a tag is not between 0 and {len(names) - 1}.")
        coded = Tags(codes, names, bounds)
    else:
        coded = Tags.from_arrow(flat.cast(pa.string()), bounds)
        if options.tag_column is None and len(coded.names) > 1 and not any(map(is_tag, coded.names)):
            raise SpanmillError(
                f"{source.path}: `{tag_key}` has no entity tag such as O or B-PER. "
                "Name the key that holds them with --tag-column."
            )
        refuse_slips(
            coded, lambda token: f"{source.path}:{lines[np.searchsorted(bounds, token, 'right') - 1]}"
        )
    ids = {key: table[key].cast(pa.string()) for key in ID_KEYS if key in table.column_names}
    return from_tags(tokens.flatten(), [coded], options, **ids, **source.columns(lines))


def _lists(table: pa.Table, key: str, source: Source, lines: Ints) -> pa.ListArray:
    """A column of lists without nulls."""
    lists = table[key].combine_chunks()
    if not hasattr(lists.type, "value_field"):
        raise SpanmillError(f"{source.path}: `{key}` must hold a list for each sentence.")
    _refuse(source, lines[as_mask(lists.is_null())], f"this record has no `{key}`.")
    if lists.flatten().null_count:
        rows = pc.list_parent_indices(lists).filter(lists.flatten().is_null()).to_numpy()
        _refuse(source, lines[rows], f"`{key}` holds a null. Replace it with a string.")
    return lists


def _refuse(source: Source, lines: Ints, cause: str) -> None:
    if len(lines):
        raise source.error(lines[0], cause)


def _tag_set(table: pa.Table, key: str, source: Source) -> tuple[str, ...]:
    """What integer tags stand for. Nothing is assumed, not even that 0 is O."""
    info = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}")).get("info", {})
    if names := info.get("features", {}).get(key, {}).get("feature", {}).get("names"):
        return tuple(names)
    if (label_file := source.path.with_name(LABEL_FILE)).exists():
        try:
            name_of = {int(code): str(name) for name, code in json.loads(read_text(label_file)).items()}
            return tuple(name_of[code] for code in range(len(name_of)))
        except (ValueError, KeyError, AttributeError, TypeError):
            raise SpanmillError(
                f'{label_file}: expected tags numbered from 0 without gaps, as in {{"O": 0, "B-PER": 1}}.'
            ) from None
    if key in PUBLISHED_TAG_SETS:
        return PUBLISHED_TAG_SETS[key]
    raise SpanmillError(
        f"{source.path}: `{key}` holds numbers, and nothing says which tags they are. "
        f'Put a {LABEL_FILE} beside it, as in {{"O": 0, "B-PER": 1}}.'
    )
