"""One folder per family of taggers. `protocol` says what a family must provide."""
