"""Numbers as the report writes them."""

from spanmill.stats.bootstrap import Interval


def rounded(value: float) -> str:
    """Three significant digits, which is more than timings repeat to."""
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 100 else f"{value:.3g}"


def count(value: float) -> str:
    """A count, which has a fraction when it is a mean over seeds."""
    return f"{value:,.1f}".removesuffix(".0")


def signed(value: float) -> str:
    return f"{value:+z.2f}".replace("-", "−")


def span_of(interval: Interval) -> str:
    return f"{interval.low:.1f} to {interval.high:.1f}"


def size(n_bytes: float) -> str:
    return f"{rounded(n_bytes / 1e6)} MB" if n_bytes >= 1e6 else f"{rounded(n_bytes / 1e3)} kB"


def with_spread(mean: float, deviation: float | None) -> tuple[str, str]:
    return f"{mean:.2f}", "" if deviation is None else f"± {deviation:.2f}"
