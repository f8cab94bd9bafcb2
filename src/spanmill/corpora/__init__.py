"""The public corpora: one pinned declaration each, and the code that fetches and splits them."""
