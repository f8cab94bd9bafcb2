"""Checks a corpus before training. `gate` can stop it; `statistics` only describes it."""
