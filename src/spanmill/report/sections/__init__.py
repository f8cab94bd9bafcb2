"""One module for each part of the report. Each turns a `Study` into plain-text blocks."""
