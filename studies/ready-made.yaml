# See docs/experiments.md.
title: Ready-made models on CoNLL-2003 and WikiAnn
corpora: [conll2003, wikiann]
taggers: [bert-base-ner, en-core-web-md, en-core-web-lg, nltk]
