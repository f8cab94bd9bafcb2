# Whether hiding entities in training helps on another corpus. See docs/experiments.md.
title: Masking 15% of entities in training
corpora: [conll2003]
taggers: [unmasked, masked]
settings:
  unmasked: {like: minilm, epochs: 3}
  masked: {like: minilm, epochs: 3, mask_entities: 0.15}
transfers:
  wikiann: {trained_on: conll2003}
