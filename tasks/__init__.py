"""Prefect tasks around DVC's stages, and the order and the devices that they run in."""
