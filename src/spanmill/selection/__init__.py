"""Compares taggers on a user's data within a time budget, and recommends one."""
