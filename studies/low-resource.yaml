# Learning curves of what helps with few labels or none. See docs/low-resource.md.
title: Few labels or none, on three domains
corpora: [conll2003, ncbi_disease, mit_restaurant]
training: {seeds: [1, 2, 3]}
baseline: minilm
entries:
  few_nerd_36: {train_sentences: 2800, test_sentences: 300}
settings:
  source: {like: minilm, epochs: 2, learning_rate: 0.0003}
  augmented: {like: minilm, augment: {}}
  crf-mentions: {like: crf, augment: {methods: [mentions]}}
  crf-tokens: {like: crf, augment: {methods: [tokens]}}
  crf-shuffle: {like: crf, augment: {methods: [shuffle]}}
  crf-synonyms: {like: crf, augment: {methods: [synonyms], synonyms: /usr/share/wordnet}}  # Debian's wordnet-base
  crf-self-trained: {like: crf, self_training: {}}
  crf-co-trained: {like: crf, co_training: {partner: {family: hmm}}}
  crf-combined: {like: crf, augment: {}, self_training: {}}
curves:
  - {tagger: minilm, sizes: [5-shot, 50, 200, 1000]}
  - {tagger: crf, sizes: [5-shot, 50, 200, 1000]}

  # No labels. The seed terms are the mentions of the sample.
  - {tagger: zero-shot, sizes: [0]}
  - {tagger: seeds, sizes: [5-shot, 50]}
  - {tagger: seeds-bootstrap, sizes: [5-shot, 50]}

  # What to label next.
  - {tagger: crf, choice: suggest, sizes: [50, 100, 200, 300, 400, 500, 600, 800]}

  # A handful, with and without a model of other types. Few-NERD has a type for diseases.
  - {tagger: prototypes, sizes: [5-shot, 50]}
  - {tagger: nearest, sizes: [5-shot, 50]}
  - {tagger: prototypes, sizes: [5-shot, 50, 200, 1000], start_from: {corpus: few_nerd_36, tagger: source}}
  - {tagger: minilm, sizes: [5-shot, 50], start_from: {corpus: few_nerd_36, tagger: source}}

  # Recipes. Each method is tried by itself on the CRF, which trains in a second.
  - {tagger: augmented, sizes: [50]}
  - {tagger: augmented, sizes: [50], start_from: {corpus: few_nerd_36, tagger: source}}
  - {tagger: crf-mentions, sizes: [50]}
  - {tagger: crf-tokens, sizes: [50]}
  - {tagger: crf-shuffle, sizes: [50]}
  - {tagger: crf-synonyms, sizes: [50]}
  - {tagger: crf-self-trained, sizes: [50]}
  - {tagger: crf-co-trained, sizes: [50]}
  - {tagger: crf-combined, sizes: [5-shot, 50]}
