"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class SpanmillError(Exception):
    """Bad input or a missing prerequisite. The message names the place, the cause and the remedy."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `kind`, and offer the nearest one or else all of them."""
    choices = sorted(known)
    longer = [choice for choice in choices if choice.startswith(f"{name}-")]
    nearest = get_close_matches(name, longer, n=1, cutoff=0) or get_close_matches(name, choices, n=1)
    remedy = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(choices)}."
    return f"unknown {kind} {name!r}. {remedy}"
