"""Prefect tasks for DVC's stages and for an archive's shards, and the order and places that they run in."""
