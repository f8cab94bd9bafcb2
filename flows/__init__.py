"""Prefect flows. Run them from a workspace, as `python -m flows.NAME`."""

from flows.settings import configure

configure()
