"""Models as users meet them: found by name, put on a back end, and applied to running text."""
