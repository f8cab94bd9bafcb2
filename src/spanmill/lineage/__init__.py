"""Where every output came from: recording it, explaining it, checking it and exporting it.

No module that trains imports this package, so an edit here retrains nothing.
"""
