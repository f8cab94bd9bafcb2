"""Builds a cascade: a small student for a model, and the point at which it hands a sentence over."""
