study:
  name: low-resource
  title: Few labels or none, on three domains
  alpha: 0.05
  baseline: minilm
training:
  seeds:
  - 1
  - 2
  - 3
  threads: 1
corpora:
  conll2003: {}
  ncbi_disease: {}
  mit_restaurant: {}
  few_nerd_36:
    train_sentences: 2800
    test_sentences: 300
taggers:
  minilm:
    family: transformer
    encoder: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    epochs: 5
    learning_rate: 0.0002
  crf:
    family: crf
    c1: 0.02
    c2: 0.1
  zero-shot:
    family: zero_shot
    encoder: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    masked_lm: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
  seeds:
    family: seeds
  seeds-bootstrap:
    family: seeds
    method: bootstrap
  prototypes:
    family: fewshot
    encoder: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  nearest:
    family: fewshot
    method: nearest
    encoder: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  augmented:
    family: transformer
    encoder: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    epochs: 5
    learning_rate: 0.0002
    augment: {}
  crf-mentions:
    family: crf
    c1: 0.02
    c2: 0.1
    augment:
      methods:
      - mentions
  crf-tokens:
    family: crf
    c1: 0.02
    c2: 0.1
    augment:
      methods:
      - tokens
  crf-shuffle:
    family: crf
    c1: 0.02
    c2: 0.1
    augment:
      methods:
      - shuffle
  crf-synonyms:
    family: crf
    c1: 0.02
    c2: 0.1
    augment:
      methods:
      - synonyms
      synonyms: /usr/share/wordnet
  crf-self-trained:
    family: crf
    c1: 0.02
    c2: 0.1
    self_training: {}
  crf-co-trained:
    family: crf
    c1: 0.02
    c2: 0.1
    co_training:
      partner:
        family: hmm
  crf-combined:
    family: crf
    c1: 0.02
    c2: 0.1
    augment: {}
    self_training: {}
  source:
    family: transformer
    encoder: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    epochs: 2
    learning_rate: 0.0003
cells:
  few_nerd_36-source:
    corpus: few_nerd_36
    tagger: source
transfers: {}
ensembles: {}
curves:
  conll2003-minilm:
    corpus: conll2003
    tagger: minilm
    sizes:
    - 5-shot
    - 50
    - 200
    - 1000
  ncbi_disease-minilm:
    corpus: ncbi_disease
    tagger: minilm
    sizes:
    - 5-shot
    - 50
    - 200
    - 1000
  mit_restaurant-minilm:
    corpus: mit_restaurant
    tagger: minilm
    sizes:
    - 5-shot
    - 50
    - 200
    - 1000
  conll2003-crf:
    corpus: conll2003
    tagger: crf
    sizes:
    - 5-shot
    - 50
    - 200
    - 1000
  ncbi_disease-crf:
    corpus: ncbi_disease
    tagger: crf
    sizes:
    - 5-shot
    - 50
    - 200
    - 1000
  mit_restaurant-crf:
    corpus: mit_restaurant
    tagger: crf
    sizes:
    - 5-shot
    - 50
    - 200
    - 1000
  conll2003-zero-shot:
    corpus: conll2003
    tagger: zero-shot
    sizes:
    - 0
  ncbi_disease-zero-shot:
    corpus: ncbi_disease
    tagger: zero-shot
    sizes:
    - 0
  mit_restaurant-zero-shot:
    corpus: mit_restaurant
    tagger: zero-shot
    sizes:
    - 0
  conll2003-seeds:
    corpus: conll2003
    tagger: seeds
    sizes:
    - 5-shot
    - 50
  ncbi_disease-seeds:
    corpus: ncbi_disease
    tagger: seeds
    sizes:
    - 5-shot
    - 50
  mit_restaurant-seeds:
    corpus: mit_restaurant
    tagger: seeds
    sizes:
    - 5-shot
    - 50
  conll2003-seeds-bootstrap:
    corpus: conll2003
    tagger: seeds-bootstrap
    sizes:
    - 5-shot
    - 50
  ncbi_disease-seeds-bootstrap:
    corpus: ncbi_disease
    tagger: seeds-bootstrap
    sizes:
    - 5-shot
    - 50
  mit_restaurant-seeds-bootstrap:
    corpus: mit_restaurant
    tagger: seeds-bootstrap
    sizes:
    - 5-shot
    - 50
  conll2003-crf-suggest:
    corpus: conll2003
    tagger: crf
    choice: suggest
    sizes:
    - 50
    - 100
    - 200
    - 300
    - 400
    - 500
    - 600
    - 800
  ncbi_disease-crf-suggest:
    corpus: ncbi_disease
    tagger: crf
    choice: suggest
    sizes:
    - 50
    - 100
    - 200
    - 300
    - 400
    - 500
    - 600
    - 800
  mit_restaurant-crf-suggest:
    corpus: mit_restaurant
    tagger: crf
    choice: suggest
    sizes:
    - 50
    - 100
    - 200
    - 300
    - 400
    - 500
    - 600
    - 800
  conll2003-prototypes:
    corpus: conll2003
    tagger: prototypes
    sizes:
    - 5-shot
    - 50
  ncbi_disease-prototypes:
    corpus: ncbi_disease
    tagger: prototypes
    sizes:
    - 5-shot
    - 50
  mit_restaurant-prototypes:
    corpus: mit_restaurant
    tagger: prototypes
    sizes:
    - 5-shot
    - 50
  conll2003-nearest:
    corpus: conll2003
    tagger: nearest
    sizes:
    - 5-shot
    - 50
  ncbi_disease-nearest:
    corpus: ncbi_disease
    tagger: nearest
    sizes:
    - 5-shot
    - 50
  mit_restaurant-nearest:
    corpus: mit_restaurant
    tagger: nearest
    sizes:
    - 5-shot
    - 50
  conll2003-augmented:
    corpus: conll2003
    tagger: augmented
    sizes:
    - 50
  ncbi_disease-augmented:
    corpus: ncbi_disease
    tagger: augmented
    sizes:
    - 50
  mit_restaurant-augmented:
    corpus: mit_restaurant
    tagger: augmented
    sizes:
    - 50
  conll2003-crf-mentions:
    corpus: conll2003
    tagger: crf-mentions
    sizes:
    - 50
  ncbi_disease-crf-mentions:
    corpus: ncbi_disease
    tagger: crf-mentions
    sizes:
    - 50
  mit_restaurant-crf-mentions:
    corpus: mit_restaurant
    tagger: crf-mentions
    sizes:
    - 50
  conll2003-crf-tokens:
    corpus: conll2003
    tagger: crf-tokens
    sizes:
    - 50
  ncbi_disease-crf-tokens:
    corpus: ncbi_disease
    tagger: crf-tokens
    sizes:
    - 50
  mit_restaurant-crf-tokens:
    corpus: mit_restaurant
    tagger: crf-tokens
    sizes:
    - 50
  conll2003-crf-shuffle:
    corpus: conll2003
    tagger: crf-shuffle
    sizes:
    - 50
  ncbi_disease-crf-shuffle:
    corpus: ncbi_disease
    tagger: crf-shuffle
    sizes:
    - 50
  mit_restaurant-crf-shuffle:
    corpus: mit_restaurant
    tagger: crf-shuffle
    sizes:
    - 50
  conll2003-crf-synonyms:
    corpus: conll2003
    tagger: crf-synonyms
    sizes:
    - 50
  ncbi_disease-crf-synonyms:
    corpus: ncbi_disease
    tagger: crf-synonyms
    sizes:
    - 50
  mit_restaurant-crf-synonyms:
    corpus: mit_restaurant
    tagger: crf-synonyms
    sizes:
    - 50
  conll2003-crf-self-trained:
    corpus: conll2003
    tagger: crf-self-trained
    sizes:
    - 50
  ncbi_disease-crf-self-trained:
    corpus: ncbi_disease
    tagger: crf-self-trained
    sizes:
    - 50
  mit_restaurant-crf-self-trained:
    corpus: mit_restaurant
    tagger: crf-self-trained
    sizes:
    - 50
  conll2003-crf-co-trained:
    corpus: conll2003
    tagger: crf-co-trained
    sizes:
    - 50
  ncbi_disease-crf-co-trained:
    corpus: ncbi_disease
    tagger: crf-co-trained
    sizes:
    - 50
  mit_restaurant-crf-co-trained:
    corpus: mit_restaurant
    tagger: crf-co-trained
    sizes:
    - 50
  conll2003-crf-combined:
    corpus: conll2003
    tagger: crf-combined
    sizes:
    - 5-shot
    - 50
  ncbi_disease-crf-combined:
    corpus: ncbi_disease
    tagger: crf-combined
    sizes:
    - 5-shot
    - 50
  mit_restaurant-crf-combined:
    corpus: mit_restaurant
    tagger: crf-combined
    sizes:
    - 5-shot
    - 50
