"""Compares predicted spans with gold ones. `scores.score_spans` is the way in."""
