"""Ids for documents that have none. They follow from the content, so copies share one wherever they lie."""

import hashlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.tables import Examples


def content_id(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def name_documents(examples: Examples) -> Examples:
    """Rename the documents that were only numbered, as `file#3`, and name annotators' lone sentences."""
    table = examples.table
    ids = table["doc_id"].combine_chunks()
    if ids.null_count == table["annotator"].null_count == len(table):
        return examples
    numbered = pc.equal(pc.replace_substring_regex(ids, r"#\d+$", ""), table["source"]).fill_null(False)
    lone = np.asarray(pc.and_(ids.is_null(), table["annotator"].is_valid()))
    nameless = np.asarray(numbered) | lone
    if not nameless.any():
        return examples
    codes = ids.dictionary_encode(null_encoding="encode").indices.to_numpy()
    firsts = np.flatnonzero((np.diff(codes, prepend=-1) != 0) | lone | np.roll(lone, 1))
    runs = pa.ListArray.from_arrays(examples.bounds[np.append(firsts, len(table))], examples.words())
    contents = pc.binary_join(runs, " ").cast(pa.binary()).to_pylist()
    names = pa.array(map(content_id, contents), pa.string())
    made_up = names.take(np.searchsorted(firsts, np.arange(len(table)), "right") - 1)
    return examples.with_columns({"doc_id": pc.if_else(nameless, made_up, ids)})
