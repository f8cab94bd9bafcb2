# The corpus is licensed: see docs/corpora.md.
title: Three families on CoNLL-2003
corpora: [conll2003]
taggers: [crf, spacy-sm, minilm]
settings:
  spacy-sm: {epochs: 10}
