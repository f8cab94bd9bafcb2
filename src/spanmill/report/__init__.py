"""The report of a study: one list of sections, written as HTML, Markdown and LaTeX."""
