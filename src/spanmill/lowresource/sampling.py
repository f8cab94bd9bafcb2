"""The samples behind a learning curve. They depend on the corpus and the seed, and not on the tagger."""

from collections import Counter
from collections.abc import Sequence

from spanmill.corpora.splitting import lot
from spanmill.spans import Span


def shuffled(count: int, seed: int) -> list[int]:
    """An order of rows that no library version changes. A sample of any size is its beginning."""
    return sorted(range(count), key=lambda row: lot(f"curve {seed}", row))


def k_shot(spans: Sequence[Sequence[Span]], order: Sequence[int], k: int) -> list[int]:
    """Rows with at least `k` mentions of each type that has as many (Yang and Katiyar 2020).

    The rarest type goes first, since its sentences bring mentions of the common ones along.
    """
    frequency = Counter(span.label for sentence in spans for span in sentence)
    held: Counter[str] = Counter()
    rows: list[int] = []
    for label in sorted(frequency, key=lambda label: (frequency[label], label)):
        for row in order:
            if held[label] >= k:
                break
            if any(span.label == label for span in spans[row]) and row not in rows:
                rows.append(row)
                held.update(span.label for span in spans[row])
    return rows