transfer_curves:
  conll2003-prototypes-from-few_nerd_36:
    corpus: conll2003
    tagger: prototypes
    sizes:
    - 5-shot
    - 50
    - 200
    - 1000
    start_from:
      corpus: few_nerd_36
      tagger: source
  ncbi_disease-prototypes-from-few_nerd_36:
    corpus: ncbi_disease
    tagger: prototypes
    sizes:
    - 5-shot
    - 50
    - 200
    - 1000
    start_from:
      corpus: few_nerd_36
      tagger: source
  mit_restaurant-prototypes-from-few_nerd_36:
    corpus: mit_restaurant
    tagger: prototypes
    sizes:
    - 5-shot
    - 50
    - 200
    - 1000
    start_from:
      corpus: few_nerd_36
      tagger: source
  conll2003-minilm-from-few_nerd_36:
    corpus: conll2003
    tagger: minilm
    sizes:
    - 5-shot
    - 50
    start_from:
      corpus: few_nerd_36
      tagger: source
  ncbi_disease-minilm-from-few_nerd_36:
    corpus: ncbi_disease
    tagger: minilm
    sizes:
    - 5-shot
    - 50
    start_from:
      corpus: few_nerd_36
      tagger: source
  mit_restaurant-minilm-from-few_nerd_36:
    corpus: mit_restaurant
    tagger: minilm
    sizes:
    - 5-shot
    - 50
    start_from:
      corpus: few_nerd_36
      tagger: source
  conll2003-augmented-from-few_nerd_36:
    corpus: conll2003
    tagger: augmented
    sizes:
    - 50
    start_from:
      corpus: few_nerd_36
      tagger: source
  ncbi_disease-augmented-from-few_nerd_36:
    corpus: ncbi_disease
    tagger: augmented
    sizes:
    - 50
    start_from:
      corpus: few_nerd_36
      tagger: source
  mit_restaurant-augmented-from-few_nerd_36:
    corpus: mit_restaurant
    tagger: augmented
    sizes:
    - 50
    start_from:
      corpus: few_nerd_36
      tagger: source
