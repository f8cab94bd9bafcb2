"""Torch blocks that families share, and the one training loop."""
