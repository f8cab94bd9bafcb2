"""A comparison in plain sentences, for the terminal and the report."""

from collections.abc import Sequence

from spanmill.stats.records import Comparison

LONGEST_LIST = 6
PLURALS = {"corpus": "corpora"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else PLURALS.get(noun, noun + 's')}"


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    if len(names) > LONGEST_LIST:
        names = [*names[: LONGEST_LIST - 1], f"{len(names) - LONGEST_LIST + 1} others"]
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if len(names) > 1 else "".join(names)


def differ(comparison: Comparison) -> bool:
    """Whether the test that comes first rejects: Friedman's, or Wilcoxon's for two systems."""
    friedman = comparison.friedman
    return friedman.p <= comparison.alpha if friedman else bool(comparison.separated_by_wilcoxon)


def findings(comparison: Comparison) -> list[str]:
    """What the tests that could be run showed, the overall test first. `notes` covers the others."""
    overall = _overall_test(comparison)
    if overall is None:
        return []
    size = f"{counted(len(comparison.mean_ranks), 'system')} on {counted(len(comparison.corpora), 'corpus')}"
    evidence = f"{overall}, alpha {comparison.alpha:g}, {size}"
    if not differ(comparison):
        return [f"The ranks show no difference ({evidence}). That does not make the systems equal."]
    if comparison.friedman is None:
        [(better, worse)] = comparison.separated_by_wilcoxon
        return [f"Across corpora, {better} is better than {worse} ({evidence})."]
    sentences = [f"The systems differ across corpora ({evidence})."]
    if comparison.critical_difference is not None:
        test = f"Nemenyi's test (critical difference {comparison.critical_difference:.3f})"
        sentences.append(_separates(test, comparison.separated_by_nemenyi, len(comparison.pairs)))
    if comparison.pairs[0].holm_p is not None:
        test = "Wilcoxon's test with Holm's correction"
        sentences.append(_separates(test, comparison.separated_by_wilcoxon, len(comparison.pairs)))
    return sentences


def _overall_test(comparison: Comparison) -> str | None:
    if friedman := comparison.friedman:
        return f"Friedman's test, {friedman.method} p = {friedman.p:.3g}"
    if len(comparison.pairs) == 1 and comparison.pairs[0].p is not None:
        return f"Wilcoxon's test, p = {comparison.pairs[0].p:.3g}"
    return None


def _separates(test: str, pairs: list[tuple[str, str]], total: int) -> str:
    if not pairs:
        return f"{test} separates none of the {total} pairs."
    which = listed([f"{better} is ahead of {worse}" for better, worse in pairs])
    return f"{test} separates {len(pairs)} of the {total} pairs" + (f": {which}." if len(pairs) <= 3 else ".")
