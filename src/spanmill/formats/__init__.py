"""Readers and writers of labelled data, one per format. `reading.read_path` picks the reader."""
