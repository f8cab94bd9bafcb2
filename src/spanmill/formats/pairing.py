"""Finds the prediction for each gold row, where gold records were left out or have several copies."""

from collections import defaultdict, deque

import pyarrow.compute as pc

from spanmill.tables import Examples


def paired(gold: Examples, predicted: Examples) -> Examples | None:
    """The predictions in the order of the gold rows, or None if the two sides do not have the same rows."""
    by_text = not (gold.table["text"].null_count or predicted.table["text"].null_count)
    if not by_text and len(gold) == len(predicted):
        return predicted
    ours, theirs = (
        side.table["text"] if by_text else pc.binary_join(side.table["tokens"], " ")
        for side in (gold, predicted)
    )
    if ours.equals(theirs):
        return predicted
    rows: dict[str, deque[int]] = defaultdict(deque)
    for row, key in enumerate(theirs.to_pylist()):
        rows[key].append(row)
    keys = ours.to_pylist()
    if any(key not in rows for key in keys):
        return None
    # Annotators' copies of a text share its one prediction.
    order = [rows[key].popleft() if len(rows[key]) > 1 else rows[key][0] for key in keys]
    is_whole = len(set(order)) == len(predicted) or gold.ledger.counts("left out")
    return predicted.take(order) if is_whole else None
