"""Decoders: from one vector a word to spans."""
