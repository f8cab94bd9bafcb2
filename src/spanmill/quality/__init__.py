"""Finds what in labelled data will hurt training."""
