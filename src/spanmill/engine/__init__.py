"""Runs encoders on sentences of any length: windows, batches, the int8 back end and the cascade."""
