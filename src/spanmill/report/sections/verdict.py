"""The verdict. Every sentence is made from the numbers, so it cannot drift from the tables."""

from collections import Counter

from spanmill.report.blocks import Bullets, Section
from spanmill.report.numbers import rounded, span_of
from spanmill.report.study import Study, macro
from spanmill.report.tradeoff import tradeoff
from spanmill.stats import Comparison
from spanmill.stats.bootstrap import FEWEST_UNITS
from spanmill.stats.words import counted, differ, findings, listed


def summary(study: Study) -> str:
    results = study.results
    taggers, corpora = results.taggers | results.curve_taggers, results.corpora | results.curve_corpora
    tuning = ", but the curves are on validation" if results.curves and results.curve_split != "test" else ""
    return (
        f"Study {results.name}: {counted(len(taggers), 'tagger')} on {counted(len(corpora), 'corpus')}. "
        f"Scores are percentages, on the {'test' if results.cells or not tuning else 'validation'} splits"
        f"{tuning if results.cells else ''}."
    )


def section(study: Study) -> Section:
    # Curves have findings of their own, and a lone cell beside them is only what some of them start from.
    if study.results.curves and len(study.results.cells) < 2:
        return Section("Verdict")
    if not study.finished:
        return Section("Verdict", ["There are no results yet.", *_unfinished(study)])
    points = [point(study) for point in (_unfinished, _across, _within, _by_macro, _speed, _seeds)]
    return Section("Verdict", [_headline(study), Bullets([" ".join(point) for point in points if point])])


def _headline(study: Study) -> str:
    comparison = study.comparisons["Micro-F1"]
    corpora, (first, *rivals) = comparison.corpora, comparison.mean_ranks
    score = f"{study.average(first, corpora):.1f}"
    where = f"on {corpora[0]}" if len(corpora) == 1 else f"across {len(corpora)} corpora"
    if not rivals:
        interval = study.interval(corpora[0], first) if len(corpora) == 1 else None
        bounds = f" ({study.level} interval {span_of(interval)})" if interval else ""
        return f"{first} scores {score} micro-F1 {where}{bounds}, with no rival to compare it to."
    if len(top := _top(comparison)) > 1:
        return f"No tagger comes first: {listed(top)} share the best rank by micro-F1 {where}."
    second = f"{study.average(rivals[0], corpora):.1f} for {rivals[0]}"
    if len(corpora) == 1:
        ranking = f"{first} ranks first {where}, with {score} micro-F1 against {second}"
    else:
        wins = f"the top micro-F1 on {comparison.wins[first]} of {len(corpora)} corpora"
        ranking = f"{first} ranks first, with {wins} and a mean of {score} against {second}"
    return f"{ranking}. {_certainty(study, comparison)}"


def _certainty(study: Study, comparison: Comparison) -> str:
    first, *rivals = comparison.mean_ranks
    if _told_apart(comparison) == rivals:
        return "The tests confirm that it is the best."
    if all(study.clear_leader(corpus) == first for corpus in comparison.corpora):
        return "Its lead is clear on each of them." if comparison.corpora[1:] else "Its lead is clear."
    return "The tests cannot confirm that it is the best."


def _top(comparison: Comparison) -> list[str]:
    return [t for t, rank in comparison.mean_ranks.items() if rank == min(comparison.mean_ranks.values())]


def _told_apart(comparison: Comparison) -> list[str]:
    """The taggers that a test puts behind the one that ranks first."""
    first, *rivals = comparison.mean_ranks
    separated = comparison.separated_by_nemenyi + comparison.separated_by_wilcoxon
    return [rival for rival in rivals if (first, rival) in separated]


def _across(study: Study) -> list[str]:
    comparison = study.comparisons["Micro-F1"]
    first, *rivals = comparison.mean_ranks
    sentences = findings(comparison)[:1]
    if rivals and not sentences:
        sentences.append("The results are too few or too alike for a test across corpora.")
    if differ(comparison) and comparison.friedman:
        behind = _told_apart(comparison)
        level = [rival for rival in rivals if rival not in behind]
        claims = [f"put {first} ahead of {listed(behind)}"] if behind else []
        claims += [f"cannot tell {'it' if behind else first} from {listed(level, 'or')}"] if level else []
        sentences.append(f"Tests of pairs {', but '.join(claims)}.")
    if left_out := comparison.left_out_systems + comparison.left_out_corpora:
        sentences.append(f"Gaps in the grid keep {listed(left_out)} out of the ranking.")
    return sentences


def _within(study: Study) -> list[str]:
    clear: dict[str, list[str]] = {}
    close, small = [], []
    for corpus in filter(study.leaders, study.done):
        if leader := study.clear_leader(corpus):
            clear.setdefault(leader, []).append(corpus)
        elif study.leads(corpus):
            close.append(corpus)
        else:
            small.append(corpus)
    claims = "; ".join(f"{tagger} leads clearly on {listed(corpora)}" for tagger, corpora in clear.items())
    sentences = [
        (clear, f"Corpus by corpus, by {study.level} paired intervals, {claims}."),
        (close, f"First place is too close to call on {listed(close)}."),
        (small, f"With under {FEWEST_UNITS} test sentences, there are no intervals on {listed(small)}."),
    ]
    return [sentence for subjects, sentence in sentences if subjects]


def _by_macro(study: Study) -> list[str]:
    by_micro, by_macro = study.comparisons["Micro-F1"], study.comparisons["Macro-F1"]
    top = _top(by_macro)
    if len(by_macro.mean_ranks) == 1:
        return [f"By macro-F1, {top[0]} scores {study.average(top[0], by_macro.corpora, macro):.1f}."]
    opening = "Macro-F1 agrees" if set(top) == set(_top(by_micro)) else "Macro-F1 differs"
    sentences = [f"{opening}: it ranks {listed(top)} {'joint ' if top[1:] else ''}first."]
    if differ(by_macro) != differ(by_micro):
        sentences.append(f"Its test across corpora finds {'a' if differ(by_macro) else 'no'} difference.")
    return sentences


def _speed(study: Study) -> list[str]:
    timings = tradeoff(study)
    if not timings.points:
        return []
    best, fastest = timings.points[0], max(timings.points, key=lambda point: point.words_per_second)
    rate = f"{rounded(fastest.words_per_second)} words per second"
    if len(timings.points) == 1:
        return [f"{best.tagger} tags {rate}."]
    caveat = [] if timings.one_machine() else ["The timings come from different hardware or thread counts."]
    if fastest is best:
        return [f"Of those timed, {best.tagger} is the fastest, at {rate}, and the most accurate.", *caveat]
    times = rounded(round(fastest.words_per_second / best.words_per_second, 1))
    trade = f"{times} times the speed of {best.tagger}, for {best.f1 - fastest.f1:.1f} points less micro-F1"
    return [f"{fastest.tagger} is the fastest, at {rate}: {trade}.", *caveat]


def _seeds(study: Study) -> list[str]:
    single = sum(len(cell.seeds) == 1 for cell in study.finished)
    which = "Each score comes" if single == len(study.finished) else "Some scores come"
    return [f"{which} from one seed, so the variation between training runs is unknown."] if single else []


def _unfinished(study: Study) -> list[str]:
    cells = [*study.results.cells, *(transfer.result for transfer in study.results.transfers)]
    reasons = Counter(cell.absence or "not run" for cell in cells if not cell.seeds)
    why = listed([f"{number} {reason}" for reason, number in sorted(reasons.items())])
    done = f"{len(cells) - reasons.total()} of {counted(len(cells), 'result')}"
    return [f"The study is incomplete, with {done} ({why})."] if reasons else []
