"""Turns sentences of any length into batches that an encoder can take."""
