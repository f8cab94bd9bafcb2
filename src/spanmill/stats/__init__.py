"""Tests of whether systems differ: by rank across corpora, and by bootstrap within one."""

from spanmill.stats.comparison import compare
from spanmill.stats.records import Comparison

__all__ = ["Comparison", "compare"]
