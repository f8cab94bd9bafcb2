"""Ways to look at a tagged archive: search it, show one document, export it. None of them changes it."""
